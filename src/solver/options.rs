//! The choices that a solver is made with.

use std::{
    num::NonZeroUsize,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use super::{Algorithm, Error, Estimator};
use crate::{
    heuristic::Max,
    pdb::{self, Store},
    puzzle::{Board, Goal, Metric, Shape},
    search::{Progress, Weight},
    sys::{Cpu, OutOfMemory},
};

/// Receives a solver's news, on any of its threads.
pub type Observer = Arc<dyn Fn(Event) + Send + Sync>;

/// News from a solver, for progress bars and notices.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A table is being built, waited for or repaired, or cannot be kept.
    Table(pdb::Event<'a>),
    /// The tables of this partition do not fit, so smaller ones are used.
    TooLittleMemory(&'a str, OutOfMemory),
    /// A search is taking a while.
    Searching(&'a Progress),
}

/// How to solve. The default finds an optimal solution to the usual goal, as fast as it can.
///
/// ```
/// use fifteen::{Goal, Metric, Options};
///
/// let options = Options { goal: Goal::Snail, metric: Metric::MultiTile, ..Options::default() };
/// ```
#[derive(Clone)]
pub struct Options {
    /// The position to reach.
    pub goal: Goal,
    /// How moves are counted.
    pub metric: Metric,
    /// The search.
    pub algorithm: Algorithm,
    /// Its heuristic.
    pub heuristic: Estimator,
    /// Above 1, A* and IDA* trade length for time.
    pub weight: Weight,
    /// Find every optimal solution.
    pub all: bool,
    /// Over 16 cells, search until the answer is proved optimal.
    pub optimal: bool,
    /// The longest search of one board. Over 16 cells, without `optimal`, all of it is used.
    pub time_limit: Option<Duration>,
    /// The most bytes for a search's lists, and for a set of tables. By default, what is available.
    pub memory_limit: Option<usize>,
    /// By default one for each core, and at most [`Options::MAX_THREADS`].
    pub threads: Option<NonZeroUsize>,
    /// Where tables are kept. By default they are written to the user's cache folder.
    pub store: Store,
    /// The instructions of the tuned engine. One that the processor lacks counts as portable.
    pub cpu: Cpu,
    /// While this is set, every search stops.
    pub cancel: Arc<AtomicBool>,
    /// Who to tell of progress.
    pub observer: Option<Observer>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            goal: Goal::default(),
            metric: Metric::default(),
            algorithm: Algorithm::default(),
            heuristic: Estimator::default(),
            weight: Weight::ONE,
            all: false,
            optimal: false,
            time_limit: None,
            memory_limit: None,
            threads: None,
            store: Store::default(),
            cpu: Cpu::best(),
            cancel: Arc::default(),
            observer: None,
        }
    }
}

impl Options {
    /// The most threads.
    pub const MAX_THREADS: usize = 1024;

    /// Whether the choices ask for the tuned engine.
    pub(super) fn is_tuned(&self) -> bool {
        let has_tables = matches!(self.heuristic, Estimator::Pdb | Estimator::Partition(_));
        self.algorithm == Algorithm::Ida && self.weight == Weight::ONE && has_tables
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let is_nested = |part: &Estimator| matches!(part, Estimator::Max(_));
        let fault = if self.threads.is_some_and(|threads| threads.get() > Self::MAX_THREADS) {
            format!("the limit is {} threads", Self::MAX_THREADS)
        } else if self.weight != Weight::ONE && !self.algorithm.is_weighted() {
            format!("a weight applies to astar, ida and ida-plain, not to {}", self.algorithm)
        } else if self.all && !self.is_tuned() {
            "finding all optimal solutions takes the default algorithm with pattern databases and no weight"
                .into()
        } else if self.optimal && (self.weight != Weight::ONE || self.algorithm == Algorithm::Greedy) {
            "a weighted or greedy search cannot prove a solution optimal".into()
        } else if matches!(&self.heuristic, Estimator::Max(parts) if parts.len() > Max::PARTS || parts.iter().any(is_nested))
        {
            format!("max takes up to {} other heuristics", Max::PARTS)
        } else {
            return Ok(());
        };
        Err(Error::Unsupported(fault))
    }

    pub(super) fn check_shape(&self, shape: Shape) -> Result<(), Error> {
        let (what, limit) = if self.metric == Metric::MultiTile {
            ("the multi-tile metric".into(), Board::MAX_CELLS)
        } else if !self.is_tuned() {
            (format!("{} with the heuristic {}", self.algorithm, self.heuristic), Board::MAX_CELLS)
        } else if self.all {
            ("finding all optimal solutions".into(), pdb::MAX_CELLS)
        } else {
            return Ok(());
        };
        match shape.cells() <= limit {
            true => Ok(()),
            false => Err(Error::Unsupported(format!(
                "{what} is for boards of up to {limit} cells, and this one is {shape}"
            ))),
        }
    }

    pub(super) fn notify(&self, event: Event) {
        self.observer.iter().for_each(|observer| observer(event));
    }
}
