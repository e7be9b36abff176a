//! The nodes between two stages of a batch.

use super::node::{WORDS, Words};
use crate::{
    engine::kernel::MAX_PARENTS,
    sys::{Lanes, MAX_LANES, Vector},
};

/// A parent has at most two children along an axis.
const CAPACITY: usize = 2 * MAX_PARENTS;
const COLUMN: usize = CAPACITY + MAX_LANES;
/// Each node has this many words more, for the stages' own use.
const NOTES: usize = 4;

/// Nodes of `used` words. Vectors want a column for each word, and one lane a row for each node.
#[derive(Clone)]
#[repr(align(64))]
pub struct List {
    words: [u32; COLUMN * (NOTES + WORDS)],
    pub len: usize,
}

impl List {
    pub const EMPTY: Self = Self { words: [0; _], len: 0 };

    /// The index of the first node of each vector, and a bit for each lane that holds a node.
    #[inline(always)]
    pub fn vectors<L: Lanes>(&self) -> impl Iterator<Item = (usize, u32)> + use<L> {
        let len = self.len.min(CAPACITY);
        let lanes = move |at: usize| if L::COUNT == 1 { 1 } else { (1 << (len - at).min(L::COUNT)) - 1 };
        (0..len.div_ceil(L::COUNT)).map(move |index| (index * L::COUNT, lanes(index * L::COUNT)))
    }

    /// Copies the last node over the rest of its vector. What earlier batches left there makes
    /// offsets that are out of range, which a gather ignores only in release builds.
    #[inline(always)]
    pub fn pad_in_debug_builds<L: Lanes>(&mut self, used: usize) {
        if cfg!(debug_assertions) && L::COUNT > 1 && self.len > 0 {
            for column in self.words.chunks_mut(COLUMN).take(used + NOTES) {
                let last = column[self.len - 1];
                column[self.len..self.len.next_multiple_of(L::COUNT)].fill(last);
            }
        }
    }

    /// The vector of nodes from index `at`, which is below `CAPACITY`.
    #[inline(always)]
    pub fn at<L: Lanes>(&mut self, at: usize, used: usize) -> Nodes<'_> {
        let at = at % CAPACITY;
        let (first, stride) = if L::COUNT == 1 { (at * (used + NOTES), 1) } else { (at, COLUMN) };
        Nodes { words: &mut self.words[first..][..(used + NOTES - 1) * stride + L::COUNT], stride, used }
    }
}

/// A vector's worth of a [`List`].
pub struct Nodes<'a> {
    words: &'a mut [u32],
    stride: usize,
    used: usize,
}

impl Nodes<'_> {
    /// Loads of words that go unused are compiled away.
    #[inline(always)]
    pub fn load<L: Lanes>(&self) -> Words<L> {
        let mut words = [Vector::from(0); WORDS];
        for (index, word) in words[..self.used].iter_mut().enumerate() {
            *word = Vector::load(&self.words[index * self.stride..]);
        }
        words
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, index: usize, word: Vector<L>) {
        word.store(&mut self.words[index * self.stride..]);
    }

    /// Writes the lanes in `keep` and their first note, and returns how many they are.
    #[inline(always)]
    pub fn put<L: Lanes>(&mut self, words: &Words<L>, note: Vector<L>, keep: u32) -> usize {
        for (index, word) in words[..self.used].iter().enumerate() {
            self.set(index, word.compress(keep));
        }
        self.set_note(0, note.compress(keep));
        (if L::COUNT == 1 { keep } else { keep.count_ones() }) as usize
    }

    #[inline(always)]
    pub fn notes(&mut self, index: usize) -> &mut [u32] {
        &mut self.words[(self.used + index) * self.stride..]
    }

    #[inline(always)]
    pub fn note<L: Lanes>(&mut self, index: usize) -> Vector<L> {
        Vector::load(self.notes(index))
    }

    #[inline(always)]
    pub fn set_note<L: Lanes>(&mut self, index: usize, note: Vector<L>) {
        note.store(self.notes(index));
    }
}
