//! An uploaded spreadsheet, and reading one that is CSV.

use std::sync::LazyLock;

use bytes::Bytes;
use encoding_rs::{Encoding, UTF_8};
use poem::{Request, RequestBody};
use poem_openapi::payload::{Binary, Payload};
use poem_openapi::registry::{MetaMediaType, MetaRequest};
use poem_openapi::{ApiExtractor, ApiExtractorType, ExtractParamOptions};

use super::table::{Layout, MAX_ROWS_ABOVE_HEADER, Table, Value};
use super::workbook;
use crate::infra::blocking::BlockingPool;
use crate::web::spreadsheet::XLSX_TYPE;
use crate::web::{FieldCode, Problem, Result, read_body};

const MAX_FILE_BYTES: usize = 64 << 20;
const SEPARATORS: [u8; 4] = *b"|\t;,";
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// Of an .xls, and of a workbook that has a password.
const COMPOUND_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// A file is read only once there is room for it, which bounds the memory of all imports together.
static READERS: LazyLock<BlockingPool> = LazyLock::new(|| BlockingPool::new("imports", 1, 1));

/// A request's body that should be a spreadsheet. A workbook is told by its content.
pub struct File {
    body: poem::Body,
    charset: Option<String>,
}

impl File {
    pub async fn read(self, layout: &'static Layout) -> Result<Table> {
        let reader = READERS.reserve()?;
        let bytes = read_body(self.body, MAX_FILE_BYTES).await?;
        reader.run(move || parse(&bytes, self.charset.as_deref(), layout)).await?
    }
}

fn parse(bytes: &[u8], charset: Option<&str>, layout: &'static Layout) -> Result<Table> {
    let mut table = Table::new(layout);
    if bytes.starts_with(ZIP_SIGNATURE) {
        workbook::read(bytes, &mut table)?;
        return table.finish();
    }
    if bytes.starts_with(COMPOUND_SIGNATURE) {
        return Err(Problem::invalid(
            "",
            FieldCode::NotASpreadsheet,
            "is an .xls file or has a password; save it as .xlsx with none",
        ));
    }
    let wrong = |detail: &str| {
        Problem::invalid(
            "",
            FieldCode::WrongEncoding,
            format!("{detail}; name its charset in Content-Type, or save it as CSV UTF-8"),
        )
    };
    let stated = charset
        .map_or(Some(UTF_8), |label| Encoding::for_label(label.as_bytes()))
        .ok_or_else(|| wrong("has an unknown charset"))?;
    let (text, encoding, is_malformed) = stated.decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(wrong(&format!("is not text in {}", encoding.name())));
    }
    let fit = |separator: &u8| {
        let top =
            rows(&text, *separator).take_while(|(number, _)| *number <= MAX_ROWS_ABOVE_HEADER);
        top.map(|(_, row)| layout.count_known(&row)).max()
    };
    for (number, row) in rows(&text, SEPARATORS.into_iter().max_by_key(fit).unwrap_or(b',')) {
        if !table.take(number, row)? {
            break;
        }
    }
    table.finish()
}

/// Each row with the number that a spreadsheet gives it, which counts the empty lines that the reader skips.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (u32, Vec<Value>)> {
    const MAX_COLUMNS: usize = 1000;
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).scan(0, move |number, record| {
        let (before, rest) = text.split_at_checked(record.position()?.byte() as usize)?;
        let rest =
            if before.ends_with('\r') { rest.strip_prefix('\n').unwrap_or(rest) } else { rest };
        let skipped = &rest[..rest.len() - rest.trim_start_matches(['\r', '\n']).len()];
        *number += 1 + (skipped.len() - skipped.matches("\r\n").count()) as u32;
        Some((*number, record.iter().take(MAX_COLUMNS).map(Value::of_text).collect()))
    })
}

impl<'a> ApiExtractor<'a> for File {
    const TYPES: &'static [ApiExtractorType] = &[ApiExtractorType::RequestObject];
    type ParamType = ();
    type ParamRawType = ();

    fn request_meta() -> Option<MetaRequest> {
        let description = Some(
            "The file itself, of at most 64 MiB and 200,000 rows, and 256 MiB unpacked. CSV is read by its \
             byte order mark, or else by the `charset` of `Content-Type`, or else as UTF-8.",
        );
        let describe =
            |content_type| MetaMediaType { content_type, schema: Binary::<Bytes>::schema_ref() };
        Some(MetaRequest {
            description,
            content: ["text/csv", XLSX_TYPE].map(describe).into(),
            required: true,
        })
    }

    async fn from_request(
        request: &'a Request,
        body: &mut RequestBody,
        _: ExtractParamOptions<()>,
    ) -> poem::Result<Self> {
        let kind = request.content_type().and_then(|kind| kind.parse::<mime_guess::Mime>().ok());
        let charset = kind.and_then(|kind| Some(kind.get_param("charset")?.to_string()));
        Ok(Self { body: body.take()?, charset })
    }
}
