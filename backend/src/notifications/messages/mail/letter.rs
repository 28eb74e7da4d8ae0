//! A message laid out as a mail: in the shop's look as HTML, and the same as plain text.

use askama::Template;
use itertools::Itertools;

use crate::notifications::messages::texts::{Content, Labels, Words, amount, one_line};
use crate::notifications::messages::{Message, unsubscribe};
use crate::orders::{Address, Order, PaymentMethod};
use crate::shop::Identity;

#[derive(Template)]
#[template(path = "notifications/messages/mail/letter.html")]
pub struct Letter<'a> {
    shop: &'a Identity,
    logo: Option<String>,
    labels: &'static Labels,
    pub words: Words,
    time: Option<&'a str>,
    greeting: String,
    /// Shown once more by itself, to be copied.
    code: Option<&'a str>,
    /// The button's label and where it leads.
    action: Option<(&'static str, &'a str)>,
    rows: Vec<Row>,
    address: Vec<String>,
    note: Option<&'static str>,
    contact: Vec<String>,
    unsubscribe_page: Option<String>,
}

struct Row {
    label: String,
    detail: Option<String>,
    value: String,
    is_total: bool,
}

impl Row {
    fn text(&self, colon: &str) -> String {
        let detail = self.detail.as_ref().map(|detail| format!(" ({detail})")).unwrap_or_default();
        format!("{}{detail}{colon}{}", self.label, self.value)
    }

    fn weight(&self) -> u16 {
        if self.is_total { 700 } else { 400 }
    }
}

impl<'a> Letter<'a> {
    pub fn new(message: &'a Message, shop: &'a Identity) -> Self {
        let (labels, content) = (message.labels(), &message.content);
        let order = message.order.as_ref().map(|(order, _)| order);
        let label = match content {
            Content::Won { pay_by: Some(_), .. } | Content::Lapsing { .. } => labels.pay,
            Content::Won { needs_address: true, .. } => labels.give_address,
            Content::CalledOff => labels.see_shop,
            _ if order.is_some() => labels.see_order,
            _ => labels.see_sale,
        };
        let shows_address = matches!(
            content,
            Content::Paid { .. } | Content::AddressChanged | Content::Shipped { .. }
        );
        let address = order.and_then(|order| order.address.as_ref()).filter(|_| shows_address);
        let is_test = order.is_some_and(|order| order.payment_method == Some(PaymentMethod::Demo))
            && matches!(content, Content::Paid { .. } | Content::Refunded { .. });
        let nickname = message.nickname.as_deref().map(one_line);
        let postal = shop.contact_address.as_ref().map(|lines| lines.lines().join(", "));
        Self {
            shop,
            logo: shop.logo_url.as_deref().map(|logo| shop.absolute_url(logo)),
            labels,
            words: message.words(&shop.name),
            time: content.time(),
            greeting: (labels.greeting)(nickname.as_deref().filter(|name| !name.is_empty())),
            code: if let Content::Code { code } = content { Some(code) } else { None },
            action: message.url.as_deref().map(|url| (label, url)),
            rows: message.order.iter().flat_map(|(order, at)| rows(message, order, at)).collect(),
            address: address.map(Address::lines).unwrap_or_default(),
            note: is_test.then_some(labels.test_payment),
            contact: [shop.contact_email.clone(), shop.contact_phone.clone(), postal]
                .into_iter()
                .flatten()
                .collect(),
            unsubscribe_page: message
                .unsubscribe
                .as_ref()
                .map(|token| shop.absolute_url(&unsubscribe::page(token))),
        }
    }

    /// The text before the time that matters, that time, and the text after it.
    fn around_time(&self) -> (&str, &str, &str) {
        let text = &self.words.text;
        let parts = self.time.and_then(|time| Some((time, text.split_once(time)?)));
        parts.map_or((text, "", ""), |(time, (before, after))| (before, time, after))
    }

    pub fn text(&self) -> String {
        let Labels { colon, deliver_to, why_reminded, unsubscribe, .. } = self.labels;
        let address = (!self.address.is_empty())
            .then(|| format!("{deliver_to}{}\n{}", colon.trim_end(), self.address.join("\n")));
        // A link has a line to itself, so that no reader takes what is beside it for part of it.
        let link = |label: &str, url: &str| format!("{label}{}\n{url}", colon.trim_end());
        let paragraphs = [
            Some(self.greeting.clone()),
            Some(self.words.text.clone()),
            self.action.map(|(label, url)| link(label, url)),
            Some(self.rows.iter().map(|row| row.text(colon)).join("\n")),
            address,
            self.note.map(str::to_owned),
            Some([&self.shop.name].into_iter().chain(&self.contact).join("\n")),
            self.unsubscribe_page
                .as_ref()
                .map(|url| format!("{why_reminded}\n{}", link(unsubscribe, url))),
        ];
        paragraphs.into_iter().flatten().filter(|text| !text.is_empty()).join("\n\n") + "\n"
    }
}

/// Until an order is paid its shipping may still change with the address, so only a receipt adds it up.
fn rows(message: &Message, order: &Order, ordered_at: &str) -> Vec<Row> {
    let labels = message.labels();
    let money = |minor_units| amount(minor_units, &order.currency);
    let row =
        |label: &str, value| Row { label: one_line(label), detail: None, value, is_total: false };
    let product = message.product.as_deref().unwrap_or_default();
    let item = Row {
        detail: (order.quantity > 1)
            .then(|| format!("{} × {}", order.quantity, money(order.unit_price))),
        ..row(product, money(order.unit_price * i64::from(order.quantity)))
    };
    let mut rows = vec![row(labels.order_number, order.number.to_string())];
    match message.content {
        Content::Won { .. } | Content::Lapsing { .. } => rows.push(item),
        Content::Paid { .. } => {
            rows.extend([row(labels.ordered_at, ordered_at.to_owned()), item]);
            if order.requires_shipping || order.shipping_fee > 0 {
                rows.push(row(labels.shipping, money(order.shipping_fee)));
            }
            rows.push(Row { is_total: true, ..row(labels.total, money(order.total)) });
        }
        _ => {}
    }
    rows
}
