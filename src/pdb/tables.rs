//! A set of tables in memory, and reading its entries.

use super::{
    automaton::Automaton,
    builder,
    error::{Damage, Error, Event},
    index::{Entry, Index, Part, Placement},
    partition::Partition,
    store::{Kind, Supply},
};
use crate::{
    puzzle::Shape,
    sys::{Memory, OutOfMemory, available_memory},
};

/// A gather takes a signed 32-bit offset.
const MAX_BYTES: usize = i32::MAX as usize;
/// Less than this is taken without asking the system what there is, which takes a millisecond.
const TRIVIAL_BYTES: usize = 32 << 20;

/// The tables of a partition, end to end in one allocation, so that one gather reads them all.
pub(crate) struct Tables {
    pub index: Index,
    pub memory: Memory,
}

impl Tables {
    #[inline(always)]
    fn read(&self, entry: Entry) -> u32 {
        (entry.offset.gather(&self.memory) >> entry.bit).get()
    }

    /// The depth of a single-tile entry that is one move from an entry of depth `parent`.
    #[inline(always)]
    pub fn depth_beside(&self, entry: Entry, parent: u8) -> u8 {
        let deeper = parent.wrapping_add(1);
        if self.read(entry) & 1 == u32::from(deeper >> 1 & 1) { deeper } else { parent.wrapping_sub(1) }
    }

    /// The depth of a multi-tile entry that is at most one move from an entry of depth `parent`.
    #[inline(always)]
    pub fn class_depth_beside(&self, entry: Entry, parent: u8) -> u8 {
        let least = parent.wrapping_sub(1);
        least.wrapping_add((self.read(entry) as u8).wrapping_sub(least) % 4)
    }

    /// The depth of a single-tile entry, modulo 4. Each move changes the colour of one tile's cell.
    pub(super) fn residue(&self, part: &Part, placement: Placement, blank: usize) -> u8 {
        let parity = ((placement.occupied ^ part.tiles) & self.index.blocks.grid.even).count_ones() % 2;
        (self.read(self.index.entry(part, placement, blank)) % 2 * 2 + parity) as u8
    }

    /// The depth of a multi-tile entry, modulo 4.
    pub(super) fn class_residue(&self, entry: Entry) -> u8 {
        self.read(entry) as u8 % 4
    }
}

impl Supply<'_> {
    /// Whether the store has a file for each table that can be loaded, or repaired if it is damaged.
    pub fn is_stored(&self, partition: &Partition) -> bool {
        let is_ours = |name: String| !matches!(self.store.check(&name), None | Some(Err(Damage::Newer(_))));
        partition.patterns.iter().map(ToString::to_string).all(is_ours)
    }

    pub fn tables(&self, partition: &Partition) -> Result<Tables, Error> {
        self.store.sweep("partial");
        let index = Index::new(&partition.patterns);
        if index.bytes() > MAX_BYTES {
            return Err(Error::TooLarge(index.bytes()));
        }
        let missing = index
            .parts
            .iter()
            .filter(|part| !matches!(self.store.check(&part.pattern.to_string()), Some(Ok(()))));
        self.ensure_room(index.bytes() + missing.map(builder::scratch_bytes).max().unwrap_or(0))?;
        let mut memory = Memory::zeroed(index.bytes())?;
        for part in &index.parts {
            let contents = &mut memory[part.bytes.clone()];
            self.obtain(&part.pattern.to_string(), contents, |contents| self.build(&index, part, contents))?;
        }
        Ok(Tables { index, memory })
    }

    pub fn automaton(&self, shape: Shape) -> Result<Automaton, Error> {
        let mut bytes = vec![0; Automaton::BYTES];
        self.obtain(&Kind::Automaton(shape).name(), &mut bytes, |bytes| {
            bytes.copy_from_slice(&self.threads.run(|| Automaton::new(shape))?.bytes);
            Ok(Vec::new())
        })?;
        Ok(Automaton { bytes })
    }

    pub(super) fn build(&self, index: &Index, part: &Part, contents: &mut [u8]) -> Result<Vec<u64>, Error> {
        self.ensure_room(builder::scratch_bytes(part))?;
        let table = &part.pattern.to_string();
        let progress = |done, total| (self.notify)(Event::Building { table, done, total });
        let histogram = self.threads.run(|| builder::build(index, part, contents, &progress));
        (self.notify)(Event::Built { table });
        Ok(histogram??)
    }

    pub(super) fn ensure_room(&self, bytes: usize) -> Result<(), OutOfMemory> {
        let fits =
            bytes < TRIVIAL_BYTES || bytes <= self.memory.unwrap_or(usize::MAX).min(available_memory());
        if fits { Ok(()) } else { Err(OutOfMemory { bytes }) }
    }
}
