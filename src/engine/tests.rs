//! The paths that only very hard boards take, forced on easy ones by tiny thresholds.

use std::{num::NonZeroUsize, sync::Mutex};

use super::*;
use crate::{
    pdb::{Partition, Store, Supply},
    puzzle::{Goal, Metric, Shuffler},
    sys::lock,
};

/// Each board's length and nodes, with weak tables.
fn solve(
    size: &str,
    metric: Metric,
    partition: &str,
    threads: usize,
    thresholds: Thresholds,
) -> Vec<(u32, u64)> {
    let goal = Goal::Last.position(size.parse().unwrap()).unwrap();
    let (store, threads) = (&Store::in_memory(), &Threads::new(NonZeroUsize::new(threads)));
    let supply = Supply { store, threads, notify: &|_| {}, memory: None, must_keep: false };
    let tables = &supply.tables(&Partition::parse(partition, &goal, metric).unwrap()).unwrap();
    let views = &Frame::views(&goal);
    let automaton = Automaton::keeping_all(views[0].shape());
    let automaton = (metric == Metric::SingleTile).then_some(&automaton);
    let (cpu, control) = (Cpu::best(), Control::default());
    let engine = Engine { tables, automaton, views, all: false, cpu, threads, control, thresholds };

    let mut shuffler = Shuffler::new(1);
    let boards: Vec<Position> = (0..24).map(|_| shuffler.uniform(&goal)).collect();
    let results = Mutex::new(vec![(0, 0); boards.len()]);
    // Two at a time, so that some threads are idle and others are not.
    for (pair, first) in boards.chunks(2).zip((0..).step_by(2)) {
        engine.solve(&[&pair[0], &pair[1]], &|index, found| {
            let moves = found.solutions.unwrap().remove(0);
            assert_eq!(pair[index].after(&moves).unwrap(), goal);
            assert_eq!(metric.length(&moves), found.lower_bound);
            lock(&results)[first + index] = (found.lower_bound, found.stats.generated);
        });
    }
    results.into_inner().unwrap()
}

#[test]
fn retreating_probing_overflowing_and_sharing_keep_every_length() {
    let eager = Thresholds { hard: 20, sharing: 0, ..Thresholds::default() };
    let retreating = Thresholds { loose_bytes: 30_000, ..eager };
    let cases = [
        eager,
        retreating,
        Thresholds { probing: 0, ..retreating },
        Thresholds { tight_stack: 8, ..retreating },
    ];
    for (size, metric, partition) in [
        ("4x3", Metric::SingleTile, "3-3-3-2"),
        ("3x3", Metric::SingleTile, "2-2-2-2"),
        ("5x2", Metric::MultiTile, "2-3-4"),
    ] {
        let run = |threads, thresholds| -> (Vec<u32>, Vec<u64>) {
            solve(size, metric, partition, threads, thresholds).into_iter().unzip()
        };
        let (expected, nodes) = run(1, Thresholds::default());
        let mut searches = vec![nodes];
        for thresholds in cases {
            let (lengths, nodes) = run(1, thresholds);
            assert_eq!(lengths, expected, "{size}");
            assert_eq!(run(5, thresholds).0, expected, "{size}");
            assert!(
                size == "3x3" || !searches.contains(&nodes),
                "{size}: each threshold takes a path of its own"
            );
            searches.push(nodes);
        }
    }
}
