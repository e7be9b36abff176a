/// The tiles of a puzzle of up to 16 cells, packed in a `u64`: cell `c` is bits `4c..4c + 4`.
///
/// This is the state that searches store. It does not know its shape; see
/// [`Position::pack`](super::Position::pack).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board(u64);

impl Board {
    /// The most cells that fit.
    pub const MAX_CELLS: usize = 16;

    /// Packs at most 16 tiles below 16.
    pub(crate) fn from_tiles(tiles: impl DoubleEndedIterator<Item = usize>) -> Self {
        Self(tiles.rfold(0, |bits, tile| bits << 4 | tile as u64))
    }

    /// The packed tiles.
    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// The tile on `cell`, which is taken modulo 16.
    #[inline]
    pub fn tile(self, cell: usize) -> usize {
        (self.0 >> (cell % 16 * 4) & 15) as usize
    }

    /// The cell of the blank.
    pub fn blank(self) -> usize {
        (0..Self::MAX_CELLS).find(|&cell| self.tile(cell) == 0).unwrap_or(0)
    }

    /// The board after the tile on `from` has moved to `blank`, which must be the blank's cell.
    #[inline]
    #[must_use]
    pub fn slide(self, from: usize, blank: usize) -> Self {
        let tile = self.tile(from) as u64;
        Self(self.0 ^ tile << (from % 16 * 4) ^ tile << (blank % 16 * 4))
    }
}
