//! The table of `fifteen bench`.

use std::time::Duration;

use fifteen::bench::{Summary, Trial};

use super::text;

const HEADER: [&str; 14] = [
    "algorithm",
    "heuristic",
    "solved",
    "limit",
    "est.",
    "share",
    "length",
    "nodes",
    "time",
    "nodes/s",
    "branch",
    "tables",
    "×nodes",
    "×time",
];

const NOTES: &str = "\
Length, nodes generated, time and branching factor are means over the boards that a row
solved. Ratios are to the best row, over the boards that both solved. The estimate (est.)
is the start board's, and its share is of the optimal length.";

/// There is at least one trial, and a summary for each.
pub fn write(
    trials: &[Trial],
    summaries: &[Summary],
    time_limit: Option<Duration>,
    markdown: bool,
) -> String {
    // A terminal has no width to spare for a column that says the same in every row.
    let search = trials[0].search();
    let skipped = usize::from(!markdown && trials.iter().all(|trial| trial.search() == search));
    let under = if skipped == 1 { format!(" under {search}") } else { String::new() };
    let limit = time_limit.map(|limit| format!(", at most {} each", text::seconds(limit.as_secs_f64())));
    let rows = trials.iter().zip(summaries).map(|(trial, summary)| row(trial, summary).split_off(skipped));
    let table = text::table(&HEADER[skipped..], rows.collect(), 2 - skipped, markdown);
    format!(
        "{} boards{under}{}.\n\n{table}\n{NOTES}\n",
        trials[0].measurements.len(),
        limit.unwrap_or_default()
    )
}

fn row(trial: &Trial, summary: &Summary) -> Vec<String> {
    let cell = |value: Option<f64>, write: fn(f64) -> String| value.map_or("-".into(), write);
    vec![
        trial.search(),
        trial.heuristic(),
        summary.solved.to_string(),
        summary.limited.to_string(),
        cell(summary.estimate, |estimate| format!("{estimate:.1}")),
        cell(summary.estimate_share, |share| format!("{:.0}%", 100.0 * share)),
        cell(summary.length, |length| format!("{length:.1}")),
        cell(summary.nodes, text::count),
        cell(summary.seconds, text::seconds),
        cell(
            summary
                .nodes
                .zip(summary.seconds)
                .map(|(nodes, seconds)| nodes / seconds)
                .filter(|rate| rate.is_finite()),
            text::count,
        ),
        cell(summary.branching, |branching| format!("{branching:.2}")),
        if trial.table_bytes > 0 { text::bytes(trial.table_bytes) } else { "-".into() },
        cell(summary.node_ratio, text::count),
        cell(summary.time_ratio, text::count),
    ]
}
