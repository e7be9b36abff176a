//! The puzzle as a [`SearchSpace`].

use std::hash::{Hash, Hasher};

use super::{Heuristic, Slide};
use crate::{
    puzzle::{Board, Move, Position, Shape},
    search::{Cost, Reversible, SearchSpace, UnitCost},
};

/// Stands for the last move of a state that has had none.
const NO_MOVE: u8 = 4;
/// Stands for a cell that is off the board.
const NO_CELL: u8 = u8::MAX;

/// A board in a search. Two are equal if their boards are.
#[derive(Clone, Copy, Debug)]
pub struct TileState<M> {
    board: Board,
    memo: M,
    blank: u8,
    last: u8,
}

impl<M> TileState<M> {
    /// The tiles.
    pub fn board(&self) -> Board {
        self.board
    }
}

impl<M> PartialEq for TileState<M> {
    fn eq(&self, other: &Self) -> bool {
        self.board == other.board
    }
}

impl<M> Eq for TileState<M> {}

impl<M> Hash for TileState<M> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.board.hash(state);
    }
}

/// The boards of one shape, with a goal and a heuristic.
///
/// The blank moves up, left, right, then down, and never straight back: the order and the rule of
/// Korf's published node counts. A board that cannot reach the goal makes IDA* run for ever, so
/// check [`Position::can_reach`] first.
pub struct TileSpace<'a, H, const MULTI_TILE: bool = false> {
    shape: Shape,
    goal: Board,
    heuristic: &'a H,
    /// For each cell and move, the cell of the tile that slides.
    sources: [[u8; 4]; Board::MAX_CELLS],
}

impl<'a, H: Heuristic> TileSpace<'a, H> {
    /// The space of single-tile moves, unless the goal has over 16 cells.
    pub fn single_tile(goal: &Position, heuristic: &'a H) -> Option<Self> {
        Self::new(goal, heuristic)
    }
}

impl<'a, H: Heuristic, const MULTI_TILE: bool> TileSpace<'a, H, MULTI_TILE> {
    /// For multi-tile moves, the heuristic must count those.
    pub(crate) fn new(goal: &Position, heuristic: &'a H) -> Option<Self> {
        let shape = goal.shape();
        let sources =
            |cell| Move::ALL.map(|step| shape.source(cell, step).map_or(NO_CELL, |from| from as u8));
        Some(Self { shape, goal: goal.pack()?, heuristic, sources: std::array::from_fn(sources) })
    }

    /// The state to start a search from. `board` has the goal's shape.
    pub fn state(&self, board: Board) -> TileState<H::Memo> {
        TileState { board, memo: self.heuristic.start(board), blank: board.blank() as u8, last: NO_MOVE }
    }

    /// The single-tile moves along a path.
    pub fn moves(&self, path: &[TileState<H::Memo>]) -> Vec<Move> {
        let between = |pair: &[TileState<H::Memo>]| {
            let (from, to) = (pair[0].blank.into(), pair[1].blank.into());
            std::iter::repeat_n(self.shape.move_towards(from, to), self.shape.distance(from, to))
        };
        path.windows(2).flat_map(between).collect()
    }

    #[inline(always)]
    fn slide(&self, state: &TileState<H::Memo>, step: Move) -> Option<TileState<H::Memo>> {
        let blank = self.sources[usize::from(state.blank) % Board::MAX_CELLS][step as usize];
        (blank != NO_CELL).then(|| {
            let (from, to) = (blank.into(), state.blank.into());
            let slide = Slide { board: state.board.slide(from, to), tile: state.board.tile(from), from, to };
            TileState {
                board: slide.board,
                memo: self.heuristic.after(state.memo, slide),
                blank,
                last: step as u8,
            }
        })
    }
}

impl<H: Heuristic, const MULTI_TILE: bool> SearchSpace for TileSpace<'_, H, MULTI_TILE> {
    type State = TileState<H::Memo>;
    const CHECK_CYCLES: bool = false;

    #[inline]
    fn is_goal(&self, state: &Self::State) -> bool {
        state.board == self.goal
    }

    #[inline(always)]
    fn neighbours(&self, state: &Self::State, mut visit: impl FnMut(Self::State, Cost)) {
        for step in Move::ALL {
            // Two multi-tile moves along one axis are never better than one.
            if state.last == step.opposite() as u8 || MULTI_TILE && state.last == step as u8 {
                continue;
            }
            let mut child = self.slide(state, step);
            while let Some(next) = child {
                visit(next, 1);
                child = if MULTI_TILE { self.slide(&next, step) } else { None };
            }
        }
    }

    #[inline]
    fn estimate(&self, state: &Self::State) -> Cost {
        self.heuristic.value(state.memo)
    }
}

impl<H: Heuristic, const MULTI_TILE: bool> UnitCost for TileSpace<'_, H, MULTI_TILE> {}

impl<H: Heuristic, const MULTI_TILE: bool> Reversible for TileSpace<'_, H, MULTI_TILE> {
    fn goal(&self) -> Self::State {
        self.state(self.goal)
    }
}
