use bytes::Bytes;
use poem::{Request, RequestBody};
use poem_openapi::payload::{Binary, Payload};
use poem_openapi::registry::{MetaMediaType, MetaRequest};
use poem_openapi::{ApiExtractor, ApiExtractorType, ExtractParamOptions};

use crate::web::{Result, read_body};

const MAX_FILE_BYTES: usize = 20 << 20;

/// A request's body that should be a picture. It is read only once there is room to convert it,
/// and its format is told by its content, whatever the request calls it.
pub struct Upload(poem::Body);

impl Upload {
    pub(super) async fn read(self) -> Result<Bytes> {
        read_body(self.0, MAX_FILE_BYTES).await
    }
}

pub(super) fn media_types() -> Vec<MetaMediaType> {
    let describe =
        |content_type| MetaMediaType { content_type, schema: Binary::<Bytes>::schema_ref() };
    ["image/jpeg", "image/png", "image/webp"].map(describe).into()
}

impl<'a> ApiExtractor<'a> for Upload {
    const TYPES: &'static [ApiExtractorType] = &[ApiExtractorType::RequestObject];
    type ParamType = ();
    type ParamRawType = ();

    fn request_meta() -> Option<MetaRequest> {
        let description = Some("The file itself, of at most 20 MiB and 52 megapixels.");
        Some(MetaRequest { description, content: media_types(), required: true })
    }

    async fn from_request(
        _: &'a Request,
        body: &mut RequestBody,
        _: ExtractParamOptions<()>,
    ) -> poem::Result<Self> {
        Ok(Self(body.take()?))
    }
}
