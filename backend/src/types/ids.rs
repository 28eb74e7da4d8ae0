//! Typed ids. They are version 7 UUIDs: they sort by age, which keeps index writes together, and a
//! database restored from a backup never issues one a second time.

use std::fmt;
use std::str::FromStr;

use uuid::Uuid;

use crate::types::wire::string_on_the_wire;

macro_rules! ids {
    ($($(#[$meta:meta])* $name:ident,)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, sqlx::Type)]
        #[sqlx(transparent)]
        pub struct $name(pub Uuid);

        impl $name {
            pub fn generate() -> Self {
                Self(Uuid::now_v7())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = NotAnId;

            fn from_str(text: &str) -> Result<Self, NotAnId> {
                Uuid::try_parse(text).map(Self).map_err(|_| NotAnId)
            }
        }

        string_on_the_wire!($name, "uuid");
    )*};
}

ids! {
    AccountId,
    CodeId,
    ChargeId,
    /// Names a call to the outside that the outbox owes.
    JobId,
    ChallengeId,
    EndpointId,
    EventId,
    ImportId,
    OrderId,
    PaymentId,
    ProductId,
    /// Names a purchase within its sale.
    PurchaseKey,
    RefundId,
    SaleId,
    TokenId,
    VariantId,
}

#[derive(Debug, thiserror::Error)]
#[error("is not an id")]
pub struct NotAnId;

/// A purchase's public id. It names the sale too, so a poll goes straight to that sale's gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PurchaseId {
    pub sale: SaleId,
    pub key: PurchaseKey,
}

impl fmt::Display for PurchaseId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}", self.sale, self.key)
    }
}

impl FromStr for PurchaseId {
    type Err = NotAnId;

    fn from_str(text: &str) -> Result<Self, NotAnId> {
        let (sale, key) = text.split_once('_').ok_or(NotAnId)?;
        Ok(Self { sale: sale.parse()?, key: key.parse()? })
    }
}

string_on_the_wire!(PurchaseId, "purchase-id");
