//! Groups rows into boards.
//!
//! The rows of one grid share no tiles, and two boards share nearly all. So a row begins a new
//! board if most of its tiles have been seen, and empty lines need not be relied on.

use std::{
    collections::VecDeque,
    io::{self, Read},
    str::FromStr,
};

use super::{
    cells::Cell,
    grid::{Context, interpret},
    lines::{LineError, Lines, MAX_LINE},
    rows::{Piece, Splitter},
};
use crate::{
    puzzle::{Position, Shape},
    search::Set,
};

/// Text that was meant as a board and is not one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", .line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct BoardError {
    /// The line where it starts, if the text has lines.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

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
}

impl<R: Read> BoardReader<R> {
    /// Reads UTF-8, or UTF-16 with a byte-order mark. With a `size`, every board must have it.
    pub fn new(input: R, size: Option<Shape>) -> Self {
        Self {
            lines: Some(Lines::new(input)),
            splitter: Splitter::default(),
            grouper: Grouper { size, ..Grouper::default() },
        }
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Position, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut pieces = Vec::new();
        while self.grouper.ready.is_empty() {
            let lines = self.lines.as_mut()?;
            let (text, line) = (lines.next(), lines.number);
            match &text {
                Ok(Some(text)) => self.splitter.split(text, &mut pieces),
                _ => self.splitter.finish(&mut pieces),
            }
            pieces.drain(..).for_each(|piece| self.grouper.add(piece, line));
            let refusal = |cause: String| Err(BoardError { line: Some(line), cause }.into());
            let last = match text {
                Ok(Some(_)) => continue,
                Ok(None) => None,
                Err(LineError::Io(error)) => Some(Err(error.into())),
                Err(LineError::TooLong) => {
                    Some(refusal(format!("the line is over the limit of {} MiB", MAX_LINE >> 20)))
                }
                Err(LineError::Binary) => Some(refusal("this is not text; save it as UTF-8".into())),
            };
            self.grouper.finish();
            self.grouper.ready.extend(last);
            self.lines = None;
        }
        self.grouper.ready.pop_front()
    }
}

/// Reads text that holds exactly one board.
pub fn parse_board(text: &str, size: Option<Shape>) -> Result<Position, BoardError> {
    let fault = |cause: String| BoardError { line: None, cause };
    let mut boards = BoardReader::new(text.as_bytes(), size);
    match boards.next() {
        None => Err(fault(format!("{} is not a board", super::quoted(text)))),
        Some(Err(ReadError::Board(error))) => Err(fault(error.cause)),
        Some(Err(error)) => Err(fault(error.to_string())),
        Some(Ok(_)) if boards.next().is_some() => Err(fault("there is more than one board".into())),
        Some(Ok(position)) => Ok(position),
    }
}

impl FromStr for Position {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        parse_board(text, None)
    }
}

#[derive(Default)]
struct Grouper {
    size: Option<Shape>,
    ready: VecDeque<Result<Position, ReadError>>,
    /// The rows of the board in hand, their tiles, and the line of the first.
    rows: Vec<Vec<Cell>>,
    seen: Set<u16>,
    first_line: usize,
    /// Whether there has been a gap among those rows, so that the next does not end them.
    spaced: bool,
    heading: Vec<u16>,
    numbered: bool,
}

fn tiles(row: &[Cell]) -> impl Iterator<Item = u16> {
    row.iter().filter_map(|cell| if let Cell::Tile(tile) = cell { Some(*tile) } else { None })
}

impl Grouper {
    fn add(&mut self, piece: Piece, line: usize) {
        match piece {
            Piece::Row(row) => self.add_row(row, line, true),
            Piece::Listed(row) => self.add_row(row, line, false),
            Piece::Board(rows) => {
                self.take_heading(usize::MAX);
                self.finish();
                (self.rows, self.first_line) = (rows, line);
                self.finish();
            }
            Piece::Gap if self.rows.len() > 1 && !self.spaced && self.read().is_ok() => self.finish(),
            Piece::ListEnd if self.rows.len() > 1 || self.is_whole() => self.finish(),
            Piece::Gap | Piece::ListEnd => self.spaced = !self.rows.is_empty(),
        }
    }

    fn add_row(&mut self, row: Vec<Cell>, line: usize, may_answer: bool) {
        let count = tiles(&row).count();
        self.take_heading(if count > 1 { row.len() } else { 0 });
        let repeats = tiles(&row).filter(|tile| self.seen.contains(tile)).count();
        let is_full =
            self.rows.len() > if self.is_column() { Shape::MAX_SIDE.pow(2) } else { Shape::MAX_SIDE };
        let is_count_then_size = count == 1 && self.is_column() && self.rows.len() == 1;
        if 2 * repeats > count && !is_count_then_size
            || is_full
            || count == 1 && row.len() == 1 && !self.is_column() && self.read().is_ok()
        {
            self.finish();
        }
        if self.rows.is_empty() {
            self.first_line = line;
        }
        self.seen.extend(tiles(&row));
        self.rows.push(row);
        let has_every_row = self
            .size
            .is_some_and(|size| self.rows.len() == size.height() && !self.is_column() && self.read().is_ok());
        if has_every_row || may_answer && self.is_whole() {
            self.finish();
        }
    }

    /// Whether the rows in hand have one number each.
    fn is_column(&self) -> bool {
        let is_single = |row: &Vec<Cell>| tiles(row).count() == 1;
        self.rows.first().is_some_and(is_single)
            && self.rows.iter().take(3).chain(self.rows.last()).all(is_single)
    }

    /// Before a row of `width` cells, takes a line of one or two numbers as the board's heading.
    fn take_heading(&mut self, width: usize) {
        let Some(last) = self.rows.last().filter(|_| self.rows.len() <= 2) else { return };
        let is_short = |row: &Vec<Cell>| {
            (1..=2).contains(&tiles(row).count()) && row.iter().all(|cell| *cell != Cell::Tile(0))
        };
        let is_narrower = tiles(last).count() == 1 && (last.len() != 2 || width > 2)
            || last.len() == 2 && !last.contains(&Cell::Empty) && width > 2;
        if width > 1
            && is_narrower
            && self.rows.iter().all(is_short)
            && (self.rows.len() == 1 || tiles(&self.rows[0]).count() == 1)
        {
            self.heading = tiles(last).collect();
            self.clear();
        }
    }

    /// Whether the one row in hand is a board by itself, whatever follows.
    fn is_whole(&self) -> bool {
        let [row] = &self.rows[..] else { return false };
        let count = tiles(row).count();
        match self.size {
            Some(size) => count >= size.cells(),
            // A mistyped board is whole too, if no tile in it is high enough to be from a grid.
            None => {
                let is_square = count >= 9 && count.isqrt().pow(2) == count && self.heading != [count as u16];
                let is_low = tiles(row).all(|tile| usize::from(tile) < count);
                is_square
                    && self.seen.contains(&0)
                    && (is_low
                        || count > 9
                            && self.seen.iter().filter(|&&tile| usize::from(tile) >= count).count() <= 1
                            && self.seen.iter().all(|&tile| usize::from(tile) != count))
            }
        }
    }

    fn read(&self) -> Result<(Position, bool), String> {
        let context = Context { size: self.size, heading: &self.heading, numbered: self.numbered };
        match self.is_column() {
            true => interpret(
                &[self.rows.iter().flatten().filter(|cell| **cell != Cell::Empty).cloned().collect()],
                context,
            ),
            false if self.rows.is_empty() => Err(String::new()),
            false => interpret(&self.rows, context),
        }
    }

    /// Ends the board in hand.
    fn finish(&mut self) {
        if !self.rows.is_empty() {
            let read = self.read().map_err(|cause| BoardError { line: Some(self.first_line), cause }.into());
            self.numbered = matches!(read, Ok((_, true)));
            self.ready.push_back(read.map(|(position, _)| position));
            self.heading.clear();
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.rows.clear();
        self.seen.clear();
        self.spaced = false;
    }
}
