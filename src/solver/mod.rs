//! The front door: turns run-time choices into a search, once, and checks what comes back.

mod names;
mod options;
mod outcome;
mod plan;
mod review;
mod run;
mod scramble;
mod textbook;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

pub use self::{
    names::{Algorithm, Estimator, UnknownName},
    options::{Event, Observer, Options},
    outcome::{Error, Limit, Solution, Unsolvable},
    review::{Hint, Mistake, Review},
};
use self::{outcome::Attempt, plan::Plan, run::Run};
use crate::{
    heuristic::Heuristic,
    puzzle::{Position, Shape},
    search::{Control, Progress, Stats},
    sys::{Threads, lock},
};

/// Solves boards of any shape. It is `Sync`: threads share one solver, and so one copy of its tables.
///
/// ```
/// use fifteen::{Goal, Options, Shape, Shuffler, Solver};
///
/// let store = fifteen::pdb::Store::in_memory();
/// let solver = Solver::new(Options { goal: Goal::Snail, store, ..Options::default() })?;
/// let goal = solver.goal(Shape::new(3, 3)?)?;
/// let mut shuffler = Shuffler::new(1);
/// let boards: Vec<_> = (0..100).map(|_| shuffler.uniform(&goal)).collect();
///
/// for (board, solution) in boards.iter().zip(solver.solve_all(&boards)) {
///     assert_eq!(board.after(&solution?.moves)?, goal);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    options: Arc<Options>,
    threads: Arc<Threads>,
    plans: Mutex<BTreeMap<Shape, Arc<Plan>>>,
}

impl Solver {
    /// Checks the options. Tables are loaded or built later, by the first board that needs them.
    pub fn new(options: Options) -> Result<Self, Error> {
        options.check()?;
        Ok(Self {
            threads: Threads::new(options.threads).into(),
            options: options.into(),
            plans: Mutex::default(),
        })
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The most threads that it uses.
    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// The goal for boards of `shape`.
    pub fn goal(&self, shape: Shape) -> Result<Position, Error> {
        let mismatch = || Error::Unsupported(format!("the board is {shape}, and the goal has another size"));
        self.options.goal.position(shape).ok_or_else(mismatch)
    }

    fn plan(&self, shape: Shape) -> Result<Arc<Plan>, Error> {
        let mut plans = lock(&self.plans);
        if let Some(plan) = plans.get(&shape) {
            return Ok(plan.clone());
        }
        self.options.check_shape(shape)?;
        let plan = Plan::new(self.goal(shape)?, self.options.clone(), self.threads.clone());
        Ok(plans.entry(shape).insert_entry(plan.into()).get().clone())
    }

    /// Solves one board, on all threads if it proves hard.
    pub fn solve(&self, board: &Position) -> Result<Solution, Error> {
        self.solve_all(std::slice::from_ref(board)).remove(0)
    }

    /// Solves boards on all threads. Even on one thread this is faster than a board at a time.
    pub fn solve_all(&self, boards: &[Position]) -> Vec<Result<Solution, Error>> {
        let mut results = Vec::with_capacity(boards.len());
        self.solve_each(boards, |result| results.push(result));
        results
    }

    /// Like [`Solver::solve_all`], but hands over each result as soon as those before it are out.
    pub fn solve_each(&self, boards: &[Position], deliver: impl FnMut(Result<Solution, Error>) + Send) {
        let in_order = Mutex::new(InOrder { waiting: BTreeMap::new(), next: 0, deliver });
        let put = |index, result| lock(&in_order).put(index, result);

        let mut by_shape: BTreeMap<Shape, (Arc<Plan>, Vec<usize>)> = BTreeMap::new();
        for (index, board) in boards.iter().enumerate() {
            match self.plan(board.shape()) {
                Err(error) => put(index, Err(error)),
                Ok(plan) if !board.can_reach(&plan.goal) => put(index, Err(Unsolvable::new(board).into())),
                Ok(plan) if *board == plan.goal => {
                    let attempt =
                        Attempt::new(Ok(vec![Vec::new()]), 0, Stats { generated: 1, ..Stats::default() });
                    put(index, self.conclude(board, board, attempt));
                }
                Ok(plan) => by_shape.entry(board.shape()).or_insert((plan, Vec::new())).1.push(index),
            }
        }

        let (options, watch) =
            (&*self.options, |progress: &Progress| self.options.notify(Event::Searching(progress)));
        let Options { time_limit, memory_limit, .. } = *options;
        let control = Control {
            time_limit,
            memory_limit,
            node_limit: None,
            cancel: Some(&options.cancel),
            watch: Some(&watch),
        };
        for (plan, indices) in by_shape.values() {
            let group: Vec<&Position> = indices.iter().map(|&index| &boards[index]).collect();
            let report =
                |index: usize, attempt| put(indices[index], self.conclude(group[index], &plan.goal, attempt));
            if let Err(error) =
                (Run { plan, options, threads: &self.threads, control }).solve(&group, &report)
            {
                indices.iter().for_each(|&index| put(index, Err(error.clone())));
            }
        }
    }

    fn conclude(&self, board: &Position, goal: &Position, attempt: Attempt) -> Result<Solution, Error> {
        let Attempt { mut solutions, stop, lower_bound, stats } = attempt;
        if solutions.iter().any(|moves| board.after(moves).as_ref() != Ok(goal)) {
            return Err(Error::Inconsistent);
        } else if let Some(stop) = stop {
            return Err(Box::new(Limit { stop, lower_bound, best: solutions.pop(), stats }).into());
        }
        solutions.sort_unstable();
        let moves =
            if self.options.all { solutions.first().cloned() } else { solutions.pop() }.unwrap_or_default();
        let length = self.options.metric.length(&moves);
        Ok(Solution { moves, length, optimal: length == lower_bound, lower_bound, all: solutions, stats })
    }

    /// The heuristic's estimate for a board of up to 16 cells, and the bytes of its tables.
    pub(crate) fn estimate(&self, board: &Position) -> Result<Option<(u32, usize)>, Error> {
        let Some(packed) = board.pack() else { return Ok(None) };
        let heuristic = self.plan(board.shape())?.heuristic()?;
        Ok(Some((heuristic.value(heuristic.start(packed)), heuristic.table_bytes())))
    }
}

/// Passes results on in the order of their indices. Only the first for an index counts.
struct InOrder<T, F> {
    waiting: BTreeMap<usize, T>,
    next: usize,
    deliver: F,
}

impl<T, F: FnMut(T)> InOrder<T, F> {
    fn put(&mut self, index: usize, result: T) {
        if index >= self.next {
            self.waiting.entry(index).or_insert(result);
        }
        while let Some(result) = self.waiting.remove(&self.next) {
            (self.deliver)(result);
            self.next += 1;
        }
    }
}
