use super::{CODE_MINUTES, Content, Labels};

pub const LABELS: Labels = Labels {
    language_tag: "zh-CN",
    greeting: |name| name.map_or("您好：".to_owned(), |name| format!("{name}，您好：")),
    colon: "：",
    pay: "立即付款",
    give_address: "填写收货地址",
    see_order: "查看订单",
    see_sale: "查看活动",
    see_shop: "前往商店",
    order_number: "订单号",
    ordered_at: "下单时间",
    shipping: "运费",
    total: "合计",
    deliver_to: "收货地址",
    test_payment: "这是一笔测试付款，未实际扣款。",
    why_reminded: "您预约了本场活动的开售提醒，因此收到这封邮件。",
    unsubscribe: "退订开售提醒",
};

const REFUND_TIME: &str = "款项将原路退回，可能需要几天到账。";

/// The subject and the text.
pub fn words(content: &Content, product: &str, shop: &str) -> (String, String) {
    match content {
        Content::Code { code } => (
            format!("{shop} 验证码"),
            format!(
                "您的 {shop} 验证码是 {code}，{CODE_MINUTES} 分钟内可用于登录或重置密码，请勿告知他人。如非本人操作，请忽略。"
            ),
        ),
        Content::Test => {
            (format!("{shop} 测试邮件"), format!("收到这封邮件，说明 {shop} 已能向买家发送邮件。"))
        }
        Content::Won { pay_by, needs_address } => {
            let next = match (pay_by, needs_address) {
                (Some(time), _) => &format!("请在 {time} 前付款，逾期订单将失效。"),
                (None, true) => "请填写收货地址，以便发货。",
                (None, false) => "无需再付款。",
            };
            (format!("您已抢到 {product}"), format!("您已在 {shop} 抢到 {product}。{next}"))
        }
        Content::Lapsing { pay_by } => (
            format!("{product} 订单即将失效，请尽快付款"),
            format!(
                "您在 {shop} 的 {product} 订单尚未付款。请在 {pay_by} 前付款，逾期订单将失效。"
            ),
        ),
        Content::Lapsed => (
            format!("{product} 订单已失效"),
            format!("您在 {shop} 的 {product} 订单未按时付款，现已失效。"),
        ),
        Content::Cancelled => (
            format!("{product} 订单已取消"),
            format!("{shop} 已取消您的 {product} 订单，您无需付款。"),
        ),
        Content::Paid { total } => (
            format!("{product} 付款成功"),
            format!("感谢惠顾。您在 {shop} 的 {product} 订单已付款，合计 {total}。"),
        ),
        Content::AddressChanged => (
            format!("{product} 的收货地址已更改"),
            format!("您的 {product} 订单收货地址已更改。如您对此不知情，请立即联系 {shop}。"),
        ),
        Content::Shipped { tracking } => {
            let tracking =
                tracking.as_ref().map(|parcel| format!("（{parcel}）")).unwrap_or_default();
            (
                format!("{product} 已发货"),
                format!("您在 {shop} 购买的 {product} 已发货{tracking}。"),
            )
        }
        Content::Refunded { amount: Some(amount), by_provider } => (
            format!("{product} 退款通知"),
            format!(
                "{shop} 正在为您的 {product} 订单退款 {amount}。{}",
                if *by_provider { REFUND_TIME } else { "款项将由商家另行退还。" }
            ),
        ),
        Content::Refunded { amount: None, .. } => (
            format!("{product} 订单已取消"),
            format!("{shop} 已取消您的 {product} 订单。该订单未产生费用。"),
        ),
        Content::PaymentReturned { amount } => (
            format!("{product} 的一笔付款将退回"),
            format!(
                "您支付的 {amount} 无法用于 {product} 订单，{shop} 正在为您退款。{REFUND_TIME}"
            ),
        ),
        Content::Entered { draw_at } => (
            format!("您已报名 {product} 抽签"),
            format!(
                "您已报名 {shop} 的 {product} 抽签。抽签将于 {draw_at} 进行，结果会另行通知。中签后请在限定时间内付款。"
            ),
        ),
        Content::JoinedLine { ends_at } => (
            format!("您已加入 {product} 的候补队列"),
            format!(
                "您已加入 {shop} 的 {product} 候补队列。如在 {ends_at} 前轮到您，我们会通知您，届时请在限定时间内付款。"
            ),
        ),
        Content::NotDrawn { ends_at } => {
            let next = match ends_at {
                Some(time) => &format!("您的候补资格保留至 {time}，轮到您时我们会通知您。"),
                None => "活动已结束，感谢参与。",
            };
            (
                format!("{product} 未中签"),
                format!("很遗憾，您在 {shop} 的 {product} 抽签中未中签。{next}"),
            )
        }
        Content::LineClosed => (
            format!("{product} 候补已结束"),
            format!("很遗憾，{shop} 的 {product} 活动已结束，未能轮到您。您没有被扣款。"),
        ),
        Content::DrawMoved { draw_at } => (
            format!("{product} 抽签时间有变"),
            format!("{shop} 的 {product} 抽签改为 {draw_at} 进行，您的报名仍然有效。"),
        ),
        Content::DrawCalledOff => (
            format!("{product} 抽签已取消"),
            format!("{shop} 已取消 {product} 的抽签。您没有被扣款。"),
        ),
        Content::Reminder { starts_at } => (
            format!("{product} 即将开售"),
            format!("您在 {shop} 预约提醒的 {product} 将于 {starts_at} 开售。"),
        ),
        Content::Moved { starts_at: Some(time) } => (
            format!("{product} 开售时间有变"),
            format!("{shop} 调整了开售时间，{product} 改为 {time} 开售。"),
        ),
        Content::Moved { starts_at: None } => {
            (format!("{product} 已开售"), format!("{shop} 调整了开售时间，{product} 现已开售。"))
        }
        Content::CalledOff => {
            (format!("{product} 活动已取消"), format!("{shop} 已取消 {product} 的抢购活动。"))
        }
    }
}
