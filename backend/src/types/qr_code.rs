use base64::prelude::{BASE64_STANDARD, Engine};
use qrcode::QrCode;
use qrcode::render::svg;
use qrcode::types::QrError;

/// A `data:` URL of a QR code that holds this text.
pub fn qr_code(text: &str) -> Result<String, QrError> {
    let picture = QrCode::new(text)?.render::<svg::Color>().module_dimensions(1, 1).build();
    Ok(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(picture)))
}
