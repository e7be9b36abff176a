//! `fifteen check`.

use std::io::{self, Read};

use anyhow::Context;
use fifteen::{
    Error, Hint, IllegalMove, Mistake, Move, Position, Review, Solver,
    notation::{MAX_MOVES, MoveError, Notation, decoded, parse_board},
};
use serde_json::{Value, json};

use super::{
    args::{self, Puzzle, Resources},
    console::Console,
    exit::Exit,
    output::print,
    record::{Format, Record, RecordWriter},
    text::{self, Style},
};

const EXAMPLES: &str = "\
Examples:
  fifteen check \"1 2 3/4 0 6/7 5 8\" --solution DUUL       review a game
  fifteen check \"1 2 3/4 0 6/7 5 8\" --solution \"\"         get a hint
  fifteen check \"1 2 3/4 5 6/0 7 8\" --solution R2 --moves blank --metric mtm";

const FIELDS: [&str; 15] = [
    "board",
    "goal",
    "status",
    "length",
    "optimal",
    "optimal_length",
    "lower_bound",
    "notation",
    "mistakes",
    "end",
    "remaining",
    "best_next",
    "illegal_move",
    "not_reviewed",
    "error",
];

/// Replay a solution, and compare it with the best
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The start board
    #[arg(required = true, allow_negative_numbers = true)]
    board: Vec<String>,
    /// The moves, such as "ULDR" or "r2 d3"; - reads them from standard input
    #[arg(long, value_name = "MOVES")]
    solution: String,
    /// Letters for the way the tile slides or the blank goes, or the numbers of the tiles to push
    #[arg(long, default_value = "tile", value_parser = args::notation())]
    moves: Notation,
    /// Text for people, JSON, or CSV
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    puzzle: Puzzle,
    #[command(flatten)]
    resources: Resources,
}

/// The findings so far, for people and for programs.
struct Findings {
    style: Style,
    lines: Vec<String>,
    record: Record,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Exit> {
    let solver = Solver::new(args.resources.options(&args.puzzle, console)?)?;
    let board = parse_board(&args.board.join(" "), args.puzzle.resolve()?.1)?;
    let (goal, style) =
        (solver.goal(board.shape())?, Style { notation: args.moves, metric: args.puzzle.metric });
    let text = match &args.solution[..] {
        "-" => io::read_to_string(decoded(io::stdin().take(8 * MAX_MOVES as u64)))
            .context("cannot read the moves")?,
        _ => args.solution,
    };
    let (mut moves, mut fault) = match style.notation.read(&text, &board, style.metric) {
        Err(MoveError::Unreachable { tile, before }) => {
            (before, Some(format!("tile {tile} cannot be pushed into the blank")))
        }
        moves => (moves?, None),
    };
    let flipped: Vec<Move> = moves.iter().map(|step| step.opposite()).collect();
    let is_flipped = style.notation != Notation::Numbers && board.after(&flipped).as_ref() == Ok(&goal);
    if let Err(IllegalMove { index }) = board.after(&moves) {
        // In the multi-tile metric, the whole push is at fault.
        let legal = style.metric.length(&moves[..=index]) as usize - 1;
        let run = style.metric.split(&moves).nth(legal).unwrap_or_default();
        fault = Some(format!("there is no tile to slide for {}", style.moves(run, &board)));
        moves.truncate(style.metric.prefix(&moves, legal).len());
    }
    let (end, length) = (board.after(&moves)?, style.metric.length(&moves));
    let number = length + 1;
    let solves = fault.is_none() && end == goal;

    let record = Record::about(&board, Some(&goal))
        .with("notation", style.notation.name())
        .with("end", end.to_string());
    let mut findings = Findings { style, lines: Vec::new(), record };
    let mut problem = match &fault {
        Some(fault) => format!("Move {number} is illegal: {fault}."),
        None => format!("The board is not solved after {}.", style.length(length)),
    };
    if is_flipped && !solves {
        let (way, other) =
            if style.notation == Notation::Tile { ("blank goes", "blank") } else { ("tile slides", "tile") };
        problem += &format!(" The letters do solve it when read as the way the {way}: give --moves {other}.");
    }
    match solves {
        true => findings.lines.push(format!("Solved in {}.", style.length(length))),
        false => findings.lines.push(format!("{problem}\nIt stands at:\n{}", text::grid(&end).trim_end())),
    }

    let review = (fault.is_none() && (solves || !is_flipped) || !board.can_reach(&goal))
        .then(|| solver.review(&board, &moves));
    let (mut status, mut exit) = match (solves, &fault) {
        (true, _) => ("solved", Exit::Done),
        (false, None) => ("unfinished", Exit::Failure),
        (false, Some(_)) => ("illegal", Exit::Failure),
    };
    match review.transpose() {
        Ok(review) => findings = review.iter().fold(findings, Findings::with_review),
        Err(Error::Unsolvable(cause)) => {
            (status, exit, problem) = ("unsolvable", Exit::Unsolvable, cause.to_string());
            findings.lines.push(format!("No moves can solve it: {cause}."));
        }
        // The replay stands without a review.
        Err(error) if matches!(Exit::of(&error), Exit::Limit | Exit::Usage) => {
            findings.lines.push(format!("It was not reviewed: {error}."));
            findings.record = findings.record.with("not_reviewed", error.to_string());
        }
        Err(error) => return Err(error.into()),
    }

    console.clear();
    let record = findings.record.with("status", status).with("length", length);
    let record =
        record.with("illegal_move", fault.map(|_| number)).with("error", (!solves).then_some(problem));
    match RecordWriter::new(args.format, &FIELDS) {
        Some(mut records) => records.write(&record)?,
        None => print(format!("{}\n{}\n", findings.lines.join("\n"), style.legend()))?,
    }
    Ok(exit)
}

impl Findings {
    fn with_review(mut self, review: &Review) -> Self {
        let Review { length, reference, mistakes, end, hint } = review;
        let is_optimal = hint.is_none() && *length == reference.lower_bound;
        let best = self.style.length(reference.length.min(if hint.is_none() { *length } else { u32::MAX }));
        self.lines.push(match (is_optimal, reference.optimal) {
            (true, _) => "That is optimal.".into(),
            (false, true) => format!("The optimum from the start is {best}."),
            (false, false) => {
                format!("The optimum from the start is from {} to {best}.", reference.lower_bound)
            }
        });
        let mistakes = mistakes
            .as_ref()
            .map(|mistakes| mistakes.iter().map(|mistake| self.note_mistake(mistake)).collect::<Value>());
        self.record = (self.record.with("optimal", is_optimal))
            .with("optimal_length", reference.optimal.then_some(reference.length))
            .with("lower_bound", reference.lower_bound)
            .with("mistakes", mistakes);
        hint.iter().fold(self, |findings, hint| findings.with_hint(hint, end))
    }

    fn note_mistake(&mut self, Mistake { index, board, played, best, loss }: &Mistake) -> Value {
        let (number, played, best) =
            (index + 1, self.style.moves(played, board), self.style.moves(best, board));
        let advice = if best.is_empty() { "the board was solved".into() } else { format!("{best} was best") };
        self.lines.push(format!("  Move {number} ({played}) lost {loss}: {advice}."));
        json!({ "move": number, "played": played, "loss": loss, "best": best })
    }

    fn with_hint(mut self, Hint { solution, best }: &Hint, end: &Position) -> Self {
        let (best, left): (Vec<_>, _) =
            (best.iter().map(|run| self.style.moves(run, end)).collect(), self.style.length(solution.length));
        self.lines.push(match solution.optimal {
            true => format!("From here it takes {left}. Best next: {}.", best.join(" or ")),
            false => format!("From here it takes at most {left}, starting with {}.", best.join(" or ")),
        });
        self.record = self.record.with("remaining", solution.length).with("best_next", best);
        self
    }
}
