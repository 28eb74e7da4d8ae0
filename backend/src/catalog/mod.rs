//! What is on offer: products and their pictures, sales, and the home page that shows them.

pub mod clock;
pub mod home;
pub mod pictures;
pub mod products;
pub mod sales;

use futures_util::future::BoxFuture;

use crate::infra::Transaction;
use crate::types::ProductId;

/// The [`products::InvalidateProduct`] for all that shows a product: its sales and the home page.
pub fn invalidate_product(tx: &mut Transaction, id: ProductId) -> BoxFuture<'_, sqlx::Result<()>> {
    home::Home::invalidate(tx);
    Box::pin(sales::SaleCache::invalidate_product(tx, id))
}
