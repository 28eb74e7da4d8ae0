//! A crowd that visits the storefront, from the first page to the last payment.
//!
//! Each visitor has a connection, an address and a cold session of their own, and makes the requests
//! that the pages make (`frontend/tests/browser/rehearsal.js` checks that they still do). The shop
//! has no way round anything: answers to challenges are read from the rehearsal's own Redis.

mod alone;
mod answers;
mod browser;
mod journey;
mod link;
pub mod load;
mod report;
mod scenario;
mod stage;
mod steps;
mod tally;

pub use self::alone::{Capacity, first_ten_seconds};
pub use self::report::CrowdReport;
pub use self::scenario::{Opening, Visitors};
