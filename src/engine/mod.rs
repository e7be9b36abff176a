//! The tuned search: IDA*, in which one iteration is a branch and bound (`search`).
//!
//! A [`Kernel`] expands a batch of nodes, so that their table look-ups overlap. Within an iteration
//! a `queue` hands out the most promising nodes first. Easy boards share batches (`together`); a
//! hard one gets batches of its own (`alone`) and every idle core (`shared`).
//!
//! On one thread, a board's moves and node counts depend only on the board and the tables: not on
//! the other boards, nor on the instruction set.

mod alone;
mod kernel;
mod multi_tile;
mod queue;
mod search;
mod shared;
mod single_tile;
#[cfg(test)]
mod tests;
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
    pub thresholds: Thresholds,
}

/// The sizes at which a search changes its ways. None of them affects a length.
#[derive(Clone, Copy)]
pub struct Thresholds {
    /// After this many expansions, a millisecond or two, a board is searched alone.
    hard: u64,
    /// A search that has generated fewer nodes does not repay starting helpers.
    sharing: u64,
    /// The branch and bound gives way to IDA* when a thread's queue passes this size. It cannot turn depth first
    /// instead: under too high a bound, that takes far longer than the whole search needs.
    branch_and_bound_bytes: usize,
    /// The nodes that a stack holds in other iterations, before they turn depth first.
    depth_first_stack: usize,
    /// An iteration that follows one of this many nodes is probed first.
    probing: u64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            hard: 1 << 16,
            sharing: 1 << 18,
            branch_and_bound_bytes: 16 << 20,
            depth_first_stack: 1 << 11,
            probing: 1 << 23,
        }
    }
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

    /// Within a thread's share of the memory limit, where stacks can take twice what they hold.
    fn branch_and_bound_bytes(&self) -> usize {
        let share = self.control.memory_limit.map_or(usize::MAX, |limit| limit / self.threads.count() / 2);
        self.thresholds.branch_and_bound_bytes.min(share)
    }

    fn run<K: Kernel>(&self, kernel: &K, boards: &[&Position], report: &(dyn Fn(usize, Found) + Sync)) {
        let next = AtomicUsize::new(0);
        let workers = self.threads.count().min(boards.len());
        self.threads.on_several(workers, || together::work(self, kernel, boards, &next, report));
    }
}
