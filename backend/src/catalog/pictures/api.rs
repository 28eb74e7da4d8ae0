use bytes::Bytes;
use poem::http::{HeaderMap, header};
use poem::{IntoResponse, Response};
use poem_openapi::payload::Binary;
use poem_openapi::registry::{MetaResponses, Registry};
use poem_openapi::{ApiResponse, OpenApi};

use super::{Picture, Pictures, Upload, upload};
use crate::access::CatalogAdmin;
use crate::web::{Created, Path, Result, Tag};

struct File(Response);

impl IntoResponse for File {
    fn into_response(self) -> Response {
        self.0
            .with_header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .with_header(header::CONTENT_SECURITY_POLICY, "default-src 'none'")
            .into_response()
    }
}

impl ApiResponse for File {
    fn meta() -> MetaResponses {
        let mut meta = Binary::<Bytes>::meta();
        meta.responses[0].content = upload::media_types();
        meta
    }

    fn register(_: &mut Registry) {}
}

pub struct Api {
    pub pictures: Pictures,
}

#[OpenApi]
impl Api {
    /// Upload a picture
    ///
    /// It is turned upright, shrunk to at most 1600 pixels on a side, and stripped of metadata such
    /// as where it was taken. The same file always gives the same URL.
    ///
    /// 413 `too_large` says the limit, which is 52 megapixels for an ordinary JPEG and less for files
    /// that take more memory to read. 415 `unsupported_media_type` for anything but JPEG, PNG and WebP.
    #[oai(
        path = "/admin/pictures",
        method = "post",
        operation_id = "uploadPicture",
        tag = "Tag::Administering"
    )]
    async fn upload(&self, _admin: CatalogAdmin, upload: Upload) -> Result<Created<Picture>> {
        Ok(Created::new(self.pictures.save(upload).await?))
    }

    /// Fetch a picture
    ///
    /// What a URL shows never changes. A merchant's picture may be cached for ever. An avatar gives
    /// 404 within seconds of being replaced or removed.
    #[oai(
        path = "/pictures/:name",
        method = "get",
        operation_id = "getPicture",
        tag = "Tag::Browsing"
    )]
    async fn read(&self, name: Path<String>, headers: &HeaderMap) -> Result<File> {
        Ok(File(self.pictures.load(&name, false).await?.respond(headers)))
    }

    /// Fetch a picture's small copy
    ///
    /// Every picture has one, of at most 640 pixels on a side, for lists. To get its URL, put
    /// `small/` after the `/api/v1/pictures/` that the picture's URL starts with.
    #[oai(
        path = "/pictures/small/:name",
        method = "get",
        operation_id = "getSmallPicture",
        tag = "Tag::Browsing"
    )]
    async fn read_small(&self, name: Path<String>, headers: &HeaderMap) -> Result<File> {
        Ok(File(self.pictures.load(&name, true).await?.respond(headers)))
    }
}
