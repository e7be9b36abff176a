//! Boards and moves, to and from text.
//!
//! Reading a board takes four steps: `lines` decodes bytes into lines, `rows` finds rows of `cells`
//! in them, `grouper` decides which rows belong together, and `grid` makes those a position.

mod cells;
mod error;
mod grid;
mod grouper;
mod lines;
mod moves;
mod names;
mod reader;
mod rows;
mod table;

pub use error::{BoardError, Setting};
pub use lines::decoded;
pub use moves::{MAX_MOVES, MoveError, Notation};
pub use names::UnknownName;
pub(crate) use names::{by_name, name_of};
pub use reader::{BoardReader, ReadError, parse_board};

/// The start of some user's text, in quotes, with nothing in it that a terminal would act on.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 24;
    let start: String = text.chars().take(SHOWN).collect();
    format!("\"{}{}\"", start.escape_debug(), if start.len() < text.len() { "..." } else { "" })
}
