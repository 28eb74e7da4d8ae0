use super::{CODE_MINUTES, Content, Labels};

pub const LABELS: Labels = Labels {
    language_tag: "en",
    greeting: |name| name.map_or("Hello,".to_owned(), |name| format!("Hello {name},")),
    colon: ": ",
    pay: "Pay now",
    give_address: "Give your address",
    see_order: "See your order",
    see_sale: "See the sale",
    see_shop: "Visit the shop",
    order_number: "Order number",
    ordered_at: "Ordered",
    shipping: "Shipping",
    total: "Total",
    deliver_to: "Delivery address",
    test_payment: "This was a test payment. No money was taken.",
    why_reminded: "You get this message because you asked to be reminded of this sale.",
    unsubscribe: "Unsubscribe from reminders",
};

const REFUND_TIME: &str = "It goes back the way you paid, which can take several days.";

/// The subject and the text.
pub fn words(content: &Content, product: &str, shop: &str) -> (String, String) {
    match content {
        Content::Code { code } => (
            format!("Your {shop} code"),
            format!(
                "Your {shop} code is {code}. It can sign you in or reset your password for the next \
                 {CODE_MINUTES} minutes, so tell it to nobody. If you did not ask for it, ignore it."
            ),
        ),
        Content::Test => (
            format!("A test message from {shop}"),
            format!("If you can read this, {shop} can send mail to its buyers."),
        ),
        Content::Won { pay_by, needs_address } => {
            let next = match (pay_by, needs_address) {
                (Some(time), _) => &format!("Pay by {time}, or the order is released."),
                (None, true) => "Give your address so that it can be sent.",
                (None, false) => "There is nothing left to pay.",
            };
            (format!("You got {product}"), format!("You got {product} at {shop}. {next}"))
        }
        Content::Lapsing { pay_by } => (
            format!("Last call to pay for {product}"),
            format!(
                "Your order for {product} at {shop} is still unpaid. Pay by {pay_by}, or it is released."
            ),
        ),
        Content::Lapsed => (
            format!("Your order for {product} has expired"),
            format!(
                "Your order for {product} at {shop} was not paid in time, and has been released."
            ),
        ),
        Content::Cancelled => (
            format!("Your order for {product} was cancelled"),
            format!("{shop} has cancelled your order for {product}. There is nothing to pay."),
        ),
        Content::Paid { total } => (
            format!("Your receipt for {product}"),
            format!(
                "Thank you. Your order for {product} at {shop} is paid, with a total of {total}."
            ),
        ),
        Content::AddressChanged => (
            format!("The address for {product} has changed"),
            format!(
                "The delivery address of your order for {product} has changed. If you did not expect this, \
                 contact {shop} now."
            ),
        ),
        Content::Shipped { tracking } => {
            let tracking =
                tracking.as_ref().map(|parcel| format!(" ({parcel})")).unwrap_or_default();
            (format!("{product} is on its way"), format!("{shop} has shipped {product}{tracking}."))
        }
        Content::Refunded { amount: Some(amount), by_provider } => (
            format!("Your refund for {product}"),
            format!(
                "{shop} is refunding {amount} for {product}. {}",
                if *by_provider {
                    REFUND_TIME
                } else {
                    "The shop will return the money to you itself."
                }
            ),
        ),
        Content::Refunded { amount: None, .. } => (
            format!("Your order for {product} was cancelled"),
            format!("{shop} has cancelled your order for {product}. You paid nothing for it."),
        ),
        Content::PaymentReturned { amount } => (
            format!("A payment for {product} is being returned"),
            format!(
                "Your payment of {amount} could not be used for your order for {product}, so {shop} is \
                 returning it. {REFUND_TIME}"
            ),
        ),
        Content::Entered { draw_at } => (
            format!("You are in the draw for {product}"),
            format!(
                "You have entered the draw for {product} at {shop}. It is held at {draw_at}, and we will \
                 tell you the result. If you win, you will have a limited time to pay."
            ),
        ),
        Content::JoinedLine { ends_at } => (
            format!("You are in line for {product}"),
            format!(
                "You have joined the line for {product} at {shop}. If your turn comes before {ends_at}, we \
                 will tell you, and you will have a limited time to pay."
            ),
        ),
        Content::NotDrawn { ends_at } => {
            let next = match ends_at {
                Some(time) => &format!(
                    "You stay in line until {time}, and we will tell you if one comes free for you."
                ),
                None => "The sale has ended. Thank you for taking part.",
            };
            (
                format!("You were not drawn for {product}"),
                format!("You were not drawn for {product} at {shop}. {next}"),
            )
        }
        Content::LineClosed => (
            format!("The line for {product} has closed"),
            format!(
                "The sale of {product} at {shop} ended before your turn came. You have not been charged."
            ),
        ),
        Content::DrawMoved { draw_at } => (
            format!("The draw for {product} has moved"),
            format!(
                "The draw for {product} at {shop} is now held at {draw_at}. Your entry stands."
            ),
        ),
        Content::DrawCalledOff => (
            format!("The draw for {product} has been called off"),
            format!("{shop} has called off the draw for {product}. You have not been charged."),
        ),
        Content::Reminder { starts_at } => (
            format!("{product} goes on sale soon"),
            format!("You asked {shop} for a reminder: {product} goes on sale at {starts_at}."),
        ),
        Content::Moved { starts_at: Some(time) } => (
            format!("The sale of {product} has moved"),
            format!("{shop} has changed the start: {product} now goes on sale at {time}."),
        ),
        Content::Moved { starts_at: None } => (
            format!("The sale of {product} has started"),
            format!("{shop} has changed the start, and the sale of {product} has already begun."),
        ),
        Content::CalledOff => (
            format!("The sale of {product} has been called off"),
            format!("{shop} has called off the sale of {product}."),
        ),
    }
}
