//! What a solver keeps for one shape: its goal, and the tables that it has loaded so far.
//!
//! Tables are only ever got on the caller's thread, under a lock that no search takes: getting
//! them needs the pool, which searches that waited for that lock would fill.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use super::{Error, Estimator, Event, Options};
use crate::{
    heuristic::{Any, Classes, LinearConflict, Manhattan, Max, Misplaced, Patterns, WalkingDistance},
    pdb::{self, Automaton, Partition, Supply, Tables},
    puzzle::{Frame, Metric, Position},
    sys::{Threads, lock},
};

/// Searching this many nodes with the quick tables takes about as long as loading the best ones,
/// and this many a good part of the time to build them.
const NODES_WORTH_LOADING: u64 = 1_500_000;
const NODES_WORTH_BUILDING: u64 = 100_000_000;

pub(super) struct Plan {
    pub goal: Position,
    pub views: Vec<Frame>,
    options: Arc<Options>,
    threads: Arc<Threads>,
    /// The tables that `tier` or `heuristic` holds, so that they share one copy.
    loaded: Mutex<HashMap<Partition, Weak<Tables>>>,
    tier: Mutex<Option<Arc<Tier>>>,
    automaton: Mutex<Option<Arc<Automaton>>>,
    heuristic: Mutex<Option<Arc<Max>>>,
}

/// The tables in use.
pub(super) struct Tier {
    pub tables: Arc<Tables>,
    /// `None` if no better tables will take over.
    pub allowance: Option<Allowance>,
}

/// The nodes that may yet be searched with the quick tables.
pub(super) struct Allowance {
    nodes: AtomicU64,
    /// Even easy boards soon repay a mere load.
    least_per_board: u64,
}

impl Allowance {
    fn until(is_stored: bool) -> Self {
        match is_stored {
            true => Self { nodes: NODES_WORTH_LOADING.into(), least_per_board: NODES_WORTH_LOADING / 2 },
            false => Self { nodes: NODES_WORTH_BUILDING.into(), least_per_board: 0 },
        }
    }

    pub fn left(&self) -> u64 {
        self.nodes.load(Ordering::Relaxed)
    }

    pub fn spend(&self, nodes: u64) {
        let rest = |left: u64| left.saturating_sub(nodes.max(self.least_per_board));
        self.nodes.update(Ordering::Relaxed, Ordering::Relaxed, rest);
    }
}

fn cached<T>(
    cache: &Mutex<Option<Arc<T>>>,
    make: impl FnOnce() -> Result<T, Error>,
) -> Result<Arc<T>, Error> {
    match &mut *lock(cache) {
        Some(value) => Ok(value.clone()),
        empty => Ok(empty.insert(Arc::new(make()?)).clone()),
    }
}

impl Plan {
    pub fn new(goal: Position, options: Arc<Options>, threads: Arc<Threads>) -> Self {
        let (loaded, tier, automaton, heuristic) = Default::default();
        Self { views: Frame::views(&goal), goal, options, threads, loaded, tier, automaton, heuristic }
    }

    fn supply<R>(&self, get: impl FnOnce(Supply) -> R) -> R {
        let Options { store, memory_limit: memory, .. } = &*self.options;
        let notify = &|event: pdb::Event| self.options.notify(Event::Table(event));
        get(Supply { store, threads: &self.threads, notify, memory: *memory, must_keep: false })
    }

    fn load(&self, partition: &Partition) -> Result<Arc<Tables>, pdb::Error> {
        let mut loaded = lock(&self.loaded);
        if let Some(tables) = loaded.get(partition).and_then(Weak::upgrade) {
            return Ok(tables);
        }
        let tables = Arc::new(self.supply(|supply| supply.tables(partition))?);
        loaded.insert(partition.clone(), Arc::downgrade(&tables));
        Ok(tables)
    }

    pub fn partition(&self, text: &str) -> Result<Partition, Error> {
        Ok(Partition::parse(text, &self.goal, self.options.metric)?)
    }

    /// The tables for the engine's next boards.
    pub fn tier(&self) -> Result<Arc<Tier>, Error> {
        let mut held = lock(&self.tier);
        let is_spent = |tier: &Tier| tier.allowance.as_ref().is_some_and(|allowance| allowance.left() == 0);
        let (tables, allowance) = match (&*held, &self.options.heuristic) {
            (Some(tier), _) if !is_spent(tier) => return Ok(tier.clone()),
            (Some(quick), _) => (self.best_tables()?.unwrap_or_else(|| quick.tables.clone()), None),
            (None, Estimator::Partition(text)) => (self.load(&self.partition(text)?)?, None),
            (None, _) => {
                let (quick, best) = (self.quick()?, self.best()?);
                (self.load(&quick)?, (quick != best).then(|| Allowance::until(self.is_stored(&best))))
            }
        };
        Ok(held.insert(Tier { tables, allowance }.into()).clone())
    }

    fn is_stored(&self, partition: &Partition) -> bool {
        self.supply(|supply| supply.is_stored(partition))
    }

    fn quick(&self) -> Result<Partition, Error> {
        Ok(Partition::quick(&self.goal, self.options.metric)?)
    }

    fn best(&self) -> Result<Partition, Error> {
        Ok(Partition::best(&self.goal, self.options.metric)?)
    }

    /// The best tables, if there is memory for them.
    fn best_tables(&self) -> Result<Option<Arc<Tables>>, Error> {
        let best = self.best()?;
        match self.load(&best) {
            Err(pdb::Error::OutOfMemory(cause)) => {
                self.options.notify(Event::TooLittleMemory(best.name(), cause))
            }
            tables => return Ok(Some(tables?)),
        }
        Ok(None)
    }

    /// `None` in the multi-tile metric.
    pub fn automaton(&self) -> Result<Option<Arc<Automaton>>, Error> {
        let shape = self.views[0].shape();
        let make = || match self.options.all {
            true => Ok(Automaton::keeping_all(shape)),
            false => Ok(self.supply(|supply| supply.automaton(shape))?),
        };
        (self.options.metric == Metric::SingleTile).then(|| cached(&self.automaton, make)).transpose()
    }

    /// The heuristic of the textbook searches.
    pub fn heuristic(&self) -> Result<Arc<Max>, Error> {
        cached(&self.heuristic, || {
            let choices = match &self.options.heuristic {
                _ if !self.options.algorithm.is_informed() => &[],
                Estimator::Max(parts) => &parts[..],
                only => std::slice::from_ref(only),
            };
            let parts = choices
                .iter()
                .filter_map(|choice| self.part(choice).transpose())
                .collect::<Result<_, _>>()?;
            let longest_move = match self.options.metric {
                Metric::SingleTile => 1,
                Metric::MultiTile => self.views[0].shape().height() as u32 - 1,
            };
            Ok(Max { parts, longest_move })
        })
    }

    fn part(&self, choice: &Estimator) -> Result<Option<Any>, Error> {
        let goal = &self.goal;
        let tables = match choice {
            Estimator::None | Estimator::Max(_) => return Ok(None),
            Estimator::Misplaced => return Ok(Some(Any::Misplaced(Misplaced::new(goal).into()))),
            Estimator::Manhattan => return Ok(Some(Any::Manhattan(Manhattan::new(goal).into()))),
            Estimator::LinearConflict => {
                return Ok(Some(Any::LinearConflict(LinearConflict::new(goal).into())));
            }
            Estimator::WalkingDistance => {
                return Ok(Some(Any::WalkingDistance(WalkingDistance::new(goal).into())));
            }
            Estimator::Partition(text) => self.load(&self.partition(text)?)?,
            Estimator::Pdb => {
                let best = self.best()?;
                let stored = if self.is_stored(&best) { self.best_tables()? } else { None };
                stored.map_or_else(|| Ok::<_, Error>(self.load(&self.quick()?)?), Ok)?
            }
        };
        Ok(Some(match self.options.metric {
            Metric::SingleTile => Any::Patterns(Patterns::new(goal, tables).into()),
            Metric::MultiTile => Any::Classes(Classes::new(goal, tables).into()),
        }))
    }
}
