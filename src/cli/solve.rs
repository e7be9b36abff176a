//! `fifteen solve`.

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
    sync::atomic::Ordering,
};

use anyhow::Context;
use fifteen::{
    Algorithm, Error, Estimator, Move, Options, Position, Solution, Solver,
    notation::{BoardError, Notation, ReadError, parse_board},
    record::Record,
    search::Weight,
};

use super::{
    args::{self, Puzzle, Resources},
    console::Console,
    exit::{Exit, Usage},
    input::{self, Item},
    output::{OutputFile, print},
    record::{Format, RESULT_COLUMNS, RecordWriter},
    substitution, svg,
    text::{self, Style},
};

const EXAMPLES: &str = "\
Examples:
  fifteen solve \"3 0 8 15/5 2 1 4/13 9 10 6/14 12 7 11\"
  fifteen solve 8 6 7 2 5 4 3 0 1 --moves numbers --show
  fifteen solve --file boards.txt --goal first --format csv
  fifteen solve 867254301 --algorithm astar --heuristic manhattan";

/// Find a shortest solution for each board
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// One board, row by row, with 0 or _ for the blank [default: boards from standard input]
    #[arg(conflicts_with = "file", allow_negative_numbers = true)]
    board: Vec<String>,
    /// Read boards from a file
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    #[command(flatten)]
    puzzle: Puzzle,

    /// The search [default: ida]
    #[arg(long, value_name = "NAME", value_parser = args::algorithm(), help_heading = "Search")]
    algorithm: Option<Algorithm>,
    #[arg(long, value_name = "NAME", help = format!("{} [default: pdb]", args::HEURISTICS), help_heading = "Search")]
    heuristic: Option<Estimator>,
    /// Accept up to W times the shortest length, to save time (astar and ida)
    #[arg(long, value_name = "W", default_value = "1", help_heading = "Search")]
    weight: Weight,
    /// Find every optimal solution
    #[arg(long, help_heading = "Search")]
    all: bool,
    /// Over 16 cells, search until the solution is proved shortest
    #[arg(long, help_heading = "Search")]
    optimal: bool,

    /// Letters for the way the tile slides or the blank goes, or the numbers of the tiles to push
    #[arg(long, default_value = "tile", value_parser = args::notation(), help_heading = "Output")]
    moves: Notation,
    /// Text for people, JSON Lines, or CSV
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
    /// Print the board after each move
    #[arg(long, help_heading = "Output")]
    show: bool,
    /// Write an animated picture of the first solution
    #[arg(long, value_name = "FILE.svg", value_parser = args::svg_path, help_heading = "Output")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Exit> {
    let solver = Solver::new(Options {
        algorithm: args.algorithm.unwrap_or_default(),
        heuristic: args.heuristic.clone().unwrap_or_default(),
        weight: args.weight,
        all: args.all,
        optimal: args.optimal,
        ..args.resources.options(&args.puzzle, console)?
    })?;
    if args.show && args.format != Format::Text {
        return Err(Usage("--show goes with --format text".into()).into());
    }
    let mut report = Report {
        solver: &solver,
        console,
        algorithm: args.algorithm,
        heuristic: args.heuristic,
        style: Style { notation: args.moves, metric: args.puzzle.metric },
        records: RecordWriter::new(args.format, RESULT_COLUMNS.into_iter().chain(["algorithm", "heuristic"])),
        show: args.show,
        svg: args.svg.map(OutputFile::claim).transpose()?,
        shows_count: !std::io::stdout().is_terminal(),
        boards: 0,
        faults: 0,
        has_legend: false,
        exit: Exit::Done,
    };
    let (_, size) = args.puzzle.resolve()?;
    if !args.board.is_empty() {
        match parse_board(&args.board.join(" "), size) {
            Err(_) if Path::new(&args.board[0]).is_file() => {
                return Err(Usage("to read boards from a file, give --file".into()).into());
            }
            Err(fault) if args.format == Format::Text => return Err(fault.into()),
            board => report.batch(vec![board.map_err(ReadError::Board)])?,
        }
        return Ok(report.exit);
    }
    if args.file.is_none() && std::io::stdin().is_terminal() {
        console.say(
            "Type a board, such as 1 2 3/4 0 6/7 5 8. An empty line ends a grid, and Ctrl-D ends the input.",
        );
    }
    input::batches(input::open(args.file.as_deref(), size)?, solver.threads())?
        .try_for_each(|batch| report.batch(batch))?;
    // Among many records, the bad ones are easy to miss.
    if report.faults > 0 && report.boards > 1 {
        console.say(&format!("Not solved: {} of {} boards.", report.faults, report.boards));
    }
    if report.boards == 0 { Err(input::no_boards()) } else { Ok(report.exit) }
}

/// Writes each board's result as it comes.
struct Report<'a> {
    solver: &'a Solver,
    console: &'a Console,
    algorithm: Option<Algorithm>,
    heuristic: Option<Estimator>,
    style: Style,
    /// `None` for text.
    records: Option<RecordWriter>,
    show: bool,
    /// `None` once it is written.
    svg: Option<OutputFile>,
    /// Whether the results go elsewhere, so that the terminal has room for a count of them.
    shows_count: bool,
    boards: u64,
    /// The boards that were not solved.
    faults: u64,
    has_legend: bool,
    exit: Exit,
}

impl Report<'_> {
    fn batch(&mut self, items: Vec<Item>) -> anyhow::Result<()> {
        let boards: Vec<Position> = items.iter().flatten().cloned().collect();
        let mut items = items.into_iter();
        let mut written = Ok(());
        self.solver.solve_each(&boards, |result| {
            if written.is_ok() {
                written = self
                    .next_board(&mut items)
                    .and_then(|board| board.map_or(Ok(()), |board| self.result(&board, result)));
            }
            if written.is_err() {
                self.console.cancel.store(true, Ordering::Relaxed);
            }
        });
        written.and_then(|()| self.next_board(&mut items)).map(drop)
    }

    /// Reports the malformed boards up to the next sound one.
    fn next_board(&mut self, items: &mut impl Iterator<Item = Item>) -> anyhow::Result<Option<Position>> {
        for item in items {
            match item {
                Ok(board) => return Ok(Some(board)),
                Err(ReadError::Board(fault)) => self.invalid(&fault)?,
                Err(ReadError::Io(error)) => return Err(error).context("cannot read the boards"),
            }
        }
        Ok(None)
    }

    /// Counts a board, and returns what goes before its text.
    fn begin(&mut self, exit: Exit) -> &'static str {
        (self.boards, self.exit) = (self.boards + 1, self.exit.or(exit));
        self.faults += u64::from(exit != Exit::Done);
        match self.shows_count {
            true if self.boards.is_multiple_of(256) => {
                self.console.show(format!("{} boards done", self.boards), None)
            }
            true => {}
            false => self.console.clear(),
        }
        if self.boards > 1 { "\n" } else { "" }
    }

    fn invalid(&mut self, fault: &BoardError) -> anyhow::Result<()> {
        let (gap, fault) = (self.begin(Exit::Usage), format!("{fault}{}", text::option_for(fault)));
        match &mut self.records {
            Some(records) => print(records.lines(&Record::invalid(&fault))?),
            None => print(format!("{gap}invalid: {fault}\n")),
        }
    }

    fn result(&mut self, board: &Position, result: Result<Solution, Error>) -> anyhow::Result<()> {
        let exit = result.as_ref().err().map_or(Exit::Done, Exit::of);
        let moves = text::solutions(&result).first();
        if exit == Exit::Failure || exit == Exit::Interrupted && moves.is_none() {
            return Ok(result.map(drop)?);
        }
        if let Some(ran) = text::method(&result) {
            substitution::note(self.console, self.algorithm, self.heuristic.as_ref(), ran);
        }
        let (gap, goal) = (self.begin(exit), self.solver.goal(board.shape()).ok());
        if let Some(records) = &mut self.records {
            print(records.lines(&Record::of_answer(
                &self.solver.request(board.clone()),
                &result,
                self.style.notation,
            ))?)?;
        } else {
            let needs_legend = moves.is_some_and(|moves| !moves.is_empty())
                && !std::mem::replace(&mut self.has_legend, true);
            let legend = if needs_legend { self.style.legend() + "\n" } else { String::new() };
            // Someone who picks a search wants to know how it did.
            let Options { algorithm, heuristic, .. } = self.solver.options();
            let is_picked = *algorithm != Algorithm::default() || *heuristic != Estimator::default();
            let cost = result.as_ref().ok().filter(|_| is_picked).map(|solution| text::cost(&solution.stats));
            print(format!("{gap}{}{legend}{}", self.style.result(board, &result), cost.unwrap_or_default()))?;
        }
        if let Some((moves, goal)) = moves.zip(goal) {
            if self.show {
                self.show_steps(board, moves)?;
            }
            if let Some(file) = self.svg.take() {
                file.write(&svg::animation(board, &goal, moves, self.style.metric)?)?;
            }
        }
        // Nothing follows the board that was interrupted.
        if exit == Exit::Interrupted { Ok(result.map(drop)?) } else { Ok(()) }
    }

    fn show_steps(&self, start: &Position, moves: &[Move]) -> anyhow::Result<()> {
        print(format!("\nStart\n{}", text::grid(start)))?;
        let mut board = start.clone();
        for (run, number) in self.style.metric.split(moves).zip(1..) {
            let name = self.style.moves(run, &board);
            board = board.after(run)?;
            print(format!("\nMove {number}: {name}\n{}", text::grid(&board)))?;
        }
        Ok(())
    }
}
