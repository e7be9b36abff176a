//! Pattern databases as plain heuristics. Each entry is found from the board, not from its parent's.

use std::sync::Arc;

use super::{Heuristic, Slide};
use crate::{
    pdb::{Arrangement, MAX_PATTERNS, Placement, Tables},
    puzzle::{Board, Frame, Position},
};

/// A [`Frame`] for packed boards.
struct View {
    frame: Frame,
    /// The user's cell for each standard cell.
    cells: Vec<u8>,
}

impl View {
    fn all(goal: &Position) -> Vec<Self> {
        let view = |frame: Frame| {
            let mut cells: Vec<u8> = (0..goal.shape().cells() as u8).collect();
            cells.sort_by_key(|&cell| frame.cell(cell.into()));
            Self { frame, cells }
        };
        Frame::views(goal).into_iter().map(view).collect()
    }

    #[inline]
    fn labels(&self, board: Board) -> impl Iterator<Item = usize> {
        self.cells.iter().map(move |&cell| self.frame.label(board.tile(cell.into())))
    }
}

/// The sum of additive tables, in whichever view gives more.
pub(crate) struct Patterns {
    pub tables: Arc<Tables>,
    views: Vec<View>,
    /// The pattern of each standard label.
    owners: Vec<usize>,
}

impl Patterns {
    pub fn new(goal: &Position, tables: Arc<Tables>) -> Self {
        let owner =
            |label| tables.index.parts.iter().position(|part| part.tiles >> label & 1 == 1).unwrap_or(0);
        Self { owners: (0..goal.shape().cells()).map(owner).collect(), views: View::all(goal), tables }
    }
}

impl Heuristic for Patterns {
    /// The depth in each view of each pattern.
    type Memo = [[u8; MAX_PATTERNS]; 2];

    fn start(&self, board: Board) -> Self::Memo {
        let mut memo = Self::Memo::default();
        for (view, memo) in self.views.iter().zip(&mut memo) {
            let (parts, blank) = (&self.tables.index.parts, view.frame.cell(board.blank()));
            let entries =
                parts.iter().map(|part| (part, Placement::new(part.tiles, view.labels(board)), blank));
            memo[..parts.len()].copy_from_slice(&self.tables.depths(entries));
        }
        memo
    }

    #[inline]
    fn after(&self, mut memo: Self::Memo, slide: Slide) -> Self::Memo {
        let index = &self.tables.index;
        for (view, depths) in self.views.iter().zip(&mut memo) {
            let pattern = self.owners[view.frame.label(slide.tile)];
            let part = &index.parts[pattern];
            let entry = index.entry(
                part,
                Placement::new(part.tiles, view.labels(slide.board)),
                view.frame.cell(slide.from),
            );
            depths[pattern] = self.tables.depth_beside(entry, depths[pattern]);
        }
        memo
    }

    #[inline]
    fn value(&self, memo: Self::Memo) -> u32 {
        let [direct, mirrored] = memo.map(|depths| depths.into_iter().map(u32::from).sum::<u32>());
        direct.max(mirrored)
    }
}

/// The multi-tile table, in whichever view gives more. It counts multi-tile moves.
pub(crate) struct Classes {
    pub tables: Arc<Tables>,
    views: Vec<View>,
}

impl Classes {
    pub fn new(goal: &Position, tables: Arc<Tables>) -> Self {
        Self { tables, views: View::all(goal) }
    }

    fn arrangement(&self, view: &View, board: Board) -> Arrangement {
        Arrangement::new(&self.tables.index.parts[0].pattern, view.labels(board))
    }
}

impl Heuristic for Classes {
    type Memo = [u8; 2];

    fn start(&self, board: Board) -> [u8; 2] {
        let depth = |view: &View| {
            self.tables.class_depth(self.arrangement(view, board), view.frame.cell(board.blank()))
        };
        [0, 1].map(|view| self.views.get(view).map_or(0, depth))
    }

    fn after(&self, mut depths: [u8; 2], slide: Slide) -> [u8; 2] {
        for (view, depth) in self.views.iter().zip(&mut depths) {
            let entry = self
                .tables
                .index
                .class_entry(self.arrangement(view, slide.board), view.frame.cell(slide.from));
            *depth = self.tables.class_depth_beside(entry, *depth);
        }
        depths
    }

    fn value(&self, [direct, mirrored]: [u8; 2]) -> u32 {
        direct.max(mirrored).into()
    }
}
