//! The kernel of the single-tile metric: additive one-bit tables, in two views where there are two.

mod batch;
mod node;

use self::node::{
    BLANK_SHIFT, CELLS, EMPTY_PATH, HEAD, LEFT_MASK, OWNER_SHIFT, PATH, Rules, SLACK_MASK, SLACK_SHIFT,
    STATE, WORDS,
};
use super::{
    Engine,
    kernel::{Batch, Kernel},
    queue,
};
use crate::{
    pdb::{Automaton, Placement},
    puzzle::{Frame, Move, Position},
    sys::{Lanes, One, Row, Vector},
};

/// Nodes take `ROWS` rows. `WIDE` is for boards of over 16 cells.
pub struct SingleTile<'a, const ROWS: usize, const WIDE: bool> {
    rules: Rules<'a, ROWS, WIDE>,
    automaton: &'a Automaton,
    views: &'a [Frame],
}

impl<'a, const ROWS: usize, const WIDE: bool> SingleTile<'a, ROWS, WIDE> {
    pub fn new(engine: &Engine<'a>, automaton: &'a Automaton) -> Self {
        let (tables, views) = (engine.tables, engine.views);
        let (mut starts, mut row_bytes) = (Row::default(), Row::default());
        for (pattern, part) in tables.index.parts.iter().enumerate() {
            (starts[pattern], row_bytes[pattern]) = (part.bytes.start as u32, part.row_bytes as u32);
        }
        let rules = Rules { tables, width: views[0].shape().width() as u32, starts, row_bytes };
        Self { rules, automaton, views }
    }

    /// A unit of slack is worth 5 moves in the looser view and 3 in the other, by measurement. The
    /// unit of rating is 4 moves, which costs 2% more nodes and keeps far fewer stacks in the cache.
    #[inline(always)]
    fn key_of<L: Lanes>(&self, head: Vector<L>) -> Vector<L> {
        // A single view counts twice.
        let other = if self.views.len() == 2 { SLACK_SHIFT[1] } else { SLACK_SHIFT[0] };
        let (first, second) = (head >> SLACK_SHIFT[0] & SLACK_MASK, head >> other & SLACK_MASK);
        let worth = first.max(second) * 5 + first.min(second) * 3;
        queue::key(head >> OWNER_SHIFT, ((head & LEFT_MASK) + 3) >> 2, worth >> 2)
    }
}

impl<const ROWS: usize, const WIDE: bool> Kernel for SingleTile<'_, ROWS, WIDE>
where
    [Row; ROWS]: Default,
{
    type Node = [Row; ROWS];
    type Scratch = batch::Scratch;

    fn root(&self, position: &Position, owner: usize) -> Self::Node {
        let (tables, parts) = (self.rules.tables, &self.rules.tables.index.parts);
        let mut entries = Vec::new();
        for view in self.views {
            let (labels, blank) = (view.standardise(position), view.cell(position.blank()));
            entries.extend(
                parts.iter().map(|part| (part, Placement::new(part.tiles, labels.iter().copied()), blank)),
            );
        }
        let depths = tables.depths(entries.iter().copied());

        let mut node = Self::Node::default();
        let words = node.as_flattened_mut();
        let mut estimates = [0; 2];
        for (index, (&(_, Placement { occupied, rank }, _), depth)) in entries.iter().zip(depths).enumerate()
        {
            let (view, pattern) = (index / parts.len(), index % parts.len());
            Rules::<ROWS, WIDE>::place(words, view, pattern, occupied, rank, depth);
            estimates[view] += u32::from(depth);
        }
        let (left, blank) = (estimates[0].max(estimates[1]), self.views[0].cell(position.blank()));
        words[HEAD] = left | (blank as u32) << BLANK_SHIFT | (owner as u32) << OWNER_SHIFT;
        for view in 0..self.views.len() {
            words[HEAD] |= ((left - estimates[view]) / 2) << SLACK_SHIFT[view];
        }
        words[STATE] |= Automaton::start(blank);
        words[PATH..PATH + 2].fill(EMPTY_PATH);
        node
    }

    fn deepen(mut root: Self::Node) -> Self::Node {
        root[0][HEAD] += 2 | 1 << SLACK_SHIFT[0] | 1 << SLACK_SHIFT[1];
        root
    }

    #[inline(always)]
    fn left(node: &Self::Node) -> u32 {
        node[0][HEAD] & LEFT_MASK
    }

    fn key(&self, node: &Self::Node) -> u32 {
        self.key_of(One::from(node[0][HEAD])).get()
    }

    fn stretch(node: &Self::Node) -> u64 {
        u64::from(node[0][PATH]) << 32 | u64::from(node[0][PATH + 1])
    }

    fn follow(&self, mut root: Self::Node, stretch: u64, moves: &mut Vec<Move>) -> Self::Node {
        let mut words = [One::from(0); WORDS];
        words.iter_mut().zip(root.as_flattened()).for_each(|(word, &value)| *word = value.into());
        for path in [(stretch >> 32) as u32, stretch as u32] {
            for shift in (0..path.ilog2()).step_by(2).rev() {
                let step = Move::ALL[(path >> shift & 3) as usize];
                let state = self.automaton.next(words[STATE].get() as u16, step);
                words[CELLS] = self.rules.blank_cells(words[HEAD]);
                self.rules.step(&mut words, step, u32::from(state).into());
                for view in 0..self.views.len() {
                    let probe = self.rules.slide(&mut words, view, step.is_vertical() == (view == 0));
                    self.rules.judge(&mut words, view, probe);
                }
                moves.push(step);
            }
        }
        root.as_flattened_mut().iter_mut().zip(words).for_each(|(value, word)| *value = word.get());
        root[0][PATH..PATH + 2].fill(EMPTY_PATH);
        root
    }

    #[inline(always)]
    fn expand<L: Lanes>(&self, batch: &mut Batch<Self::Node, Self::Scratch>, parents: usize) -> usize {
        self.expand_in_stages::<L>(batch, parents)
    }
}
