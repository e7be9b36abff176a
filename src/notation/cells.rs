//! The rows of cells in a piece of text.

use crate::{puzzle::Board, search::Set};

/// The separators between the fields of a table, whose fields can be empty.
pub const DELIMITERS: [char; 4] = ['\t', '|', ';', ','];
pub const OPENING: [char; 3] = ['[', '(', '{'];
pub const CLOSING: [char; 3] = [']', ')', '}'];
const BLANK_WORDS: [&str; 8] = ["xx", "-1", "null", "none", "nan", "na", "blank", "empty"];
/// The fewest cells that make a line a board by itself. A shorter one may be a row of a grid.
pub const WHOLE: usize = 9;

pub type Row = Vec<Cell>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Number(u16),
    /// An empty field of a table: the blank, or only padding.
    Empty,
    /// One character, or a usual spelling of the blank: the blank, or a hex digit.
    Mark(Box<str>),
    /// Other text: a label, or a fault, unless only the blank can be in its place.
    Word(Box<str>),
}

impl Cell {
    fn new(token: &str) -> Self {
        if let [digit @ b'0'..=b'9'] = token.as_bytes() {
            return Self::Number((digit - b'0').into());
        }
        // Spreadsheets and numpy write 3 as `3.0`, `3.` or `3.0e+00`.
        let whole = |value: f64| {
            (token.contains(['.', '+']) && f64::from(value as u16) == value).then_some(value as u16)
        };
        if let Some(number) = token.parse().ok().or_else(|| token.parse().ok().and_then(whole)) {
            Self::Number(number)
        } else if token.chars().nth(1).is_none()
            || !token.contains(char::is_alphanumeric)
            || BLANK_WORDS.iter().any(|blank| token.eq_ignore_ascii_case(blank))
        {
            Self::Mark(token.into())
        } else {
            Self::Word(token.into())
        }
    }

    pub fn number(&self) -> Option<u16> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Mark(text) | Self::Word(text) = self { Some(text) } else { None }
    }

    pub fn is_tile(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Mark(_))
    }

    pub fn is_word(&self) -> bool {
        matches!(self, Self::Word(_))
    }
}

pub fn count_tiles(row: &[Cell]) -> usize {
    row.iter().filter(|cell| cell.is_tile()).count()
}

/// The plain form of a box's side or of what a Chinese or Japanese keyboard types, and a
/// spreadsheet's error values without their slash.
pub fn plain(text: &str) -> std::borrow::Cow<'_, str> {
    let in_ascii = |mark: char| match mark {
        '│' | '┃' | '║' => '|',
        '“' | '”' | '‘' | '’' => '"',
        '\u{feff}' | '\u{200b}' => ' ',
        '！'..='～' => char::from((u32::from(mark) - u32::from('！')) as u8 + b'!'),
        _ => mark,
    };
    match text.bytes().all(|byte| byte < b'A') {
        true => text.into(),
        false => text
            .replace("N/A", "NA")
            .replace("n/a", "NA")
            .replace("DIV/0", "DIV0")
            .chars()
            .map(in_ascii)
            .collect(),
    }
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let separates = |c: char| {
        matches!(c, ',' | ';' | '|' | '"' | '\'' | '`' | '[' | ']' | '(' | ')' | '{' | '}')
            || c.is_whitespace()
    };
    text.split(separates).filter(|token| !token.is_empty())
}

/// A cell for each token, and for each empty field.
fn spaced(text: &str) -> Row {
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| text.contains(delimiter));
    let mut cells = Vec::with_capacity(16);
    for field in text.split(|c| Some(c) == delimiter) {
        let before = cells.len();
        cells.extend(tokens(field).map(Cell::new));
        if cells.len() == before {
            cells.push(Cell::Empty);
        }
    }
    cells
}

/// Reads `867254301`, `0x308f5214d9a6ec7b`, the row `308f`, or `8-6-7`.
fn unspaced(token: &str) -> Option<Row> {
    if token.matches('-').count() >= 2 && token.split('-').all(|part| (1..=2).contains(&part.len())) {
        return Some(token.split('-').map(Cell::new).collect());
    }
    let packed = token.strip_prefix("0x").or(token.strip_prefix("0X")).map(|digits| digits.replace('_', ""));
    // As a number, a packed board loses a leading blank.
    let digits =
        packed.map_or(token.into(), |digits| if digits.len() == 15 { format!("0{digits}") } else { digits });
    let marks = digits.matches(|mark: char| !mark.is_ascii_hexdigit()).count();
    if !(3..=Board::MAX_CELLS).contains(&digits.len())
        || marks > usize::from(digits.contains(|mark: char| mark.is_ascii_digit()))
    {
        return None;
    }
    // Anything else is a word, a count or a date. A whole board may have a slip or two.
    let cells: Row = digits.split_inclusive(|_| true).map(Cell::new).collect();
    let is_row = repeats(&cells) == 0 && (marks == 0 || !digits.contains('0'));
    (is_row || cells.len() >= WHOLE - 1 && repeats(&cells) <= 2).then_some(cells)
}

fn repeats(cells: &[Cell]) -> usize {
    (0..cells.len()).filter(|&at| cells[..at].contains(&cells[at])).count()
}

/// The cells of text that has no row separators.
fn cells(text: &str) -> Row {
    let mut all = tokens(text);
    all.next().filter(|_| all.next().is_none()).and_then(unspaced).unwrap_or_else(|| spaced(text))
}

/// The rows of one line, or of several.
pub fn rows(text: &str) -> Vec<Row> {
    let parts = |separator: char| text.split(separator).filter(|part| tokens(part).next().is_some());
    if is_plain_numbers(text) {
        return text
            .split('/')
            .filter(|row| !row.trim().is_empty())
            .map(|row| row.split_ascii_whitespace().map(Cell::new).collect())
            .collect();
    } else if let Some(rows) = bracketed(text) {
        return rows;
    } else if text.contains('\n') {
        return parts('\n').flat_map(rows).collect();
    } else if text.contains('/') {
        return parts('/').map(cells).collect();
    } else if let Some(boxed) = text.trim().strip_prefix('|').and_then(|inner| inner.strip_suffix('|')) {
        return rows(boxed);
    }
    // A delimiter parts rows if it stands between groups of tiles.
    let is_rows = |&delimiter: &char| {
        text.contains(delimiter)
            && parts(delimiter).all(|part| tokens(part).nth(1).is_some())
            && parts(delimiter).count() > 1
    };
    if let Some(delimiter) = DELIMITERS.into_iter().find(is_rows) {
        return parts(delimiter).map(spaced).collect();
    }
    // As in `782 654 130`.
    let digits: Vec<Row> = tokens(text).take(5).map_while(unspaced).collect();
    let is_square = digits.len() >= 3
        && digits.iter().all(|row| row.len() == digits.len())
        && repeats(&digits.concat()) == 0;
    if is_square && tokens(text).count() == digits.len() { digits } else { vec![cells(text)] }
}

/// Whether text is only numbers of one or two digits, spaces and slashes, as most boards are.
fn is_plain_numbers(text: &str) -> bool {
    let is_short = |number: &[u8]| number.len() <= 2 && number.iter().all(u8::is_ascii_digit);
    text.contains(' ') && text.as_bytes().split(|&byte| byte == b' ' || byte == b'/').all(is_short)
}

/// The rows in the innermost brackets, if there is nothing outside them but words such as `array`.
fn bracketed(text: &str) -> Option<Vec<Row>> {
    let outside = text.split(CLOSING).map(|part| part.split(OPENING).next().unwrap_or_default());
    let has_lists = text.contains(CLOSING)
        && text.contains(OPENING)
        && outside.flat_map(tokens).all(|token| Cell::new(token).is_word());
    let lists = text.split(CLOSING).filter_map(|part| part.rsplit_once(OPENING));
    has_lists.then(|| lists.flat_map(|(_, list)| rows(&list.replace(['\n', '\r'], " "))).collect())
}

/// How many tiles text seems to hold.
pub fn tiles_in(text: &str) -> usize {
    rows(text).iter().map(|row| count_tiles(row)).sum()
}

/// Whether text could not have been meant as a board or as a row of one.
pub fn is_title(text: &str) -> bool {
    if is_plain_numbers(text)
        || text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'\t' | b',' | b';'))
    {
        return false;
    }
    let (mut tiles, mut words) = (0, 0);
    for token in tokens(text)
        .flat_map(|token| token.split(char::REPLACEMENT_CHARACTER))
        .filter(|token| !token.is_empty())
    {
        // Numbers can be parted by anything, as in `8:6:7:2:5:4:3:0:1`, but a time has few that differ.
        let numbers: Set<&str> = token
            .split(|mark: char| !mark.is_ascii_digit())
            .filter(|number| (1..=2).contains(&number.len()))
            .collect();
        if numbers.len() >= WHOLE - 1 {
            return false;
        }
        let is_date = token.len() <= "31/12/2026".len()
            && token.matches('/').count() == 2
            && token.split('/').any(|part| part.len() <= 2);
        let cells = rows(token).concat();
        // Among words, a few digits together are one number.
        let is_number = cells.len() < WHOLE - 1 && !token.contains('/') && token != text.trim();
        let cells = if is_date {
            vec![Cell::Word(token.into())]
        } else if is_number {
            vec![Cell::new(token)]
        } else {
            cells
        };
        tiles += count_tiles(&cells);
        words += cells.len() - count_tiles(&cells);
    }
    words >= tiles.max(1) && tiles < WHOLE - 1
}
