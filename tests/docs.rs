//! Runs the commands in the docs. In a `console` block, each `$` line is a command and the lines
//! below are what it prints, where `...` stands for anything.
#![cfg(all(feature = "cli", unix))]

#[path = "common/program.rs"]
mod program;

use std::{fs, path::Path};

use program::*;

/// Each command of a page, with its expected output.
fn commands(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page)).unwrap();
    let blocks = text.split("```console").skip(1).filter_map(|block| block.split("```").next());
    let commands = blocks.flat_map(|block| block.split("\n$ ").skip(1));
    commands
        .map(|command| command.split_once('\n').unwrap_or((command, "")))
        .map(|(line, output)| (line.into(), output.into()))
        .collect()
}

fn matches(expected: &str, found: &str) -> bool {
    match expected.split_once("...") {
        None => expected == found,
        Some((start, rest)) => found.strip_prefix(start).is_some_and(|tail| {
            (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|tail| matches(rest, tail))
        }),
    }
}

fn run_page(page: &str) {
    let (scratch, commands) = (tempfile::tempdir().unwrap(), commands(page));
    assert!(!commands.is_empty(), "{page}");
    for (command, expected) in commands {
        let done = shell(&scratch.path().join("tables"), &command).current_dir(scratch.path()).run();
        let is_silent_failure = expected.trim().is_empty() && done.code != 0;
        assert!(
            matches(expected.trim(), done.stdout.trim()) && !is_silent_failure,
            "{command}\n{}{}",
            done.stdout,
            done.stderr
        );
    }
}

#[test]
fn quick_pages() {
    ["README.md", "docs/usage.md"].into_iter().for_each(run_page);
}

#[test]
#[ignore = "builds the large tables"]
fn slow_pages() {
    ["docs/algorithms.md", "docs/tables.md"].into_iter().for_each(run_page);
}
