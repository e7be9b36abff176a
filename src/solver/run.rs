//! Sends boards of one shape to the search that suits them.

use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering},
};

use super::{Error, Estimator, Options, outcome::Attempt, plan::Plan, textbook};
use crate::{
    engine::{self, Engine},
    large::{self, Best, Effort},
    pdb::{self, Tables},
    puzzle::Position,
    search::{Control, Stats, Stop, default_memory_limit},
    sys::{Threads, lock},
};

pub(super) struct Run<'a> {
    pub plan: &'a Plan,
    pub options: &'a Options,
    pub threads: &'a Threads,
    pub control: Control<'a>,
}

/// Takes a board's index and the end of its search.
type Report<'a> = &'a (dyn Fn(usize, Attempt) + Sync);

impl Run<'_> {
    /// Every board can reach the goal. After an error, some are not reported.
    pub fn solve(&self, boards: &[&Position], report: Report) -> Result<(), Error> {
        let Options { all, optimal, .. } = *self.options;
        let is_large = self.plan.goal.pack().is_none();
        let fits_engine = match &self.options.heuristic {
            Estimator::Partition(text) => self.plan.partition(text)?.patterns.len() <= engine::MAX_TABLES,
            _ => true,
        };
        if is_large && !all && !optimal {
            self.approximate(boards, report);
            Ok(())
        } else if !fits_engine && (is_large || all) {
            Err(Error::Unsupported(format!("this search takes at most {} groups", engine::MAX_TABLES)))
        } else if is_large {
            (0..)
                .zip(boards)
                .try_for_each(|(index, board)| self.prove(board, &|_, proof| report(index, proof)))
        } else if self.options.is_tuned() && fits_engine {
            self.tuned(boards, report)
        } else {
            let heuristic = self.plan.heuristic()?;
            let solve = |board: &Position, control| {
                textbook::solve(board, &self.plan.goal, &heuristic, self.options, control)
            };
            self.side_by_side(boards, solve, report);
            Ok(())
        }
    }

    /// Starts on the quick tables, and moves to the best ones when their allowance is spent. On one
    /// thread that point depends only on the boards so far, not on how they came in batches.
    fn tuned(&self, boards: &[&Position], report: Report) -> Result<(), Error> {
        let mut done = 0;
        while done < boards.len() {
            let tier = self.plan.tier()?;
            let report = |index, attempt| report(done + index, attempt);
            let Some(allowance) = &tier.allowance else {
                return self.engine(&tier.tables, self.control, &boards[done..], &report);
            };
            let count = if self.threads.count() == 1 { 1 } else { self.threads.count() * (1 + done / 8) };
            let (slice, unfinished) = (&boards[done..boards.len().min(done + count)], Mutex::new(Vec::new()));
            let control = Control { node_limit: Some(allowance.left()), ..self.control };
            self.engine(&tier.tables, control, slice, &|index, attempt| {
                allowance.spend(attempt.stats.generated);
                match attempt.stop {
                    Some(Stop::Nodes) => lock(&unfinished).push((index, attempt)),
                    _ => report(index, attempt),
                }
            })?;
            for (index, first) in lock(&unfinished).drain(..) {
                let control = self.control.after(first.stats.time);
                let report = |_, second| report(index, continued(first.lower_bound, first.stats, second));
                self.engine(&self.plan.tier()?.tables, control, &[slice[index]], &report)?;
            }
            done += slice.len();
        }
        Ok(())
    }

    fn engine(
        &self,
        tables: &Tables,
        control: Control,
        boards: &[&Position],
        report: Report,
    ) -> Result<(), Error> {
        let (automaton, Options { all, cpu, .. }) = (self.plan.automaton()?, self.options);
        let (views, threads) = (&self.plan.views, self.threads);
        let engine = Engine {
            tables,
            automaton: automaton.as_deref(),
            views,
            all: *all,
            cpu: *cpu,
            threads,
            control,
            thresholds: Default::default(),
        };
        engine.solve(boards, &|index, found| {
            report(index, Attempt::new(found.solutions, found.lower_bound, found.stats))
        });
        Ok(())
    }

    /// Over 16 cells, any solution is an answer unless the user has broken off.
    fn approximate(&self, boards: &[&Position], report: Report) {
        let solve = |board: &Position, control| {
            let best = large::solve(board, &self.plan.goal, control, Effort::Full);
            Best { stop: best.stop.filter(|&stop| stop == Stop::Cancelled), ..best }.into()
        };
        self.side_by_side(boards, solve, report);
    }

    /// Over 16 cells, gets a solution to fall back on, then searches for a proof.
    fn prove(&self, board: &Position, report: Report) -> Result<(), Error> {
        let goal = &self.plan.goal;
        let mut best = large::solve(board, goal, self.control, Effort::Glance);
        let control = self.control.after(best.stats.time);
        match best.stop {
            _ if best.is_optimal() && !self.options.all => best.stop = None,
            Some(Stop::Cancelled | Stop::Time) => {}
            _ if goal.shape().cells() > pdb::MAX_CELLS => best.prove(board, goal, control),
            _ => match self.plan.tier() {
                Err(Error::Tables(error)) if matches!(*error, pdb::Error::OutOfMemory(_)) => {
                    best.stop = Some(Stop::Memory)
                }
                tier => {
                    return self.engine(&tier?.tables, control, &[board], &|index, mut proof| {
                        proof.solutions.extend(proof.stop.map(|_| best.moves.clone()));
                        report(index, continued(best.lower_bound, best.stats, proof));
                    });
                }
            },
        }
        report(0, best.into());
        Ok(())
    }

    /// Gives each thread a board and a share of the memory. A board that needs more than its share
    /// is tried again alone, so the number of threads does not decide whether it is solved.
    fn side_by_side<'c>(
        &'c self,
        boards: &[&Position],
        solve: impl Fn(&Position, Control<'c>) -> Attempt + Sync,
        report: Report,
    ) {
        let (workers, next) = (self.threads.count().min(boards.len()), AtomicUsize::new(0));
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < boards.len());
        let crowded = Mutex::new(Vec::new());
        if workers > 1 {
            let memory_limit = Some(self.control.memory_limit.unwrap_or_else(default_memory_limit) / workers);
            self.threads.on_several(workers, || {
                for index in std::iter::from_fn(take) {
                    match solve(boards[index], Control { memory_limit, ..self.control }) {
                        Attempt { stop: Some(Stop::Memory), .. } => lock(&crowded).push(index),
                        attempt => report(index, attempt),
                    }
                }
            });
        }
        for index in lock(&crowded).drain(..).chain(std::iter::from_fn(take)) {
            report(index, solve(boards[index], self.control));
        }
    }
}

/// An attempt that followed another, which had proved `lower_bound` at the cost of `stats`.
fn continued(lower_bound: u32, stats: Stats, mut attempt: Attempt) -> Attempt {
    attempt.lower_bound = attempt.lower_bound.max(lower_bound);
    attempt.stats += stats;
    attempt
}

impl From<Best> for Attempt {
    fn from(Best { moves, lower_bound, stats, stop }: Best) -> Self {
        Self { solutions: vec![moves], stop, lower_bound, stats }
    }
}
