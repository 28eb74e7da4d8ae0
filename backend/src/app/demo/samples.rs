//! What the demo shop sells. The products and their brands are made up.

use serde_json::{Value, json};

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// Names and logos.
pub const BRANDS: [(&str, &str); 3] = [
    ("Lowtide", include_str!("art/lowtide.svg")),
    ("Fellrun", include_str!("art/fellrun.svg")),
    ("Emberly", include_str!("art/emberly.svg")),
];

pub struct Sample {
    /// Names the sample in the database.
    pub key: &'static str,
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub brand: &'static str,
    pub drawing: &'static str,
    /// In US cents.
    pub list_price: i64,
    pub price: i64,
    /// The sale's start and end, in seconds from now.
    pub runs: (i64, i64),
    /// Seconds from now, for a draw.
    pub draw_in: Option<i64>,
    /// Its other terms, as the API takes them.
    pub options: fn() -> Value,
    pub banner: Option<SampleBanner>,
}

pub struct SampleBanner {
    pub title: &'static str,
    pub subtitle: &'static str,
    colour: &'static str,
}

impl SampleBanner {
    pub fn drawing(&self, product: &str) -> String {
        include_str!("art/banner.svg")
            .replace("{colour}", self.colour)
            .replace("{product}", product)
    }
}

pub const SAMPLES: [Sample; 6] = [
    Sample {
        key: "headphones",
        name: "Drift headphones",
        title: "Noise cancelling, with 60 hours to a charge",
        description: "Over-ear headphones with memory-foam cushions and brass hinges. They fold flat, \
            pair with two devices at once, and play for five hours after ten minutes on the cable.",
        brand: "Lowtide",
        drawing: include_str!("art/headphones.svg"),
        list_price: 24_900,
        price: 9900,
        runs: (-HOUR, 2 * DAY),
        draw_in: None,
        options: || json!({"total_stock": 100, "per_buyer_limit": 2}),
        banner: Some(SampleBanner {
            title: "Turn the world down",
            subtitle: "One hundred pairs of Drift headphones, at 60% off.",
            colour: "#4a5bd0",
        }),
    },
    Sample {
        key: "sneaker",
        name: "Ridge runner",
        title: "A short run in ember orange",
        description: "A 240-gram shoe for road and trail, with a knitted upper and a 4 mm drop. If \
            your size is gone, join the line: a pair that is not paid for goes to the next in it.",
        brand: "Fellrun",
        drawing: include_str!("art/sneaker.svg"),
        list_price: 16_000,
        price: 7900,
        runs: (-30 * MINUTE, 5 * DAY),
        draw_in: None,
        options: || {
            let sizes = [(39, 8), (40, 14), (41, 20), (42, 1), (43, 0)];
            let variants = sizes.map(|(size, pairs)| {
                json!({"name": format!("EU {size}"), "sku": format!("RR-{size}"), "total_stock": pairs})
            });
            json!({"variants": variants, "waiting_list": true, "challenge_policy": "when_suspicious"})
        },
        banner: Some(SampleBanner {
            title: "The Ridge runner has dropped",
            subtitle: "One pair per buyer. Missed your size? Join the line.",
            colour: "#d9481c",
        }),
    },
    Sample {
        key: "watch",
        name: "Moorland field watch",
        title: "Five numbered pieces, by draw",
        description: "An automatic watch in a 38 mm steel case, with a green dial and a leather strap. \
            There is no need to hurry: every entry made before the draw has the same chance.",
        brand: "Fellrun",
        drawing: include_str!("art/watch.svg"),
        list_price: 52_000,
        price: 29_900,
        runs: (-10 * MINUTE, 8 * HOUR),
        draw_in: Some(HOUR),
        options: || json!({"total_stock": 5, "mode": "draw"}),
        banner: None,
    },
    Sample {
        key: "lamp",
        name: "Dome table lamp",
        title: "Warm light at the pull of a chain",
        description: "A spun-steel shade on a cast base, 42 cm tall. Its bulb dims from a reading \
            light to a candle's glow. There is no race for it: everyone who is in the lobby at the \
            start has the same chance.",
        brand: "Emberly",
        drawing: include_str!("art/lamp.svg"),
        list_price: 12_900,
        price: 4900,
        runs: (10 * MINUTE, 4 * HOUR),
        draw_in: None,
        options: || json!({"total_stock": 30, "shipping_fee": 600, "mode": "fair_start", "lobby_seconds": 900}),
        banner: None,
    },
    Sample {
        key: "camera",
        name: "Pocket rangefinder",
        title: "35 mm film, a bright lens and no menus",
        description: "A mechanical camera with a 40 mm f/2 lens and a built-in light meter. It comes \
            with a strap and two rolls of film.",
        brand: "Lowtide",
        drawing: include_str!("art/camera.svg"),
        list_price: 44_900,
        price: 19_900,
        runs: (DAY, DAY + 2 * HOUR),
        draw_in: None,
        options: || json!({"total_stock": 20}),
        banner: None,
    },
    Sample {
        key: "kettle",
        name: "Gooseneck kettle",
        title: "Holds any temperature, to the degree",
        description: "An enamelled 0.9-litre kettle with an oak handle, and a spout made for pouring \
            coffee slowly.",
        brand: "Emberly",
        drawing: include_str!("art/kettle.svg"),
        list_price: 11_900,
        price: 3900,
        runs: (-DAY, -DAY + 2 * HOUR),
        draw_in: None,
        options: || json!({"total_stock": 50}),
        banner: None,
    },
];
