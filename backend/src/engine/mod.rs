//! The core, which sells exactly the stock. The [`ledger`] in PostgreSQL decides, the `gate` in
//! Redis copies it to turn the crowd away early, and the [`audit`] recounts the result.

pub mod audit;
pub(crate) mod gate;
pub mod ledger;
