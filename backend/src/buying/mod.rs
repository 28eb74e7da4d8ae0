//! A buyer's way from a challenge to a verdict, the line for those who wait, and the merchant's
//! live view of it.

pub(crate) mod challenges;
pub(crate) mod invitations;
pub(crate) mod line;
pub(crate) mod live;
pub mod purchases;
