//! A sale's variants and their stock.

use super::SaleLock;
use super::state::Stock;
use crate::types::VariantId;

pub struct NewVariant {
    pub name: String,
    pub sku: Option<String>,
    pub total_stock: i32,
}

impl SaleLock {
    /// Gives the sale these variants in place of any it had. False if it has purchases, which name
    /// the old ones.
    pub async fn replace_variants(&mut self, variants: &[NewVariant]) -> sqlx::Result<bool> {
        if self.has_purchases().await? {
            return Ok(false);
        }
        sqlx::query!("delete from variants where sale_id = $1", self.state.id.0)
            .execute(&mut *self.tx)
            .await?;
        self.state.stock.clear();
        self.add_variants(variants).await.map(|()| true)
    }

    pub async fn add_variants(&mut self, variants: &[NewVariant]) -> sqlx::Result<()> {
        let added = sqlx::query_as!(Stock,
            "insert into variants (id, sale_id, position, name, sku, total_stock, free)
             select gen_random_uuid(), $1, position + $5, name, sku, units, units
             from unnest($2::text[], $3::text[], $4::int[]) with ordinality as new (name, sku, units, position)
             returning id, name, sku, total_stock, free, unpaid, waiters",
            self.state.id.0,
            column_of!(variants, |variant| &*variant.name) as _,
            column_of!(variants, |variant| variant.sku.as_deref()) as _,
            column_of!(variants, |variant| variant.total_stock), self.state.stock.len() as i64);
        self.state.stock.extend(added.fetch_all(&mut *self.tx).await?);
        Ok(())
    }

    /// Orders that exist keep the name and the SKU that they were made with.
    pub async fn rename_variant(
        &mut self,
        id: VariantId,
        name: &str,
        sku: Option<&str>,
    ) -> sqlx::Result<()> {
        if let Some(stock) = self.state.stock_of(id) {
            (stock.name, stock.sku) = (name.to_owned(), sku.map(str::to_owned));
        }
        let rename = sqlx::query!(
            "update variants set name = $3, sku = $4 where id = $1 and sale_id = $2",
            id.0,
            self.state.id.0,
            name,
            sku
        );
        rename.execute(&mut *self.tx).await.map(drop)
    }

    /// Adds units, or takes away free ones. False if there are too few of those.
    pub fn adjust_stock(&mut self, variant: VariantId, delta: i32) -> bool {
        let Some(stock) = self.state.stock_of(variant).filter(|stock| stock.free + delta >= 0)
        else {
            return false;
        };
        stock.total_stock += delta;
        stock.free += delta;
        true
    }
}
