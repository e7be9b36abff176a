//! One iteration of a hard board, on every core that has nothing else to do.
//!
//! The board's own thread starts a helper for each core that falls idle. A thread without nodes says
//! that it is hungry, and the next busy one to check in gives it half of its queue.
//!
//! The helpers are plain threads. A pool's thread that waited for them would take up other jobs
//! meanwhile, and this board would then wait for those.

use std::{
    collections::BTreeSet,
    sync::{Condvar, Mutex, PoisonError},
    thread,
};

use super::{
    Engine,
    kernel::{Kernel, OWNERS},
    queue::Limits,
    search::{Arrival, Search},
    worker::{Gift, Worker},
};
use crate::{
    search::{Monitor, Stats, Stop},
    sys::lock,
};

/// The nodes expanded at once.
const PARENTS: usize = 128;
/// The rounds between check-ins: about a tenth of a millisecond.
const ROUNDS_PER_CHECK: usize = 32;

/// Empties the worker's queue, which starts from the root if it is empty, or stops short once the
/// search is settled. Drops the nodes that rate worse than `ceiling`.
///
/// If all solutions are wanted, returns the arrivals. Otherwise they go to the search.
pub fn iterate<K: Kernel>(
    engine: &Engine,
    worker: &mut Worker<K>,
    search: &mut Search<K>,
    monitor: &mut Monitor,
    ceiling: Option<u32>,
) -> Result<BTreeSet<Arrival>, Stop> {
    let (owner, kernel) = (search.owner, worker.kernel);
    if worker.queues.is_empty(owner) {
        worker.begin(search);
    }
    let (arrivals, stop, gifts, hungry) = Default::default();
    let state = Mutex::new(State { search, monitor, arrivals, stop, gifts, busy: 1, hungry });
    let iteration = Iteration { engine, owner, ceiling, state, changed: Condvar::new() };
    thread::scope(|scope| {
        let recruit = || {
            while let Some(core) = engine.threads.claim_idle() {
                let help = || {
                    let _core = core;
                    iteration.work(&mut Worker::new(kernel, engine.cpu), false, &|| ());
                };
                if thread::Builder::new().spawn_scoped(scope, help).is_err() {
                    break;
                }
            }
        };
        iteration.work(worker, true, &recruit);
    });
    worker.queues.clear(owner);
    worker.queues.set_limits(Limits::default());
    worker.shrink(owner);
    let state = iteration.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    state.stop.map_or(Ok(state.arrivals), Err)
}

struct Iteration<'a, 'c, K: Kernel> {
    engine: &'a Engine<'a>,
    owner: usize,
    ceiling: Option<u32>,
    state: Mutex<State<'a, 'c, K>>,
    changed: Condvar,
}

struct State<'a, 'c, K: Kernel> {
    search: &'a mut Search<K>,
    monitor: &'a mut Monitor<'c>,
    arrivals: BTreeSet<Arrival>,
    stop: Option<Stop>,
    /// Nodes given away and not yet taken up.
    gifts: Vec<Gift<K::Node>>,
    busy: usize,
    hungry: usize,
}

impl<K: Kernel> State<'_, '_, K> {
    fn is_over(&self) -> bool {
        self.stop.is_some() || self.search.is_settled()
    }
}

/// Keeps the other threads from waiting for ever if this one unwinds, as an observer can make it.
struct StopOnPanic<'i, 'a, 'c, K: Kernel>(&'i Iteration<'a, 'c, K>);

impl<K: Kernel> Drop for StopOnPanic<'_, '_, '_, K> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(&self.0.state).stop = Some(Stop::Cancelled);
            self.0.changed.notify_all();
        }
    }
}

impl<K: Kernel> Iteration<'_, '_, K> {
    /// Explores the worker's queue if it `has_nodes`, then whatever others give away.
    fn work(&self, worker: &mut Worker<K>, has_nodes: bool, recruit: &dyn Fn()) {
        let _guard = StopOnPanic(self);
        if has_nodes {
            self.explore(worker, recruit);
        }
        while let Some(gift) = self.wait_for_gift() {
            worker.accept(self.owner, gift);
            self.explore(worker, recruit);
        }
    }

    /// Counts this thread as busy and returns its nodes, unless the iteration ends first.
    fn wait_for_gift(&self) -> Option<Gift<K::Node>> {
        let mut state = lock(&self.state);
        state.hungry += 1;
        let must_wait = |state: &mut State<K>| state.gifts.is_empty() && state.busy > 0 && !state.is_over();
        let mut state = self.changed.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        state.hungry -= 1;
        let gift = state.gifts.pop().filter(|_| !state.is_over());
        match gift {
            Some(_) => state.busy += 1,
            None => self.changed.notify_all(),
        }
        gift
    }

    /// Runs until the queue is empty or the iteration is over, and then counts as busy no more.
    fn explore(&self, worker: &mut Worker<K>, recruit: &dyn Fn()) {
        let (mut stats, mut arrivals) = (Stats::default(), Vec::new());
        loop {
            let mut state = lock(&self.state);
            state.monitor.stats += stats;
            self.report(&mut state, worker, arrivals);
            let (bound, is_over) = (state.search.bound, state.is_over());
            if is_over || worker.queues.is_empty(self.owner) {
                state.busy -= 1;
                return;
            } else if state.hungry > state.gifts.len() {
                state.gifts.extend(worker.split(self.owner));
                self.changed.notify_one();
            }
            let stack = (!state.search.is_loose()).then_some(self.engine.thresholds.tight_stack);
            let is_large = state.monitor.stats.generated >= self.engine.thresholds.sharing;
            drop(state);

            if is_large && worker.queues.can_split(self.owner) {
                recruit();
            }
            worker.queues.set_limits(Limits { ceiling: self.ceiling, stack });
            worker.tighten(self.owner, bound);
            (stats, arrivals) = self.rounds(worker);
        }
    }

    /// Passes on what a thread has found, and checks the limits.
    fn report(&self, state: &mut State<K>, worker: &Worker<K>, arrivals: Vec<Arrival>) {
        match self.engine.all {
            true => state.arrivals.extend(arrivals),
            false => arrivals.into_iter().for_each(|arrival| state.search.arrive(arrival)),
        }
        if state.search.is_loose()
            && worker.queues.len(self.owner) * size_of::<K::Node>() > self.engine.loose_bytes()
        {
            state.search.retreat();
        }
        if !state.is_over() {
            state.stop = state.monitor.check().err();
        }
    }

    /// The work between two check-ins.
    fn rounds(&self, worker: &mut Worker<K>) -> (Stats, Vec<Arrival>) {
        let (mut shares, mut stats, mut arrivals) = ([0; OWNERS], Stats::default(), Vec::new());
        shares[self.owner] = PARENTS;
        for _ in 0..ROUNDS_PER_CHECK {
            let tally = worker.round(shares)[self.owner];
            stats.generated += u64::from(tally.generated);
            stats.expanded += u64::from(tally.expanded);
            arrivals.extend(worker.arrivals(self.owner));
            if worker.queues.is_empty(self.owner) || !arrivals.is_empty() {
                break;
            }
        }
        (stats, arrivals)
    }
}
