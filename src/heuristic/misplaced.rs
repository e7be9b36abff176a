use super::{Heuristic, Manhattan, Slide};
use crate::puzzle::{Board, Position};

/// The number of tiles that are not at home: the Manhattan distance with each tile's capped at 1.
#[derive(Clone, Debug)]
pub struct Misplaced(Manhattan);

impl Misplaced {
    /// The estimate for `goal`.
    pub fn new(goal: &Position) -> Self {
        Self(Manhattan::with_costs(goal, |cell, home| usize::from(cell != home)))
    }
}

impl Heuristic for Misplaced {
    type Memo = u8;

    fn start(&self, board: Board) -> u8 {
        self.0.start(board)
    }

    #[inline]
    fn after(&self, count: u8, slide: Slide) -> u8 {
        self.0.after(count, slide)
    }

    #[inline]
    fn value(&self, count: u8) -> u32 {
        count.into()
    }
}
