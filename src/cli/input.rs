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
    notation::{BoardReader, MAX_MOVES, ReadError, decoded},
};

use super::exit::Usage;

/// For each thread, the most boards that are read ahead, and the most in one batch. Threads wait for
/// each other at the end of a batch.
const BATCH_PER_THREAD: usize = 1024;
const MAX_BATCH: usize = 1 << 16;

/// More than any spelling of a move takes, so that input that is cut off here has too many.
const BYTES_PER_MOVE: u64 = 16;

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
    threads: usize,
) -> io::Result<impl Iterator<Item = Vec<Item>>> {
    let batch = threads.saturating_mul(BATCH_PER_THREAD).min(MAX_BATCH);
    let (sender, receiver) = mpsc::sync_channel(batch);
    std::thread::Builder::new().spawn(move || boards.into_iter().try_for_each(|item| sender.send(item)))?;
    Ok(std::iter::from_fn(move || {
        Some([receiver.recv().ok()?].into_iter().chain(receiver.try_iter()).take(batch).collect())
    }))
}

/// The moves of an option, or of standard input if that is `-`.
pub fn moves(option: String) -> anyhow::Result<String> {
    match &option[..] {
        "-" => io::read_to_string(decoded(io::stdin().take(BYTES_PER_MOVE * MAX_MOVES as u64)))
            .context("cannot read the moves"),
        _ => Ok(option),
    }
}

pub fn no_boards() -> anyhow::Error {
    Usage("the input holds no board; one looks like 1 2 3/4 0 6/7 5 8".into()).into()
}
