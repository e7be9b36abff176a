//! What can go wrong with tables, and what is reported on the way.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{search::Stop, sys::OutOfMemory};

/// Why a file cannot be used as its table.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Damage {
    #[error("it cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("its header is damaged")]
    Header,
    /// Not damage as such, so the file is never replaced.
    #[error("it has format {0}, from a newer release")]
    Newer(u32),
    #[error("it holds another table")]
    OtherTable,
    #[error("it has the wrong length")]
    Length,
    #[error("its contents do not match their checksum")]
    Checksum,
    #[error("its contents differ from the recomputed table")]
    Contents,
}

/// Why tables could not be had.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error("the tables would take {} MB, and the limit is 2147 MB", .0 / 1_000_000)]
    TooLarge(usize),
    #[error("there is no home folder to keep tables in")]
    NoFolder,
    #[error("cannot use {}: {cause}", .path.display())]
    Folder { path: PathBuf, cause: io::Error },
    #[error("{}: {damage}", .path.display())]
    File { path: PathBuf, damage: Damage },
    #[error(transparent)]
    Threads(#[from] io::Error),
    /// The work was cancelled, or passed its deadline.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// News of the tables, for progress bars and notices.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Some tables of a partition are not stored. All of them take this many bytes.
    Missing { partition: &'a str, bytes: usize },
    /// A build has started or advanced. Both counts are entries.
    Building { table: &'a str, done: u64, total: u64 },
    /// The build has ended.
    Built { table: &'a str },
    /// Another process is building the table.
    Waiting { table: &'a str },
    /// A file is damaged, and its table will be rebuilt.
    Damaged { path: &'a Path, damage: &'a Damage },
    /// A table is used from memory and not kept.
    NotKept { cause: &'a Error },
}
