//! `fifteen check`.

use fifteen::{
    Check, Error, Request, Review, Solver,
    notation::{Notation, parse_board},
    record::{LostGround, Record, Status},
};

use super::{
    args::{self, Puzzle, Resources},
    console::Console,
    exit::Exit,
    input,
    output::print,
    record::{Format, RecordWriter},
    text::{self, Style},
};

const EXAMPLES: &str = "\
Examples:
  fifteen check \"1 2 3/4 0 6/7 5 8\" --solution DUUL       review a game
  fifteen check \"1 2 3/4 0 6/7 5 8\" --solution \"\"         get a hint
  fifteen check \"1 2 3/4 5 6/0 7 8\" --solution R2 --moves blank --metric mtm";

const COLUMNS: [&str; 15] = [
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

pub fn run(args: Args, console: &Console) -> anyhow::Result<Exit> {
    let solver = Solver::new(args.resources.options(&args.puzzle, console)?)?;
    let request = solver.request(parse_board(&args.board.join(" "), args.puzzle.resolve()?.1)?);
    let style = Style { notation: args.moves, metric: args.puzzle.metric };
    let check = solver.check(&request, &input::moves(args.solution)?, style.notation)?;
    let (record, exit) = verdict(&request, &check, style)?;
    console.clear();
    match RecordWriter::new(args.format, COLUMNS) {
        Some(mut records) => print(records.lines(&record)?)?,
        None => print(format!("{}{}\n", report(&record, &check, style), style.legend()))?,
    }
    Ok(exit)
}

/// The replay stands without a review, unless that failed or was interrupted.
fn verdict(request: &Request, check: &Check, style: Style) -> Result<(Record, Exit), Error> {
    let exit = match check.review.as_ref().and_then(|review| review.as_ref().err()) {
        Some(Error::Unsolvable(_)) => Exit::Unsolvable,
        Some(error) if !matches!(Exit::of(error), Exit::Limit | Exit::Usage) => return Err(error.clone()),
        _ if check.solves => Exit::Done,
        _ => Exit::Failure,
    };
    let mut record = Record::of_check(request, check, style.notation);
    if let Some(error) = record.error.as_mut().filter(|_| check.solves_if_flipped) {
        let other = if style.notation == Notation::Tile { Notation::Blank } else { Notation::Tile };
        *error = format!("{}: give --moves {other}.", error.trim_end_matches('.'));
    }
    Ok((record, exit))
}

fn report(record: &Record, check: &Check, style: Style) -> String {
    let mut lines = vec![match (&record.error, record.status) {
        (None, _) => format!("Solved in {}.", style.length(check.length)),
        (Some(cause), Some(Status::Unsolvable)) => format!("No moves can solve it: {cause}."),
        (Some(problem), _) => format!("{problem}\nIt stands at:\n{}", text::grid(&check.end).trim_end()),
    }];
    lines.extend(record.not_reviewed.iter().map(|cause| format!("It was not reviewed: {cause}.")));
    if let Some(Ok(Review { reference, hint, .. })) = &check.review {
        let best =
            style.length(if check.solves { reference.length.min(check.length) } else { reference.length });
        lines.push(match (record.optimal, reference.optimal) {
            (Some(true), _) => "That is optimal.".into(),
            (_, true) => format!("The optimum from the start is {best}."),
            (_, false) => format!("The optimum from the start is from {} to {best}.", reference.lower_bound),
        });
        for LostGround { number, played, loss, best, .. } in record.mistakes.iter().flatten() {
            let advice =
                if best.is_empty() { "the board was solved".into() } else { format!("{best} was best") };
            lines.push(format!("  Move {number} ({played}) lost {loss}: {advice}."));
        }
        if let Some((hint, best)) = hint.as_ref().zip(record.best_next.as_ref()) {
            let (left, best) = (style.length(hint.solution.length), best.join(" or "));
            lines.push(match hint.solution.optimal {
                true => format!("From here it takes {left}. Best next: {best}."),
                false => format!("From here it takes at most {left}, starting with {best}."),
            });
        }
    }
    lines.join("\n") + "\n"
}
