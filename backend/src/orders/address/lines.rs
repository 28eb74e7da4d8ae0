use itertools::Itertools;

use super::format::AddressFieldName::{City, District, Line1, PostalCode, Region};
use super::{Address, AddressFormat};

impl Address {
    /// As it is written on a parcel, with its parts in its country's order.
    pub fn lines(&self) -> Vec<String> {
        let format = self.country.parse().ok().map(AddressFormat::of);
        let mut order = format.into_iter().flat_map(AddressFormat::order).collect_vec();
        // A buyer may give parts that the country does not use.
        for part in [Line1, District, City, Region, PostalCode] {
            if !order.contains(&part) {
                order.push(part);
            }
        }
        let mut lines = vec![self.name.clone(), String::new()];
        for part in order {
            let text = match part {
                Line1 => {
                    lines.extend([
                        self.line1.clone(),
                        self.line2.clone().unwrap_or_default(),
                        String::new(),
                    ]);
                    continue;
                }
                District => self.district.as_ref(),
                City => Some(&self.city),
                Region => self.region.as_ref(),
                PostalCode => self.postal_code.as_ref(),
            };
            if let Some((line, text)) = lines.last_mut().zip(text) {
                *line = format!("{line} {text}").trim().to_owned();
            }
        }
        lines.extend([self.country.clone(), self.phone_display.clone().unwrap_or_default()]);
        lines.retain(|line| !line.is_empty());
        lines
    }
}
