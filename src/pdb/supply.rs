//! Getting tables: from the store if it has them whole, and otherwise by building and keeping them.

use std::{fs::File, path::PathBuf};

use super::{
    automaton::Automaton,
    builder,
    error::{Damage, Error, Event},
    file::{self, Header},
    index::{Index, Part},
    partition::Partition,
    store::{Kind, Store},
    tables::Tables,
};
use crate::{
    puzzle::Shape,
    sys::{Memory, OutOfMemory, TRIVIAL_BYTES, Threads, available_memory},
};

/// A gather takes a signed 32-bit offset.
const MAX_BYTES: usize = i32::MAX as usize;

/// The means to get tables.
#[derive(Clone, Copy)]
pub(crate) struct Supply<'a> {
    pub store: &'a Store,
    pub threads: &'a Threads,
    pub notify: &'a (dyn Fn(Event) + Sync),
    /// The most memory that a set of tables may take, building included.
    pub memory: Option<usize>,
    /// Whether it is an error that a table cannot be kept.
    pub must_keep: bool,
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
        let scratch = missing.map(builder::scratch_bytes).max();
        self.ensure_room(index.bytes() + scratch.unwrap_or(0))?;
        if scratch.is_some() {
            (self.notify)(Event::Missing { partition: partition.name(), bytes: index.bytes() });
        }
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
            bytes.copy_from_slice(&self.threads.in_pool(|| Automaton::new(shape))?.bytes);
            Ok(Vec::new())
        })?;
        Ok(Automaton { bytes })
    }

    pub(super) fn build(&self, index: &Index, part: &Part, contents: &mut [u8]) -> Result<Vec<u64>, Error> {
        self.ensure_room(builder::scratch_bytes(part))?;
        let table = &part.pattern.to_string();
        let progress = |done, total| (self.notify)(Event::Building { table, done, total });
        let histogram = self.threads.in_pool(|| builder::build(index, part, contents, &progress));
        (self.notify)(Event::Built { table });
        Ok(histogram??)
    }

    pub(super) fn ensure_room(&self, bytes: usize) -> Result<(), OutOfMemory> {
        let is_allowed = self.memory.is_none_or(|limit| bytes <= limit);
        let fits = is_allowed && (bytes < TRIVIAL_BYTES || bytes <= available_memory());
        if fits { Ok(()) } else { Err(OutOfMemory { bytes }) }
    }

    /// Fills `contents` from the table's file, or else by `build`, which returns the histogram.
    fn obtain(
        &self,
        name: &str,
        contents: &mut [u8],
        build: impl FnOnce(&mut [u8]) -> Result<Vec<u64>, Error>,
    ) -> Result<(), Error> {
        if *self.store == Store::in_memory() && !self.must_keep {
            return build(contents).map(drop);
        }
        let (_lock, mut partial, path) = match self.load_or_reserve(name, contents) {
            Ok(None) => return Ok(()),
            Ok(Some(reserved)) => reserved,
            Err(cause) => return self.not_kept(cause).and_then(|()| build(contents)).map(drop),
        };
        let histogram = build(contents)?;
        let written = Header::of(name, contents, histogram).write(contents, partial.as_file_mut());
        let kept =
            written.and_then(|()| partial.as_file().sync_all()).and_then(|()| Ok(partial.persist(&path)?));
        kept.map(drop).or_else(|cause| self.not_kept(Error::Folder { path, cause }))
    }

    /// Loads the table, or returns its lock, a file to write it to, and its path.
    fn load_or_reserve(
        &self,
        name: &str,
        contents: &mut [u8],
    ) -> Result<Option<(File, tempfile::NamedTempFile, PathBuf)>, Error> {
        let path = self.store.path(name, "pdb")?;
        let mut load = || file::load(&path, name, contents, self.threads);
        if load().is_ok() {
            return Ok(None);
        }
        let lock = self.store.lock(name, self.notify);
        // Whoever held the lock may have built it.
        match load() {
            Ok(_) => return Ok(None),
            Err(damage @ Damage::Newer(_)) => return Err(Error::File { path, damage }),
            Err(Damage::Unreadable(_)) if !path.exists() => {}
            Err(damage) => (self.notify)(Event::Damaged { path: &path, damage: &damage }),
        }
        Ok(Some((lock?, self.store.partial(name)?, path)))
    }

    fn not_kept(&self, cause: Error) -> Result<(), Error> {
        if self.must_keep {
            return Err(cause);
        }
        (self.notify)(Event::NotKept { cause: &cause });
        Ok(())
    }
}
