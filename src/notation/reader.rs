//! The stream of boards.

use std::{
    io::{self, Read},
    str::FromStr,
};

use super::{
    error::BoardError,
    grouper::Grouper,
    lines::{LineError, Lines, MAX_LINE},
    rows::Splitter,
};
use crate::puzzle::{Position, Shape};

/// Why a [`BoardReader`] has no board to give.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// A board is malformed. Reading goes on, unless the input is not text.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The input failed. Reading ends.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Reads a stream of boards, written in any of the usual ways.
///
/// ```
/// use fifteen::notation::BoardReader;
///
/// let text = "# two boards\n 1 2 3\n 4 _ 6\n 7 5 8\n[[1, 2], [0, 3]]";
/// let boards = BoardReader::new(text.as_bytes(), None).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(boards[0].to_string(), "1 2 3/4 0 6/7 5 8");
/// assert_eq!(boards[1].to_string(), "1 2/0 3");
/// # Ok::<(), fifteen::notation::ReadError>(())
/// ```
pub struct BoardReader<R> {
    /// `None` once the input has ended.
    lines: Option<Lines<R>>,
    splitter: Splitter,
    grouper: Grouper,
    /// The error that ended the input, to follow the boards before it.
    last: Option<ReadError>,
}

impl<R: Read> BoardReader<R> {
    /// Reads UTF-8, or UTF-16 with a byte-order mark. With a `size`, every board must have it.
    pub fn new(input: R, size: Option<Shape>) -> Self {
        Self {
            lines: Some(Lines::new(input)),
            splitter: Splitter::default(),
            grouper: Grouper::new(size),
            last: None,
        }
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Position, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut pieces = Vec::new();
        while self.grouper.ready.is_empty() {
            let Some(lines) = &mut self.lines else { return self.last.take().map(Err) };
            let (text, line) = (lines.next(), lines.number);
            match &text {
                Ok(Some(text)) => self.splitter.split(text, &mut pieces),
                _ => self.splitter.finish(&mut pieces),
            }
            pieces.drain(..).for_each(|piece| self.grouper.add(piece, line));
            let refusal = |cause: String| BoardError::new(cause).on_line(line).into();
            self.last = match text {
                Ok(Some(_)) => continue,
                Ok(None) => None,
                Err(LineError::Io(error)) => Some(error.into()),
                Err(LineError::TooLong) => {
                    Some(refusal(format!("the line is over the limit of {} MiB", MAX_LINE >> 20)))
                }
                Err(LineError::Binary) => Some(refusal("this is not text; save it as UTF-8".into())),
            };
            self.grouper.finish();
            self.lines = None;
        }
        self.grouper.ready.pop_front().map(|board| Ok(board?))
    }
}

/// Reads text that holds exactly one board.
pub fn parse_board(text: &str, size: Option<Shape>) -> Result<Position, BoardError> {
    let mut boards = BoardReader::new(text.as_bytes(), size);
    match boards.next() {
        None => Err(BoardError::new(format!("{} is not a board", super::quoted(text)))),
        Some(Err(ReadError::Board(error))) => Err(BoardError { line: None, ..error }),
        Some(Err(error)) => Err(BoardError::new(error)),
        Some(Ok(_)) if boards.next().is_some() => Err(BoardError::new("there is more than one board")),
        Some(Ok(position)) => Ok(position),
    }
}

impl FromStr for Position {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        parse_board(text, None)
    }
}
