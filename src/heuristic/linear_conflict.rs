use super::{Heuristic, Slide};
use crate::puzzle::{Board, Position, Shape};

/// The Manhattan distance, plus 2 for each tile that must leave its home row or column to let
/// others pass (Hansson, Mayer and Yung 1992).
///
/// The tiles that can stay are a longest increasing subsequence. Counting reversed pairs instead
/// would overestimate.
#[derive(Clone, Debug)]
pub struct LinearConflict {
    shape: Shape,
    /// The row and the column of each cell.
    places: Vec<[u8; 2]>,
    /// The same for each tile's home. The blank's is off the board.
    homes: Vec<[u8; 2]>,
}

const ROW: usize = 0;
const COLUMN: usize = 1;

/// These methods serve boards of any size, which they read through `tile_on`.
impl LinearConflict {
    /// The estimate for `goal`.
    pub fn new(goal: &Position) -> Self {
        let shape = goal.shape();
        let place = |cell| <[usize; 2]>::from(shape.row_column(cell)).map(|line| line as u8);
        let mut homes: Vec<_> = goal.cells_by_tile().into_iter().map(place).collect();
        homes[0] = [u8::MAX; 2];
        Self { shape, places: (0..shape.cells()).map(place).collect(), homes }
    }

    pub(crate) fn of(&self, tile_on: impl Fn(usize) -> usize) -> u32 {
        let apart =
            |a: [u8; 2], b: [u8; 2]| u32::from(a[ROW].abs_diff(b[ROW]) + a[COLUMN].abs_diff(b[COLUMN]));
        let distance = |cell: usize| apart(self.places[cell], self.homes[tile_on(cell)]);
        let distances: u32 = (0..self.places.len()).filter(|&cell| tile_on(cell) != 0).map(distance).sum();
        let lines = (0..self.shape.height())
            .map(|row| (ROW, row))
            .chain((0..self.shape.width()).map(|column| (COLUMN, column)));
        distances + 2 * lines.map(|(axis, line)| self.must_leave(axis, line as u8, &tile_on)).sum::<u32>()
    }

    /// The change when `tile` slides between two cells. What `tile_on` says of those is ignored.
    #[inline]
    pub(crate) fn change(
        &self,
        tile: usize,
        from: usize,
        to: usize,
        tile_on: impl Fn(usize) -> usize,
    ) -> i32 {
        let (old, new) = (self.places[from], self.places[to]);
        let home = self.homes[tile];
        let axis = if old[ROW] == new[ROW] { COLUMN } else { ROW };
        let farther = i32::from(new[axis].abs_diff(home[axis])) - i32::from(old[axis].abs_diff(home[axis]));
        // The order within the line of travel stays, so only the tile's home line across it matters.
        let Some(crossing) = [from, to].into_iter().find(|&cell| self.places[cell][axis] == home[axis])
        else {
            return farther;
        };
        let (line, own) = (home[axis], home[1 - axis]);
        let place = self.places[crossing][1 - axis];
        let is_opposed = |(cell, index): (usize, u8)| {
            let other = self.homes[tile_on(cell)];
            (other[axis] == line) & (index != place) & ((index < place) == (other[1 - axis] > own))
        };
        // Usually no tile of the line is on the wrong side of this one.
        if !self.cells(axis, line).zip(0..).fold(false, |any, cell| any | is_opposed(cell)) {
            return farther;
        }
        let with = |there: usize| {
            self.must_leave(axis, line, |cell| if cell == crossing { there } else { tile_on(cell) })
        };
        farther * (1 - 2 * (with(tile) - with(0)) as i32)
    }

    #[inline]
    fn cells(&self, axis: usize, line: u8) -> impl Iterator<Item = usize> {
        let (width, at) = (self.shape.width(), usize::from(line));
        let (first, step, length) =
            if axis == ROW { (at * width, 1, width) } else { (at, width, self.shape.height()) };
        (0..length).map(move |index| first + index * step)
    }

    #[inline]
    fn must_leave(&self, axis: usize, line: u8, tile_on: impl Fn(usize) -> usize) -> u32 {
        // Patience sorting, with a bit for the top of each pile. A tile that starts no pile leaves.
        let (mut tops, mut leaving) = (0u128, 0);
        for cell in self.cells(axis, line) {
            let home = self.homes[tile_on(cell)];
            let own = u128::from(home[axis] == line) << (home[1 - axis] % 128);
            let above = tops & own.wrapping_neg();
            tops ^= above & above.wrapping_neg() | own;
            leaving += u32::from(above != 0);
        }
        leaving
    }
}

impl Heuristic for LinearConflict {
    type Memo = u8;

    fn start(&self, board: Board) -> u8 {
        self.of(|cell| board.tile(cell)) as u8
    }

    #[inline]
    fn after(&self, value: u8, slide: Slide) -> u8 {
        value.wrapping_add(self.change(slide.tile, slide.from, slide.to, |cell| slide.board.tile(cell)) as u8)
    }

    #[inline]
    fn value(&self, value: u8) -> u32 {
        value.into()
    }
}
