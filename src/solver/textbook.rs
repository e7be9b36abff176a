//! Turns a choice of algorithm, heuristic and metric into generic code.

use super::{Algorithm, Options, outcome::Attempt};
use crate::{
    heuristic::{Any, Blind, Heuristic, Max, TileSpace},
    puzzle::{Metric, Position},
    search::{self, Control, Order},
};

/// About how many states perimeter search keeps round the goal. They stay in the cache.
const PERIMETER_STATES: usize = 20_000;

pub fn solve(
    board: &Position,
    goal: &Position,
    heuristic: &Max,
    options: &Options,
    control: Control,
) -> Attempt {
    let job = Job { board, goal, options, control };
    match (options.metric, &heuristic.parts[..]) {
        (Metric::MultiTile, _) => job.run::<_, true>(heuristic),
        (_, []) => job.run::<_, false>(&Blind),
        (_, [Any::Misplaced(only)]) => job.run::<_, false>(&**only),
        (_, [Any::Manhattan(only)]) => job.run::<_, false>(&**only),
        (_, [Any::LinearConflict(only)]) => job.run::<_, false>(&**only),
        (_, [Any::WalkingDistance(only)]) => job.run::<_, false>(&**only),
        (_, [Any::Patterns(only)]) => job.run::<_, false>(&**only),
        _ => job.run::<_, false>(heuristic),
    }
}

struct Job<'a> {
    board: &'a Position,
    goal: &'a Position,
    options: &'a Options,
    control: Control<'a>,
}

impl Job<'_> {
    fn run<H: Heuristic, const MULTI_TILE: bool>(self, heuristic: &H) -> Attempt {
        let packed = TileSpace::<H, MULTI_TILE>::new(self.goal, heuristic).zip(self.board.pack());
        let (space, board) = packed.expect("only boards of up to 16 cells come here");
        let (start, weight, control) = (space.state(board), self.options.weight, self.control);
        let outcome = match self.options.algorithm {
            Algorithm::Ida | Algorithm::IdaPlain => search::ida_star(&space, start, weight, control),
            Algorithm::AStar => search::best_first(&space, start, Order::Weighted(weight), control),
            Algorithm::Dijkstra => search::best_first(&space, start, Order::Dijkstra, control),
            Algorithm::Greedy => search::best_first(&space, start, Order::Greedy, control),
            Algorithm::Bfs => search::breadth_first(&space, start, control),
            Algorithm::Bidirectional => search::bidirectional(&space, start, control),
            Algorithm::Perimeter => search::perimeter(&space, start, PERIMETER_STATES, control),
            Algorithm::Rbfs => search::rbfs(&space, start, control),
            Algorithm::Sma => search::sma_star(&space, start, usize::MAX, control),
        };
        Attempt::new(
            outcome.path.map(|path| vec![space.moves(&path.states)]),
            outcome.lower_bound,
            outcome.stats,
        )
    }
}
