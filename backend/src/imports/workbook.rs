//! Reading an .xlsx, a cell at a time.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::table::{Table, Value};
use crate::web::{Code, FieldCode, Problem, Result};

const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// Sheets are streamed, but the other parts, such as the shared strings, are held whole.
const MAX_HELD_BYTES: u64 = 48 << 20;
const MAX_COLUMNS: usize = 1000;

fn unreadable(why: impl std::fmt::Display) -> Problem {
    Problem::invalid(
        "",
        FieldCode::NotASpreadsheet,
        format!("is not an .xlsx workbook that can be read: {why}"),
    )
}

/// An archive can understate its sizes, so each part is unpacked once, up to its stated size.
fn check_size(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut all, mut held) = (0u64, 0u64);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let (size, is_sheet) = (part.size(), part.name_raw().starts_with(b"xl/worksheets/sheet"));
        (all, held) =
            (all.saturating_add(size), held.saturating_add(if is_sheet { 0 } else { size }));
        if all > MAX_UNPACKED_BYTES || held > MAX_HELD_BYTES {
            let limits = format!(
                "Unpacked, the limit is {MAX_UNPACKED_BYTES} bytes, and {MAX_HELD_BYTES} apart from the sheets"
            );
            return Err(Problem::from(Code::TooLarge).detail(limits));
        }
        if io::copy(&mut part.take(size + 1), &mut io::sink()).map_err(unreadable)? > size {
            return Err(unreadable("a part is larger than it says"));
        }
    }
    Ok(())
}

fn value(cell: &DataRef) -> Value {
    match cell {
        DataRef::Empty => Value::Empty,
        DataRef::Int(number) => Value::Number(*number as f64),
        DataRef::Float(number) => Value::Number(*number),
        DataRef::SharedString(text) => Value::of_text(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Value::of_text(text)
        }
        DataRef::Bool(flag) => Value::Text(flag.to_string()),
        DataRef::DateTime(time) => {
            time.as_datetime().map_or(Value::Number(time.as_f64()), Value::Time)
        }
        DataRef::Error(error) => Value::Text(error.to_string()),
    }
}

/// Every visible sheet that has the header is read.
pub fn read(bytes: &[u8], table: &mut Table) -> Result<()> {
    check_size(bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = book.sheets_metadata().iter().filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    for name in sheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        table.begin_sheet(&name);
        let mut cells = book.worksheet_cells_reader(&name).map_err(unreadable)?;
        let (mut number, mut row) = (1, Vec::new());
        loop {
            let cell = cells.next_cell().map_err(unreadable)?;
            let at = cell.as_ref().map(|cell| {
                (cell.get_position().0.saturating_add(1), cell.get_position().1 as usize)
            });
            if at.is_none_or(|(next, _)| next != number)
                && !row.is_empty()
                && !table.take(number, std::mem::take(&mut row))?
            {
                break;
            }
            let Some((cell, (next, place))) = cell.zip(at) else { break };
            number = next;
            if place < MAX_COLUMNS && table.reads(place) {
                row.resize(row.len().max(place + 1), Value::Empty);
                row[place] = value(cell.get_value());
            }
        }
    }
    Ok(())
}
