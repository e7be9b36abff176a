//! A node of the single-tile kernel, and a move's effect on it, for any number of lanes.
//!
//! A node has no board. For each view and each pattern it has the occupied cells and the rank, which
//! is all that a look-up needs. With two patterns on 16 cells, that makes 32 bytes.

use crate::{
    pdb::{BlocksView, Entry, ReorderView, Tables},
    puzzle::Move,
    sys::{Bytes, Lanes, Row, Vector},
};

/// The moves left, each view's slack, the blank's cell and the owner.
pub const HEAD: usize = 0;
/// The automaton's state, then each depth modulo 4, in the code of `place`.
pub const STATE: usize = 1;
/// Two words of 15 moves each, the first move highest, below a marker bit.
pub const PATH: usize = 2;
/// A word for each view and pattern: the occupied cells and, up to 16 cells, the rank above them.
const SLOTS: usize = 4;
/// Over 16 cells, a word for each pattern with its rank in both views.
const WIDE_RANKS: usize = 12;
pub const WORDS: usize = 16;

pub const LEFT_MASK: u32 = (1 << 10) - 1;
/// A view's slack is `(left - estimate) / 2`. The two have the same parity.
pub const SLACK_SHIFT: [u32; 2] = [10, 17];
pub const SLACK_MASK: u32 = (1 << 7) - 1;
/// Set in a slack that has gone below zero. Each unit of slack multiplies an iteration's nodes, so no
/// search reaches one that is this great.
const OVERDRAWN: u32 = 1 << 6;
pub const BLANK_SHIFT: u32 = 24;
pub const OWNER_SHIFT: u32 = 29;
pub const EMPTY_PATH: u32 = 1;

pub type Words<L> = [Vector<L>; WORDS];

/// A move on its way into a node: the automaton's next state, then the blank's new cell in both
/// views, five bits each, then the move.
#[derive(Clone, Copy)]
pub struct Step<L>(pub Vector<L>);

const CELL_SHIFT: [u32; 2] = [16, 21];
const MOVE_SHIFT: u32 = 30;

/// A look-up that has been asked for: its entry, and where the parent's depth is in `STATE`.
#[derive(Clone, Copy)]
pub struct Probe<L> {
    pub offset: Vector<L>,
    pub shifts: Vector<L>,
}

/// The arithmetic of nodes that take `ROWS` rows and have up to `2 * ROWS` patterns.
#[derive(Clone, Copy)]
pub struct Rules<'a, const ROWS: usize, const WIDE: bool> {
    pub entries: Bytes<'a>,
    blocks: BlocksView<'a>,
    reorder: ReorderView<'a>,
    width: u32,
    /// 256 divided by the width, rounded up, which divides any cell exactly.
    reciprocal: u32,
    cells: u32,
    /// For each pattern, its table's first byte and the length of its rows.
    starts: Row,
    row_bytes: Row,
}

impl<'a, const ROWS: usize, const WIDE: bool> Rules<'a, ROWS, WIDE> {
    const PATTERNS: usize = 2 * ROWS;
    /// The words of a node that hold anything.
    pub const USED: usize = if WIDE { 16 } else { SLOTS + 2 * Self::PATTERNS };

    pub fn new(tables: &'a Tables) -> Self {
        let (index, mut starts, mut row_bytes) = (&tables.index, Row::default(), Row::default());
        for (pattern, part) in index.parts.iter().enumerate() {
            (starts[pattern], row_bytes[pattern]) = (part.bytes.start as u32, part.row_bytes as u32);
        }
        let (entries, width) = (Bytes::new(&tables.memory), index.blocks.grid.width as u32);
        let (blocks, reorder, cells) = (index.blocks.view(), index.reorder.view(), index.blocks.grid.all);
        Self { entries, blocks, reorder, width, reciprocal: 256u32.div_ceil(width), cells, starts, row_bytes }
    }

    /// Writes a pattern's place into a root.
    ///
    /// Its depth goes in as the bit that the table stores, below the bit that the table stores for
    /// one less. A move flips exactly one of the two.
    pub fn place(words: &mut [u32], view: usize, pattern: usize, occupied: u32, rank: u32, depth: u8) {
        let code = depth >> 1 & 1 | depth.wrapping_sub(1) & 2;
        words[STATE] |= u32::from(code) << (16 + 8 * view + 2 * pattern);
        words[SLOTS + view * Self::PATTERNS + pattern] = if WIDE { occupied } else { occupied | rank << 16 };
        if WIDE {
            words[WIDE_RANKS + pattern] |= rank << (16 * view);
        }
    }

    /// Whether `slide` in `view` changes a word.
    #[inline(always)]
    pub const fn is_slid(word: usize, view: usize) -> bool {
        word >= SLOTS && word < Self::USED && ((word - SLOTS) / Self::PATTERNS == view || word >= WIDE_RANKS)
    }

    /// The blank's cells, as a [`Step`] has them. The mirror is used only on squares, and elsewhere
    /// is some number that no move takes out of range.
    #[inline(always)]
    pub fn blank_cells<L: Lanes>(&self, head: Vector<L>) -> Vector<L> {
        let blank = head >> BLANK_SHIFT & 31;
        let row = (blank * self.reciprocal) >> 8;
        blank << CELL_SHIFT[0] | ((blank - row * self.width) * self.width + row) << CELL_SHIFT[1]
    }

    /// What a move adds to `blank_cells` and the automaton's next state, to make a [`Step`].
    #[inline(always)]
    pub fn heading(&self, step: Move) -> u32 {
        let [ahead, mirrored] = [step, step.transposed()].map(|step| match step {
            Move::Down => self.width.wrapping_neg(),
            Move::Right => u32::MAX,
            Move::Left => 1,
            Move::Up => self.width,
        });
        (ahead << CELL_SHIFT[0])
            .wrapping_add(mirrored << CELL_SHIFT[1])
            .wrapping_add((step as u32) << MOVE_SHIFT)
    }

    /// Makes a move in one view, where it is `vertical` or not, and finds its entry.
    #[inline(always)]
    pub fn slide<L: Lanes>(
        &self,
        words: &mut Words<L>,
        step: Step<L>,
        view: usize,
        vertical: bool,
    ) -> Probe<L> {
        let (slots, half) = (SLOTS + view * Self::PATTERNS, 16 * view as u32);
        let blank = step.0 >> CELL_SHIFT[view];
        let from = blank.bit();

        // Find the pattern that has a tile on `from`. No pattern has one on `to`.
        let (mut pattern, mut slot, mut ranks) = (Vector::from(0), words[slots], words[WIDE_RANKS]);
        let mut taken = slot;
        for other in 1..Self::PATTERNS {
            let has_tile = words[slots + other] & from;
            pattern = has_tile.if_zero(pattern, other as u32);
            slot = has_tile.if_zero(slot, words[slots + other]);
            ranks = has_tile.if_zero(ranks, words[WIDE_RANKS + other]);
            taken = taken | words[slots + other];
        }
        let to = (taken ^ u32::MAX) & self.cells;

        // Move the tile.
        let old_rank = if WIDE { ranks >> half & 0xffff } else { slot >> 16 };
        let (mut moved, mut rank) = (slot ^ from ^ to, old_rank);
        let cell_bits = if WIDE { u32::MAX } else { 0xffff };
        let occupied = moved & cell_bits;
        if vertical {
            let (before, after) = (slot & cell_bits & (from - 1), occupied & (to - 1));
            rank = self.reorder.apply(rank, before.count_ones(), after.count_ones());
            moved = if WIDE { moved } else { occupied | rank << 16 };
        }
        for other in 0..Self::PATTERNS {
            let differs = pattern ^ other as u32;
            words[slots + other] = differs.if_zero(moved, words[slots + other]);
            if WIDE {
                let ranks = ranks ^ (old_rank ^ rank) << half;
                words[WIDE_RANKS + other] = differs.if_zero(ranks, words[WIDE_RANKS + other]);
            }
        }

        let block = self.blocks.block(WIDE, occupied, if WIDE { blank & 31 } else { blank });
        let entry = Entry::new(pattern.pick(&self.starts), pattern.pick(&self.row_bytes), block, rank);
        Probe { offset: entry.offset, shifts: entry.bit | (pattern + pattern + (16 + 8 * view as u32)) << 8 }
    }

    /// Reads the entry, and updates the depth and the slack. Returns the lanes within the bound.
    #[inline(always)]
    pub fn judge<L: Lanes>(&self, words: &mut Words<L>, view: usize, probe: Probe<L>) -> u32 {
        let (stored, shift) = (probe.offset.gather(self.entries) >> probe.shifts, probe.shifts >> 8);
        let code = words[STATE] >> shift;
        words[STATE] = words[STATE] ^ (Vector::from(2) - ((stored ^ code) & 1)) << shift;
        let deeper = (stored ^ code >> 1) & 1;
        words[HEAD] = words[HEAD] - (deeper << SLACK_SHIFT[view]);
        (words[HEAD] & OVERDRAWN << SLACK_SHIFT[view]).zero_lanes()
    }

    /// Counts and records a move that every view has made.
    #[inline(always)]
    pub fn finish<L: Lanes>(&self, words: &mut Words<L>, step: Step<L>) {
        let (blank, code) = (31 << BLANK_SHIFT, step.0 >> MOVE_SHIFT);
        words[HEAD] = (words[HEAD] - 1) & !blank | step.0 << (BLANK_SHIFT - CELL_SHIFT[0]) & blank;
        words[STATE] = words[STATE] & 0xffff_0000 | step.0 & 0xffff;
        let (first, second) = (words[PATH], words[PATH + 1]);
        words[PATH] = (first >> 30).if_zero(first << 2 | code, first);
        words[PATH + 1] = (first >> 30 & (second >> 30 ^ 1)).if_zero(second, second << 2 | code);
    }
}
