//! Expanding a batch, in stages that each run down a list.
//!
//! A stage prefetches what the next one reads. A move is horizontal in one of the two views, where
//! its entry is usually in the cache, so that view goes first and the other sees only survivors.

use super::{
    SingleTile, key_of,
    list::List,
    node::{HEAD, Probe, Rules, SLACK_SHIFT, STATE, Step},
};
use crate::{
    engine::kernel::Batch,
    puzzle::Move,
    sys::{Bytes, Lanes, Row, Vector},
};

/// The notes of a child: its [`Step`] and its pending [`Probe`].
const STEP: usize = 0;
const OFFSET: usize = 1;
const SHIFTS: usize = 2;
/// The notes of a parent: its `blank_cells`, then the automaton's next states along each axis.
const CELLS: usize = 0;
const NEXT_STATES: usize = 1;

/// The parents, then their children by a horizontal move, then those by a vertical one.
pub struct Scratch(Vec<List>);

impl Default for Scratch {
    fn default() -> Self {
        Self(vec![List::EMPTY; 3])
    }
}

impl<const ROWS: usize, const WIDE: bool> SingleTile<'_, ROWS, WIDE> {
    #[inline(always)]
    pub fn expand_in_stages<L: Lanes>(&self, batch: &mut Batch<[Row; ROWS], Scratch>, count: usize) -> usize {
        let [parents, across, down] = &mut batch.scratch.0[..] else { return 0 };
        // A copy, which the compiler knows that no store to a list can change.
        let rules = self.rules;
        parents.len = count;
        rules.unpack::<L>(
            batch.parents.as_flattened(),
            parents,
            Bytes::new(&self.automaton.bytes),
            &mut batch.degrees,
        );
        rules.generate::<L>(parents, [Move::Down, Move::Up], down);
        rules.generate::<L>(parents, [Move::Right, Move::Left], across);
        if self.views.len() == 2 {
            rules.ask::<L>(down, 1, false);
            rules.ask::<L>(across, 0, false);
            rules.sift::<L>(down, 1);
            rules.ask::<L>(down, 0, true);
            rules.sift::<L>(across, 0);
            rules.ask::<L>(across, 1, true);
            rules.sift::<L>(down, 0);
            rules.sift::<L>(across, 1);
        } else {
            rules.ask::<L>(down, 0, true);
            rules.ask::<L>(across, 0, false);
            rules.sift::<L>(down, 0);
            rules.sift::<L>(across, 0);
        }
        let (mut count, other_shift) = (0, SLACK_SHIFT[self.views.len() - 1]);
        for list in [down, across] {
            rules.pack::<L>(
                list,
                other_shift,
                batch.children[count..].as_flattened_mut(),
                &mut batch.keys[count..],
            );
            count += list.len;
        }
        count
    }
}

impl<const ROWS: usize, const WIDE: bool> Rules<'_, ROWS, WIDE> {
    /// Lists the parents, and asks the automaton for their moves.
    #[inline(always)]
    fn unpack<L: Lanes>(&self, rows: &[Row], parents: &mut List, automaton: Bytes, degrees: &mut [u32]) {
        for (at, _) in parents.vectors::<L>() {
            let mut nodes = parents.at::<L>(at, Self::USED);
            for row in 0..ROWS {
                for (word, index) in
                    L::load_rows(&rows[at * ROWS + row..], ROWS).into_iter().zip(8 * row..Self::USED)
                {
                    nodes.set(index, Vector(word));
                }
            }
            let words = nodes.load::<L>();
            nodes.set_note(CELLS, self.blank_cells(words[HEAD]));
            let mut allowed = Vector::<L>::from(0);
            for axis in 0..2 {
                let next = ((words[STATE] & 0xffff) << 3 | (4 * axis as u32)).gather(automaton);
                nodes.set_note(NEXT_STATES + axis, next);
                allowed = allowed + (next & 0xffff).min(1) + (next >> 16).min(1);
            }
            allowed.store(&mut degrees[at..]);
        }
    }

    /// Lists the children along one axis that the automaton allows, as their parents and a step.
    #[inline(always)]
    fn generate<L: Lanes>(&self, parents: &mut List, steps: [Move; 2], children: &mut List) {
        let mut len = 0;
        for (half, step) in [(0, steps[0]), (16, steps[1])] {
            let heading = self.heading(step);
            for (at, lanes) in parents.vectors::<L>() {
                let mut nodes = parents.at::<L>(at, Self::USED);
                let state = nodes.note::<L>(NEXT_STATES + usize::from(step.is_vertical())) >> half & 0xffff;
                let (step, keep) = (nodes.note(CELLS) + heading + state, !state.zero_lanes() & lanes);
                len += children.at::<L>(len, Self::USED).put(&nodes.load(), step, keep);
            }
        }
        children.len = len;
    }

    /// Makes each child's move in one view, and prefetches its entry.
    #[inline(always)]
    fn ask<L: Lanes>(&self, children: &mut List, view: usize, vertical: bool) {
        for (at, _) in children.vectors::<L>() {
            let mut nodes = children.at::<L>(at, Self::USED);
            let mut words = nodes.load::<L>();
            let probe = self.slide(&mut words, Step(nodes.note(STEP)), view, vertical);
            for (index, &word) in words.iter().enumerate() {
                if Self::is_slid(index, view) {
                    nodes.set(index, word);
                }
            }
            nodes.set_note(OFFSET, probe.offset);
            nodes.set_note(SHIFTS, probe.shifts);
            let offsets = &nodes.notes(OFFSET)[..L::COUNT];
            // A vector's are hidden from the optimiser, whose lane extractions are slower than loads.
            let offsets = if L::COUNT == 1 { offsets } else { std::hint::black_box(offsets) };
            for &offset in &offsets[..L::COUNT] {
                self.entries.prefetch(offset);
            }
        }
    }

    /// Reads what `ask` prefetched, and drops the children that are over the bound.
    #[inline(always)]
    fn sift<L: Lanes>(&self, children: &mut List, view: usize) {
        // Vectors are moved in a second pass, so that a gather need not wait to learn where the
        // last one's survivors go.
        let mut len = 0;
        for (at, lanes) in children.vectors::<L>() {
            let mut nodes = children.at::<L>(at, Self::USED);
            let (mut words, step) = (nodes.load::<L>(), nodes.note(STEP));
            let probe = Probe { offset: nodes.note(OFFSET), shifts: nodes.note(SHIFTS) };
            let keep = self.judge(&mut words, view, probe) & lanes;
            if L::COUNT == 1 {
                len += children.at::<L>(len, Self::USED).put(&words, step, keep);
            } else {
                nodes.notes(OFFSET)[0] = keep;
                nodes.set(HEAD, words[HEAD]);
                nodes.set(STATE, words[STATE]);
            }
        }
        for (at, _) in children.vectors::<L>().filter(|_| L::COUNT > 1) {
            let mut nodes = children.at::<L>(at, Self::USED);
            let (words, step, keep) = (nodes.load::<L>(), nodes.note(STEP), nodes.notes(OFFSET)[0]);
            len += children.at::<L>(len, Self::USED).put(&words, step, keep);
        }
        children.len = len;
    }

    /// Finishes the survivors' moves, and makes nodes of them again.
    #[inline(always)]
    fn pack<L: Lanes>(&self, children: &mut List, other_shift: u32, rows: &mut [Row], keys: &mut [u32]) {
        for (at, _) in children.vectors::<L>() {
            let mut nodes = children.at::<L>(at, Self::USED);
            let mut words = nodes.load::<L>();
            self.finish(&mut words, Step(nodes.note(STEP)));
            key_of(words[HEAD], other_shift).store(&mut keys[at..]);
            for row in 0..ROWS {
                let mut lanes = [L::splat(0); 8];
                for (lane, word) in lanes.iter_mut().zip(&words[8 * row..]) {
                    *lane = word.0;
                }
                L::store_rows(lanes, &mut rows[at * ROWS + row..], ROWS);
            }
        }
    }
}
