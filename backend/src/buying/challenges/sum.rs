//! The question in a picture.

use std::fmt;

use rand::Rng;

/// Two digits plus or minus one. No digit is 0, which the font lacks.
pub struct Sum {
    left: i32,
    right: i32,
}

impl Sum {
    pub fn random(rng: &mut impl Rng) -> Self {
        let left = 10 * rng.random_range(1..=9) + rng.random_range(1..=9);
        let right = rng.random_range(2..=9);
        Self { left, right: if rng.random() { right } else { -right } }
    }

    pub fn answer(&self) -> u32 {
        (self.left + self.right).unsigned_abs()
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{:+}=", self.left, self.right)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    #[test]
    fn the_text_works_out_to_the_answer_and_no_guess_is_a_good_one() {
        let mut rng = StdRng::seed_from_u64(1);
        let sums: Vec<_> = (0..20_000).map(|_| Sum::random(&mut rng)).collect();
        for sum in &sums {
            let text = sum.to_string();
            let [left, right] = [&text[..2], &text[2..4]].map(|term| term.parse::<i64>().unwrap());
            assert_eq!(left + right, i64::from(sum.answer()), "{text}");
            assert!(!text.contains('0'), "{text}");
        }
        let commonest = sums.iter().map(Sum::answer).counts().into_values().max().unwrap();
        assert!(commonest < sums.len() / 60, "{commonest}");
    }
}
