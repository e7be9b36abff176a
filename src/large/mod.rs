//! Boards of over 16 cells, without tables: a good solution in a fixed amount of work.
//!
//! Three methods take turns. IDA* tries for a proof, which settles a lightly scrambled board of any
//! size. A reduction solves rows and columns until a corner is left, and always succeeds. A beam
//! search improves on that, over the corner and, where it can be afforded, the whole board.

mod beam;
mod exact;
mod reduce;

use std::time::Instant;

use self::{beam::Beam, reduce::Reduction};
use crate::{
    puzzle::{Move, Position},
    search::{Control, Monitor, Stats, Stop},
};

/// Effort is counted, not timed, so that runs repeat. This is the default, about a second's.
const DEFAULT_EFFORT: u64 = 16;
/// The work that a unit of effort buys, in roughly nanoseconds.
const PROOF_WORK: u64 = 25_000_000;
const BEAM_WORK: u64 = 37_500_000;
/// The side of the corner that is left to the beam, and of the one that is solved optimally.
const BEAM_SIDE: usize = 6;
const EXACT_SIDE: usize = 3;

/// The best that was found.
#[derive(Clone)]
pub struct Best {
    pub moves: Vec<Move>,
    pub lower_bound: u32,
    pub stats: Stats,
    /// Why the search was cut short, if it was.
    pub stop: Option<Stop>,
}

impl Best {
    pub fn is_optimal(&self) -> bool {
        self.moves.len() as u32 == self.lower_bound
    }

    fn offer(&mut self, moves: Vec<Move>) {
        let mut kept: Vec<Move> = Vec::with_capacity(moves.len());
        for step in moves {
            if kept.pop_if(|last| *last == step.opposite()).is_none() {
                kept.push(step);
            }
        }
        if kept.len() < self.moves.len() || self.moves.is_empty() {
            self.moves = kept;
        }
    }

    /// Runs IDA* until it has a proof or reaches a limit.
    pub fn prove(&mut self, start: &Position, goal: &Position, control: Control) {
        let (moves, lower_bound, stats) = exact::solve(start, goal, control);
        self.lower_bound = self.lower_bound.max(lower_bound);
        self.stats += stats;
        self.stop = moves.map(|moves| self.moves = moves).err();
    }
}

/// How hard to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// A sixteenth of the default, for something to fall back on.
    Glance,
    /// The default, or with a time limit, twice as hard each time until that is reached.
    Full,
}

/// Solves a board that can reach `goal`.
pub fn solve(start: &Position, goal: &Position, control: Control, effort: Effort) -> Best {
    let started = Instant::now();
    let rest = || control.after(started.elapsed());
    let mut best = Best { moves: Vec::new(), lower_bound: 0, stats: Stats::default(), stop: None };
    let shape = start.shape();
    let node_work = 10 + (shape.width() + shape.height()) as u64;
    let proof = |units: u64| Control { node_limit: Some(PROOF_WORK / node_work * units), ..rest() };

    let (first, rounds) = match (effort, control.time_limit) {
        (Effort::Glance, _) => (1, 1),
        (Effort::Full, None) => (DEFAULT_EFFORT, 2),
        (Effort::Full, Some(_)) => (DEFAULT_EFFORT, usize::MAX),
    };

    // Under a time limit, leave most of it to the methods that always give something.
    best.prove(
        start,
        goal,
        Control { time_limit: control.time_limit.map(|limit| limit / 3), ..proof(first) },
    );
    if best.stop.is_none() {
        return best;
    }
    let full = Reduction::new(start, goal, EXACT_SIDE);
    let (corner, ..) = exact::solve(&full.start, &full.goal, Control::default());
    best.offer(full.around(corner.expect("a search without limits ends in a solution")));

    let reduction =
        (shape.width().max(shape.height()) > BEAM_SIDE).then(|| Reduction::new(start, goal, BEAM_SIDE));
    // A short time limit still sees the first, narrow beam through.
    for units in [1].into_iter().chain((0..26).map(|doublings| DEFAULT_EFFORT << doublings)).take(rounds) {
        let mut monitor = Monitor::new(rest(), best.lower_bound);
        let work = BEAM_WORK * units / if reduction.is_some() { 2 } else { 1 };
        let mut improve = || {
            if let Some(reduction) = &reduction {
                let corner =
                    Beam::new(&reduction.start, &reduction.goal, work).search(usize::MAX, &mut monitor)?;
                corner.into_iter().for_each(|corner| best.offer(reduction.around(corner)));
            }
            let whole = Beam::new(start, goal, work).search(best.moves.len(), &mut monitor)?;
            whole.into_iter().for_each(|moves| best.offer(moves));
            Ok(())
        };
        best.stop = improve().err();
        best.stats += monitor.stats;
        if units > DEFAULT_EFFORT && best.stop.is_none() && !best.is_optimal() {
            best.prove(start, goal, proof(units));
            best.stop = best.stop.filter(|&stop| stop != Stop::Nodes);
        }
        if best.stop.is_some() || best.is_optimal() {
            break;
        }
    }
    best.stats.time = started.elapsed();
    best
}
