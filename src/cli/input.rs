//! Boards from a file or standard input.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    sync::mpsc,
};

use anyhow::Context;
use fifteen::{
    Position, Shape,
    notation::{BoardReader, ReadError},
};

use super::exit::Usage;

/// The most boards that are read ahead, and the most that are solved as one batch.
const BATCH: usize = 1024;

pub type Item = Result<Position, ReadError>;

/// Reads `path`, or standard input if that is missing or `-`.
pub fn open(path: Option<&Path>, size: Option<Shape>) -> anyhow::Result<BoardReader<Box<dyn Read + Send>>> {
    let input: Box<dyn Read + Send> = match path.filter(|path| *path != "-") {
        Some(path) => Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?),
        None => Box::new(io::stdin()),
    };
    Ok(BoardReader::new(input, size))
}

/// Reads on another thread, and gives whatever has arrived: full batches from a file, and single
/// boards from a program that waits for each answer.
pub fn batches(
    boards: impl Iterator<Item = Item> + Send + 'static,
) -> io::Result<impl Iterator<Item = Vec<Item>>> {
    let (sender, receiver) = mpsc::sync_channel(BATCH);
    std::thread::Builder::new().spawn(move || boards.into_iter().try_for_each(|item| sender.send(item)))?;
    Ok(std::iter::from_fn(move || {
        Some([receiver.recv().ok()?].into_iter().chain(receiver.try_iter()).take(BATCH).collect())
    }))
}

pub fn no_boards() -> anyhow::Error {
    Usage("the input holds no board; one looks like 1 2 3/4 0 6/7 5 8".into()).into()
}
