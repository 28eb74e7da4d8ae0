//! Every way the API says no.

use poem::http::StatusCode;

macro_rules! codes {
    ($($name:ident $status:ident $title:literal,)*) => {
        /// Why a request was refused. Codes are stable, and new ones may be added.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, poem_openapi::Enum)]
        #[derive(strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[oai(rename = "ErrorCode", rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[allow(clippy::enum_variant_names, reason = "some refusals are about mailed codes")]
        pub enum Code {
            $($name,)*
        }

        impl Code {
            pub fn status(self) -> StatusCode {
                match self {
                    $(Self::$name => StatusCode::$status,)*
                }
            }

            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$name => $title,)*
                }
            }
        }
    };
}

codes! {
    InvalidRequest BAD_REQUEST "The request is not valid",
    Unauthenticated UNAUTHORIZED "Sign in first",
    Forbidden FORBIDDEN "You may not do this",
    NotFound NOT_FOUND "There is no such thing",
    MethodNotAllowed METHOD_NOT_ALLOWED "This path does not take that method",
    RequestTimeout REQUEST_TIMEOUT "The request's body came too slowly",
    TooLarge PAYLOAD_TOO_LARGE "The request's body is too large",
    UnsupportedMediaType UNSUPPORTED_MEDIA_TYPE "The request's body is of the wrong type",
    RateLimited TOO_MANY_REQUESTS "Too many requests; wait a moment",
    Internal INTERNAL_SERVER_ERROR "Something went wrong on the server",
    Unavailable SERVICE_UNAVAILABLE "This cannot be done right now; try again",

    RequestInFlight CONFLICT "A request with this Idempotency-Key is still running",
    IdempotencyMismatch UNPROCESSABLE_ENTITY "This Idempotency-Key was used for another request",
    DuplicateRequest CONFLICT "The same request was made a moment ago",

    InUse CONFLICT "Something else depends on this",

    BadCredentials UNAUTHORIZED "The login or the password is wrong",
    LoginTaken CONFLICT "An account with this login exists",
    RegistrationClosed FORBIDDEN "Registration is closed",
    AccountBlocked FORBIDDEN "This account is blocked",
    AccountInUse CONFLICT "The account has business that is not finished",
    WrongPassword FORBIDDEN "The password is wrong",
    SecondFactorNeeded FORBIDDEN "Give the code of your second factor too",
    LinkExpired FORBIDDEN "This link is used up or too old",
    WrongCode FORBIDDEN "The code is wrong",
    CodeExpired FORBIDDEN "This code is used up or too old",
    LoginUnverified CONFLICT "No verified account has this login",
    CannotDeliver CONFLICT "The shop cannot send messages to this login",

    NotStarted CONFLICT "The sale has not started",
    Ended CONFLICT "The sale has ended",
    Paused CONFLICT "The sale is paused",
    SoldOut CONFLICT "Sold out",
    InsufficientStock CONFLICT "Fewer units are left than were asked for",
    BuyerLimitReached CONFLICT "This sale does not allow you so many units",
    PriceChanged CONFLICT "The price is now higher than the one you were shown",
    NotEligible FORBIDDEN "Your account may not take part in this sale",
    ChallengeRequired FORBIDDEN "Answer a challenge first",
    ChallengeExpired FORBIDDEN "This challenge is used up or too old",
    WrongAnswer FORBIDDEN "The answer is wrong",
    BadPass FORBIDDEN "This pass is not valid",
    PassExpired FORBIDDEN "This pass has expired",

    WrongStatus CONFLICT "Its present status does not allow this",
    AddressRequired CONFLICT "The order needs a delivery address first",
    PaymentsNotConfigured CONFLICT "This way of paying is not set up",
    AmountMismatch CONFLICT "The amount or currency is not the order's",
}
