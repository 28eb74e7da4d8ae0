//! A sheet's rows under its header, whatever the file's format. Only the known columns are kept.

use std::fmt::Display;
use std::sync::Arc;

use chrono::NaiveDateTime;
use unicode_normalization::UnicodeNormalization;

use crate::types::typed;
use crate::web::{Code, FieldCode, FieldError, Problem, Result};

pub const MAX_ROWS: usize = 200_000;
/// How far down a header is looked for.
pub const MAX_ROWS_ABOVE_HEADER: u32 = 30;

/// A column that an import knows.
pub struct Column {
    pub name: &'static str,
    /// Its other headings, between spaces, in the form that [`heading_key`] gives. The first is the Chinese template's.
    pub aliases: &'static str,
}

/// An import's columns, and those of them that make a header: one from each group.
pub struct Layout {
    pub columns: &'static [Column],
    pub required: &'static [&'static [&'static str]],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Empty,
    Text(String),
    Number(f64),
    Time(NaiveDateTime),
}

impl Value {
    /// Drops the spaces and invisible marks around a text, and what keeps a spreadsheet from taking
    /// it for a number: an apostrophe before it, or `="…"` around it.
    pub fn of_text(text: &str) -> Self {
        let text = text.trim_matches(|sign: char| {
            sign.is_whitespace()
                || matches!(sign, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}')
        });
        let quoted = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
        let marked = text.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphabetic));
        match quoted.or(marked).unwrap_or(text).trim() {
            "" => Self::Empty,
            text => Self::Text(text.to_owned()),
        }
    }

    pub fn text(&self) -> Option<String> {
        match self {
            Self::Empty => None,
            Self::Text(text) => Some(text.clone()),
            Self::Number(number) => Some(number.to_string()),
            Self::Time(time) => Some(time.to_string()),
        }
    }
}

/// A heading without its case, width, spaces, punctuation and any remark in brackets.
fn heading_key(heading: &str) -> String {
    let folded = typed::fold(heading);
    folded
        .split(['(', '[', '【'])
        .next()
        .unwrap_or_default()
        .nfkc()
        .filter(|sign| sign.is_alphanumeric())
        .collect()
}

impl Layout {
    /// The column that has this heading, and how well: its own name comes before its other headings.
    fn find(&self, heading: &Value) -> Option<(usize, usize)> {
        let key = heading_key(&heading.text()?);
        self.columns.iter().enumerate().find_map(|(index, column)| {
            let alias =
                || column.aliases.split(' ').position(|alias| alias == key).map(|place| place + 1);
            Some((index, if heading_key(column.name) == key { 0 } else { alias()? }))
        })
    }

    fn index(&self, name: &str) -> usize {
        self.columns.iter().position(|column| column.name == name).unwrap_or(self.columns.len())
    }

    /// The first group of required columns that this row has no heading for.
    fn lacks(&self, row: &[Value]) -> Option<&'static [&'static str]> {
        let known: Vec<_> =
            row.iter().filter_map(|cell| Some(self.columns[self.find(cell)?.0].name)).collect();
        self.required.iter().copied().find(|group| !group.iter().any(|name| known.contains(name)))
    }

    /// How many of a row's cells are headings that it knows.
    pub fn count_known(&self, row: &[Value]) -> usize {
        row.iter().filter(|cell| self.find(cell).is_some()).count()
    }
}

struct Header {
    layout: &'static Layout,
    sheet: Option<String>,
    /// For each of the layout's columns, its place and its heading in the file.
    places: Vec<Option<(usize, String)>>,
}

pub struct Row {
    header: Arc<Header>,
    /// As a spreadsheet shows it.
    pub number: u32,
    cells: Box<[Value]>,
}

impl Row {
    pub fn get(&self, column: &str) -> &Value {
        self.cells.get(self.header.layout.index(column)).unwrap_or(&Value::Empty)
    }

    pub fn sheet(&self) -> Option<&str> {
        self.header.sheet.as_deref()
    }

    /// Places an error in one of this row's cells.
    pub fn at(&self, column: &str, error: FieldError) -> FieldError {
        let heading =
            self.header.places.get(self.header.layout.index(column)).and_then(Option::as_ref);
        let heading = heading.map_or(column, |(_, heading)| heading).to_owned();
        let error = error.at(format!("/rows/{}/{column}", self.number));
        FieldError {
            sheet: self.header.sheet.clone(),
            row: Some(self.number),
            column: Some(heading),
            ..error
        }
    }

    pub fn fault(&self, column: &str, code: FieldCode, detail: impl Display) -> FieldError {
        self.at(column, FieldError::new(code, detail))
    }

    /// A cell as `parse` reads it, unless it is empty.
    pub fn read<T>(
        &self,
        column: &str,
        parse: impl FnOnce(&Value) -> Result<T, FieldError>,
    ) -> Result<Option<T>, FieldError> {
        let cell = Some(self.get(column)).filter(|cell| **cell != Value::Empty);
        cell.map(parse).transpose().map_err(|error| self.at(column, error))
    }
}

/// Takes the rows of one sheet after another.
pub struct Table {
    layout: &'static Layout,
    header: Option<Arc<Header>>,
    sheet: Option<String>,
    has_had_header: bool,
    /// The row that came closest to being a header: how many columns it had, and what it lacked.
    closest: Option<(usize, FieldError)>,
    pub rows: Vec<Row>,
    /// The headings of the columns that are not read.
    pub ignored: Vec<String>,
}

impl Table {
    pub fn new(layout: &'static Layout) -> Self {
        Self {
            layout,
            header: None,
            sheet: None,
            has_had_header: false,
            closest: None,
            rows: Vec::new(),
            ignored: Vec::new(),
        }
    }

    pub fn begin_sheet(&mut self, name: &str) {
        (self.header, self.sheet) = (None, Some(name.to_owned()));
    }

    /// Whether the cells at this place are of any use.
    pub fn reads(&self, place: usize) -> bool {
        self.header
            .as_ref()
            .is_none_or(|header| header.places.iter().flatten().any(|(read, _)| *read == place))
    }

    /// False once the rest of the sheet is of no use.
    pub fn take(&mut self, number: u32, mut row: Vec<Value>) -> Result<bool> {
        let Some(header) = &self.header else {
            self.try_as_header(number, &row)?;
            return Ok(self.header.is_some() || number < MAX_ROWS_ABOVE_HEADER);
        };
        let cell = |place: &Option<(usize, String)>| {
            place.as_ref().and_then(|(place, _)| row.get_mut(*place)).map(std::mem::take)
        };
        let cells: Box<[_]> =
            header.places.iter().map(cell).map(Option::unwrap_or_default).collect();
        // Files that were joined together repeat their header.
        let is_filler = cells.iter().zip(&header.places).all(|(cell, place)| match (cell, place) {
            (Value::Text(text), Some((_, heading))) => text == heading,
            _ => *cell == Value::Empty,
        });
        if !is_filler {
            self.rows.push(Row { header: header.clone(), number, cells });
        }
        if self.rows.len() > MAX_ROWS {
            return Err(
                Problem::from(Code::TooLarge).detail(format!("The limit is {MAX_ROWS} rows"))
            );
        }
        Ok(true)
    }

    fn try_as_header(&mut self, number: u32, row: &[Value]) -> Result<()> {
        let fault = |code, column: &str, detail: &str| FieldError {
            sheet: self.sheet.clone(),
            row: Some(number),
            column: Some(column.to_owned()),
            ..FieldError::new(code, detail)
        };
        if let Some(group) = self.layout.lacks(row) {
            let known = self.layout.count_known(row);
            if self.closest.as_ref().is_none_or(|(best, _)| known > *best) {
                self.closest = Some((
                    known,
                    fault(
                        FieldCode::MissingColumn,
                        &group.join(" / "),
                        "is missing from the header",
                    ),
                ));
            }
            return Ok(());
        }
        let (mut places, mut ranks) =
            (vec![None; self.layout.columns.len()], vec![usize::MAX; self.layout.columns.len()]);
        for (place, cell) in row.iter().enumerate() {
            let (Some(heading), Some((index, rank))) = (cell.text(), self.layout.find(cell)) else {
                continue;
            };
            if rank == ranks[index] {
                return Err(fault(FieldCode::Duplicate, &heading, "is in the header twice").into());
            }
            if rank < ranks[index] {
                (places[index], ranks[index]) = (Some((place, heading)), rank);
            }
        }
        (self.header, self.has_had_header) = (
            Some(Arc::new(Header { layout: self.layout, sheet: self.sheet.clone(), places })),
            true,
        );
        let unread: Vec<_> = row
            .iter()
            .enumerate()
            .filter(|(place, _)| !self.reads(*place))
            .filter_map(|(_, cell)| cell.text())
            .collect();
        self.ignored.extend(unread.into_iter().take(100));
        Ok(())
    }

    pub fn finish(self) -> Result<Self> {
        match self.closest {
            _ if self.has_had_header => Ok(self),
            Some((_, fault)) => Err(fault.into()),
            None => Err(Problem::invalid("", FieldCode::NotASpreadsheet, "is empty")),
        }
    }
}
