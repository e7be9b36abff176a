//! Expanding a batch, in stages that each run down columns of words.
//!
//! A stage prefetches what the next one reads. A move is horizontal in one of the two views, where
//! its entry is usually in the cache, so that view goes first and the other sees only survivors.

use super::{
    SingleTile,
    node::{CELLS, HEAD, Probe, Rules, STATE, WORDS, Words},
};
use crate::{
    engine::kernel::{Batch, MAX_PARENTS},
    puzzle::Move,
    sys::{Lanes, MAX_LANES, Row, Vector, prefetch},
};

/// A parent has at most two children along an axis.
const LENGTH: usize = 2 * MAX_PARENTS + MAX_LANES;

/// Nodes, a column for each word.
#[derive(Clone)]
#[repr(align(64))]
struct List {
    words: [[u32; LENGTH]; WORDS],
    /// For children, their pending [`Probe`]. For parents, the automaton's moves along each axis.
    extra: [[u32; LENGTH]; 2],
    len: usize,
}

/// The parents, then their children by a horizontal move, then those by a vertical one.
pub struct Scratch(Vec<List>);

impl Default for Scratch {
    fn default() -> Self {
        Self(vec![List { words: [[0; LENGTH]; WORDS], extra: [[0; LENGTH]; 2], len: 0 }; 3])
    }
}

impl List {
    /// The index of the first node of each vector, and a bit for each lane that holds a node.
    #[inline(always)]
    fn vectors<L: Lanes>(&self) -> impl Iterator<Item = (usize, u32)> + use<L> {
        let len = self.len.min(LENGTH - MAX_LANES);
        (0..len.div_ceil(L::COUNT)).map(move |index| {
            let at = (index * L::COUNT).min(LENGTH - MAX_LANES);
            (at, (1 << (len - at).min(L::COUNT)) - 1)
        })
    }

    /// Loads of words that go unused are compiled away.
    #[inline(always)]
    fn load<L: Lanes>(&self, at: usize) -> Words<L> {
        let mut words = [Vector::from(0); WORDS];
        for (word, column) in words.iter_mut().zip(&self.words) {
            *word = Vector::load(&column[at..]);
        }
        words
    }

    /// Writes the lanes in `keep` from index `at`, and returns the index after them.
    #[inline(always)]
    fn put<L: Lanes>(&mut self, at: usize, words: &Words<L>, used: usize, keep: u32) -> usize {
        let at = at.min(LENGTH - MAX_LANES);
        for (index, (word, column)) in words.iter().zip(&mut self.words).enumerate() {
            if index < used || index == CELLS {
                word.compress(keep).store(&mut column[at..]);
            }
        }
        at + if L::COUNT == 1 { keep } else { keep.count_ones() } as usize
    }
}

impl<const ROWS: usize, const WIDE: bool> SingleTile<'_, ROWS, WIDE> {
    const USED: usize = Rules::<ROWS, WIDE>::USED;

    #[inline(always)]
    pub fn expand_in_stages<L: Lanes>(&self, batch: &mut Batch<[Row; ROWS], Scratch>, count: usize) -> usize {
        let [parents, across, down] = &mut batch.scratch.0[..] else { return 0 };
        parents.len = count;
        self.unpack::<L>(batch.parents.as_flattened(), parents, &mut batch.degrees);
        self.generate::<L>(parents, [Move::Down, Move::Up], down);
        if self.views.len() == 2 {
            self.ask::<L>(down, 1, false);
            self.generate::<L>(parents, [Move::Right, Move::Left], across);
            self.ask::<L>(across, 0, false);
            self.sift::<L>(down, 1);
            self.ask::<L>(down, 0, true);
            self.sift::<L>(across, 0);
            self.ask::<L>(across, 1, true);
            self.sift::<L>(down, 0);
            self.sift::<L>(across, 1);
        } else {
            self.ask::<L>(down, 0, true);
            self.generate::<L>(parents, [Move::Right, Move::Left], across);
            self.ask::<L>(across, 0, false);
            self.sift::<L>(down, 0);
            self.sift::<L>(across, 0);
        }
        let mut count = 0;
        for list in [down, across] {
            self.pack::<L>(list, batch.children[count..].as_flattened_mut(), &mut batch.keys[count..]);
            count += list.len;
        }
        count
    }

    /// Turns nodes into columns, and asks the automaton for their moves.
    #[inline(always)]
    fn unpack<L: Lanes>(&self, rows: &[Row], parents: &mut List, degrees: &mut [u32]) {
        for (at, _) in parents.vectors::<L>() {
            for row in 0..ROWS {
                let words = L::load_rows(&rows[at * ROWS + row..], ROWS);
                for (word, column) in words.into_iter().zip(&mut parents.words[8 * row..]) {
                    L::store(word, &mut column[at..]);
                }
            }
            let words = parents.load::<L>(at);
            self.rules.blank_cells(words[HEAD]).store(&mut parents.words[CELLS][at..]);
            let mut degree = Vector::<L>::from(0);
            for (axis, column) in (0..).zip(&mut parents.extra) {
                let next = ((words[STATE] & 0xffff) << 3 | (4 * axis)).gather(&self.automaton.bytes);
                next.store(&mut column[at..]);
                degree = degree + (next & 0xffff).min(1) + (next >> 16).min(1);
            }
            degree.store(&mut degrees[at..]);
        }
    }

    /// Lists the children along one axis that the automaton allows.
    #[inline(always)]
    fn generate<L: Lanes>(&self, parents: &List, steps: [Move; 2], children: &mut List) {
        let mut len = 0;
        for (half, step) in [(0, steps[0]), (16, steps[1])] {
            for (at, lanes) in parents.vectors::<L>() {
                let state =
                    Vector::<L>::load(&parents.extra[usize::from(step.is_vertical())][at..]) >> half & 0xffff;
                let mut words = parents.load(at);
                self.rules.step(&mut words, step, state);
                len = children.put(len, &words, Self::USED, state.nonzero_lanes() & lanes);
            }
        }
        children.len = len;
    }

    /// Makes each child's move in one view, and prefetches its entry.
    #[inline(always)]
    fn ask<L: Lanes>(&self, children: &mut List, view: usize, vertical: bool) {
        let memory = &self.rules.tables.memory[..];
        for (at, _) in children.vectors::<L>() {
            let mut words = children.load::<L>(at);
            let probe = self.rules.slide(&mut words, view, vertical);
            for (index, (word, column)) in words[..Self::USED].iter().zip(&mut children.words).enumerate() {
                if Rules::<ROWS, WIDE>::is_slid(index, view) {
                    word.store(&mut column[at..]);
                }
            }
            probe.offset.store(&mut children.extra[0][at..]);
            probe.shifts.store(&mut children.extra[1][at..]);
            // Hidden from the optimiser, whose lane extractions are slower than loads.
            for &offset in &std::hint::black_box(&children.extra[0])[at..at + L::COUNT] {
                prefetch(memory, offset as usize);
            }
        }
    }

    /// Reads what `ask` prefetched, and drops the children that are over the bound.
    #[inline(always)]
    fn sift<L: Lanes>(&self, children: &mut List, view: usize) {
        // Two passes, so that the next gather need not wait to learn where this one's survivors go.
        for (at, lanes) in children.vectors::<L>() {
            let mut words = children.load::<L>(at);
            let [offsets, shifts] = &mut children.extra;
            let probe = Probe { offset: Vector::load(&offsets[at..]), shifts: Vector::load(&shifts[at..]) };
            offsets[at] = self.rules.judge(&mut words, view, probe) & lanes;
            words[HEAD].store(&mut children.words[HEAD][at..]);
            words[STATE].store(&mut children.words[STATE][at..]);
        }
        let mut len = 0;
        for (at, _) in children.vectors::<L>() {
            len = children.put(len, &children.load::<L>(at), Self::USED, children.extra[0][at]);
        }
        children.len = len;
    }

    /// Turns columns back into nodes.
    #[inline(always)]
    fn pack<L: Lanes>(&self, children: &List, rows: &mut [Row], keys: &mut [u32]) {
        for (at, _) in children.vectors::<L>() {
            self.key_of::<L>(children.load(at)[HEAD]).store(&mut keys[at..]);
            for row in 0..ROWS {
                let mut words = [L::splat(0); 8];
                for (word, column) in words.iter_mut().zip(&children.words[8 * row..Self::USED]) {
                    *word = L::load(&column[at..]);
                }
                L::store_rows(words, &mut rows[at * ROWS + row..], ROWS);
            }
        }
    }
}
