//! The cells in a piece of text that has no row separators.

const BLANKS: [&str; 8] = ["x", "xx", "-1", "□", "null", "none", "nan", "blank"];
const BLANK_MARKS: [char; 4] = ['_', '-', '.', '*'];
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];
/// The separators between the fields of a table, whose fields can be empty.
pub const DELIMITERS: [char; 4] = ['\t', '|', ';', ','];

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// A tile, or 0 for any spelling of the blank.
    Tile(u16),
    /// An empty field of a table: the blank, or only padding.
    Empty,
    /// Text that is not a tile.
    Word(String),
}

impl Cell {
    pub fn is_tile(&self) -> bool {
        matches!(self, Self::Tile(_))
    }

    pub fn is_word(&self) -> bool {
        matches!(self, Self::Word(_))
    }

    pub fn tile(&self) -> Option<u16> {
        if let Self::Tile(tile) = self { Some(*tile) } else { None }
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    fn new(token: &str) -> Self {
        if let Some(tile) = token.parse().ok().or_else(|| whole_float(token)) {
            Self::Tile(tile)
        } else if token.chars().all(|mark| BLANK_MARKS.contains(&mark))
            || BLANKS.iter().any(|blank| token.eq_ignore_ascii_case(blank))
        {
            Self::Tile(0)
        } else {
            Self::Word(token.into())
        }
    }

    /// One character of a board that is written without spaces.
    fn from_digit(digit: char) -> Option<Self> {
        let is_blank = BLANK_MARKS.contains(&digit) || "xX".contains(digit);
        digit.to_digit(16).or(is_blank.then_some(0)).map(|tile| Self::Tile(tile as u16))
    }
}

/// Spreadsheets and numpy write 3 as `3.0`, `3.` or `3.0e+00`.
fn whole_float(token: &str) -> Option<u16> {
    let value: f64 = token.contains(['.', '+']).then(|| token.parse().ok())??;
    (f64::from(value as u16) == value).then_some(value as u16)
}

pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let separates = |c: char| {
        c.is_whitespace() || DELIMITERS.contains(&c) || QUOTES.contains(&c) || "/\u{feff}\u{200b}".contains(c)
    };
    text.split(separates).filter(|token| !token.is_empty())
}

pub fn count_tiles(text: &str) -> usize {
    tokens(text).filter(|token| Cell::new(token).is_tile()).count()
}

pub fn cells(text: &str) -> Vec<Cell> {
    let mut all = tokens(text);
    if let (Some(only), None) = (all.next(), all.next())
        && let Some(cells) = unspaced(only)
    {
        return cells;
    }
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| text.contains(delimiter));
    let mut cells = Vec::new();
    for field in text.split(|c| Some(c) == delimiter) {
        let before = cells.len();
        cells.extend(tokens(field).map(Cell::new));
        if cells.len() == before {
            cells.push(Cell::Empty);
        }
    }
    hex_letters(&cells).unwrap_or(cells)
}

/// Reads `867254301`, `0x308f5214d9a6ec7b`, the row `308f`, or `8-6-7-2-5-4-3-0-1`.
fn unspaced(token: &str) -> Option<Vec<Cell>> {
    if token.split('-').count() >= 9 {
        return Some(token.split('-').map(Cell::new).collect());
    }
    let packed = token.strip_prefix("0x").or(token.strip_prefix("0X")).map(|digits| digits.replace('_', ""));
    // As a number, a packed board loses a leading blank.
    let digits =
        packed.map_or(token.into(), |digits| if digits.len() == 15 { format!("0{digits}") } else { digits });
    let cells: Vec<Cell> = digits.chars().map(Cell::from_digit).collect::<Option<_>>()?;
    // Anything else is a size, a count or a date.
    let is_row = (3..9).contains(&cells.len()) && is_distinct(&cells);
    let is_board = cells.len() >= 9 && digits.matches(BLANK_MARKS).count() < 2;
    (is_board || is_row).then_some(cells)
}

fn is_distinct(cells: &[Cell]) -> bool {
    (1..cells.len()).all(|at| !cells[..at].contains(&cells[at]))
}

/// Reads `3 0 8 F`, if every word is one hex digit and they are not a spreadsheet's `A B C`.
fn hex_letters(cells: &[Cell]) -> Option<Vec<Cell>> {
    let read = |cell: &Cell| match cell {
        Cell::Word(word) => word.parse().ok().and_then(Cell::from_digit),
        other => Some(other.clone()),
    };
    if !cells.iter().any(Cell::is_word) {
        return None;
    }
    let read: Vec<Cell> = cells.iter().map(read).collect::<Option<_>>()?;
    let is_heading =
        read.iter().filter(|cell| cell.is_tile()).zip(10..).all(|(cell, tile)| *cell == Cell::Tile(tile));
    (!is_heading).then_some(read)
}

/// Whether cells are a title or a header, and so could not have been meant as part of a board.
pub fn is_title(cells: &[Cell]) -> bool {
    let words: Vec<&str> = cells.iter().filter_map(Cell::word).collect();
    match (&words[..], cells.iter().filter_map(Cell::tile).count()) {
        ([], _) => false,
        ([only], 0) => !is_mistyped_board(only),
        _ if words.iter().any(|word| word.len() >= 9 && is_mistyped_board(word)) => false,
        (_, tiles) => tiles <= words.len() && tiles < 8,
    }
}

/// Whether a word is one slip away from a board without spaces.
fn is_mistyped_board(word: &str) -> bool {
    let slips = word.trim_start_matches("0x").matches(|c: char| !c.is_ascii_hexdigit()).count();
    word.len() >= 8 && slips <= 1 && word.contains(|c: char| c.is_ascii_digit())
}

/// Whether a token is a whole board without spaces, and not just a long number.
pub fn is_unspaced_board(token: &str) -> bool {
    token.len() >= 9 && unspaced(token).is_some_and(|cells| token.starts_with("0x") || is_distinct(&cells))
}

/// A header that numbers the columns of the board, such as `id,cell1,cell10,cell2,moves`.
pub struct Columns {
    /// How many it has in all.
    pub width: usize,
    /// The numbered ones, in the order of their numbers.
    pub order: Vec<usize>,
}

impl Columns {
    pub fn of(header: &[Cell]) -> Option<Self> {
        let stem = header[header.len() / 2]
            .word()
            .map_or("", |word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
        let number = |cell: &Cell| cell.tile().or_else(|| cell.word()?.strip_prefix(stem)?.parse().ok());
        let mut order: Vec<usize> =
            (0..header.len()).filter(|&column| number(&header[column]).is_some()).collect();
        order.sort_by_key(|&column| number(&header[column]));
        (order.len() >= 4).then_some(Self { width: header.len(), order })
    }

    /// Whether cells are the header that pandas writes for unnamed columns: `,0,1,2,3`.
    pub fn are_unnamed(cells: &[Cell]) -> bool {
        matches!(cells, [Cell::Empty, rest @ ..] if rest.len() >= 9 && rest.iter().zip(0..).all(|(cell, n)| cell.tile() == Some(n)))
    }
}
