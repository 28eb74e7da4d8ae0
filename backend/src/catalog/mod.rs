//! What is on offer: products and their pictures, sales, and the home page that shows them.

pub mod clock;
pub mod home;
mod link;
pub mod pictures;
pub mod products;
pub mod sales;
