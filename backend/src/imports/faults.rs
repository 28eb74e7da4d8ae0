//! The errors in a file, gathered so that the merchant can fix many at once.

use crate::web::{FieldError, Problem, Result};

const MAX_LISTED: usize = 100;

#[derive(Default)]
pub struct Faults {
    listed: Vec<FieldError>,
    count: usize,
}

impl Faults {
    pub fn add(&mut self, fault: FieldError) {
        self.count += 1;
        if self.listed.len() < MAX_LISTED {
            self.listed.push(fault);
        }
    }

    /// The value, unless it is a fault.
    pub fn note<T>(&mut self, outcome: Result<T, FieldError>) -> Option<T> {
        outcome.map_err(|fault| self.add(fault)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn check(mut self) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        self.listed.sort_by(|a, b| (&a.sheet, a.row).cmp(&(&b.sheet, b.row)));
        let problem = Problem::invalid_fields(self.listed);
        if self.count > MAX_LISTED {
            return Err(problem.detail(format!(
                "The file has {} errors, of which {MAX_LISTED} are listed",
                self.count
            )));
        }
        Err(problem)
    }
}
