/// What a picture is made into, and how much memory that may take.
#[derive(Clone, Copy)]
pub struct Shape {
    longest_side: u32,
    square: bool,
    pub max_decoding_bytes: u64,
}

impl Shape {
    pub const LARGE: Self =
        Self { longest_side: 1600, square: false, max_decoding_bytes: 192 << 20 };
    pub const SMALL: Self = Self { longest_side: 640, ..Self::LARGE };
    /// Anyone can sign up and send one, so it gets less memory than a merchant's picture.
    pub const AVATAR: Self = Self { longest_side: 256, square: true, max_decoding_bytes: 64 << 20 };

    /// The width and height that a picture of this size is given. None is made larger.
    pub fn fit(self, (width, height): (u32, u32)) -> (u32, u32) {
        if self.square {
            let side = width.min(height).min(self.longest_side);
            return (side, side);
        }
        let scale = (f64::from(self.longest_side) / f64::from(width.max(height))).min(1.0);
        let scaled = |side| ((f64::from(side) * scale).round() as u32).max(1);
        (scaled(width), scaled(height))
    }

    pub fn crops(self) -> bool {
        self.square
    }
}
