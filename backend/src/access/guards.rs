//! Makes callers into handler arguments, which guard a route and document the guard at once.

use poem::{Request, RequestBody};
use poem_openapi::registry::{MetaSecurityScheme, Registry};
use poem_openapi::{ApiExtractor, ApiExtractorType, ExtractParamOptions};
use strum::VariantArray;

use super::{Admin, Buyer, Credentials, SESSION_COOKIE, Scope};

fn register_schemes(registry: &mut Registry) {
    let scheme = |ty, description| MetaSecurityScheme {
        ty,
        description: Some(description),
        name: None,
        key_in: None,
        scheme: None,
        bearer_format: None,
        flows: None,
        openid_connect_url: None,
    };
    let bearer = scheme("http", "A session's token or, for administering, an API token.");
    registry
        .create_security_scheme("bearer", MetaSecurityScheme { scheme: Some("bearer"), ..bearer });
    let cookie =
        scheme("apiKey", "Set by signing in. It can write only from the shop's own pages.");
    let cookie =
        MetaSecurityScheme { name: Some(SESSION_COOKIE), key_in: Some("cookie"), ..cookie };
    registry.create_security_scheme("cookie", cookie);
}

macro_rules! guard {
    ([$($generics:tt)*] $type:ty, |$credentials:ident| $verify:expr) => {
        impl<'a, $($generics)*> ApiExtractor<'a> for $type {
            const TYPES: &'static [ApiExtractorType] = &[ApiExtractorType::SecurityScheme];
            type ParamType = ();
            type ParamRawType = ();

            fn register(registry: &mut Registry) {
                register_schemes(registry);
            }

            fn security_schemes() -> Vec<&'static str> {
                vec!["bearer", "cookie"]
            }

            async fn from_request(
                request: &'a Request,
                _: &mut RequestBody,
                _: ExtractParamOptions<()>,
            ) -> poem::Result<Self> {
                let $credentials = Credentials::of(request);
                Ok($verify)
            }
        }
    };
}

guard!([] Credentials<'a>, |credentials| credentials);
guard!([] Buyer, |credentials| credentials.buyer().await?);
guard!([const SCOPE: usize] Admin<SCOPE>, |credentials| {
    let caller = credentials.caller().await?;
    caller.require(&[Scope::VARIANTS[SCOPE]])?;
    Admin(caller)
});
