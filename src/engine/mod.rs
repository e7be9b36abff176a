//! The tuned IDA*.
//!
//! A [`Kernel`] expands a batch of nodes, so that their table look-ups overlap. Within an iteration
//! a `queue` hands out the most promising nodes first. Easy boards share batches (`together`); a
//! hard one gets batches of its own and every idle thread (`alone`).
//!
//! On one thread, a board's moves and node counts depend only on the board and the tables: not on
//! the other boards, nor on the instruction set.

mod alone;
mod kernel;
mod multi_tile;
mod queue;
mod search;
mod single_tile;
mod together;
mod worker;

use std::sync::atomic::AtomicUsize;

use self::{kernel::Kernel, multi_tile::MultiTile, single_tile::SingleTile};
use crate::{
    pdb::{Automaton, Tables},
    puzzle::{Frame, Move, Position},
    search::{Control, Stats, Stop},
    sys::{Cpu, Threads},
};

/// The most tables in a set that the engine can use.
pub const MAX_TABLES: usize = 4;

/// The end of one board's search.
pub struct Found {
    /// One optimal solution, or all of them.
    pub solutions: Result<Vec<Vec<Move>>, Stop>,
    pub lower_bound: u32,
    pub stats: Stats,
}

/// What a run needs beside its kernel.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub tables: &'a Tables,
    /// `None` in the multi-tile metric.
    pub automaton: Option<&'a Automaton>,
    /// The goal's [`Frame::views`].
    pub views: &'a [Frame],
    /// Whether to find every solution that the automaton allows.
    pub all: bool,
    pub cpu: Cpu,
    pub threads: &'a Threads,
    pub control: Control<'a>,
}

impl Engine<'_> {
    /// Solves boards that can reach the goal, and reports each with its index, in any order.
    pub fn solve(&self, boards: &[&Position], report: &(dyn Fn(usize, Found) + Sync)) {
        let index = &self.tables.index;
        match (self.automaton, index.blocks.wide, index.parts.len()) {
            (None, ..) => self.run(&MultiTile::new(self), boards, report),
            (Some(automaton), false, ..=2) => {
                self.run(&SingleTile::<1, false>::new(self, automaton), boards, report)
            }
            (Some(automaton), false, _) => {
                self.run(&SingleTile::<2, false>::new(self, automaton), boards, report)
            }
            (Some(automaton), true, _) => {
                self.run(&SingleTile::<2, true>::new(self, automaton), boards, report)
            }
        }
    }

    fn run<K: Kernel>(&self, kernel: &K, boards: &[&Position], report: &(dyn Fn(usize, Found) + Sync)) {
        let next = AtomicUsize::new(0);
        let workers = self.threads.count().min(boards.len());
        self.threads.on_several(workers, || together::work(self, kernel, boards, &next, report));
    }
}
