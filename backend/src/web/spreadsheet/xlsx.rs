//! Workbooks with real text, numbers and dates.

use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;

use futures_util::{Stream, StreamExt, stream};
use poem_openapi::ApiResponse;
use poem_openapi::payload::Binary;
use rust_xlsxwriter::{Format, Worksheet, XlsxError};
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::table::{Cell, Column, attachment};
use crate::infra::blocking::BlockingPool;
use crate::types::TimeZone;
use crate::web::{Problem, Result};

pub const XLSX_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
/// The most that Excel opens, less the header. Further rows go on another sheet.
const ROWS_PER_SHEET: u32 = 1_048_575;
const CHUNK_BYTES: usize = 64 << 10;
const COLUMN_WIDTH: u8 = 20;
/// The fastest, which makes a file little larger.
const COMPRESSION_LEVEL: u8 = 2;

/// Each download has a thread for as long as it lasts.
static WRITERS: LazyLock<BlockingPool> = LazyLock::new(|| BlockingPool::new("workbooks", 4, 0));

#[derive(ApiResponse)]
pub enum Workbook {
    /// A header row, then one row for each item.
    #[oai(
        status = 200,
        content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    )]
    File(Binary<poem::Body>, #[oai(header = "Content-Disposition")] String),
}

/// The library panics if a write fails, so one to a client who has left is dropped instead.
struct Download(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.0.blocking_send(Ok(bytes.to_vec()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `typed_in` are the columns that people fill in. They are formatted as text, so that a long
/// number keeps its digits.
pub fn workbook<Row: Send + 'static>(
    name: &[&str],
    (columns, typed_in): (&'static [Column<Row>], &'static [&'static str]),
    pages: impl Stream<Item = io::Result<Vec<Row>>> + Send + 'static,
    zone: TimeZone,
) -> Result<Workbook> {
    let (thread, (sender, mut receiver)) = (WRITERS.reserve()?, mpsc::channel(4));
    let (mut pages, runtime) = (Box::pin(pages), Handle::current());
    tokio::spawn(thread.run(move || {
        let mut book = rust_xlsxwriter::Workbook::new();
        let mut write = || -> anyhow::Result<()> {
            book.set_zip_compression_level(COMPRESSION_LEVEL);
            book.save_to_writer_start(BufWriter::with_capacity(
                CHUNK_BYTES,
                Download(sender.clone()),
            ))?;
            let headings: Vec<_> = columns.iter().map(|(heading, _)| *heading).collect();
            let (mut sheet, mut row) =
                (head(book.add_worksheet_with_streaming()?, &headings, typed_in)?, 0);
            let formats = Formats::new();
            while let Some(page) = runtime.block_on(pages.next()).filter(|_| !sender.is_closed()) {
                for item in &page? {
                    if row == ROWS_PER_SHEET {
                        (sheet, row) =
                            (head(book.add_worksheet_with_streaming()?, &headings, typed_in)?, 0);
                    }
                    row += 1;
                    for (column, (_, cell)) in (0..).zip(columns) {
                        formats.write(sheet, (row, column), cell(item), zone)?;
                    }
                }
            }
            Ok(book.save_to_writer_finish()?)
        };
        // The error breaks the download off, so that a part never passes for the whole.
        if let Err(error) = write() {
            let _ = sender.blocking_send(Err(io::Error::other(error)));
        }
    }));
    let body =
        poem::Body::from_bytes_stream(stream::poll_fn(move |context| receiver.poll_recv(context)));
    Ok(Workbook::File(Binary(body), attachment(name, "xlsx")))
}

/// A workbook that has only its headings.
pub fn template(name: &str, headings: &[&str], typed_in: &[&str]) -> Result<Workbook> {
    let mut book = rust_xlsxwriter::Workbook::new();
    head(book.add_worksheet(), headings, typed_in).map_err(Problem::internal)?;
    let file = book.save_to_buffer().map_err(Problem::internal)?;
    Ok(Workbook::File(Binary(file.into()), attachment(&[name], "xlsx")))
}

fn head<'a>(
    sheet: &'a mut Worksheet,
    headings: &[&str],
    typed_in: &[&str],
) -> Result<&'a mut Worksheet, XlsxError> {
    for (column, heading) in (0..).zip(headings) {
        sheet.set_column_width(column, COLUMN_WIDTH)?;
        if typed_in.contains(heading) {
            sheet.set_column_format(column, &Format::new().set_num_format("@"))?;
        }
    }
    sheet.set_freeze_panes(1, 0)?.write_row_with_format(
        0,
        0,
        headings.iter().copied(),
        &Format::new().set_bold(),
    )
}

struct Formats {
    time: Format,
    /// By the number of decimals.
    money: [Format; 5],
}

impl Formats {
    fn new() -> Self {
        let format = |code| Format::new().set_num_format(code);
        Self {
            time: format("yyyy-mm-dd hh:mm:ss"),
            money: ["0", "0.0", "0.00", "0.000", "0.0000"].map(format),
        }
    }

    fn write(
        &self,
        sheet: &mut Worksheet,
        (row, column): (u32, u16),
        cell: Cell,
        zone: TimeZone,
    ) -> Result<(), XlsxError> {
        let written = match cell {
            Cell::Empty => return Ok(()),
            Cell::Text(text) | Cell::Code(text) => sheet.write_string(row, column, text),
            Cell::Count(count) => sheet.write_number(row, column, count),
            Cell::Money(amount, currency) => {
                let decimals = currency.decimals();
                let major = amount as f64 / 10f64.powi(decimals.into());
                sheet.write_number_with_format(
                    row,
                    column,
                    major,
                    &self.money[usize::from(decimals).min(4)],
                )
            }
            Cell::Time(instant) => {
                sheet.write_datetime_with_format(row, column, zone.clock(instant), &self.time)
            }
        };
        written.map(drop)
    }
}
