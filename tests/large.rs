//! Boards of over 16 cells: short solutions, their bounds, shortcuts and hints.

mod common;

use std::{num::NonZeroUsize, time::Duration};

use common::*;
use fifteen::{
    Algorithm, Cpu, Error, Estimator, Goal, Metric, Move, Options, Position, Shape, Shortcut, Shuffler,
    Solution, Solver, Wanted,
    pdb::{Partition, Store},
};

/// A solver that no other test's tables reach.
fn bare(options: Options) -> Solver {
    solver(Options { store: Store::in_memory(), ..options })
}

/// The default work is the same in every build, so narrow beams keep these tests quick.
fn cramped() -> Options {
    Options { memory_limit: Some(1_000_000), ..options() }
}

fn total(solutions: &[Solution]) -> f64 {
    solutions.iter().map(|solution| f64::from(solution.length)).sum()
}

fn solutions(solver: &Solver, boards: &[Position]) -> Vec<Solution> {
    solver.solve_all(boards).into_iter().map(Result::unwrap).collect()
}

fn random_moves(start: &Position, count: usize, seed: u64) -> Vec<Move> {
    let (mut position, mut shuffler) = (start.clone(), Shuffler::new(seed));
    let step = |_| {
        let next = shuffler.walk(&position, 1);
        let step = position.move_of(position.tiles()[next.blank()]).unwrap();
        position = next;
        step
    };
    (0..count).map(step).collect()
}

/// A game of random moves that solves its board.
fn game(size: &str, length: usize, seed: u64) -> (Position, Vec<Move>) {
    let scramble = random_moves(&last(size), length, seed);
    (last(size).after(&scramble).unwrap(), scramble.iter().rev().map(|step| step.opposite()).collect())
}

fn with_shortcuts(moves: &[Move], shortcuts: &[Shortcut], metric: Metric) -> Vec<Move> {
    let mut runs: Vec<&[Move]> = metric.split(moves).collect();
    for shortcut in shortcuts.iter().rev() {
        assert!((metric.length(&shortcut.moves) as usize) < shortcut.replaced);
        runs.splice(shortcut.index..shortcut.index + shortcut.replaced, [&shortcut.moves[..]]);
    }
    runs.concat()
}

#[test]
fn any_rectangle_is_solved_to_any_goal_without_moves_that_cancel() {
    let mut shuffler = Shuffler::new(1);
    for (width, height) in [(2, 9), (9, 2), (3, 6), (5, 5), (2, 40), (17, 3), (7, 8), (13, 11), (30, 4)] {
        let shape = Shape::new(width, height).unwrap();
        for home in [0, width + 1, shape.cells() / 2, shape.cells() - 1] {
            let goal = goal_with_blank_on(shape, home);
            let time_limit = Some(Duration::from_millis(20));
            let solver = solver(Options { goal: Goal::Custom(goal.clone()), time_limit, ..options() });
            for board in (0..4).map(|_| shuffler.uniform(&goal)) {
                let solution = solver.solve(&board).unwrap();
                assert_eq!(board.after(&solution.moves).unwrap(), goal);
                assert!(solution.moves.windows(2).all(|pair| pair[0] != pair[1].opposite()));
                // The Manhattan distance is a bound that any search has, and it gives the parity.
                let manhattan = manhattan(&board, &goal);
                assert!((manhattan..=solution.length).contains(&solution.lower_bound), "{board}");
                assert_eq!([solution.lower_bound % 2, solution.length % 2], [manhattan % 2; 2]);
                assert!(solution.length <= 9 * manhattan, "{board}: {} moves", solution.length);
            }
        }
    }
}

#[test]
fn the_bound_and_the_length_of_a_large_board_enclose_its_optimum() {
    let (goal, mut shuffler) = (last("6x3"), Shuffler::new(1));
    let boards: Vec<_> = (0..12).map(|_| shuffler.walk(&goal, 110)).collect();
    let heuristic = Estimator::Partition("5-4-4-4".into());
    let optima = lengths(&solver(Options { optimal: true, heuristic, ..options() }), &boards);
    // A bound that is too high shows only beside a solution that is too long, so the first limit leaves no time.
    let mut excess = 0;
    for limit in [Duration::from_micros(1), Duration::from_millis(20)] {
        let hurried = solver(Options { time_limit: Some(limit), ..options() });
        for (result, &optimum) in hurried.solve_all(&boards).into_iter().zip(&optima) {
            match result {
                Err(Error::Limit(limit)) => assert!(limit.lower_bound <= optimum, "{limit:?}"),
                result => {
                    let solution = result.unwrap();
                    assert!((solution.lower_bound..=solution.length).contains(&optimum), "{solution:?}");
                    assert!(!solution.optimal || solution.length == optimum);
                    excess = excess.max(solution.length - optimum);
                }
            }
        }
    }
    assert!(excess > 10);
}

#[test]
fn a_large_board_gets_the_same_answer_each_time() {
    let boards = [uniform(&last("5x5"), 1, 2), uniform(&last("5x5"), 1, 2)].concat();
    let solutions: Vec<_> = bare(options()).solve_all(&boards).into_iter().map(Result::unwrap).collect();
    assert_eq!(solutions[0].moves, solutions[1].moves);
    assert!(!solutions[0].optimal && solutions[0].length < solutions[0].lower_bound * 3 / 2);
}

#[test]
fn a_lightly_scrambled_board_of_any_size_is_proved() {
    let boards = ["5x5", "10x10", "100x100", "2x50"].map(|size| Shuffler::new(1).walk(&last(size), 24));
    assert!(lengths(&solver(options()), &boards).iter().all(|length| (2..=24).contains(length)));
}

#[test]
fn a_proof_that_is_cut_short_keeps_the_best_solution() {
    let board = &uniform(&last("6x6"), 1, 0)[0];
    let solver = solver(Options { optimal: true, time_limit: Some(Duration::from_millis(200)), ..options() });
    let Err(Error::Limit(limit)) = solver.solve(board) else { panic!("no limit") };
    assert_eq!(board.after(&limit.best.unwrap()).unwrap(), last("6x6"));
}

#[test]
fn the_moves_are_the_same_on_every_kernel_and_any_number_of_threads() {
    let boards = [uniform(&last("6x5"), 1, 3), uniform(&last("13x12"), 1, 3)].concat();
    let moves = |cpu, threads| {
        let solver = bare(Options { cpu, threads: NonZeroUsize::new(threads), ..options() });
        Vec::from_iter(boards.iter().map(|board| solver.solve(board).unwrap().moves))
    };
    let expected = moves(Cpu::best(), 3);
    for cpu in Cpu::ALL.into_iter().filter(|cpu| cpu.is_available()) {
        assert!(moves(cpu, 1) == expected, "{cpu}");
    }
}

#[test]
fn a_memory_limit_narrows_the_beams_alike_on_any_number_of_threads() {
    let boards = uniform(&last("6x6"), 2, 1);
    let [one, two] = [1, 2].map(|threads| {
        let solver = bare(Options { threads: NonZeroUsize::new(threads), ..cramped() });
        Vec::from_iter(solutions(&solver, &boards).into_iter().map(|solution| solution.moves))
    });
    assert!(one == two);
}

#[test]
fn each_kind_of_board_gets_a_short_solution() {
    let solver = bare(cramped());
    for (size, most) in [("5x5", 1.45), ("7x6", 1.5), ("10x10", 1.8), ("30x30", 2.1), ("4x20", 2.3)] {
        let boards = uniform(&last(size), 2, 8);
        let distance: u32 = boards.iter().map(|board| manhattan(board, &last(size))).sum();
        let ratio = total(&solutions(&solver, &boards)) / f64::from(distance);
        assert!(ratio < most, "{size}: {ratio}");
    }
    let scrambled = Vec::from_iter((0..2).map(|seed| Shuffler::new(seed).walk(&last("60x60"), 300)));
    let ratio = total(&solutions(&bare(options()), &scrambled)) / 600.0;
    assert!(ratio < 1.6, "{ratio}");
}

#[test]
fn multi_tile_solutions_have_fewer_runs_and_easy_ones_are_proved() {
    let boards = [uniform(&last("5x5"), 1, 4), uniform(&last("9x9"), 1, 4)].concat();
    let multi_tile = bare(Options { metric: Metric::MultiTile, ..cramped() });
    for (single, multi) in solutions(&bare(cramped()), &boards).iter().zip(solutions(&multi_tile, &boards)) {
        assert!(f64::from(multi.length) < 0.9 * f64::from(Metric::MultiTile.length(&single.moves)));
    }
    let near = breadth_first_to(&last("6x3"), Metric::MultiTile, 7);
    for (board, distance, paths) in near.into_iter().rev().step_by(97) {
        let mut request = multi_tile.request(board);
        request.wanted = Wanted::All;
        let solution = multi_tile.answer(&request).unwrap();
        assert_eq!((solution.length, solution.optimal, solution.all.len() as u64), (distance, true, paths));
    }
}

#[test]
fn a_known_solution_is_improved_and_its_shortcuts_account_for_the_gain() {
    for (metric, size) in
        Metric::ALL.into_iter().flat_map(|metric| ["4x3", "5x5", "40x40"].map(|size| (metric, size)))
    {
        let solver = solver(Options { metric, time_limit: Some(Duration::from_millis(100)), ..options() });
        let (start, moves) = game(size, 600, 1);
        let mut request = solver.request(start);
        request.known = Some(moves.clone());
        let solution = solver.answer(&request).unwrap();
        let replaced = with_shortcuts(&moves, solution.shortcuts.as_ref().unwrap(), metric);
        assert_eq!(request.start.after(&replaced).unwrap(), last(size));
        assert!(
            solution.length < metric.length(&moves) && metric.length(&replaced) <= solution.length,
            "{size} {metric}"
        );
    }
}

#[test]
fn a_review_of_a_large_board_points_at_the_waste() {
    use Move::*;
    // Round four cells twice is once round the other way.
    let game =
        [vec![Down; 3], vec![Right; 3], [Right, Down, Left, Up].repeat(2), vec![Down, Down, Right]].concat();
    let review = bare(options()).review(&last("9x9"), &game).unwrap();
    let shortcuts = review.shortcuts.unwrap();
    let shorter = with_shortcuts(&game, &shortcuts, Metric::SingleTile);
    assert_eq!((shortcuts.len(), last("9x9").after(&shorter).unwrap()), (1, review.end));
    assert_eq!((shorter.len() as u32, review.mistakes), (review.hint.unwrap().solution.length, None));
}

#[test]
fn a_known_solution_loses_its_loops_and_bounds_a_review_however_short_the_time() {
    let solver = bare(Options { time_limit: Some(Duration::from_micros(200)), ..options() });
    let (start, moves) = game("20x20", 300, 2);
    let mut request = solver.request(start);
    request.known = Some([[moves[0], moves[0].opposite()].repeat(500), moves.clone()].concat());
    assert!(solver.answer(&request).unwrap().length <= 300);
    let review = solver.review_for(&request, &moves[..10]).unwrap();
    assert!(review.reference.length <= 300 && review.hint.unwrap().solution.length <= 310);
}

#[test]
fn following_hints_reaches_the_goal() {
    let hurried = Options { time_limit: Some(Duration::from_millis(2)), ..options() };
    let greedy = Options { algorithm: Algorithm::Greedy, heuristic: Estimator::Manhattan, ..options() };
    for (size, options) in
        [("6x6", hurried.clone()), ("5x5", Options { metric: Metric::MultiTile, ..hurried }), ("4x4", greedy)]
    {
        let (solver, mut board) = (bare(options), uniform(&last(size), 1, 5).remove(0));
        let mut last_moves = (u32::MAX, 0);
        while board != last(size) {
            let hint = solver.hint(&board).unwrap();
            let moves = (hint.solution.length, hint.solution.moves.len());
            assert!(moves < last_moves, "{size}");
            last_moves = moves;
            board.slide(hint.next().unwrap());
        }
    }
}

#[test]
fn stored_tables_raise_the_bound() {
    let (folder, goal) = (tempfile::tempdir().unwrap(), last("6x3"));
    let store = Store::at(folder.path());
    let boards = uniform(&goal, 4, 6);
    let bounds = |solver: Solver| {
        Vec::from_iter(solutions(&solver, &boards).iter().map(|solution| solution.lower_bound))
    };
    let options = Options { store: store.clone(), time_limit: Some(Duration::from_millis(50)), ..options() };
    let without = bounds(solver(options.clone()));
    assert!(store.list().unwrap().is_empty());
    store.build(&Partition::best(&goal, Metric::SingleTile).unwrap(), None, &|_| {}).unwrap();
    let optima = lengths(&solver(Options { optimal: true, time_limit: None, ..options.clone() }), &boards);
    let with = bounds(solver(options));
    assert!(
        with.iter().sum::<u32>() > without.iter().sum()
            && with.iter().zip(optima).all(|(&bound, optimum)| bound <= optimum)
    );
}

#[cfg(feature = "train")]
#[test]
fn the_trainer_learns_and_repeats() {
    let train = || {
        let mut lengths = Vec::new();
        (fifteen::train_guide(shape("3x3"), 300, 1, |_, length| lengths.push(length)).unwrap(), lengths)
    };
    let (weights, lengths) = train();
    // The mean distance on 3x3 is 21.97.
    assert!(lengths[9] <= lengths[0] && lengths[9] < 22.6 && train().0 == weights, "{lengths:?}");
}
