//! Changing a sale. Each change is recorded, reaches the gate, and is then shown on every node.

use std::sync::Arc;

use poem_openapi::types::ToJSON;
use serde_json::{Value, json};
use sqlx::PgPool;

use super::input::{MAX_STOCK, SaleChanges};
use super::{NewSale, Sale, SaleCache, history, store};
use crate::engine::gate::Gate;
use crate::engine::ledger::{Ledger, NewVariant, SaleLock, SaleStatus, Terms};
use crate::infra::Transaction;
use crate::types::{Currency, ProductId, SaleId, VariantId};
use crate::web::{Code, FieldCode, FieldError, Problem, Reason, Result};

/// Refuses terms whose orders could not be charged.
pub type PriceCheck = Arc<dyn Fn(&Terms, &Currency) -> Result<()> + Send + Sync>;

#[derive(Clone)]
pub struct SaleEditor {
    pub db: PgPool,
    pub ledger: Ledger,
    pub gate: Gate,
    pub price_check: PriceCheck,
}

impl SaleEditor {
    pub async fn create(&self, actor: &str, new: &NewSale) -> Result<Sale> {
        let lock = self
            .begin(
                Transaction::begin(&self.db).await?,
                new.product_id,
                &new.terms()?,
                &new.variants()?,
            )
            .await?;
        finish(lock, actor, "created", new.to_json().unwrap_or_default()).await
    }

    /// Makes a sale in a transaction that makes several.
    pub async fn create_in(
        &self,
        tx: Transaction,
        actor: &str,
        new: &NewSale,
    ) -> Result<(Transaction, SaleId)> {
        let lock = self.begin(tx, new.product_id, &new.terms()?, &new.variants()?).await?;
        let id = lock.sale();
        Ok((leave_open(lock, actor, new.to_json().unwrap_or_default()).await?, id))
    }

    /// What a new sale would have, unless it would be refused.
    pub fn check(&self, new: &NewSale, currency: &Currency) -> Result<(Terms, Vec<NewVariant>)> {
        let terms = new.terms()?;
        (self.price_check)(&terms, currency)?;
        Ok((terms, new.variants()?))
    }

    pub(super) async fn begin(
        &self,
        mut tx: Transaction,
        product: ProductId,
        terms: &Terms,
        variants: &[NewVariant],
    ) -> Result<SaleLock> {
        let product = store::product(&mut *tx, product).await?;
        let product = product.ok_or_else(|| {
            Problem::invalid("/product_id", FieldCode::UnknownId, "is not a product")
        })?;
        (self.price_check)(terms, &product.currency)?;
        let mut lock = self.ledger.create_sale(tx, product.id, &product.currency, terms).await?;
        lock.add_variants(variants).await?;
        Ok(lock)
    }

    pub async fn edit(&self, actor: &str, id: SaleId, changes: &SaleChanges) -> Result<Sale> {
        let variants = changes.options.new_variants()?;
        let (mut lock, old) = self.lock(id).await?;
        let terms = changes.applied_to(&old, lock.has_started().await?, lock.now())?;
        if !terms.archived {
            (self.price_check)(&terms, &old.currency)?;
        }
        lock.set_terms(&terms).await?;
        if let Some(variants) = variants {
            let had_names = old.variants.iter().any(|variant| !variant.name.is_empty());
            if had_names && changes.options.variants.is_none() {
                let detail =
                    "would drop this sale's variants; send variants, or an empty list of them";
                return Err(Problem::invalid("/total_stock", FieldCode::MustMatchVariants, detail));
            }
            if !lock.replace_variants(&variants).await? {
                return Err(Reason::StockFixed.into());
            }
        }
        finish(lock, actor, "edited", changes.for_history()).await
    }

    pub async fn set_paused(&self, actor: &str, id: SaleId, paused: bool) -> Result<Sale> {
        let (mut lock, Sale { terms, .. }) = self.lock(id).await?;
        match terms.status_at(lock.now()) {
            SaleStatus::Draft => return Err(Reason::SaleIsDraft.into()),
            SaleStatus::Ended => return Err(Reason::SaleEnded.into()),
            SaleStatus::Upcoming | SaleStatus::Live | SaleStatus::Paused => {}
        }
        lock.set_terms(&Terms { paused, ..terms }).await?;
        finish(lock, actor, if paused { "paused" } else { "resumed" }, json!({})).await
    }

    pub async fn end(&self, actor: &str, id: SaleId) -> Result<Sale> {
        let (mut lock, Sale { terms, .. }) = self.lock(id).await?;
        if !terms.published {
            return Err(Reason::SaleIsDraft.into());
        }
        let ends_at = terms.ends_at.min(lock.now());
        lock.set_terms(&Terms { starts_at: terms.starts_at.min(ends_at), ends_at, ..terms })
            .await?;
        finish(lock, actor, "ended", json!({})).await
    }

    pub async fn adjust_stock(
        &self,
        actor: &str,
        id: SaleId,
        variant: Option<VariantId>,
        delta: i32,
    ) -> Result<Sale> {
        let (mut lock, sale) = self.lock(id).await?;
        let variant = sale.variant(variant)?;
        if variant.total_stock + delta > MAX_STOCK {
            let detail = format!("would take the stock past {MAX_STOCK}");
            let error = FieldError::new(FieldCode::OutOfRange, detail).at("/delta");
            let (least, most) = (-variant.available, MAX_STOCK - variant.total_stock);
            return Err(error.with_minimum(least.into()).with_maximum(most.into()).into());
        }
        if !lock.adjust_stock(variant.id, delta) {
            let detail =
                format!("Only unsold units can be taken away, and {} are left", variant.available);
            return Err(Problem::from(Code::InsufficientStock).detail(detail));
        }
        let changes =
            json!({ "delta": delta, "variant_id": variant.id, "variant_name": variant.name });
        finish(lock, actor, "stock_adjusted", changes).await
    }

    /// Runs an ended sale again, which only the demo does. False, and nothing changes, if anyone
    /// took part in it.
    pub async fn restart(&self, id: SaleId, new: &NewSale) -> Result<bool> {
        let (mut lock, _) = self.lock(id).await?;
        let restarted = lock.restart(&new.terms()?).await?;
        SaleCache::invalidate(lock.transaction(), id);
        lock.commit().await?;
        Ok(restarted)
    }

    pub(super) async fn lock(&self, id: SaleId) -> Result<(SaleLock, Sale)> {
        let mut lock = self.ledger.lock(id).await?.ok_or(Code::NotFound)?;
        let sale = store::load(lock.db(), &[id]).await?.pop().ok_or(Code::NotFound)?;
        Ok((lock, sale))
    }
}

/// Records the creation of a sale, and gives its transaction back.
pub(super) async fn leave_open(lock: SaleLock, actor: &str, changes: Value) -> Result<Transaction> {
    let (id, mut tx) = (lock.sale(), lock.into_transaction());
    history::record(&mut tx, id, actor, "created", changes).await?;
    SaleCache::invalidate(&mut tx, id);
    Ok(tx)
}

pub(super) async fn finish(
    mut lock: SaleLock,
    actor: &str,
    action: &str,
    changes: Value,
) -> Result<Sale> {
    let id = lock.sale();
    history::record(lock.db(), id, actor, action, changes).await?;
    lock.write_stock().await?;
    let sale = store::load(lock.db(), &[id]).await?.pop().ok_or(Code::NotFound)?;
    SaleCache::invalidate(lock.transaction(), id);
    lock.commit().await?;
    Ok(sale)
}
