//! IDA* with linear conflicts, on a board of any size.

use std::cell::Cell;

use crate::{
    heuristic::LinearConflict,
    puzzle::{Move, Position},
    search::{Control, Cost, SearchSpace, Stats, Stop, Weight, ida_star},
};

/// A space whose one board is changed in place round each visit, so that a node costs no copy. That
/// suits only a search that is done with a child when `visit` returns, as IDA* is.
struct InPlace {
    tiles: Vec<Cell<u16>>,
    neighbours: Vec<[Option<u16>; 4]>,
    heuristic: LinearConflict,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    blank: u16,
    previous: u16,
    estimate: Cost,
}

impl SearchSpace for InPlace {
    type State = Step;
    const CHECK_CYCLES: bool = false;

    fn is_goal(&self, step: &Step) -> bool {
        step.estimate == 0
    }

    #[inline]
    fn neighbours(&self, step: &Step, mut visit: impl FnMut(Step, Cost)) {
        let to = usize::from(step.blank);
        for blank in self.neighbours[to].into_iter().flatten().filter(|&cell| cell != step.previous) {
            let from = usize::from(blank);
            let change = self
                .heuristic
                .change(self.tiles[from].get().into(), from, to, |cell| self.tiles[cell].get().into());
            self.tiles[from].swap(&self.tiles[to]);
            visit(
                Step { blank, previous: step.blank, estimate: step.estimate.wrapping_add_signed(change) },
                1,
            );
            self.tiles[from].swap(&self.tiles[to]);
        }
    }

    fn estimate(&self, step: &Step) -> Cost {
        step.estimate
    }
}

/// Returns an optimal solution or why there is none, the bound that was proved, and the cost.
pub fn solve(start: &Position, goal: &Position, control: Control) -> (Result<Vec<Move>, Stop>, u32, Stats) {
    let (shape, heuristic, blank) = (start.shape(), LinearConflict::new(goal), start.blank() as u16);
    let root = Step { blank, previous: blank, estimate: heuristic.of(|cell| start.tiles()[cell].into()) };
    let neighbours =
        (0..shape.cells()).map(|cell| Move::ALL.map(|step| shape.source(cell, step).map(|from| from as u16)));
    let tiles = start.tiles().iter().copied().map(Cell::new).collect();
    let outcome =
        ida_star(&InPlace { tiles, neighbours: neighbours.collect(), heuristic }, root, Weight::ONE, control);
    let to_move = |step: &Step| shape.move_towards(step.previous.into(), step.blank.into());
    (
        outcome.path.map(|path| path.states[1..].iter().map(to_move).collect()),
        outcome.lower_bound,
        outcome.stats,
    )
}
