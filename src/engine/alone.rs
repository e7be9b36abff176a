//! One hard board, in batches of its own, on every thread that has nothing else to do.
//!
//! Each iteration offers a helper's job to the other threads of the pool. One that takes it up says
//! that it is hungry, and the next busy thread to check in gives it half of its queue.

use std::{
    collections::BTreeSet,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

use super::{
    Engine, Found,
    kernel::{Kernel, OWNERS},
    queue::{self, Limits},
    search::{Arrival, Search},
    worker::Worker,
};
use crate::{
    puzzle::Move,
    search::{Monitor, Stats, Stop},
    sys::lock,
};

/// The nodes expanded at once.
const PARENTS: usize = 128;
/// The rounds between check-ins: about a tenth of a millisecond.
const ROUNDS_PER_CHECK: usize = 32;
/// A search that has generated fewer nodes does not repay waking the threads.
const WORTH_SHARING: u64 = 1 << 18;
/// A loose iteration must stay best first: depth first, it would spend far longer on a bound that is
/// too high than the whole search needs. So it retreats when a thread's queue passes this size.
const LOOSE_BYTES: usize = 16 << 20;
/// The limit of each stack in other iterations.
const TIGHT_STACK: usize = 1 << 11;
/// An iteration that follows one of this many nodes is probed first.
const WORTH_PROBING: u64 = 1 << 23;

/// Carries a search through to its end. The worker has the rest of its current iteration.
pub fn finish<K: Kernel>(engine: &Engine, worker: &mut Worker<K>, search: Search<K>) -> Found {
    let (owner, monitor) = (search.owner, Monitor::resume(engine.control, search.lower_bound, search.stats));
    let (arrivals, stop, ceiling, spare, busy, hungry) = Default::default();
    let state = Mutex::new(State { search, monitor, arrivals, stop, ceiling, spare, busy, hungry });
    let hard = Hard { engine, kernel: worker.kernel, owner, state, changed: Condvar::new() };
    let solutions = hard.solutions(worker);
    worker.queues.release(owner);
    let monitor = &mut hard.lock().monitor;
    Found { solutions, lower_bound: monitor.lower_bound, stats: monitor.stats_now() }
}

struct Hard<'a, K: Kernel> {
    engine: &'a Engine<'a>,
    kernel: &'a K,
    owner: usize,
    state: Mutex<State<'a, K>>,
    changed: Condvar,
}

struct State<'a, K: Kernel> {
    search: Search<K>,
    monitor: Monitor<'a>,
    /// This iteration's arrivals, if all are wanted. The search then hears of none.
    arrivals: BTreeSet<Arrival>,
    stop: Option<Stop>,
    /// The worst key that this pass keeps, if it drops any.
    ceiling: Option<u32>,
    spare: Vec<Gift<K::Node>>,
    busy: usize,
    hungry: usize,
}

impl<K: Kernel> State<'_, K> {
    fn is_over(&self) -> bool {
        self.stop.is_some() || self.search.is_settled()
    }

    fn limits(&self) -> Limits {
        Limits { ceiling: self.ceiling, stack: (!self.search.is_loose()).then_some(TIGHT_STACK) }
    }
}

/// Nodes given away and not yet taken up, and the bound that they are under.
struct Gift<N> {
    nodes: Vec<N>,
    bound: u32,
}

/// Keeps the other threads from waiting for ever if this one unwinds, as an observer can make it.
struct StopOnPanic<'h, 'a, K: Kernel>(&'h Hard<'a, K>);

impl<K: Kernel> Drop for StopOnPanic<'_, '_, K> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().stop = Some(Stop::Cancelled);
            self.0.changed.notify_all();
        }
    }
}

impl<'a, K: Kernel> Hard<'a, K> {
    fn lock(&self) -> MutexGuard<'_, State<'a, K>> {
        lock(&self.state)
    }

    fn solutions(&self, worker: &mut Worker<K>) -> Result<Vec<Vec<Move>>, Stop> {
        let (mut solutions, mut unfinished) = (Vec::new(), Vec::new());
        let mut last_iteration = 0;
        loop {
            if last_iteration >= WORTH_PROBING && !self.engine.all {
                self.probe(last_iteration, worker)?;
            }
            let before = self.generated();
            self.iterate(worker)?;
            let State { search, monitor, arrivals, .. } = &mut *self.lock();
            last_iteration = monitor.stats.generated - before;
            if arrivals.is_empty() {
                if search.conclude(self.kernel) {
                    last_iteration = 0;
                }
                monitor.prove(search.lower_bound);
                if !search.is_solved() {
                    continue;
                }
                solutions.push(std::mem::take(&mut search.moves));
            }
            for arrival in std::mem::take(arrivals) {
                let branch = search.branch(self.kernel, arrival);
                match branch.is_solved() {
                    true => solutions.push(branch.moves),
                    false => unfinished.push(branch),
                }
            }
            let Some(branch) = unfinished.pop() else { return Ok(solutions) };
            *search = branch;
        }
    }

    /// Makes passes that drop every node below a standard, which falls from pass to pass.
    ///
    /// The queue cannot keep a very large iteration in best-first order. If this iteration is the
    /// last, these passes usually find a solution in a small part of its nodes.
    fn probe(&self, last_iteration: u64, worker: &mut Worker<K>) -> Result<(), Stop> {
        let end = self.generated() + last_iteration / 2;
        let root = self.lock().search.first_node();
        for ceiling in queue::worse_than(self.kernel.key(&root)) {
            if self.generated() >= end || self.lock().is_over() {
                break;
            }
            self.lock().ceiling = Some(ceiling);
            self.iterate(worker)?;
        }
        self.lock().ceiling = None;
        Ok(())
    }

    fn generated(&self) -> u64 {
        self.lock().monitor.stats.generated
    }

    /// Empties the queue, which starts from the root if it is empty, or stops short once the
    /// iteration is over.
    fn iterate(&self, worker: &mut Worker<K>) -> Result<(), Stop> {
        let (mut bound, was_loose) = {
            let mut state = self.lock();
            if worker.queues.is_empty(self.owner) {
                worker.push(&state.search.first_node());
            }
            state.busy = 1;
            (state.search.bound, state.search.is_loose())
        };
        let threads = self.engine.threads;
        let share_at = if threads.count() > 1 { WORTH_SHARING } else { u64::MAX };
        if !self.explore(worker, &mut bound, share_at) {
            let with_helpers = || {
                rayon::scope(|scope| {
                    (1..threads.count()).for_each(|_| scope.spawn(|_| self.help()));
                    self.work(worker, bound);
                });
            };
            if threads.run(with_helpers).is_err() {
                self.work(worker, bound);
            }
        }
        worker.queues.clear(self.owner);
        worker.queues.set_limits(Limits::default());
        if was_loose {
            worker.queues.release(self.owner);
        }
        let mut state = self.lock();
        state.spare.clear();
        state.stop.map_or(Ok(()), Err)
    }

    /// Explores a queue, then whatever others give away, until the iteration is over.
    fn work(&self, worker: &mut Worker<K>, mut bound: u32) {
        let _guard = StopOnPanic(self);
        loop {
            self.explore(worker, &mut bound, u64::MAX);
            self.lock().busy -= 1;
            let Some(gift) = self.wait_for_gift() else { return };
            gift.nodes.iter().for_each(|node| worker.push(node));
            bound = gift.bound;
        }
    }

    fn help(&self) {
        if let Some(gift) = self.wait_for_gift() {
            let mut worker = Worker::new(self.kernel, self.engine.cpu);
            gift.nodes.iter().for_each(|node| worker.push(node));
            self.work(&mut worker, gift.bound);
        }
    }

    /// Counts this thread as busy and returns its nodes, unless the iteration ends first.
    fn wait_for_gift(&self) -> Option<Gift<K::Node>> {
        let mut state = self.lock();
        state.hungry += 1;
        let must_wait = |state: &mut State<K>| state.spare.is_empty() && state.busy > 0 && !state.is_over();
        let mut state = self.changed.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        state.hungry -= 1;
        let gift = state.spare.pop().filter(|_| !state.is_over());
        match gift {
            Some(_) => state.busy += 1,
            None => self.changed.notify_all(),
        }
        gift
    }

    /// Returns true when the queue is empty or the iteration is over, and false if the search has
    /// generated `pause_at` nodes before that. `bound` is that of the queue's nodes, which follows
    /// the search's at each check-in.
    fn explore(&self, worker: &mut Worker<K>, bound: &mut u32, pause_at: u64) -> bool {
        let mut shares = [0; OWNERS];
        shares[self.owner] = PARENTS;
        worker.queues.set_limits(self.lock().limits());
        loop {
            let (mut stats, mut arrivals) = (Stats::default(), Vec::new());
            for _ in 0..ROUNDS_PER_CHECK {
                let tally = worker.round(shares)[self.owner];
                stats.generated += u64::from(tally.generated);
                stats.expanded += u64::from(tally.expanded);
                let goals = worker.queues.take_goals(self.owner);
                arrivals.extend(goals.iter().map(|goal| Arrival::new::<K>(goal, *bound)));
                if worker.queues.is_empty(self.owner) || !arrivals.is_empty() {
                    break;
                }
            }

            let mut state = self.lock();
            state.monitor.stats += stats;
            match self.engine.all {
                true => state.arrivals.extend(arrivals),
                false => arrivals.into_iter().for_each(|arrival| state.search.arrive(arrival)),
            }
            if state.search.is_loose() && worker.queues.len(self.owner) > LOOSE_BYTES / size_of::<K::Node>() {
                state.search.retreat();
            }
            worker.queues.set_limits(state.limits());
            if !state.is_over() {
                state.stop = state.monitor.check().err();
            }
            if state.is_over() {
                return true;
            } else if state.search.bound < *bound {
                worker.tighten(self.owner, *bound - state.search.bound);
                *bound = state.search.bound;
            }
            if worker.queues.is_empty(self.owner) {
                return true;
            } else if state.monitor.stats.generated >= pause_at {
                return false;
            } else if state.hungry > state.spare.len() {
                state
                    .spare
                    .extend(worker.queues.split(self.owner).map(|nodes| Gift { nodes, bound: *bound }));
                self.changed.notify_one();
            }
        }
    }
}
