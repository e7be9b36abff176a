//! The hash of closed sets. Only this file knows of `fxhash`.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, Hash, Hasher},
};

pub(crate) type Map<K, V> = HashMap<K, V, BuildHasherDefault<Mixed>>;
pub(crate) type Set<T> = HashSet<T, BuildHasherDefault<Mixed>>;

/// `fxhash` with its high bits folded down: alone, its low bits see only a board's first cells.
#[derive(Default)]
pub(crate) struct Mixed(fxhash::FxHasher64);

impl Hasher for Mixed {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0.write_u64(word);
    }

    #[inline]
    fn finish(&self) -> u64 {
        let product = u128::from(self.0.finish()) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    }
}

#[inline]
pub fn hash(value: &impl Hash) -> u32 {
    BuildHasherDefault::<Mixed>::new().hash_one(value) as u32
}
