//! Iterative-deepening A* (Korf 1985).

use super::{Control, Cost, Monitor, Outcome, SearchSpace, Stop, Weight};

/// The longest path of a recursive search. A longer one is [`Stop::Depth`], not a stack overflow.
pub(super) const MAX_DEPTH: usize = 2500;

/// Runs depth-first searches under a rising bound on cost plus weighted estimate.
///
/// A path of over 2,500 steps ends it with [`Stop::Depth`].
pub fn ida_star<S: SearchSpace>(
    space: &S,
    start: S::State,
    weight: Weight,
    control: Control,
) -> Outcome<S::State> {
    let mut monitor = Monitor::new(control, space.estimate(&start));
    let found = match weight == Weight::ONE {
        true => deepen(space, start, |estimate| estimate, weight, &mut monitor),
        false => deepen(space, start, |estimate| weight.times(estimate), weight, &mut monitor),
    };
    monitor.finish(found, weight.guarantee())
}

/// `weigh` applies `weight`. It is separate so that the unweighted search does no multiplying.
pub(super) fn deepen<S: SearchSpace>(
    space: &S,
    start: S::State,
    weigh: impl Fn(Cost) -> Cost,
    weight: Weight,
    monitor: &mut Monitor,
) -> Result<(Vec<S::State>, Cost), Stop> {
    let next_bound = weigh(space.estimate(&start));
    let mut dive = Dive { space, weigh, monitor, bound: 0, next_bound, path: Vec::new(), end: None };
    while dive.next_bound != Cost::MAX {
        dive.bound = std::mem::replace(&mut dive.next_bound, Cost::MAX);
        dive.monitor.prove(weight.bound(dive.bound));
        dive.visit(&start, 0, 0);
        if let Some(end) = dive.end {
            dive.path.reverse();
            return end.map(|cost| (dive.path, cost));
        }
    }
    Err(Stop::Exhausted)
}

struct Dive<'a, 'c, S: SearchSpace, W> {
    space: &'a S,
    weigh: W,
    monitor: &'a mut Monitor<'c>,
    bound: Cost,
    /// The least value that has exceeded the bound.
    next_bound: Cost,
    /// The ancestors, if cycles are checked. Once a goal is found, the way back from it.
    path: Vec<S::State>,
    end: Option<Result<Cost, Stop>>,
}

impl<S: SearchSpace, W: Fn(Cost) -> Cost> Dive<'_, '_, S, W> {
    fn visit(&mut self, state: &S::State, cost: Cost, depth: usize) {
        if self.space.is_goal(state) {
            self.path = vec![state.clone()];
            self.end = Some(Ok(cost));
            return;
        }
        if let Err(stop) = if depth < MAX_DEPTH { self.monitor.expand() } else { Err(Stop::Depth) } {
            self.end = Some(Err(stop));
            return;
        }
        if S::CHECK_CYCLES {
            self.path.push(state.clone());
        }
        self.space.neighbours(
            state,
            #[inline(always)]
            |child, step| {
                if self.end.is_some() || S::CHECK_CYCLES && self.path.contains(&child) {
                    return;
                }
                self.monitor.stats.generated += 1;
                let cost = cost.saturating_add(step);
                let value = cost.saturating_add((self.weigh)(self.space.estimate(&child)));
                if value <= self.bound {
                    self.visit(&child, cost, depth + 1);
                } else {
                    self.next_bound = self.next_bound.min(value);
                }
            },
        );
        if self.end.is_some() {
            self.path.push(state.clone());
        } else if S::CHECK_CYCLES {
            self.path.pop();
        }
    }
}
