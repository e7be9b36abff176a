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
    search::Control,
    sys::{Memory, OutOfMemory, Threads, ensure_available},
};

/// The file of a table that is being built.
struct Draft {
    _lock: Option<File>,
    partial: tempfile::NamedTempFile,
    /// Where it goes once it is complete.
    path: PathBuf,
}

/// The means to get tables.
#[derive(Clone, Copy)]
pub(crate) struct Supply<'a> {
    pub store: &'a Store,
    pub threads: &'a Threads,
    pub notify: &'a (dyn Fn(Event) + Sync),
    /// Is asked before the tables and their building come to take this many bytes in all.
    pub reserve: &'a (dyn Fn(usize) -> Result<(), OutOfMemory> + Sync),
    /// Its deadline and its cancel token stop the work.
    pub control: Control<'a>,
    /// Whether it is an error that a table cannot be kept.
    pub must_keep: bool,
}

impl<'a> Supply<'a> {
    /// Says nothing, never stops, and takes what memory there is.
    pub fn new(store: &'a Store, threads: &'a Threads) -> Self {
        Self {
            store,
            threads,
            notify: &|_| {},
            reserve: &ensure_available,
            control: Control::default(),
            must_keep: false,
        }
    }

    pub fn tables(&self, partition: &Partition) -> Result<Tables, Error> {
        self.store.sweep("partial");
        let index = Index::new(&partition.patterns);
        index.check_size()?;
        let missing = index
            .parts
            .iter()
            .filter(|part| !matches!(self.store.check(&part.pattern.to_string()), Some(Ok(()))));
        let scratch = missing.map(builder::scratch_bytes).max();
        (self.reserve)(index.bytes() + scratch.unwrap_or(0))?;
        if scratch.is_some() {
            (self.notify)(Event::Missing { partition: partition.name(), bytes: index.bytes() });
        }
        let mut memory = Memory::zeroed(index.bytes())?;
        for part in &index.parts {
            let contents = &mut memory[part.bytes.clone()];
            self.obtain(&part.pattern.to_string(), contents, |contents| {
                // A file can turn out to be damaged only when it is read.
                if scratch < Some(builder::scratch_bytes(part)) {
                    (self.reserve)(index.bytes() + builder::scratch_bytes(part))?;
                }
                self.build(&index, part, contents)
            })?;
        }
        Ok(Tables { index, memory })
    }

    pub fn automaton(&self, shape: Shape) -> Result<Automaton, Error> {
        let mut bytes = vec![0; Automaton::BYTES];
        self.obtain(&Kind::Automaton(shape).name(), &mut bytes, |bytes| {
            bytes.copy_from_slice(&self.threads.in_pool(|| Automaton::new(shape, self.control))??.bytes);
            Ok(Vec::new())
        })?;
        Ok(Automaton { bytes })
    }

    pub(super) fn build(&self, index: &Index, part: &Part, contents: &mut [u8]) -> Result<Vec<u64>, Error> {
        let table = &part.pattern.to_string();
        let progress = |done, total| (self.notify)(Event::Building { table, done, total });
        let histogram =
            self.threads.in_pool(|| builder::build(index, part, contents, &progress, self.control));
        (self.notify)(Event::Built { table });
        histogram?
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
        let Draft { _lock, mut partial, path } = match self.load_or_begin(name, contents) {
            Ok(None) => return Ok(()),
            Ok(Some(draft)) => draft,
            Err(stopped @ Error::Stopped(_)) => return Err(stopped),
            Err(cause) => return self.not_kept(cause).and_then(|()| build(contents)).map(drop),
        };
        let histogram = build(contents)?;
        let written = Header::of(name, contents, histogram).write(contents, partial.as_file_mut());
        let kept =
            written.and_then(|()| partial.as_file().sync_all()).and_then(|()| Ok(partial.persist(&path)?));
        kept.map(drop).or_else(|cause| self.not_kept(Error::Folder { path, cause }))
    }

    /// Loads the table, or else begins its file.
    fn load_or_begin(&self, name: &str, contents: &mut [u8]) -> Result<Option<Draft>, Error> {
        let path = self.store.path(name, "pdb")?;
        let mut load = || file::load(&path, name, contents, self.threads, self.control);
        if load().is_ok() {
            return Ok(None);
        }
        let lock = self.store.lock(name, self.notify, self.control);
        // Whoever held the lock may have built it.
        let loaded = load();
        self.control.may_go_on()?;
        match loaded {
            Ok(_) => return Ok(None),
            Err(damage @ Damage::Newer(_)) => return Err(Error::File { path, damage }),
            Err(Damage::Unreadable(_)) if !path.exists() => {}
            Err(damage) => (self.notify)(Event::Damaged { path: &path, damage: &damage }),
        }
        Ok(Some(Draft { _lock: lock?, partial: self.store.partial(name)?, path }))
    }

    fn not_kept(&self, cause: Error) -> Result<(), Error> {
        if self.must_keep {
            return Err(cause);
        }
        (self.notify)(Event::NotKept { cause: &cause });
        Ok(())
    }
}
