//! IDA* with linear conflicts, on a board of any size.

use std::cell::Cell;

use crate::{
    heuristic::LinearConflict,
    job::{Findings, Job, Method},
    puzzle::Move,
    search::{Cost, SearchSpace},
};

/// A space whose one board is changed in place round each visit, so that a node costs no copy. That
/// suits only a search that is done with a child when `visit` returns, as IDA* is.
struct InPlace {
    tiles: Vec<Cell<u16>>,
    neighbours: Vec<[Option<u16>; 4]>,
    heuristic: LinearConflict,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    blank: u16,
    previous: u16,
    estimate: Cost,
}

impl SearchSpace for InPlace {
    type State = State;
    const CHECK_CYCLES: bool = false;

    fn is_goal(&self, state: &State) -> bool {
        state.estimate == 0
    }

    #[inline]
    fn neighbours(&self, state: &State, mut visit: impl FnMut(State, Cost)) {
        let to = usize::from(state.blank);
        for blank in self.neighbours[to].into_iter().flatten().filter(|&cell| cell != state.previous) {
            let from = usize::from(blank);
            let change = self
                .heuristic
                .change(self.tiles[from].get().into(), from, to, |cell| self.tiles[cell].get().into());
            self.tiles[from].swap(&self.tiles[to]);
            visit(
                State { blank, previous: state.blank, estimate: state.estimate.wrapping_add_signed(change) },
                1,
            );
            self.tiles[from].swap(&self.tiles[to]);
        }
    }

    fn estimate(&self, state: &State) -> Cost {
        state.estimate
    }
}

/// Does a single-tile job, however long that takes within its limits.
pub fn prove(job: &Job) -> Findings {
    let (start, shape) = (job.start, job.start.shape());
    let heuristic = LinearConflict::new(&job.target.goal);
    let blank = start.blank() as u16;
    let root = State { blank, previous: blank, estimate: heuristic.of(|cell| start.tiles()[cell].into()) };
    let neighbours =
        (0..shape.cells()).map(|cell| Move::ALL.map(|step| shape.source(cell, step).map(|from| from as u16)));
    let tiles = start.tiles().iter().copied().map(Cell::new).collect();
    let space = InPlace { tiles, neighbours: neighbours.collect(), heuristic };
    let to_move = |state: &State| shape.move_towards(state.previous.into(), state.blank.into());
    job.plain_ida(&space, root, |path| path[1..].iter().map(to_move).collect())
        .by(&Method::new("ida-plain", "linear-conflict"))
}
