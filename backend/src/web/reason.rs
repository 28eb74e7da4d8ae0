//! The causes behind those error codes that have more than one.

use super::Code;

macro_rules! reasons {
    ($($name:ident $code:ident $detail:literal,)*) => {
        /// Which of a code's several causes applies. Reasons are stable, and new ones may be added:
        /// show `detail` for one that you do not know.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, poem_openapi::Enum, strum::EnumString)]
        #[oai(rename = "ErrorReason", rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum Reason {
            $($name,)*
        }

        impl Reason {
            pub fn code(self) -> Code {
                match self {
                    $(Self::$name => Code::$code,)*
                }
            }

            pub fn detail(self) -> &'static str {
                match self {
                    $(Self::$name => $detail,)*
                }
            }
        }
    };
}

reasons! {
    CrossOrigin Forbidden "A cookie cannot write from another origin",
    NeedsSession Forbidden "This needs a session, not an API token",
    MissingScope Forbidden "The token or the role lacks a scope that this needs",
    AdministratorAccount Forbidden "Only an owner may manage the account of a member of staff",
    SecondFactorRequired Forbidden "The shop requires its staff to have a second factor; add one first",
    OwnSecondFactorFirst WrongStatus "Add a second factor to your own account before you require one",
    HasSecondFactor WrongStatus "The account has a second factor already",
    WrongSecondFactor WrongCode "The code of the second factor is wrong, or has been used",
    AlreadyStaff LoginTaken "This login belongs to a member of staff already",
    LastOwner AccountInUse "The shop needs an owner; make somebody else one first",
    CodeForAdministrator Forbidden "A code cannot open an administrator's account; use a reset link or `flashsale admin create`",
    CodeForAnotherLogin WrongCode "This code was sent to another login",
    SmsCountry CannotDeliver "The shop does not send text messages to this number's country",
    SmsCeiling RateLimited "The shop can send no more text messages today",
    AnswerLost DuplicateRequest "The first request with this Idempotency-Key took effect, but its answer was lost. Read the result instead of sending it again",
    ProductHasSales InUse "A product that has a sale cannot be deleted",
    CurrencyFixed InUse "The currency is fixed once a product has a sale",
    InboxTaken LoginTaken "Another spelling of this address already has an account; sign in with that one",
    InboxInSale LoginTaken "This login's last account takes part in a sale that has not ended",
    SignInAgain Forbidden "Sign in again before you change how you sign in",
    AddressHidden Forbidden "This address was given before the login was proved, so only the shop can change it",
    InRunningSale AccountInUse "The account takes part in a sale that has not ended",
    OpenOrder AccountInUse "The account has an order that is still to be paid or delivered",
    LevelTooLow NotEligible "The account's level is too low for this sale",
    NotVerified NotEligible "This is for verified accounts only",
    InvitationRequired NotEligible "This sale is for invited buyers; enter your invitation code",
    Excluded NotEligible "The shop has excluded you from this sale",
    VerifyToWait NotEligible "Verify your login before you join the line, so that the shop can tell you when it is your turn",
    UnknownInvitation WrongCode "This sale has no such invitation code",
    InvitationUsed CodeExpired "Somebody else has used this invitation code",
    LobbyOpen WrongStatus "The lobby is open, so the start can only be put off, and lobby_seconds is fixed",
    OverLimit BuyerLimitReached "This would take you past the sale's limit for one buyer",
    TooManyLapses BuyerLimitReached "Two of your orders in this sale expired or were cancelled, so you cannot get another",
    AlreadyEntered BuyerLimitReached "You have already entered this draw",
    TooManyTries BuyerLimitReached "You have made too many unsuccessful purchases in this sale",
    ProviderRefused PaymentsNotConfigured "The payment provider refused this order",
    PageChanged WrongStatus "The page has been changed since this text was edited from it",
    NoLogin WrongStatus "This account has no login",
    NotWaiting WrongStatus "The purchase is not waiting in line",
    SaleIsDraft WrongStatus "The sale is still a draft",
    SaleStarted WrongStatus "The sale has started",
    SaleEnded WrongStatus "The sale has ended",
    StartFixed WrongStatus "starts_at is fixed once a sale has started",
    ModeFixed WrongStatus "mode is fixed once a sale has started",
    CannotUnpublish WrongStatus "A sale that has started cannot be a draft again; pause or end it",
    StockFixed WrongStatus "Once a sale has started, change its stock with a stock adjustment",
    EndFixed WrongStatus "ends_at is fixed once a sale has ended",
    DrawFixed WrongStatus "draw_at is fixed once it has passed",
    LineNotEmpty WrongStatus "The waiting list cannot be turned off while buyers are on it",
    OrderUnpaid WrongStatus "The order has not been paid",
    OrderPaid WrongStatus "The order has been paid, and has not shipped",
    OrderShipped WrongStatus "The order has already shipped",
    OrderReceived WrongStatus "The order has already been received",
    OrderCompleted WrongStatus "The order is completed",
    OrderExpired WrongStatus "The order has expired",
    OrderCancelled WrongStatus "The order has been cancelled",
    OrderRefunded WrongStatus "The order has been refunded",
    AddressDoubted InvalidRequest "The country's rules doubt this address; correct it, or send it with confirmed: true",
    ShippingFeeWouldRise WrongStatus "The order has been paid, and shipping to that country costs more",
    TotalChanged WrongStatus "The order's total has just changed with its address",
    TimeToPayOver WrongStatus "The time to pay has run out",
    CannotRevive WrongStatus "The order has expired, and the stock, the line or the buyer's limit rules out reviving it",
    ReferenceUsed WrongStatus "This reference has paid another order",
    RefundedWithoutRestock WrongStatus "The order was refunded without restock; add its units with a stock adjustment",
    NoFailedRefund WrongStatus "This charge has no failed refund",
    RefundTooLarge AmountMismatch "That is more than is left to refund",
    OrderDisputed WrongStatus "The order's payment is disputed",
    OrderIsTest WrongStatus "The order was paid in the provider's test mode, so no money came",
    OrderHasNoAddress AddressRequired "The order has no delivery address",
    SaleHasPurchases InUse "Somebody has taken part in this sale, so it can be archived but not deleted",
    SaleNotOver WrongStatus "Only a draft or an ended sale can be archived",
    VariantsFixed WrongStatus "The variants are fixed while the lobby is open",
    VariantUnnamed WrongStatus "Name the sale's one variant before you add a second",
    TooManyEndpoints InUse "The shop has ten webhook endpoints; remove one first",
    WaitingToPay Unavailable "Many buyers are paying at once. Your turn is kept; ask again after Retry-After",
    NotInThisBrowser PaymentsNotConfigured "This way of paying does not work in this browser",
    NotInThisCurrency PaymentsNotConfigured "This way of paying does not take the order's currency",
}
