//! One record of the input, and how its named fields make it.

use super::{
    Notation, board,
    cells::WHOLE,
    error::{BoardError, Setting},
    quoted,
};
use crate::puzzle::{Goal, Metric, Position, Shape};

/// What a start is called. Each can also follow another name, as in `goal_state`.
pub(super) const BOARD_NAMES: [&str; 9] =
    ["board", "puzzle", "state", "position", "tiles", "grid", "layout", "configuration", "config"];

/// What a reader is told beside the text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The size that every board must have.
    pub size: Option<Shape>,
    /// Whether the first line is a header, whatever it looks like.
    pub header: bool,
    /// Whether boards come in twos: a start, then its goal.
    pub pairs: bool,
    /// The fields to keep.
    pub keep: Vec<String>,
    /// What a scramble starts from, unless its record has a goal.
    pub goal: Goal,
    /// What a scramble's letters mean.
    pub notation: Notation,
}

impl ReadOptions {
    /// The board that `moves` make from the goal, which is 4x4 unless something says otherwise.
    pub fn scramble(&self, moves: &str) -> Result<Position, BoardError> {
        let size = if let Goal::Custom(goal) = &self.goal { goal.shape() } else { Shape::FIFTEEN };
        let goal = self
            .goal
            .position(self.size.unwrap_or(size))
            .ok_or_else(|| BoardError::new("the goal has another size"))?;
        let has_letters = self.notation == Notation::Numbers && moves.contains(char::is_alphabetic);
        let notation = if has_letters { Notation::Tile } else { self.notation };
        let moves = notation.read(moves, &goal, Metric::MultiTile).map_err(BoardError::new);
        let board = moves.and_then(|moves| {
            goal.after(&moves)
                .map_err(|fault| BoardError::new(format!("{fault} on a {} board", goal.shape())))
        });
        board.map_err(|fault| fault.of("scramble"))
    }
}

/// One record of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The line where it starts.
    pub line: usize,
    /// Its `id` field, or the number or label before the board.
    pub id: Option<String>,
    /// Its board, or what is wrong with the record.
    pub start: Result<Position, BoardError>,
    /// Its own goal.
    pub goal: Option<Goal>,
    /// Its `solution` field, or else its `moves`.
    pub moves: Option<String>,
    /// Its `notation` field.
    pub notation: Option<Notation>,
    /// Those of [`ReadOptions::keep`] that it has, each with its text.
    pub kept: Vec<(String, String)>,
}

/// What a field is for, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Id,
    Start,
    Scramble,
    Goal,
    Solution,
    Moves,
    Notation,
    Size,
    Width,
    Height,
    Other,
}

impl Role {
    pub fn of(name: &str) -> Self {
        let name: String =
            name.chars().filter(|mark| mark.is_alphanumeric()).flat_map(char::to_lowercase).collect();
        let stem = BOARD_NAMES.iter().find_map(|suffix| name.strip_suffix(suffix));
        match stem.unwrap_or(&name) {
            "" if stem.is_some() => Self::Start,
            "start" | "starting" | "initial" | "init" | "puzzle" | "board" | "scrambled" => Self::Start,
            "scramble" => Self::Scramble,
            "goal" | "target" => Self::Goal,
            _ if stem.is_some() => Self::Other,
            "id" => Self::Id,
            "solution" => Self::Solution,
            "moves" => Self::Moves,
            "notation" => Self::Notation,
            "size" | "shape" => Self::Size,
            "width" | "cols" | "columns" => Self::Width,
            "height" | "rows" => Self::Height,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub name: &'a str,
    pub role: Role,
    pub text: &'a str,
}

impl Field<'_> {
    pub fn is_called(&self, name: &str) -> bool {
        self.name.trim().eq_ignore_ascii_case(name.trim())
    }
}

impl Entry {
    /// A record that is only a board.
    pub fn new(start: Result<Position, BoardError>) -> Self {
        Self { line: 0, id: None, start, goal: None, moves: None, notation: None, kept: Vec::new() }
    }

    pub(super) fn invalid(cause: impl ToString) -> Self {
        Self::new(Err(BoardError::new(cause)))
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line, ..self }
    }

    /// Takes another record's board as its goal.
    pub(super) fn with_goal(self, goal: Result<Position, BoardError>) -> Self {
        match goal {
            Ok(goal) => Self { goal: Some(Goal::Custom(goal)), ..self },
            Err(fault) => Self { start: self.start.and(Err(fault.of("goal"))), ..self },
        }
    }

    pub(super) fn of_fields(fields: &[Field], options: &ReadOptions) -> Self {
        let text = |role| find(fields, role).map(String::from);
        let kept = |name: &String| {
            fields.iter().find(|field| field.is_called(name)).map(|field| (name.clone(), field.text.into()))
        };
        let (start, goal) = match boards(fields, options) {
            Ok((start, goal)) => (Ok(start), goal),
            Err(fault) => (Err(fault), None),
        };
        Self {
            id: text(Role::Id).filter(|id| !id.is_empty()),
            goal,
            moves: text(Role::Solution).or_else(|| text(Role::Moves)),
            notation: find(fields, Role::Notation).and_then(|name| name.parse().ok()),
            kept: options.keep.iter().filter_map(kept).collect(),
            ..Self::new(start)
        }
    }
}

fn find<'a>(fields: &[Field<'a>], role: Role) -> Option<&'a str> {
    fields.iter().find(|field| field.role == role).map(|field| field.text)
}

/// The start and the goal.
fn boards(fields: &[Field], options: &ReadOptions) -> Result<(Position, Option<Goal>), BoardError> {
    if fields.iter().any(|field| field.text.contains(char::REPLACEMENT_CHARACTER)) {
        return Err(BoardError::new(NOT_UTF8));
    }
    let side = |role| find(fields, role)?.trim().parse().ok();
    let sides =
        side(Role::Width).zip(side(Role::Height)).and_then(|(width, height)| Shape::new(width, height).ok());
    let size = options
        .size
        .or(sides)
        .or_else(|| find(fields, Role::Size).filter(|size| size.contains(['x', 'X', '×']))?.parse().ok());

    // A small number under the name `target` is a label to learn.
    let goal = fields.iter().find(|field| {
        field.role == Role::Goal && !field.text.trim().parse().is_ok_and(|label: f64| label < 1e3)
    });
    let goal = goal
        .map(|field| {
            Goal::read(field.text, |text| board::parse(text, size)).map_err(|fault| fault.of("goal"))
        })
        .transpose()?;

    let is_named = fields.iter().any(|field| matches!(field.role, Role::Start | Role::Scramble));
    let may_be_start = |field: &&Field| match field.role {
        Role::Start | Role::Scramble => true,
        role => role == Role::Other && !is_named && !options.keep.iter().any(|name| field.is_called(name)),
    };
    let read = fields.iter().filter(may_be_start).map(|field| (field, board::parse(field.text, size)));
    // The first that is a board, or else the longest, whose fault says most.
    let best = read.min_by_key(|(field, board)| board.as_ref().map_or(usize::MAX - field.text.len(), |_| 0));
    let (own, start) = match (best, find(fields, Role::Scramble).filter(|moves| !moves.trim().is_empty())) {
        (Some((field, Ok(start))), _) => (field, start),
        (Some((field, Err(_))), Some(moves))
            if field.text == moves
                && (moves.contains(char::is_alphabetic) || options.notation == Notation::Numbers) =>
        {
            let goal = goal.clone().unwrap_or_else(|| options.goal.clone());
            let size = size.or_else(|| side(Role::Size).and_then(|side| Shape::new(side, side).ok()));
            (
                field,
                ReadOptions { size, goal, notation: options.notation, ..ReadOptions::default() }
                    .scramble(moves)?,
            )
        }
        (Some((field, Err(fault))), _) if field.text.matches(|c: char| c.is_ascii_digit()).count() > 2 => {
            return Err(fault);
        }
        _ => return Err(BoardError::new("this record has no board")),
    };

    let may_be_second = |field: &&Field| {
        let is_free = matches!(field.role, Role::Start | Role::Other) && !std::ptr::eq(*field, own);
        is_free
            && goal.is_none()
            && field.text.len() >= start.tiles().len().min(WHOLE)
            && !options.keep.iter().any(|name| field.is_called(name))
    };
    let second = |field: &Field| {
        board::parse(field.text, Some(start.shape())).ok().filter(|second| *second != start || options.pairs)
    };
    match fields.iter().filter(may_be_second).find_map(|field| second(field).map(|board| (field.name, board)))
    {
        None => Ok((start, goal)),
        Some((_, second)) if options.pairs => Ok((start, Some(Goal::Custom(second)))),
        Some((name, _)) => {
            let place =
                if name.is_empty() { "this record".into() } else { format!("the field {}", quoted(name)) };
            Err(BoardError::asking(
                &format!("{place} holds a second board; if that is the goal,"),
                Setting::Pairs,
            ))
        }
    }
}

pub(super) const NOT_UTF8: &str = "this record has bytes that are not UTF-8; save it as UTF-8";
