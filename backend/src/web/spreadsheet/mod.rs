//! Tables as files for a spreadsheet. Rows are read a page at a time as the client takes the file,
//! so neither memory nor a connection is held for a slow download.

mod csv;
mod table;
mod xlsx;

pub use self::csv::{Csv, csv};
pub use self::table::{Cell, Column};
pub use self::xlsx::{Workbook, XLSX_TYPE, template, workbook};
