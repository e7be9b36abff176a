//! A* and IDA* against the `pathfinding` crate's: `cargo bench --bench peer`.
//!
//! Both sides get the same boards and the Manhattan distance. The peer runs in two ways: *plain*, as
//! its documentation shows, with a `Vec` of successors and an estimate from the whole board; and
//! *tuned*, on this crate's incremental states, with no allocation and no parent among the
//! successors. Runs alternate, and the ratio is the median.

use std::{
    fs,
    time::{Duration, Instant},
};

use fifteen::{
    Board, Goal, Options, Shape, Shuffler, Solver,
    heuristic::{Heuristic, Manhattan, TileSpace, TileState},
    pdb::Store,
    search::{self, Control, Cost, Order, SearchSpace, Weight},
};
use pathfinding::prelude::{astar, idastar};

const ROUNDS: usize = 5;

/// The time, the sum of the lengths, and where Linux tells it, the peak memory in kB.
fn measure(boards: &[Board], solve: &dyn Fn(Board) -> Cost) -> (Duration, Cost, Option<u64>) {
    let _ = fs::write("/proc/self/clear_refs", "5"); // Resets the peak.
    let started = Instant::now();
    let lengths = boards.iter().copied().map(solve).sum();
    let (time, status) = (started.elapsed(), fs::read_to_string("/proc/self/status").unwrap_or_default());
    (
        time,
        lengths,
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok()),
    )
}

fn compare(name: &str, boards: &[Board], ours: &dyn Fn(Board) -> Cost, theirs: &dyn Fn(Board) -> Cost) {
    let mut rounds: Vec<_> = (0..ROUNDS).map(|_| (measure(boards, ours), measure(boards, theirs))).collect();
    // The first round's memory, before either side has left the other a grown heap.
    let peaks = rounds[0]
        .0
        .2
        .zip(rounds[0].1.2)
        .map(|(ours, theirs)| format!("; peak memory {} MB against {} MB", ours / 1000, theirs / 1000));
    rounds.sort_by(|a, b| a.1.0.div_duration_f64(a.0.0).total_cmp(&b.1.0.div_duration_f64(b.0.0)));
    let (ours, theirs) = rounds[ROUNDS / 2];
    assert_eq!(ours.1, theirs.1);
    println!(
        "{name}: {:.2?} against {:.2?}, {:.1}x{}",
        ours.0,
        theirs.0,
        theirs.0.div_duration_f64(ours.0),
        peaks.unwrap_or_default()
    );
}

fn main() {
    let goal = Goal::Last.position(Shape::FIFTEEN).unwrap();
    let solver = Solver::new(Options { store: Store::in_memory(), ..Options::default() }).unwrap();
    let mut shuffler = Shuffler::new(1);
    let boards: Vec<Board> = (0..10)
        .map(|_| solver.scramble(Shape::FIFTEEN, 44, &mut shuffler).unwrap().pack().unwrap())
        .collect();
    drop(solver);

    let heuristic = Manhattan::new(&goal);
    let space = TileSpace::single_tile(&goal, &heuristic).unwrap();
    // In an array, so that the peer is spared an allocation for each node.
    let successors = |state: &TileState<u8>| {
        let (mut children, mut count) = ([(*state, 1); 4], 0);
        space.neighbours(state, |child, cost| {
            children[count] = (child, cost);
            count += 1;
        });
        children.into_iter().take(count)
    };
    let (estimate, is_goal) = (|state: &_| space.estimate(state), |state: &_| space.is_goal(state));
    let (shape, solved) = (goal.shape(), goal.pack().unwrap());
    let plain_successors = |board: &Board| {
        let blank = board.blank();
        shape.moves(blank).map(|(_, from)| (board.slide(from, blank), 1)).collect::<Vec<_>>()
    };
    let (plain_estimate, is_solved) =
        (|&board: &Board| Cost::from(heuristic.start(board)), |&board: &Board| board == solved);

    let ours = &|board| {
        search::best_first(&space, space.state(board), Order::A_STAR, Control::default()).path.unwrap().cost
    };
    compare("A*, plain", &boards, ours, &|board| {
        astar(&board, plain_successors, plain_estimate, is_solved).unwrap().1
    });
    compare("A*, tuned", &boards, ours, &|board| {
        astar(&space.state(board), successors, estimate, is_goal).unwrap().1
    });
    let ours = &|board| {
        search::ida_star(&space, space.state(board), Weight::ONE, Control::default()).path.unwrap().cost
    };
    compare("IDA*, plain", &boards, ours, &|board| {
        idastar(&board, plain_successors, plain_estimate, is_solved).unwrap().1
    });
    compare("IDA*, tuned", &boards, ours, &|board| {
        idastar(&space.state(board), successors, estimate, is_goal).unwrap().1
    });
}
