//! Groups rows into boards.
//!
//! The rows of one grid share no tiles, and two boards share nearly all. So a row begins a new
//! board if most of its tiles have been seen, and empty lines need not be relied on.

use std::collections::VecDeque;

use super::{
    cells::{Cell, Columns},
    error::BoardError,
    grid::{Context, interpret},
    rows::Piece,
};
use crate::{
    puzzle::{Position, Shape},
    search::Set,
};

#[derive(Default)]
pub struct Grouper {
    pub ready: VecDeque<Result<Position, BoardError>>,
    size: Option<Shape>,
    /// The rows of the board in hand, their tiles, and the line of the first.
    rows: Vec<Vec<Cell>>,
    seen: Set<u16>,
    first_line: usize,
    /// Whether there has been a gap among those rows, so that the next does not end them.
    spaced: bool,
    columns: Option<Columns>,
    /// As in [`Context`].
    heading: Vec<u16>,
    numbered: bool,
    may_lack_a_row: bool,
}

fn tiles(row: &[Cell]) -> impl Iterator<Item = u16> {
    row.iter().filter_map(Cell::tile)
}

fn count(row: &[Cell]) -> usize {
    tiles(row).count()
}

impl Grouper {
    pub fn new(size: Option<Shape>) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn add(&mut self, piece: Piece, line: usize) {
        match piece {
            Piece::Row(row) => {
                self.add_row(row, line);
                if self.is_whole() {
                    self.finish();
                }
            }
            Piece::Listed(row) => self.add_row(row, line),
            Piece::Board(rows) => {
                self.take_heading(usize::MAX);
                self.finish();
                (self.rows, self.first_line) = (rows, line);
                self.finish();
            }
            Piece::Title(cells) => {
                self.columns = Columns::of(&cells).or(self.columns.take());
                self.may_lack_a_row |= self.rows.last().is_some_and(|row| row.len() == cells.len());
                self.add(Piece::Gap, line);
            }
            Piece::Doubt => self.may_lack_a_row |= !self.rows.is_empty(),
            Piece::Fault(fault) => {
                self.finish();
                self.ready.push_back(Err(fault.on_line(line)));
            }
            Piece::Gap if self.rows.len() > 1 && !self.spaced && self.read().is_ok() => self.finish(),
            Piece::ListEnd if self.rows.len() > 1 || self.is_whole() => self.finish(),
            Piece::Gap | Piece::ListEnd => self.spaced = !self.rows.is_empty(),
        }
    }

    fn add_row(&mut self, mut row: Vec<Cell>, line: usize) {
        if let Some(columns) = self.columns.as_ref().filter(|columns| columns.width == row.len()) {
            row = columns.order.iter().map(|&column| row[column].clone()).collect();
        }
        if count(&row) > 1 {
            self.take_heading(row.len());
        }
        if self.is_ended_by(&row) {
            self.finish();
        }
        if self.rows.is_empty() {
            self.first_line = line;
        }
        self.seen.extend(tiles(&row));
        self.rows.push(row);
        let has_every_row = self.size.is_some_and(|size| self.rows.len() == size.height());
        if has_every_row && !self.is_column() && self.read().is_ok() {
            self.finish();
        }
    }

    /// Whether `row` cannot be part of the board in hand.
    fn is_ended_by(&self, row: &[Cell]) -> bool {
        let is_repeat = 2 * tiles(row).filter(|tile| self.seen.contains(tile)).count() > count(row);
        let is_other_width = self.rows.last().is_some_and(|last| count(last).abs_diff(count(row)) > 1);
        if is_other_width && self.is_a_board(row) {
            true
        } else if self.is_column() {
            // A count of boards may equal the size that follows it.
            let is_count_then_size = self.rows.len() == 1 && count(row) == 1;
            is_repeat && !is_count_then_size || self.rows.len() > Shape::MAX_SIDE.pow(2)
        } else {
            let is_next_heading = row.len() == 1 && self.read().is_ok();
            is_repeat || is_next_heading || self.rows.len() > Shape::MAX_SIDE
        }
    }

    /// Whether the rows in hand have one number each. A few of them tell.
    fn is_column(&self) -> bool {
        !self.rows.is_empty() && self.rows.iter().take(3).chain(self.rows.last()).all(|row| count(row) == 1)
    }

    /// Before a row of `width` cells, takes a size, or a count and a size, as the board's heading.
    fn take_heading(&mut self, width: usize) {
        let size = match &self.rows[..] {
            [size] => size,
            [first, size] if count(first) == 1 => size,
            _ => return,
        };
        let is_size = match tiles(size).map(usize::from).collect::<Vec<_>>()[..] {
            // With an empty cell beside it, one number could be a row of a narrow grid.
            [_] => width > 2 || size.len() == 1,
            [a, b] => width > 2 && [a, b, a * b, usize::MAX].contains(&width) && !size.contains(&Cell::Empty),
            _ => false,
        };
        if is_size && !self.seen.contains(&0) && !size.iter().skip(1).any(Cell::is_word) {
            self.heading = tiles(size).collect();
            self.clear();
        }
    }

    /// Whether the one row in hand is a board by itself, sound or mistyped, whatever follows.
    fn is_whole(&self) -> bool {
        matches!(&self.rows[..], [row] if count(row) == 0 || self.is_a_board(row))
    }

    fn is_a_board(&self, row: &[Cell]) -> bool {
        let cells = count(row);
        if let Some(size) = self.size {
            return cells >= size.cells();
        }
        let is_square = cells >= 9 && cells.isqrt().pow(2) == cells && self.heading != [cells as u16];
        is_square && tiles(row).any(|tile| tile == 0) && tiles(row).all(|tile| usize::from(tile) < cells)
    }

    fn read(&self) -> Result<(Position, bool), BoardError> {
        let context = Context {
            size: self.size,
            heading: &self.heading,
            numbered: self.numbered,
            may_lack_a_row: self.may_lack_a_row,
        };
        if self.rows.is_empty() || self.is_column() {
            let flat = self.rows.iter().flatten().filter(|cell| **cell != Cell::Empty).cloned().collect();
            return interpret(&[flat], context);
        }
        interpret(&self.rows, context)
    }

    /// Ends the board in hand.
    pub fn finish(&mut self) {
        if !self.rows.is_empty() {
            let read = self.read().map_err(|fault| fault.on_line(self.first_line));
            self.numbered = matches!(read, Ok((_, true)));
            self.ready.push_back(read.map(|(position, _)| position));
            self.heading.clear();
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.rows.clear();
        self.seen.clear();
        (self.spaced, self.may_lack_a_row) = (false, false);
    }
}
