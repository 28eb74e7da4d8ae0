//! Spreadsheets in: shipments, and products with their sales. A file is applied whole, in one
//! transaction, or not at all. A preview is the same work without the commit.

mod amounts;
pub mod api;
mod codes;
mod faults;
mod file;
mod progress;
mod sale_rows;
mod sales;
mod shipments;
mod table;
mod times;
mod workbook;
