//! Finds the rows of cells in each line, and drops what only surrounds them: comments, labels,
//! titles, rules and brackets.

use super::{
    cells::{Cell, Columns, cells, count_tiles, is_title, is_unspaced_board, tokens},
    error::BoardError,
    lines::MAX_LINE,
    table::Table,
};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
/// A field with this many tiles may be a whole board.
const WHOLE: usize = 9;

pub enum Piece {
    /// A row, or perhaps a whole board without row separators.
    Row(Vec<Cell>),
    /// A row that is one of a list's, and so is not answered before the next is seen.
    Listed(Vec<Cell>),
    /// A whole board with row separators.
    Board(Vec<Vec<Cell>>),
    /// An empty line.
    Gap,
    /// A title or a header.
    Title(Vec<Cell>),
    /// The end of a list of lists.
    ListEnd,
    /// A comment that holds only tiles, and so may be a row with `#` for its blank.
    Doubt,
    /// A line that is refused whole.
    Fault(BoardError),
}

#[derive(Default)]
pub struct Splitter {
    /// The text since the last bracket, if that was an opening one. It may run over several lines.
    open: Option<String>,
    /// Whether the brackets are inside those of a list of lists.
    in_list: bool,
    table: Table,
}

impl Splitter {
    pub fn split(&mut self, line: &str, pieces: &mut Vec<Piece>) {
        // A spreadsheet's error values must stay one word, which is then reported.
        let line = line.replace("N/A", "NA").replace("n/a", "NA").replace("DIV/0", "DIV0");
        let code = without_comment(&line).chars().map(in_ascii).collect::<String>();
        if let Err(fault) = self.table.check(&code) {
            return pieces.push(Piece::Fault(fault));
        } else if is_rule(&code) {
            return;
        } else if code.trim().is_empty() && !line.trim().is_empty() {
            let comment = line.replace('#', " ");
            let tiles = count_tiles(&comment);
            return pieces.extend((tiles > 0 && tiles == tokens(&comment).count()).then_some(Piece::Doubt));
        } else if self.open.is_none() && !code.contains(OPENING) && !code.contains(CLOSING) {
            return plain(&code, Piece::Row, pieces);
        }
        for segment in code.split_inclusive(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
            let text = segment.trim_end_matches(OPENING).trim_end_matches(CLOSING);
            let (opens, closes) = (segment.ends_with(OPENING), segment.ends_with(CLOSING));
            match self.open.take() {
                Some(inside) if closes => {
                    plain(&(inside + text), if self.in_list { Piece::Listed } else { Piece::Row }, pieces)
                }
                Some(inside)
                    if !opens && inside.len() < MAX_LINE && !cells(text).iter().any(Cell::is_word) =>
                {
                    self.open = Some(inside + text + " ");
                }
                Some(before) => {
                    self.in_list = opens && tokens(&before).chain(tokens(text)).next().is_none();
                    outside(&(before + text), pieces);
                }
                None => {
                    outside(text, pieces);
                    if closes {
                        self.in_list = false;
                        pieces.push(Piece::ListEnd);
                    }
                }
            }
            if opens {
                self.open = Some(String::new());
            }
        }
    }

    /// Gives up what an unclosed bracket holds.
    pub fn finish(&mut self, pieces: &mut Vec<Piece>) {
        plain(&self.open.take().unwrap_or_default(), Piece::Row, pieces);
    }
}

/// A comment starts at `//` or `#`, but not in a spreadsheet's error value such as `#REF!`.
fn without_comment(line: &str) -> &str {
    let is_error_value = |at: usize| {
        ["#NA", "#DIV0!", "#REF!", "#VALUE!", "#NUM!", "#NAME?"]
            .iter()
            .any(|value| line[at..].starts_with(value))
    };
    let hash = line.match_indices('#').map(|(at, _)| at).find(|&at| !is_error_value(at));
    &line[..hash.into_iter().chain(line.find("//")).min().unwrap_or(line.len())]
}

/// The plain form of a box's side, or of what a Chinese or Japanese keyboard types.
fn in_ascii(mark: char) -> char {
    match mark {
        '│' | '┃' | '║' => '|',
        '！'..='～' => char::from((u32::from(mark) - u32::from('！')) as u8 + b'!'),
        _ => mark,
    }
}

/// Whether a line is only drawing, such as `+----+----+`.
fn is_rule(line: &str) -> bool {
    let is_stroke = |c: char| "-=~".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    line.contains(is_stroke) && line.chars().all(|c| is_stroke(c) || c.is_whitespace() || "+|:".contains(c))
}

/// Text beside brackets is a label, such as `start =` or `dtype=int64`, unless it is mostly tiles.
fn outside(text: &str, pieces: &mut Vec<Piece>) {
    let tiles = count_tiles(text);
    if tiles >= 2 && 2 * tiles > tokens(text).count() {
        plain(text, Piece::Row, pieces);
    }
}

/// Splits text that has no brackets.
fn plain(text: &str, row: fn(Vec<Cell>) -> Piece, pieces: &mut Vec<Piece>) {
    if let Some((label, rest)) = text.split_once([':', '='])
        && count_tiles(label) < 3
    {
        let is_value = cells(rest).iter().filter(|cell| cell.is_tile()).count() < 2 && count_tiles(rest) < 2;
        return if is_value { pieces.push(Piece::Gap) } else { plain_fields(rest, row, pieces) };
    }
    plain_fields(text, row, pieces);
}

/// Where a quoted or tabbed field of a table holds a board, the other fields only describe it.
fn plain_fields(text: &str, row: fn(Vec<Cell>) -> Piece, pieces: &mut Vec<Piece>) {
    let holds_board = |field: &&str| count_tiles(field) >= if field.contains('/') { 4 } else { WHOLE };
    let is_spaced = |field: &&str| !field.contains([',', ';']);
    let separators: &[char] = if text.contains(['"', '\t']) { &['"', '\t'] } else { &[',', ';'] };
    let fields = text.split(separators).filter(holds_board);
    let boards: Vec<&str> = fields.filter(|field| separators[0] == '"' || is_spaced(field)).collect();
    let boards = if boards.is_empty() {
        tokens(text).filter(|token| is_unspaced_board(token)).collect()
    } else {
        boards
    };
    if boards.is_empty() {
        separated(text, row, pieces);
    }
    boards.into_iter().for_each(|board| separated(board, Piece::Row, pieces));
}

/// Splits at the row separator: `/`, or a delimiter that stands between groups of tiles.
fn separated(text: &str, row: fn(Vec<Cell>) -> Piece, pieces: &mut Vec<Piece>) {
    let text = text.trim_matches(' ');
    let text = text.strip_prefix('|').and_then(|inner| inner.strip_suffix('|')).unwrap_or(text);
    let filled = |separator: char| text.split(separator).filter(|part| tokens(part).next().is_some());
    let separates_rows = |&separator: &char| {
        text.contains(separator)
            && filled(separator).count() > 1
            && (separator == '/' || filled(separator).all(|part| count_tiles(part) > 1))
    };
    let rows: Vec<Vec<Cell>> = match ['/', '|', ';', ',', '\t'].into_iter().find(separates_rows) {
        Some(separator) => filled(separator).map(cells).collect(),
        None => vec![cells(text)],
    };
    let is_date =
        matches!(&rows[..], [before, month, _] if month.len() == 1 && before.iter().any(Cell::is_word));
    let all = || rows.iter().flatten();
    pieces.push(if is_date || all().all(|cell| *cell == Cell::Empty) {
        Piece::Gap
    } else if all().any(Cell::is_word) && is_title(&rows.concat())
        || text.starts_with(',') && Columns::are_unnamed(&rows[0])
    {
        Piece::Title(rows.concat())
    } else {
        <[_; 1]>::try_from(rows).map_or_else(Piece::Board, |[only]| row(only))
    });
}
