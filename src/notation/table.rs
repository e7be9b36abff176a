//! What the header of a table tells of the records below it.

use super::{
    cells::{DELIMITERS, count_tiles, tokens},
    error::{BoardError, Setting},
};

/// What a column of whole boards is called.
const BOARD_NAMES: [&str; 6] = ["board", "puzzle", "state", "position", "scramble", "tiles"];

#[derive(Default)]
pub struct Table {
    /// Whether a header has named a column of goals.
    has_goals: bool,
    boards: Option<BoardColumn>,
}

struct BoardColumn {
    delimiter: char,
    index: usize,
    /// The fields in a record.
    width: usize,
}

impl Table {
    /// Notes a header, and refuses a record that would otherwise be misread or skipped.
    pub fn check(&mut self, line: &str) -> Result<(), BoardError> {
        let names = |column: &str| line.contains(column) && tokens(line).any(|token| token == column);
        let has_goal = self.has_goals || names("goal") && names("board");
        if has_goal && count_tiles(line) >= 4 {
            let lead = "this record has a goal of its own; pass only the boards, and";
            return Err(BoardError::asking(lead, Setting::Goal));
        }
        self.has_goals = has_goal;
        if let Some(column) = BoardColumn::of_header(line) {
            self.boards = Some(column);
        } else if self.boards.as_ref().is_some_and(|column| column.is_missing_from(line)) {
            return Err(BoardError::new("this record has no board"));
        }
        Ok(())
    }
}

impl BoardColumn {
    fn of_header(line: &str) -> Option<Self> {
        let delimiter = DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter))?;
        // Pandas leaves its first column without a name. A title among empty cells is no header.
        if !fields(line, delimiter).skip(1).all(|name| name.starts_with(char::is_alphabetic)) {
            return None;
        }
        let is_board = |name: &str| BOARD_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known));
        let index = fields(line, delimiter).position(is_board)?;
        Some(Self { delimiter, index, width: fields(line, delimiter).count() })
    }

    fn is_missing_from(&self, line: &str) -> bool {
        let record: Vec<&str> = fields(line, self.delimiter).collect();
        let has_digit = |text: &str| text.contains(|mark: char| mark.is_ascii_digit());
        // The column may instead hold the names of boards that are in the other columns.
        let others_hold_board =
            || count_tiles(line) >= 9 || record.iter().any(|field| count_tiles(field) >= 4);
        record.len() == self.width
            && !has_digit(record[self.index])
            && record.iter().any(|field| !field.is_empty())
            && !others_hold_board()
    }
}

fn fields(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_field = move |mark: char| {
        is_quoted ^= mark == '"';
        mark == delimiter && !is_quoted
    };
    line.split(ends_field).map(|field| field.trim().trim_matches('"'))
}
