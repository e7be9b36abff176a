//! Standard output and output files.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;

/// Writes whole lines in one piece, at once.
pub fn print(lines: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(lines.as_ref()).and_then(|()| stdout.flush()).context("cannot write the output")
}

/// A file that is known to be writable before the work starts, and is left as it was unless there is
/// something to put in it.
pub struct OutputFile {
    path: PathBuf,
    is_placeholder: bool,
}

impl OutputFile {
    pub fn claim(path: PathBuf) -> anyhow::Result<Self> {
        let is_placeholder = !path.exists();
        File::options()
            .append(true)
            .create(true)
            .open(&path)
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, is_placeholder })
    }

    pub fn write(mut self, contents: &str) -> anyhow::Result<()> {
        fs::write(&self.path, contents).with_context(|| format!("cannot write {}", self.path.display()))?;
        self.is_placeholder = false;
        Ok(())
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if self.is_placeholder {
            let _ = fs::remove_file(&self.path); // At worst an empty file stays.
        }
    }
}
