//! A node of the single-tile kernel, and a move's effect on it, for any number of lanes.
//!
//! A node has no board. For each view and each pattern it has the occupied cells and the rank, which
//! is all that a look-up needs. With two patterns on 16 cells, that makes 32 bytes.

use crate::{
    pdb::{Entry, Tables},
    puzzle::Move,
    sys::{Lanes, Row, Vector},
};

/// The moves left, each view's slack, the blank's cell and the owner.
pub const HEAD: usize = 0;
/// The automaton's state, then each depth modulo 4.
pub const STATE: usize = 1;
/// Two words of 15 moves each, the first move highest, below a marker bit.
pub const PATH: usize = 2;
/// A word for each view and pattern: the occupied cells and, up to 16 cells, the rank above them.
const SLOTS: usize = 4;
/// Over 16 cells, a word for each pattern with its rank in both views.
const WIDE_RANKS: usize = 12;
/// Not stored in a node: the last move's `to` and `from` cells in both views, a byte each.
pub const CELLS: usize = 16;
pub const WORDS: usize = 17;

pub const LEFT_MASK: u32 = (1 << 10) - 1;
/// A view's slack is half of the moves left less its estimate. The two have the same parity.
pub const SLACK_SHIFT: [u32; 2] = [10, 17];
pub const SLACK_MASK: u32 = (1 << 7) - 1;
pub const BLANK_SHIFT: u32 = 24;
pub const OWNER_SHIFT: u32 = 29;
pub const EMPTY_PATH: u32 = 1;

pub type Words<L> = [Vector<L>; WORDS];

/// The arithmetic of nodes that take `ROWS` rows and have up to `2 * ROWS` patterns.
pub struct Rules<'a, const ROWS: usize, const WIDE: bool> {
    pub tables: &'a Tables,
    pub width: u32,
    /// For each pattern, its table's first byte and the length of its rows.
    pub starts: Row,
    pub row_bytes: Row,
}

/// A look-up that has been asked for: its entry, and where the parent's depth is in `STATE`.
#[derive(Clone, Copy)]
pub struct Probe<L> {
    pub offset: Vector<L>,
    pub shifts: Vector<L>,
}

impl<const ROWS: usize, const WIDE: bool> Rules<'_, ROWS, WIDE> {
    const PATTERNS: usize = 2 * ROWS;
    /// The words of a node that hold anything.
    pub const USED: usize = if WIDE { 16 } else { SLOTS + 2 * Self::PATTERNS };

    /// Writes a pattern's place into a root.
    pub fn place(words: &mut [u32], view: usize, pattern: usize, occupied: u32, rank: u32, depth: u8) {
        words[STATE] |= u32::from(depth % 4) << (16 + 8 * view + 2 * pattern);
        words[SLOTS + view * Self::PATTERNS + pattern] = if WIDE { occupied } else { occupied | rank << 16 };
        if WIDE {
            words[WIDE_RANKS + pattern] |= rank << (16 * view);
        }
    }

    /// Whether `slide` in `view` changes a word.
    #[inline(always)]
    pub const fn is_slid(word: usize, view: usize) -> bool {
        word >= SLOTS && ((word - SLOTS) / Self::PATTERNS == view || word >= WIDE_RANKS)
    }

    /// The `CELLS` of a move from the blank's cell to itself. The mirror is used only on squares.
    #[inline(always)]
    pub fn blank_cells<L: Lanes>(&self, head: Vector<L>) -> Vector<L> {
        let blank = head >> BLANK_SHIFT & 31;
        let row = blank / self.width;
        let both = blank | ((blank - row * self.width) * self.width + row) << 16;
        both | both << 8
    }

    /// Counts a move and moves the blank. The patterns follow in `slide`.
    #[inline(always)]
    pub fn step<L: Lanes>(&self, words: &mut Words<L>, step: Move, state: Vector<L>) {
        let [ahead, mirrored] = [step, step.transposed()].map(|step| match step {
            Move::Down => self.width.wrapping_neg(),
            Move::Right => u32::MAX,
            Move::Left => 1,
            Move::Up => self.width,
        });
        words[HEAD] = words[HEAD] + (ahead << BLANK_SHIFT).wrapping_sub(1);
        words[CELLS] = words[CELLS] + (ahead << 8).wrapping_add(mirrored << 24);
        words[STATE] = words[STATE] & 0xffff_0000 | state;
        let (first, second) = (words[PATH], words[PATH + 1]);
        words[PATH] = (first >> 30).if_zero(first << 2 | step as u32, first);
        words[PATH + 1] = (first >> 30 & (second >> 30 ^ 1)).if_zero(second, second << 2 | step as u32);
    }

    /// Makes the last move in one view, where it is `vertical` or not, and finds its entry.
    #[inline(always)]
    pub fn slide<L: Lanes>(&self, words: &mut Words<L>, view: usize, vertical: bool) -> Probe<L> {
        let (index, half) = (&self.tables.index, 16 * view as u32);
        let (to, from) = (words[CELLS] >> half & 0xff, words[CELLS] >> (half + 8) & 0xff);
        let slots = SLOTS + view * Self::PATTERNS;

        // Find the pattern that has a tile on `from`.
        let (mut pattern, mut slot, mut ranks) = (Vector::from(0), words[slots], words[WIDE_RANKS]);
        for other in 1..Self::PATTERNS {
            let has_tile = words[slots + other] & from.bit();
            pattern = has_tile.if_zero(pattern, other as u32);
            slot = has_tile.if_zero(slot, words[slots + other]);
            ranks = has_tile.if_zero(ranks, words[WIDE_RANKS + other]);
        }

        // Move the tile.
        let (old, old_rank) = if WIDE { (slot, ranks >> half & 0xffff) } else { (slot & 0xffff, slot >> 16) };
        let (occupied, mut rank) = (old ^ from.bit() ^ to.bit(), old_rank);
        if vertical {
            let (before, after) = (old & (from.bit() - 1), occupied & (to.bit() - 1));
            rank = index.reorder.apply(rank, before.count_ones(), after.count_ones());
        }
        for other in 0..Self::PATTERNS {
            let differs = pattern ^ other as u32;
            words[slots + other] =
                differs.if_zero(if WIDE { occupied } else { occupied | rank << 16 }, words[slots + other]);
            if WIDE {
                let ranks = ranks ^ (old_rank ^ rank) << half;
                words[WIDE_RANKS + other] = differs.if_zero(ranks, words[WIDE_RANKS + other]);
            }
        }

        let block = index.blocks.block(WIDE, occupied, from);
        let entry = Entry::new(pattern.pick(&self.starts), pattern.pick(&self.row_bytes), block, rank);
        Probe { offset: entry.offset, shifts: entry.bit | (pattern + pattern + (16 + 8 * view as u32)) << 8 }
    }

    /// Reads the entry, and updates the depth and the slack. Returns the lanes within the bound.
    #[inline(always)]
    pub fn judge<L: Lanes>(&self, words: &mut Words<L>, view: usize, probe: Probe<L>) -> u32 {
        let (stored, shift) = (probe.offset.gather(&self.tables.memory) >> probe.shifts, probe.shifts >> 8);
        let depth = words[STATE] >> shift;
        // One more and one less differ in bit 1, which is the bit that is stored.
        let deeper = ((depth - 1) >> 1 ^ stored) & 1;
        words[STATE] = words[STATE] ^ (((depth - 1 + deeper + deeper) ^ depth) & 3) << shift;
        let slack = words[HEAD] >> SLACK_SHIFT[view] & SLACK_MASK;
        words[HEAD] = words[HEAD] - (deeper << SLACK_SHIFT[view]);
        (slack | (deeper ^ 1)).nonzero_lanes()
    }
}
