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
    queue,
    together::Search,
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
/// An iteration that follows one of this many nodes is probed first.
const WORTH_PROBING: u64 = 1 << 23;

/// Carries a search through to its end. The worker has the rest of its current iteration.
pub fn finish<K: Kernel>(engine: &Engine, worker: &mut Worker<K>, search: Search<K::Node>) -> Found {
    let monitor = Monitor::resume(engine.control, search.bound, search.stats);
    let state = State {
        monitor,
        stretches: BTreeSet::new(),
        stop: None,
        ceiling: None,
        spare: Vec::new(),
        busy: 0,
        hungry: 0,
    };
    let hard = Hard {
        engine,
        kernel: worker.kernel,
        owner: search.owner,
        state: Mutex::new(state),
        changed: Condvar::new(),
    };
    let solutions = hard.solutions(search, worker);
    let monitor = &mut hard.lock().monitor;
    Found { solutions, lower_bound: monitor.lower_bound, stats: monitor.stats_now() }
}

struct Hard<'a, K: Kernel> {
    engine: &'a Engine<'a>,
    kernel: &'a K,
    owner: usize,
    state: Mutex<State<'a, K::Node>>,
    changed: Condvar,
}

struct State<'a, N> {
    monitor: Monitor<'a>,
    /// The stretches that have led to the goal in this iteration.
    stretches: BTreeSet<u64>,
    stop: Option<Stop>,
    /// The worst key that this pass keeps, if it drops any.
    ceiling: Option<u32>,
    /// Nodes given away and not yet taken up.
    spare: Vec<Vec<N>>,
    busy: usize,
    hungry: usize,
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
    fn lock(&self) -> MutexGuard<'_, State<'a, K::Node>> {
        lock(&self.state)
    }

    fn solutions(&self, mut search: Search<K::Node>, worker: &mut Worker<K>) -> Result<Vec<Vec<Move>>, Stop> {
        let (mut solutions, mut unfinished) = (Vec::new(), Vec::new());
        let mut last_iteration = 0;
        loop {
            if last_iteration >= WORTH_PROBING && !self.engine.all {
                self.probe(&search.root, last_iteration, worker)?;
            }
            let before = self.generated();
            if worker.queues.is_empty(self.owner) {
                worker.push(&search.root);
            }
            self.iterate(worker)?;
            let stretches = std::mem::take(&mut self.lock().stretches);
            last_iteration = if stretches.is_empty() { self.generated() - before } else { 0 };
            let wanted = if self.engine.all { usize::MAX } else { 1 };
            for &stretch in stretches.iter().take(wanted) {
                let mut branch = Search { moves: search.moves.clone(), ..search };
                branch.conclude(self.kernel, Some(stretch));
                match K::left(&branch.root) {
                    0 => solutions.push(branch.moves),
                    _ => unfinished.push(branch),
                }
            }
            if stretches.is_empty() {
                search.conclude(self.kernel, None);
                self.lock().monitor.prove(search.bound);
            } else if let Some(branch) = unfinished.pop() {
                search = branch;
            } else {
                return Ok(solutions);
            }
        }
    }

    /// Makes passes that drop every node below a standard, which falls from pass to pass.
    ///
    /// The queue cannot keep a very large iteration in best-first order. If this iteration is the
    /// last, these passes usually find a solution in a small part of its nodes.
    fn probe(&self, root: &K::Node, last_iteration: u64, worker: &mut Worker<K>) -> Result<(), Stop> {
        let end = self.generated() + last_iteration / 2;
        for ceiling in queue::worse_than(self.kernel.key(root)) {
            if self.generated() >= end || self.is_over(&self.lock()) {
                break;
            }
            self.lock().ceiling = Some(ceiling);
            worker.push(root);
            self.iterate(worker)?;
        }
        self.lock().ceiling = None;
        Ok(())
    }

    fn generated(&self) -> u64 {
        self.lock().monitor.stats.generated
    }

    /// Empties the queue, or stops short once the iteration is over.
    fn iterate(&self, worker: &mut Worker<K>) -> Result<(), Stop> {
        self.lock().busy = 1;
        let threads = self.engine.threads;
        let share_at = if threads.count() > 1 { WORTH_SHARING } else { u64::MAX };
        if !self.explore(worker, share_at) {
            let with_helpers = || {
                rayon::scope(|scope| {
                    (1..threads.count()).for_each(|_| scope.spawn(|_| self.help()));
                    self.work(worker);
                });
            };
            if threads.run(with_helpers).is_err() {
                self.work(worker);
            }
        }
        worker.queues.clear(self.owner);
        worker.queues.set_ceiling(None);
        let mut state = self.lock();
        state.spare.clear();
        state.stop.map_or(Ok(()), Err)
    }

    fn is_over(&self, state: &State<K::Node>) -> bool {
        state.stop.is_some() || !self.engine.all && !state.stretches.is_empty()
    }

    /// Explores a queue, then whatever others give away, until the iteration is over.
    fn work(&self, worker: &mut Worker<K>) {
        let _guard = StopOnPanic(self);
        loop {
            self.explore(worker, u64::MAX);
            self.lock().busy -= 1;
            let Some(nodes) = self.wait_for_nodes() else { return };
            nodes.iter().for_each(|node| worker.push(node));
        }
    }

    fn help(&self) {
        if let Some(nodes) = self.wait_for_nodes() {
            let mut worker = Worker::new(self.kernel, self.engine.cpu);
            nodes.iter().for_each(|node| worker.push(node));
            self.work(&mut worker);
        }
    }

    /// Counts this thread as busy and returns its nodes, unless the iteration ends first.
    fn wait_for_nodes(&self) -> Option<Vec<K::Node>> {
        let mut state = self.lock();
        state.hungry += 1;
        let must_wait =
            |state: &mut State<K::Node>| state.spare.is_empty() && state.busy > 0 && !self.is_over(state);
        let mut state = self.changed.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        state.hungry -= 1;
        let nodes = state.spare.pop().filter(|_| !self.is_over(&state));
        match nodes {
            Some(_) => state.busy += 1,
            None => self.changed.notify_all(),
        }
        nodes
    }

    /// Returns true when the queue is empty or the iteration is over, and false if the search has
    /// generated `pause_at` nodes before that.
    fn explore(&self, worker: &mut Worker<K>, pause_at: u64) -> bool {
        let mut shares = [0; OWNERS];
        shares[self.owner] = PARENTS;
        worker.queues.set_ceiling(self.lock().ceiling);
        loop {
            let (mut stats, mut stretches) = (Stats::default(), Vec::new());
            for _ in 0..ROUNDS_PER_CHECK {
                let tally = worker.round(shares)[self.owner];
                stats.generated += u64::from(tally.generated);
                stats.expanded += u64::from(tally.expanded);
                stretches.extend(worker.queues.take_goals(self.owner).iter().map(K::stretch));
                if worker.queues.is_empty(self.owner) || !stretches.is_empty() {
                    break;
                }
            }

            let mut state = self.lock();
            state.monitor.stats += stats;
            state.stretches.extend(stretches);
            if !self.is_over(&state) {
                state.stop = state.monitor.check().err();
            }
            if self.is_over(&state) || worker.queues.is_empty(self.owner) {
                return true;
            } else if state.monitor.stats.generated >= pause_at {
                return false;
            } else if state.hungry > state.spare.len() {
                state.spare.extend(worker.queues.split(self.owner));
                self.changed.notify_one();
            }
        }
    }
}
