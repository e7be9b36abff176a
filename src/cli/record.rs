//! Results for programs: one list of fields, written as JSON Lines or CSV.

use fifteen::{Error, Move, Position, Solution, notation::Notation, search::Stats};
use serde_json::Value;

use super::{exit::Exit, output::print};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

/// The fields of a board's result.
pub const RESULT_FIELDS: [&str; 15] = [
    "board",
    "goal",
    "status",
    "length",
    "optimal",
    "lower_bound",
    "moves",
    "notation",
    "solutions",
    "generated",
    "expanded",
    "seconds",
    "peak_open",
    "peak_closed",
    "error",
];

/// Named values. A field that does not apply is left out of JSON, and is empty in CSV.
///
/// No value starts with the user's own text, so a spreadsheet finds no formula in one.
#[derive(Default)]
pub struct Record(Vec<(&'static str, Value)>);

impl Record {
    pub fn with(mut self, field: &'static str, value: impl Into<Value>) -> Self {
        self.0.extend(Some((field, value.into())).filter(|(_, value)| !value.is_null()));
        self
    }

    pub fn invalid(cause: &impl ToString) -> Self {
        Self::default().with("status", "invalid").with("optimal", false).with("error", cause.to_string())
    }

    pub fn about(board: &Position, goal: Option<&Position>) -> Self {
        Self::default().with("board", board.to_string()).with("goal", goal.map(Position::to_string))
    }

    pub fn with_result(self, board: &Position, result: &Result<Solution, Error>, notation: Notation) -> Self {
        let write = |moves: &Vec<Move>| notation.write(moves, board);
        match result {
            Ok(solution) => self
                .with("status", "solved")
                .with("length", solution.length)
                .with("optimal", solution.optimal)
                .with("lower_bound", solution.lower_bound)
                .with("moves", write(&solution.moves))
                .with("notation", notation.name())
                .with(
                    "solutions",
                    (!solution.all.is_empty()).then(|| solution.all.iter().map(write).collect::<Value>()),
                )
                .with_stats(&solution.stats),
            Err(error @ Error::Limit(limit)) => self
                .with("status", "limit")
                .with("length", limit.best.as_ref().map(Vec::len))
                .with("optimal", false)
                .with("lower_bound", limit.lower_bound)
                .with("moves", limit.best.as_ref().map(write))
                .with("notation", limit.best.as_ref().map(|_| notation.name()))
                .with_stats(&limit.stats)
                .with("error", error.to_string()),
            Err(error) => {
                self.with("status", status(error)).with("optimal", false).with("error", error.to_string())
            }
        }
    }

    fn with_stats(self, stats: &Stats) -> Self {
        self.with("generated", stats.generated)
            .with("expanded", stats.expanded)
            .with("seconds", stats.time.as_nanos() as f64 / 1e9)
            .with("peak_open", stats.peak_open)
            .with("peak_closed", stats.peak_closed)
    }
}

pub fn status(error: &Error) -> &'static str {
    match Exit::of(error) {
        Exit::Unsolvable => "unsolvable",
        Exit::Limit | Exit::Interrupted => "limit",
        _ => "invalid",
    }
}

pub struct RecordWriter {
    /// The columns of CSV, or `None` for JSON Lines.
    columns: Option<Vec<&'static str>>,
    has_header: bool,
}

impl RecordWriter {
    /// `None` for text.
    pub fn new(format: Format, fields: &[&'static str]) -> Option<Self> {
        (format != Format::Text)
            .then(|| Self { columns: (format == Format::Csv).then(|| fields.into()), has_header: false })
    }

    pub fn write(&mut self, Record(fields): &Record) -> anyhow::Result<()> {
        let Some(columns) = &self.columns else {
            let mut line = Vec::with_capacity(512);
            for (field, value) in fields {
                line.extend(
                    [if line.is_empty() { "{\"" } else { ",\"" }, field, "\":"]
                        .map(str::bytes)
                        .into_iter()
                        .flatten(),
                );
                serde_json::to_writer(&mut line, value)?;
            }
            line.extend(b"}\n");
            return print(line);
        };
        let mut csv = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
        if !std::mem::replace(&mut self.has_header, true) {
            csv.write_record(columns)?;
        }
        let value = |column| fields.iter().find(|(field, _)| field == column).map(|(_, value)| cell(value));
        csv.write_record(columns.iter().map(|column| value(column).unwrap_or_default()))?;
        print(csv.into_inner()?)
    }
}

/// A list has `;` between its items.
fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(";"),
        other => other.to_string(),
    }
}
