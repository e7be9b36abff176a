//! The searches of a board of over 16 cells, and what tables add to them.

use super::{
    Error,
    route::Search,
    run::{Run, Task, only_result},
};
use crate::{
    engine::Engine,
    job::{Findings, Job},
    large::{self, Anytime, Effort},
    pdb,
    puzzle::Metric,
    search::{Control, Stop},
    sys::Threads,
};

/// Stored tables raise the lower bound for this many nodes, a few hundredths of a second, or for this
/// share of a time limit.
const BOUND_NODES: u64 = 2_000_000;
const BOUND_SHARE: u32 = 10;

fn can_have_tables(job: &Job) -> bool {
    job.start.shape().cells() <= pdb::MAX_CELLS && job.target.metric == Metric::SingleTile
}

impl Run<'_> {
    fn without_tables(&self, task: &Task, effort: Effort) -> Findings {
        let anytime = Anytime { cpu: self.solver.options.cpu, threads: &self.solver.threads };
        anytime.solve(&self.timed(&task.job), task.known, effort)
    }

    /// The best solution that the default work or the time limit gives.
    pub fn anytime(&self, task: &Task) -> Result<Findings, Error> {
        let metric = task.job.target.metric;
        let bound = self.bound_from_stored_tables(&task.job).unwrap_or_default();
        if !bound.solutions.is_empty() {
            return Ok(bound);
        }
        let mut job = task.job.under(task.job.control.after(bound.stats.time));
        job.lengths.start = job.lengths.start.max(bound.lower_bound);
        Ok(self.without_tables(&Task { job, ..*task }, Effort::Full).after(&bound, metric))
    }

    /// Runs the first few iterations, if that needs no build and the board is not settled at a glance.
    fn bound_from_stored_tables(&self, job: &Job) -> Option<Findings> {
        let solver = self.solver;
        let ladder = can_have_tables(job)
            .then(|| solver.ladder(job.target))?
            .ok()
            .filter(|ladder| ladder.quick.is_ready())?;
        let mut found = large::prove_at_a_glance(job);
        if found.stop.is_none() {
            return Some(found);
        }
        let set = &ladder.quick.set;
        let tables = self.untimed(|| solver.tables(&set.partition, job.control)).ok()?;
        let automaton =
            self.untimed(|| solver.automaton(job.target.views[0].shape(), false, job.control)).ok()?;
        let control =
            Control { time_limit: job.control.time_limit.map(|limit| limit / BOUND_SHARE), ..job.control };
        // On one thread, so that the bound repeats.
        let engine = Engine { threads: &Threads::one(), ..self.engine(&tables, Some(&automaton)) };
        found.stop = None;
        while found.stop.is_none() && found.solutions.is_empty() && found.lower_bound < job.lengths.end {
            let nodes = BOUND_NODES.saturating_sub(found.stats.generated);
            let control = Control { node_limit: Some(nodes), ..control.after(found.stats.time) };
            let length = found.lower_bound.max(job.lengths.start);
            let iteration = self.timed(&Job {
                lengths: length..length + Metric::SingleTile.length_step(),
                ..job.under(control)
            });
            let next = only_result(|report| {
                engine.solve(&[iteration], &|index, findings| report(index, Ok(findings)))
            })
            .ok()?;
            found = next.by(&set.method).after(&found, Metric::SingleTile);
        }
        Some(found)
    }

    /// Gets a solution to fall back on, then searches for a proof.
    pub fn prove(&self, task: &Task) -> Result<Findings, Error> {
        let metric = task.job.target.metric;
        let has_chosen_tables = matches!(task.route.search, Search::Proof(Some(_)));
        let first =
            self.without_tables(task, if has_chosen_tables { Effort::Fallback } else { Effort::Glance });
        if first.stop != Some(Stop::Nodes) {
            return Ok(first);
        }
        let mut job = task.job.under(task.job.control.after(first.stats.time));
        if let Some(length) = first.length(metric).filter(|_| !job.all) {
            job.lengths.end = job.lengths.end.min(length);
        }
        if !can_have_tables(&job) {
            job.lengths.start = job.lengths.start.max(first.lower_bound);
            return Ok(large::prove(&self.timed(&job)).after(&first, metric));
        }
        let proof = match only_result(|report| self.tuned(&[&Task { job, ..*task }], report)) {
            Err(Error::Tables(error)) if matches!(*error, pdb::Error::OutOfMemory(_)) => {
                Findings::stopped(Stop::Memory)
            }
            proof => proof?,
        };
        Ok(proof.after(&first, metric))
    }
}
