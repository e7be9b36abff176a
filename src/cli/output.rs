//! Standard output and output files. Everything is written in whole pieces under one lock, so that
//! Ctrl-C can wait for the piece in hand.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    sync::{Mutex, MutexGuard, Once, PoisonError},
    thread,
    time::{Duration, Instant},
};

use anyhow::Context;

/// A write to a pipe of up to this many bytes is never split, on Linux.
const ATOMIC_BYTES: usize = 4096;
/// The longest that queued lines wait.
const FLUSH_EVERY: Duration = Duration::from_millis(10);

static OUTPUT: Mutex<Output> = Mutex::new(Output { queued: Vec::new(), failure: None });

struct Output {
    queued: Vec<u8>,
    /// Why a flush in the background failed.
    failure: Option<io::Error>,
}

impl Output {
    fn flush(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(&self.queued).and_then(|()| stdout.flush());
        self.queued.clear();
        written
    }
}

fn output() -> MutexGuard<'static, Output> {
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes whole lines, at once.
pub fn print(lines: impl AsRef<[u8]>) -> anyhow::Result<()> {
    add(lines.as_ref()).and_then(|()| flush())
}

/// Writes whole lines soon, together with others, which saves a system call for each.
pub fn queue(lines: impl AsRef<[u8]>) -> anyhow::Result<()> {
    static FLUSHER: Once = Once::new();
    let keep_flushing = || {
        loop {
            thread::sleep(FLUSH_EVERY);
            let mut output = output();
            output.failure = output.flush().err();
        }
    };
    // Without the thread, lines still go out at the end of their batch.
    FLUSHER.call_once(|| drop(thread::Builder::new().spawn(keep_flushing)));
    add(lines.as_ref())
}

fn add(lines: &[u8]) -> anyhow::Result<()> {
    let mut output = output();
    if output.queued.len() + lines.len() > ATOMIC_BYTES || output.failure.is_some() {
        output.flush().context("cannot write the output")?;
    }
    output.queued.extend_from_slice(lines);
    Ok(())
}

pub fn flush() -> anyhow::Result<()> {
    output().flush().context("cannot write the output")
}

/// Lets the piece in hand be written, if that is done within `patience`, and nothing after it.
pub fn close(patience: Duration) {
    let started = Instant::now();
    while OUTPUT.try_lock().map(std::mem::forget).is_err() && started.elapsed() < patience {
        thread::yield_now();
    }
}

/// A file that is known to be writable before the work starts, and is left as it was unless there is
/// something to put in it.
pub struct OutputFile(PathBuf);

impl OutputFile {
    pub fn claim(path: PathBuf) -> anyhow::Result<Self> {
        let _output = output();
        let tried = match path.symlink_metadata() {
            Ok(_) => File::options().append(true).create(true).open(&path).map(drop),
            Err(_) => File::create_new(&path).map(drop).and_then(|()| fs::remove_file(&path)),
        };
        tried.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(path))
    }

    pub fn write(self, contents: &str) -> anyhow::Result<()> {
        let _output = output();
        fs::write(&self.0, contents).with_context(|| format!("cannot write {}", self.0.display()))
    }
}
