//! Numbers the *blocks* of a table: which cells the tracked tiles are on, and the blank's zone.
//!
//! In the single-tile metric a zone is a region that the blank can cross for free. In the
//! multi-tile metric it is one cell. Blocks with the same count of tiles in each row are numbered
//! together, so a horizontal move changes the number only a little.

use super::cells::{Cells, Grid, members, sets_of};
use crate::{
    puzzle::{Board, Metric, Shape},
    sys::{Lanes, One, Vector},
};

/// A wide board's set of cells is ranked in two parts, split at this bit.
const LOW_BITS: u32 = 13;
const HIGH_BITS: u32 = 12;

pub struct Blocks {
    pub grid: Grid,
    metric: Metric,
    /// Whether there are over 16 cells.
    pub wide: bool,
    /// A record for each set of cells: the number of its first block, in 16 bits or on a wide board
    /// 32, then each cell's zone in three bits. Eight tiles never cut the rest into nine zones.
    records: Vec<u8>,
    /// On a wide board, `low[low bits] + high[count of low bits, high bits]` finds the record.
    /// Otherwise the set itself does.
    low: Vec<[u8; 4]>,
    high: Vec<[u8; 4]>,
    /// The number of blocks, for each count of tiles.
    counts: [usize; Board::MAX_CELLS],
}

impl Blocks {
    /// Numbers the blocks of each of `sizes` tiles, each size from zero.
    pub fn new(shape: Shape, metric: Metric, mut sizes: Vec<usize>) -> Self {
        let (grid, wide) = (Grid::new(shape), shape.cells() > Board::MAX_CELLS);
        let (records, low, high) = Default::default();
        let mut blocks = Self { grid, metric, wide, records, low, high, counts: [0; _] };
        sizes.sort_unstable();
        sizes.dedup();
        let sets = sizes.iter().flat_map(|&size| sets_of(size, shape.cells()));
        let record_bytes = if wide { 16 * blocks.rank_sets(sets) } else { 8 << shape.cells() };
        // A gather at the end of the last record reads past it.
        blocks.records = vec![0; record_bytes + 4];
        for size in sizes {
            blocks.number(size);
        }
        blocks
    }

    /// Fills `low` and `high`, and returns the number of sets.
    fn rank_sets(&mut self, sets: impl Iterator<Item = Cells>) -> usize {
        let mut seen = [0; LOW_BITS as usize + 1];
        for low in 0..1u32 << LOW_BITS {
            self.low.push(u32::to_le_bytes(seen[low.count_ones() as usize]));
            seen[low.count_ones() as usize] += 1;
        }
        self.high = vec![[0; 4]; seen.len() << HIGH_BITS];
        let mut count = 0;
        for set in sets {
            let low = set % (1 << LOW_BITS);
            let first = count - u32::from_le_bytes(self.low[low as usize]);
            self.high[(low.count_ones() << HIGH_BITS | set >> LOW_BITS) as usize] = first.to_le_bytes();
            count += 1;
        }
        count as usize
    }

    fn number(&mut self, size: usize) {
        let (first_bits, record_bytes) = if self.wide { (32, 16) } else { (16, 8) };
        let mut count = 0;
        for occupied in self.sets_in_order(size) {
            let mut record = count as u128;
            for (index, zone) in self.zones(occupied).enumerate() {
                if index > 0 {
                    record |=
                        members(zone).map(|cell| (index as u128) << (first_bits + 3 * cell)).sum::<u128>();
                }
                count += 1;
            }
            let at = self.record(self.wide, One::from(occupied)).get() as usize;
            self.records[at..][..record_bytes].copy_from_slice(&record.to_le_bytes()[..record_bytes]);
        }
        self.counts[size] = count;
    }

    fn sets_in_order(&self, size: usize) -> impl Iterator<Item = Cells> + use<> {
        let (width, cells) = (self.grid.width, self.grid.all.count_ones() as usize);
        let keyed = sets_of(size, cells).map(|set| {
            let in_rows =
                (0..cells).step_by(width).map(|start| (set >> start & ((1 << width) - 1)).count_ones());
            in_rows.fold(0, |key, count| key << 3 | u64::from(count)) << cells | u64::from(set)
        });
        let mut keyed: Vec<u64> = keyed.collect();
        keyed.sort_unstable();
        keyed.into_iter().map(move |key| (key % (1 << cells)) as Cells)
    }

    fn zones(&self, occupied: Cells) -> impl Iterator<Item = Cells> + use<> {
        let (grid, metric) = (self.grid, self.metric);
        let mut free = grid.all & !occupied;
        std::iter::from_fn(move || {
            let cell = members(free).next()?;
            let zone = if metric == Metric::SingleTile { grid.region(occupied, cell) } else { 1 << cell };
            free ^= zone;
            Some(zone)
        })
    }

    pub fn count(&self, size: usize) -> usize {
        self.counts[size]
    }

    /// The occupied cells and the zone of each block, in the order of their numbers.
    pub fn list(&self, size: usize) -> Vec<(Cells, Cells)> {
        self.sets_in_order(size).flat_map(|set| self.zones(set).map(move |zone| (set, zone))).collect()
    }

    #[inline(always)]
    fn record<L: Lanes>(&self, wide: bool, occupied: Vector<L>) -> Vector<L> {
        if !wide {
            return occupied << 3;
        }
        let low = occupied & ((1 << LOW_BITS) - 1);
        let high = low.count_ones() << HIGH_BITS | occupied >> LOW_BITS;
        let (lows, highs) = (self.low.as_flattened(), self.high.as_flattened());
        ((low << 2).gather(lows) + (high << 2).gather(highs)) << 4
    }

    /// The number of a block. `wide` repeats the field, so that a kernel can make it a constant.
    #[inline(always)]
    pub fn block<L: Lanes>(&self, wide: bool, occupied: Vector<L>, blank: Vector<L>) -> Vector<L> {
        let record = self.record(wide, occupied);
        let bit = blank + blank + blank + if wide { 32 } else { 16 };
        let first = record.gather(&self.records) & if wide { u32::MAX } else { 0xffff };
        first + ((record + (bit >> 3)).gather(&self.records) >> (bit & 7) & 7)
    }

    #[inline]
    pub fn block_of(&self, occupied: Cells, blank: usize) -> usize {
        self.block(self.wide, One::from(occupied), One::from(blank as u32)).get() as usize
    }
}
