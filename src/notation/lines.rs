//! Lines of text from bytes, one at a time and of bounded length.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The longest line, in bytes. A 100x100 board takes about 50,000.
pub const MAX_LINE: usize = 1 << 22;

pub enum LineError {
    Io(io::Error),
    TooLong,
    Binary,
}

/// UTF-8 from UTF-8, or from UTF-16 with a byte-order mark.
pub fn decoded(input: impl Read) -> impl Read {
    decoder(input)
}

fn decoder<R: Read>(input: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The number of the last line that was asked for.
    pub number: usize,
    after_return: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input: BufReader::new(decoder(input)), number: 0, after_return: false }
    }

    /// The next line, which ends at LF, CR or both. Reads nothing past that, so it never waits for
    /// input that the other end of a pipe will send only after an answer.
    pub fn next(&mut self) -> Result<Option<String>, LineError> {
        self.number += 1;
        let mut line = Vec::new();
        loop {
            let buffer = self.input.fill_buf().map_err(LineError::Io)?;
            if std::mem::take(&mut self.after_return) && buffer.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| b"\n\r\0".contains(byte));
            let (stop, length) = (end.map(|end| buffer[end]), end.unwrap_or(buffer.len()));
            line.extend(&buffer[..length]);
            self.input.consume(length + usize::from(stop.is_some()));
            self.after_return = stop == Some(b'\r');
            match stop {
                Some(0) => return Err(LineError::Binary),
                _ if line.len() > MAX_LINE => return Err(LineError::TooLong),
                None if length > 0 => {}
                None if line.is_empty() => return Ok(None),
                _ => return Ok(Some(String::from_utf8_lossy(&line).into_owned())),
            }
        }
    }
}
