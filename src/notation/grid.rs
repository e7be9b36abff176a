//! Turns the rows of one board into a position, or says what is wrong with them.

use super::{
    cells::Cell,
    error::{BoardError, Setting},
    quoted,
};
use crate::puzzle::{Position, Shape};

/// What is known of a board beside its rows.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// The size that the user has asked for.
    pub size: Option<Shape>,
    /// The numbers on the line before the board: its size, or a count or a number of no interest.
    pub heading: &'a [u16],
    /// Whether the last board began with its number.
    pub numbered: bool,
    /// Whether a line was skipped that could have been a damaged row.
    pub may_lack_a_row: bool,
}

/// Returns the position, and whether it began with its number.
pub fn interpret(rows: &[Vec<Cell>], context: Context) -> Result<(Position, bool), BoardError> {
    // Words at the ends of a row are labels if the rest is a board, and otherwise the likely fault.
    let inner: Vec<&[Cell]> = rows.iter().map(|row| without_labels(row)).collect();
    let word =
        |cell: &Cell| cell.word().map(|word| BoardError::new(format!("{} is not a tile", quoted(word))));
    if let Some(fault) = inner.iter().copied().flatten().find_map(word) {
        return Err(fault);
    }
    let read = match &inner[..] {
        [row] => flat(row, context),
        rows => grid(rows, context).map(|position| (position, false)),
    };
    read.map_err(|fault| rows.iter().flatten().find_map(word).unwrap_or(fault))
}

fn without_labels(row: &[Cell]) -> &[Cell] {
    let first = row.iter().position(Cell::is_tile).unwrap_or(0);
    let start = row[..first].iter().rposition(Cell::is_word).map_or(0, |label| label + 1);
    let last = row.iter().rposition(Cell::is_tile).unwrap_or(row.len());
    let end = row[last..].iter().position(Cell::is_word).map_or(row.len(), |label| last + label);
    &row[start..end]
}

/// The tiles of each row. An empty field is the blank, unless the board has another or the field
/// lies outside all the tiles.
fn numbers(rows: &[&[Cell]]) -> Vec<Vec<u16>> {
    let has_blank = rows.iter().any(|row| row.contains(&Cell::Tile(0)));
    let start = rows.iter().filter_map(|row| row.iter().position(Cell::is_tile)).min().unwrap_or(0);
    let end =
        rows.iter().filter_map(|row| row.iter().rposition(Cell::is_tile)).max().map_or(0, |last| last + 1);
    let number = |cell: &Cell| cell.tile().or((!has_blank).then_some(0));
    rows.iter().map(|row| row.iter().take(end).skip(start).filter_map(number).collect()).collect()
}

fn position(shape: Shape, mut tiles: Vec<u16>) -> Result<Position, BoardError> {
    if !tiles.contains(&0) {
        let highest = tiles.iter_mut().find(|tile| usize::from(**tile) == shape.cells());
        highest.into_iter().for_each(|tile| *tile = 0);
    }
    Position::new(shape, tiles).map_err(BoardError::new)
}

fn grid(rows: &[&[Cell]], context: Context) -> Result<Position, BoardError> {
    let mut rows = numbers(rows);
    let width = rows.last().map_or(0, Vec::len);
    if let Some(uneven) = rows.iter().position(|row| row.len() != rows[0].len()) {
        let fault = BoardError::new(format!(
            "row {} has {} cells and row 1 has {} (a blank needs a mark, such as 0)",
            uneven + 1,
            rows[uneven].len(),
            rows[0].len()
        ));
        // The first number may be the board's own.
        if rows[0].len() != width + 1 || rows[1..].iter().any(|row| row.len() != width) {
            return Err(fault);
        }
        rows[0].remove(0);
        return rectangle(&rows, context).or(Err(fault));
    }
    rectangle(&rows, context)
}

fn rectangle(rows: &[Vec<u16>], context: Context) -> Result<Position, BoardError> {
    let shape = Shape::new(rows[0].len(), rows.len()).map_err(BoardError::new)?;
    let sides = [shape.width() as u16, shape.height() as u16];
    let is_cut_short = match (context.size, context.heading) {
        (Some(size), _) if size != shape => {
            return Err(BoardError::new(format!("the board is {shape}, and the size given is {size}")));
        }
        (None, &[side]) => side == sides[0] && side != sides[1],
        (None, &[a, b]) => [a, b] != sides && [b, a] != sides,
        _ => false,
    };
    if context.may_lack_a_row && context.size.is_none() && sides[0] == sides[1] + 1 {
        return Err(ask_size(format!(
            "the line after this {shape} board may be its last row; if it is not,"
        )));
    } else if is_cut_short {
        return Err(ask_size(format!(
            "the board is {shape}, which is not the size on the line before it; if it is right,"
        )));
    }
    position(shape, rows.concat())
}

fn flat(row: &[Cell], context: Context) -> Result<(Position, bool), BoardError> {
    let shape_of = |cells: usize| match context.size {
        Some(size) => (size.cells() == cells).then_some(size),
        None => Shape::new(cells.isqrt(), cells.isqrt()).ok().filter(|shape| shape.cells() == cells),
    };
    let mut tiles = numbers(&[row]).concat();
    let count = tiles.len();
    if !tiles.contains(&0)
        && tiles.iter().all(|&tile| usize::from(tile) <= count)
        && shape_of(count + 1).is_some()
    {
        match (row.first(), row.last()) {
            (Some(Cell::Empty), Some(Cell::Empty)) => {
                return Err(BoardError::new("the blank could be the first cell or the last; write it as 0"));
            }
            (Some(Cell::Empty), _) => tiles.insert(0, 0),
            (_, Some(Cell::Empty)) => tiles.push(0),
            _ => {}
        }
    }
    let count = tiles.len();
    if let Some(shape) = shape_of(count) {
        return Ok((position(shape, tiles)?, false));
    }

    let rectangles = (2..=Shape::MAX_SIDE).rev().filter(|width| count.is_multiple_of(*width));
    let mut rectangles = rectangles.filter_map(|width| Shape::new(width, count / width).ok());
    let whole = rectangles
        .rfind(|shape| shape.width() > shape.height())
        .filter(|&shape| position(shape, tiles.clone()).is_ok());
    let after_number =
        shape_of(count.saturating_sub(1)).filter(|shape| shape.cells() >= 9 || context.size.is_some());
    match (context.size, whole, after_number) {
        (size, _, Some(shape)) if whole.is_none() || size.is_some() || context.numbered => {
            // Dropping the last number gives a board too only if it equals the first.
            if !context.numbered
                && tiles.first() == tiles.last()
                && position(shape, tiles[1..].to_vec()).is_ok()
            {
                return Err(BoardError::new(
                    "the extra number could be the first or the last; put a colon after a board's number",
                ));
            }
            let explain =
                |fault| format!("there are {count} cells, and if the first is the board's number, {fault}");
            Ok((position(shape, tiles.split_off(1)).map_err(explain).map_err(BoardError::new)?, true))
        }
        (Some(size), ..) => {
            Err(BoardError::new(format!("a {size} board has {} cells, not {count}", size.cells())))
        }
        (None, Some(shape), _) => Err(ask_size(format!(
            "{count} cells could be {shape} or {}{}; put / between the rows, or",
            shape.transposed(),
            if (2..shape.height()).any(|side| count.is_multiple_of(side)) { ", among others" } else { "" }
        ))),
        _ => Err(ask_size(format!("{count} cells do not make a square board; for a rectangle,"))),
    }
}

fn ask_size(lead: String) -> BoardError {
    BoardError::asking(&lead, Setting::Size)
}
