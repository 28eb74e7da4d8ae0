//! Correcting a sale's variants, which is possible after buyers have taken part too.

use poem_openapi::Object;
use poem_openapi::types::ToJSON;
use serde_json::json;

use super::editor::finish;
use super::input::VariantInput;
use super::{Sale, SaleEditor};
use crate::engine::ledger::{Mode, SaleLock};
use crate::types::{SaleId, VariantId};
use crate::web::{Code, FieldCode, FieldError, Problem, Reason, Result};

const MAX_VARIANTS: usize = 100;

/// Fields left out stay as they are.
#[derive(Object)]
pub struct VariantChanges {
    #[oai(validator(min_length = 1, max_length = 100))]
    name: Option<String>,
    /// An empty string removes it.
    #[oai(validator(max_length = 100))]
    sku: Option<String>,
}

impl SaleEditor {
    pub(super) async fn add_variant(
        &self,
        actor: &str,
        id: SaleId,
        new: &VariantInput,
    ) -> Result<Sale> {
        let (mut lock, sale) = self.lock_variants(id, None, &new.name).await?;
        if sale.terms.published && sale.terms.ends_at <= lock.now() {
            return Err(Reason::SaleEnded.into());
        }
        if sale.variants.iter().any(|variant| variant.name.is_empty()) {
            return Err(Reason::VariantUnnamed.into());
        }
        if sale.variants.len() >= MAX_VARIANTS {
            let error = FieldError::new(FieldCode::TooMany, "would be the sale's 101st variant");
            return Err(error.with_maximum(MAX_VARIANTS as i64).into());
        }
        lock.add_variants(&[new.into()]).await?;
        finish(lock, actor, "variant_added", new.to_json().unwrap_or_default()).await
    }

    pub(super) async fn edit_variant(
        &self,
        actor: &str,
        id: SaleId,
        variant: VariantId,
        changes: VariantChanges,
    ) -> Result<Sale> {
        let (mut lock, sale) = self
            .lock_variants(id, Some(variant), changes.name.as_deref().unwrap_or_default())
            .await?;
        let old = sale.variants.iter().find(|old| old.id == variant).ok_or(Code::NotFound)?;
        let name = changes.name.unwrap_or_else(|| old.name.clone());
        let sku = changes.sku.or_else(|| old.sku.clone()).filter(|sku| !sku.is_empty());
        lock.rename_variant(variant, &name, sku.as_deref()).await?;
        finish(
            lock,
            actor,
            "variant_edited",
            json!({ "variant_name": old.name, "name": name, "sku": sku }),
        )
        .await
    }

    /// Refuses a `name` that another variant than `own` has.
    async fn lock_variants(
        &self,
        id: SaleId,
        own: Option<VariantId>,
        name: &str,
    ) -> Result<(SaleLock, Sale)> {
        let (mut lock, sale) = self.lock(id).await?;
        if sale.terms.mode == Mode::FairStart && sale.awaits_draw() && lock.has_started().await? {
            return Err(Reason::VariantsFixed.into());
        }
        let mut others = sale.variants.iter().filter(|other| Some(other.id) != own);
        if others.any(|other| other.name.to_lowercase() == name.to_lowercase()) {
            return Err(Problem::invalid("/name", FieldCode::Duplicate, "is another variant's"));
        }
        Ok((lock, sale))
    }
}
