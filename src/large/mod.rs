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

/// The default effort, in units of roughly a nanosecond. It is counted, not timed, so runs repeat.
const PROOF_WORK: u64 = 400_000_000;
const BEAM_WORK: u64 = 600_000_000;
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
    let proof =
        |sixteenths: u64| Control { node_limit: Some(PROOF_WORK / 16 / node_work * sixteenths), ..rest() };

    let (first, rounds) = match (effort, control.time_limit) {
        (Effort::Glance, _) => (1, 1),
        (Effort::Full, None) => (16, 2),
        (Effort::Full, Some(_)) => (16, usize::MAX),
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
    let reduction = Reduction::new(start, goal, EXACT_SIDE);
    let (corner, ..) = exact::solve(&reduction.start, &reduction.goal, Control::default());
    best.offer(reduction.around(corner.unwrap_or_default()));

    let reduction =
        (shape.width().max(shape.height()) > BEAM_SIDE).then(|| Reduction::new(start, goal, BEAM_SIDE));
    // A short time limit still sees the first, narrow beam through.
    for sixteenths in [1].into_iter().chain((4..30).map(|doublings| 1 << doublings)).take(rounds) {
        let mut monitor = Monitor::new(rest(), best.lower_bound);
        let work = BEAM_WORK / 16 * sixteenths / if reduction.is_some() { 2 } else { 1 };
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
        if sixteenths > 16 && best.stop.is_none() && !best.is_optimal() {
            best.prove(start, goal, proof(sixteenths));
            best.stop = best.stop.filter(|&stop| stop != Stop::Nodes);
        }
        if best.stop.is_some() || best.is_optimal() {
            break;
        }
    }
    best.stats.time = started.elapsed();
    best
}
