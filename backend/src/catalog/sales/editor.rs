//! Changing a sale. Each change is recorded, reaches the gate, and is then shown on every node.

use std::sync::Arc;

use poem_openapi::types::ToJSON;
use serde_json::{Value, json};
use sqlx::{Postgres, Transaction};

use super::terms::{MAX_STOCK, SaleChanges};
use super::{NewSale, Sale, SaleCache, SaleStatus, store};
use crate::engine::ledger::{Ledger, SaleLock};
use crate::types::{SaleId, Timestamp, VariantId};
use crate::web::{Code, FieldCode, FieldError, Problem, Reason, Result};

/// Refuses a sale whose orders could not be charged.
pub type PriceCheck = Arc<dyn Fn(&Sale) -> Result<()> + Send + Sync>;

#[derive(Clone)]
pub struct SaleEditor {
    pub ledger: Ledger,
    pub sale_cache: SaleCache,
    pub price_check: PriceCheck,
}

type Tx = Transaction<'static, Postgres>;

impl SaleEditor {
    pub async fn create(&self, actor: &str, new: &NewSale) -> Result<Sale> {
        let variants = new.options.new_variants()?;
        let variants = variants.ok_or_else(|| {
            Problem::invalid("/total_stock", FieldCode::Required, "is required, or else variants")
        })?;
        let mut tx = self.ledger.begin().await?;
        let product = store::product(&mut *tx, new.product_id).await?;
        let sale = new.to_sale(product.ok_or_else(|| {
            Problem::invalid("/product_id", FieldCode::UnknownId, "is not a product")
        })?)?;
        (self.price_check)(&sale)?;

        let mut lock = self.save(tx, &sale).await?;
        lock.replace_variants(&variants).await?;
        self.finish(lock, sale.id, actor, "created", new.to_json().unwrap_or_default()).await
    }

    pub async fn edit(&self, actor: &str, id: SaleId, changes: &SaleChanges) -> Result<Sale> {
        let variants = changes.options.new_variants()?;
        let (tx, old) = self.open(id).await?;
        let sale = changes.applied_to(&old, Timestamp::now())?;
        (self.price_check)(&sale)?;

        let mut lock = self.save(tx, &sale).await?;
        if let Some(variants) = variants {
            if changes.options.variants.is_none()
                && old.variants.iter().any(|variant| !variant.name.is_empty())
            {
                return Err(Problem::invalid(
                    "/total_stock",
                    FieldCode::MustMatchVariants,
                    "would drop this sale's variants; send variants instead",
                ));
            }
            lock.replace_variants(&variants).await?;
        }
        self.finish(lock, id, actor, "edited", changes.to_json().unwrap_or_default()).await
    }

    pub async fn set_paused(&self, actor: &str, id: SaleId, paused: bool) -> Result<Sale> {
        let (tx, old) = self.open(id).await?;
        match old.status {
            SaleStatus::Draft => return Err(Reason::SaleIsDraft.into()),
            SaleStatus::Ended => return Err(Reason::SaleEnded.into()),
            _ => {}
        }
        let lock = self.save(tx, &Sale { paused, ..old }).await?;
        self.finish(lock, id, actor, if paused { "paused" } else { "resumed" }, json!({})).await
    }

    pub async fn end(&self, actor: &str, id: SaleId) -> Result<Sale> {
        let (tx, old) = self.open(id).await?;
        if old.status == SaleStatus::Draft {
            return Err(Reason::SaleIsDraft.into());
        }
        let ends_at = old.ends_at.min(Timestamp::now());
        let lock =
            self.save(tx, &Sale { starts_at: old.starts_at.min(ends_at), ends_at, ..old }).await?;
        self.finish(lock, id, actor, "ended", json!({})).await
    }

    pub async fn adjust_stock(
        &self,
        actor: &str,
        id: SaleId,
        variant: Option<VariantId>,
        delta: i32,
    ) -> Result<Sale> {
        let (tx, sale) = self.open(id).await?;
        let variant = sale.variant(variant)?;
        if variant.total_stock + delta > MAX_STOCK {
            return Err(FieldError::new(
                FieldCode::OutOfRange,
                format_args!("would take the stock past {MAX_STOCK}"),
            )
            .at("/delta")
            .with_minimum((-variant.available).into())
            .with_maximum((MAX_STOCK - variant.total_stock).into())
            .into());
        }
        let mut lock = self.ledger.lock_in(tx, id).await?.ok_or(Code::NotFound)?;
        if !lock.adjust_stock(variant.id, delta) {
            let detail =
                format!("Only free units can be taken away, and {} are free", variant.available);
            return Err(Problem::from(Code::InsufficientStock).detail(detail));
        }
        let changes =
            json!({ "delta": delta, "variant_id": variant.id, "variant_name": variant.name });
        self.finish(lock, id, actor, "stock_adjusted", changes).await
    }

    async fn open(&self, id: SaleId) -> Result<(Tx, Sale)> {
        let mut tx = self.ledger.begin().await?;
        let sale = store::lock(&mut tx, id).await?.ok_or(Code::NotFound)?;
        Ok((tx, sale))
    }

    async fn save(&self, mut tx: Tx, sale: &Sale) -> Result<SaleLock> {
        store::save(&mut tx, sale).await?;
        Ok(self.ledger.lock_in(tx, sale.id).await?.ok_or(Code::NotFound)?)
    }

    async fn finish(
        &self,
        mut lock: SaleLock,
        id: SaleId,
        actor: &str,
        action: &str,
        changes: Value,
    ) -> Result<Sale> {
        store::record(lock.db(), id, actor, action, changes).await?;
        lock.write_stock().await?;
        let sale = store::load(lock.db(), &[id]).await?.pop().ok_or(Code::NotFound)?;
        lock.commit().await?;
        // An error after the commit would invite the caller to make the change again.
        if let Err(outage) = self.sale_cache.changed(&[id]).await {
            tracing::warn!(sale = %id, "other nodes will see a change late: {outage}");
        }
        Ok(sale)
    }
}
