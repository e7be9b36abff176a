//! The builder, the heuristics, the engine and the text formats: `cargo bench --bench solver`.

use std::{hint::black_box, num::NonZeroUsize, path::Path, time::Duration};

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use fifteen::{
    Algorithm, Cpu, Goal, Metric, Options, Position, Shuffler, Solver,
    notation::BoardReader,
    pdb::{Partition, Store},
};

fn goal(size: &str) -> Position {
    Goal::Last.position(size.parse().unwrap()).unwrap()
}

fn uniform(size: &str, count: usize) -> Vec<Position> {
    let (goal, mut shuffler) = (goal(size), Shuffler::new(1));
    (0..count).map(|_| shuffler.uniform(&goal)).collect()
}

/// One thread, with tables kept between runs.
fn options(heuristic: &str) -> Options {
    let store = Store::at(Path::new(env!("CARGO_TARGET_TMPDIR")).join("pdb-large"));
    Options {
        store,
        threads: NonZeroUsize::new(1),
        heuristic: heuristic.parse().unwrap(),
        ..Options::default()
    }
}

/// Times solving `boards`, and reports boards a second.
fn solve(criterion: &mut Criterion, group: &str, name: &str, options: Options, boards: &[Position]) {
    let solver = Solver::new(options).unwrap();
    criterion.benchmark_group(group).throughput(Throughput::Elements(boards.len() as u64)).bench_function(
        name,
        |bencher| {
            solver.solve(&boards[0]).unwrap(); // Loads the tables.
            bencher.iter(|| solver.solve_all(boards));
        },
    );
}

fn builder(criterion: &mut Criterion) {
    for name in ["5-5-5", "6-6-3"] {
        let partition = Partition::parse(name, &goal("4x4"), Metric::SingleTile).unwrap();
        let build = |folder: &mut tempfile::TempDir| {
            Store::at(folder.path()).build(&partition, None, &|_| {}).unwrap()
        };
        let empty = || tempfile::tempdir().unwrap();
        criterion
            .benchmark_group("builder")
            .bench_function(name, |bencher| bencher.iter_batched_ref(empty, build, BatchSize::PerIteration));
    }
}

fn heuristics(criterion: &mut Criterion) {
    let (solver, mut shuffler) = (Solver::new(options("pdb:6-5-4")).unwrap(), Shuffler::new(1));
    let boards: Vec<_> =
        (0..10).map(|_| solver.scramble(goal("4x4").shape(), 26, &mut shuffler).unwrap()).collect();
    for name in
        ["misplaced", "manhattan", "linear-conflict", "walking-distance", "pdb:5-5-5", "pdb:6-6-3", "pdb:7-8"]
    {
        solve(
            criterion,
            "heuristics",
            name,
            Options { algorithm: Algorithm::IdaPlain, ..options(name) },
            &boards,
        );
    }
}

fn engine(criterion: &mut Criterion) {
    let boards = uniform("4x4", 500);
    for cpu in Cpu::ALL.into_iter().filter(|cpu| cpu.is_available()) {
        solve(criterion, "engine", &format!("4x4 {cpu:?}"), Options { cpu, ..options("pdb:7-8") }, &boards);
    }
    solve(criterion, "engine", "4x4 alone", options("pdb:7-8"), &boards[..1]);
    solve(
        criterion,
        "engine",
        "4x4 mtm",
        Options { metric: Metric::MultiTile, ..options("pdb:2-2-3-4-4") },
        &boards[..20],
    );
    for size in ["3x3", "4x3"] {
        solve(criterion, "engine", size, options("pdb"), &uniform(size, 500));
    }
}

fn text(criterion: &mut Criterion) {
    let boards = uniform("4x4", 1000);
    let write = || boards.iter().map(|board| format!("{board}\n")).collect::<String>();
    let (text, mut group) = (write(), criterion.benchmark_group("text"));
    group.throughput(Throughput::Elements(1000));
    group.bench_function("write", |bencher| bencher.iter(write));
    group.bench_function("read", |bencher| {
        bencher.iter(|| BoardReader::new(black_box(text.as_bytes()), None).count())
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = builder, heuristics, engine, text
}
criterion_main!(benches);
