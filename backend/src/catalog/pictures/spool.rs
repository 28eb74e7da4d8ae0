//! A temporary file that is written round and round, so that the newest things put in it can be
//! read back. It has no name, so it goes with the process, however that ends.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use parking_lot::RwLock;

pub struct Spool {
    file: File,
    capacity: u64,
    /// How far writing has gone, counting every round. It is locked for each read and write.
    end: RwLock<u64>,
}

/// Where something was put.
#[derive(Clone, Copy)]
pub struct Extent {
    start: u64,
    length: usize,
}

impl Spool {
    pub fn new(capacity: u64) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, capacity, end: RwLock::new(0) })
    }

    pub fn put(&self, bytes: &[u8]) -> io::Result<Extent> {
        let (mut end, length) = (self.end.write(), bytes.len() as u64);
        let fits = *end % self.capacity + length <= self.capacity;
        let start = if fits { *end } else { end.next_multiple_of(self.capacity) };
        *end = start + length;
        self.file.write_all_at(bytes, start % self.capacity)?;
        Ok(Extent { start, length: bytes.len() })
    }

    /// `None` once it has been written over.
    pub fn get(&self, Extent { start, length }: Extent) -> Option<Vec<u8>> {
        let (end, mut bytes) = (self.end.read(), vec![0; length]);
        let intact = *end - start <= self.capacity;
        (intact && self.file.read_exact_at(&mut bytes, start % self.capacity).is_ok())
            .then_some(bytes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

        #[test]
        fn gives_back_the_same_bytes_or_none_and_keeps_the_newest(
            things in prop::collection::vec(prop::collection::vec(any::<u8>(), 1..30), 2..20),
        ) {
            let spool = Spool::new(100).unwrap();
            let extents: Vec<_> = things.iter().map(|thing| spool.put(thing).unwrap()).collect();
            for (age, (thing, extent)) in things.iter().zip(extents).rev().enumerate() {
                let found = spool.get(extent);
                prop_assert!(found.as_ref() == Some(thing) || found.is_none() && age >= 2);
            }
            prop_assert!(spool.file.metadata().unwrap().len() <= 100);
        }
    }
}
