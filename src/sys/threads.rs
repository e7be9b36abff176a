//! A thread pool that starts only when some work needs it.

use std::{
    io,
    num::NonZeroUsize,
    sync::{
        Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Locks a mutex. A panic elsewhere is passed on by its own thread, so poisoning adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug)]
pub(crate) struct Threads {
    count: usize,
    pool: OnceLock<Result<ThreadPool, String>>,
    /// How many [`Core`]s there are.
    claimed: AtomicUsize,
}

/// Marks one of the threads' cores as taken, until it is dropped.
pub(crate) struct Core<'a>(&'a AtomicUsize);

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Threads {
    /// `count` threads, or one for each core.
    pub fn new(count: Option<NonZeroUsize>) -> Self {
        let count = count.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        Self { count, pool: OnceLock::new(), claimed: AtomicUsize::new(0) }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// A core for this thread, which is running whether or not one is idle.
    pub fn claim(&self) -> Core<'_> {
        self.claimed.fetch_add(1, Ordering::Relaxed);
        Core(&self.claimed)
    }

    /// A core that nothing else has claimed.
    pub fn claim_idle(&self) -> Option<Core<'_>> {
        let one_more = |claimed| (claimed < self.count).then_some(claimed + 1);
        self.claimed
            .try_update(Ordering::Relaxed, Ordering::Relaxed, one_more)
            .ok()
            .map(|_| Core(&self.claimed))
    }

    /// Runs `work` on `workers` threads at once. With one worker or no pool, runs it once, here.
    pub fn on_several(&self, workers: usize, work: impl Fn() + Sync) {
        let spread = || rayon::scope(|scope| (0..workers).for_each(|_| scope.spawn(|_| work())));
        if workers < 2 || self.run(spread).is_err() {
            work();
        }
    }

    /// Runs `work` inside the pool, where rayon's calls use its threads.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> io::Result<R> {
        let start = || ThreadPoolBuilder::new().num_threads(self.count).build().map_err(|e| e.to_string());
        let pool = self.pool.get_or_init(start).as_ref();
        let pool = pool.map_err(|cause| io::Error::other(format!("cannot start threads: {cause}")))?;
        if rayon::current_thread_index().is_none() || pool.current_thread_index().is_some() {
            return Ok(pool.install(work));
        }
        // A thread of another pool would take up that pool's jobs while it waits, and one of them
        // could ask for a lock that our caller holds. A plain thread just waits.
        thread::scope(|scope| {
            let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(work))?;
            Ok(waiter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}
