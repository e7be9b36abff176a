//! Boards of over 16 cells, without tables: a good solution in a fixed amount of work.
//!
//! Three methods take turns. IDA* tries for a proof, which settles a lightly scrambled board of any
//! size. A reduction solves rows and columns until a corner is left, and always succeeds. A beam
//! search improves on that, over the corner and, where it can be afforded, the whole board.

mod beam;
mod exact;
mod reduce;

use std::time::Instant;

pub use self::exact::prove;
use self::{beam::Beam, reduce::Reduction};
use crate::{
    job::{Findings, Job, Method, Target},
    search::{Control, Monitor, Stop},
};

/// Effort is counted, not timed, so that runs repeat. This is the default, about a second's.
const DEFAULT_EFFORT: u64 = 16;
/// The work that a unit of effort buys, in roughly nanoseconds.
const PROOF_WORK: u64 = 25_000_000;
const BEAM_WORK: u64 = 37_500_000;
/// The side of the corner that is left to the beam, and of the one that is solved optimally.
const BEAM_SIDE: usize = 6;
const EXACT_SIDE: usize = 3;

/// How hard to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Only for something to fall back on. It ends with [`Stop::Nodes`].
    Fallback,
    /// The same, after a brief try for a proof.
    Glance,
    /// The default, or with a time limit, twice as hard each time until that is reached.
    Full,
}

fn prove_within(job: &Job, units: u64) -> Findings {
    let shape = job.start.shape();
    let node_work = 10 + (shape.width() + shape.height()) as u64;
    prove(&job.under(Control { node_limit: Some(PROOF_WORK / node_work * units), ..job.control }))
}

/// Gives a proof the default effort.
pub fn try_to_prove(job: &Job) -> Findings {
    prove_within(job, DEFAULT_EFFORT)
}

pub fn solve(job: &Job, effort: Effort) -> Findings {
    let started = Instant::now();
    let (start, Target { goal, metric, .. }) = (job.start, job.target);
    let rest = || job.control.after(started.elapsed());
    let (first, rounds) = match (effort, job.control.time_limit) {
        (Effort::Fallback, _) => (0, 1),
        (Effort::Glance, _) => (1, 1),
        (Effort::Full, None) => (DEFAULT_EFFORT, 2),
        (Effort::Full, Some(_)) => (DEFAULT_EFFORT, usize::MAX),
    };

    // Under a time limit, leave most of it to the methods that always give something.
    let time_limit = job.control.time_limit.map(|limit| limit / 3);
    let mut best = prove_within(&job.under(Control { time_limit, ..job.control }), first);
    if best.stop.is_none() {
        return best;
    }
    best.method = Some(Method::new("beam", "linear-conflict"));
    let full = Reduction::new(start, goal, EXACT_SIDE);
    let corner = prove(&Job::new(&full.start, &Target::new(full.goal.clone(), *metric), Control::default()));
    corner.solutions.into_iter().for_each(|corner| best.offer(&full.around(corner), *metric));

    let shape = start.shape();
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
                corner.into_iter().for_each(|corner| best.offer(&reduction.around(corner), *metric));
            }
            let whole = Beam::new(start, goal, work).search(best.solutions[0].len(), &mut monitor)?;
            whole.into_iter().for_each(|moves| best.offer(&moves, *metric));
            Ok(())
        };
        best.stop = improve().err();
        best.stats += monitor.stats;
        if units > DEFAULT_EFFORT && best.stop.is_none() && !best.is_optimal(*metric) {
            best = prove_within(&job.under(rest()), units).after(&best, *metric);
            best.stop = best.stop.filter(|&stop| stop != Stop::Nodes);
        }
        if best.stop.is_some() || best.is_optimal(*metric) {
            break;
        }
    }
    best.stop = match effort {
        Effort::Full => best.stop.filter(|&stop| stop == Stop::Cancelled),
        _ => best.stop.filter(|&stop| stop != Stop::Memory).or(Some(Stop::Nodes)),
    };
    best.stats.time = started.elapsed();
    best
}
