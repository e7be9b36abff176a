//! Several easy boards in each batch.
//!
//! One board alone would have to choose between large batches, which stray from the best-first
//! order, and small ones, which wait for memory. Together, each takes a few nodes of a large batch.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use super::{
    Engine, Found, alone,
    kernel::{Kernel, MAX_PARENTS, OWNERS},
    worker::Worker,
};
use crate::{
    puzzle::{Move, Position},
    search::{Stats, Stop},
};

/// After this many expansions, a millisecond or two, a board is searched alone.
const HARD: u64 = 1 << 16;

/// One board's search.
pub struct Search<N> {
    pub board: usize,
    pub owner: usize,
    /// The node at the end of `moves`.
    pub root: N,
    pub moves: Vec<Move>,
    pub bound: u32,
    pub stats: Stats,
}

impl<N: Copy> Search<N> {
    /// Moves on from an iteration, which reached the goal by way of `stretch` or not at all.
    pub fn conclude<K: Kernel<Node = N>>(&mut self, kernel: &K, stretch: Option<u64>) {
        self.root = match stretch {
            Some(stretch) => kernel.follow(self.root, stretch, &mut self.moves),
            None => K::deepen(self.root),
        };
        self.bound = self.bound.max(K::left(&self.root));
    }

    fn end(self, solved: Result<(), Stop>) -> Found {
        Found { solutions: solved.map(|()| vec![self.moves]), lower_bound: self.bound, stats: self.stats }
    }
}

/// Takes boards by way of `next` until there are none.
pub fn work<K: Kernel>(
    engine: &Engine,
    kernel: &K,
    boards: &[&Position],
    next: &AtomicUsize,
    report: &(dyn Fn(usize, Found) + Sync),
) {
    let report = |board, mut found: Found| {
        let moves = found.solutions.iter_mut().flatten().flatten();
        moves.for_each(|step| *step = engine.views[0].restore(*step));
        report(board, found);
    };
    let is_hard = |search: &Search<K::Node>| engine.all || search.stats.expanded >= HARD;
    let mut worker = Worker::new(kernel, engine.cpu);
    let mut searches: [Option<Search<K::Node>>; OWNERS] = Default::default();
    let mut clock = Instant::now();
    loop {
        // While a hard board waits, no new one starts, so that it gets its turn.
        let mut may_start = !searches.iter().flatten().any(is_hard);
        for (owner, slot) in searches.iter_mut().enumerate() {
            while may_start && slot.is_none() {
                let board = next.fetch_add(1, Ordering::Relaxed);
                let Some(position) = boards.get(board) else { break };
                clock = Instant::now();
                let root = kernel.root(position, owner);
                let stats = Stats { generated: 1, time: lap(&mut clock), ..Stats::default() };
                let search = Search { board, owner, root, moves: Vec::new(), bound: K::left(&root), stats };
                if K::left(&root) == 0 {
                    report(board, search.end(Ok(())));
                } else if engine.control.is_cancelled() {
                    report(board, search.end(Err(Stop::Cancelled)));
                } else {
                    may_start = !is_hard(&search);
                    worker.push(&root);
                    *slot = Some(search);
                }
            }
        }

        let share =
            |slot: &Option<Search<_>>| slot.as_ref().filter(|search| !is_hard(search)).map_or(0, share_for);
        let shares = searches.each_ref().map(share);
        if shares == [0; OWNERS] {
            let Some(earliest) = searches.iter().flatten().min_by_key(|search| search.board) else { return };
            if let Some(search) = searches[earliest.owner].take() {
                report(search.board, alone::finish(engine, &mut worker, search));
            }
            clock = Instant::now();
            continue;
        }

        let tallies = worker.round(shares);
        let expanded: u32 = tallies.iter().map(|tally| tally.expanded).sum();
        let nanos_per_node = lap(&mut clock).as_nanos() as u64 / u64::from(expanded.max(1));
        for (slot, tally) in searches.iter_mut().zip(tallies) {
            let Some(search) = slot.as_mut().filter(|_| tally.expanded > 0) else { continue };
            search.stats.generated += u64::from(tally.generated);
            search.stats.expanded += u64::from(tally.expanded);
            search.stats.time += Duration::from_nanos(nanos_per_node * u64::from(tally.expanded));
            let stretch = worker.queues.take_goals(search.owner).first().map(K::stretch);
            if stretch.is_some() || worker.queues.is_empty(search.owner) {
                worker.queues.clear(search.owner);
                search.conclude(kernel, stretch);
                if K::left(&search.root) > 0 {
                    worker.push(&search.root);
                } else if let Some(search) = slot.take() {
                    report(search.board, search.end(Ok(())));
                    clock = Instant::now(); // Waiting for the reader is not searching.
                }
            }
        }
    }
}

/// How many nodes a search puts in a batch: more as it grows, since straying then costs less.
fn share_for<N>(search: &Search<N>) -> usize {
    (8 + search.stats.expanded as usize / 1024).min(MAX_PARENTS / OWNERS)
}

fn lap(clock: &mut Instant) -> Duration {
    let now = Instant::now();
    now - std::mem::replace(clock, now)
}
