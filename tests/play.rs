//! Large boards, hints, reviews, scrambles and benchmark summaries.

mod common;

use std::{collections::HashMap, time::Duration};

use common::*;
use fifteen::{
    Algorithm, Error, Estimator, Goal, Metric, Move, Options, Shape, Shuffler,
    bench::{Trial, summarise},
};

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
    let hurried = solver(Options { time_limit: Some(Duration::from_millis(20)), ..options() });
    let solutions: Vec<_> = hurried.solve_all(&boards).into_iter().map(Result::unwrap).collect();
    for (solution, optimum) in solutions.iter().zip(optima) {
        assert!((solution.lower_bound..=solution.length).contains(&optimum), "{solution:?}");
        assert!(!solution.optimal || solution.length == optimum);
    }
    assert!(solutions.iter().any(|solution| !solution.optimal));
}

#[test]
fn a_large_board_gets_the_same_answer_each_time() {
    let boards = [uniform(&last("5x5"), 1, 2), uniform(&last("5x5"), 1, 2)].concat();
    let solutions: Vec<_> = solver(options()).solve_all(&boards).into_iter().map(Result::unwrap).collect();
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
fn hints_and_reviews_agree_with_breadth_first_search() {
    for metric in Metric::ALL {
        let (goal, mut shuffler) = (last("4x2"), Shuffler::new(2));
        let distances: HashMap<_, _> =
            breadth_first(&goal, metric).into_iter().map(|(board, distance, _)| (board, distance)).collect();
        let solver = solver(Options { metric, ..options() });
        for _ in 0..30 {
            let start = shuffler.uniform(&goal);
            let hint = solver.hint(&start).unwrap();
            let closer =
                neighbours(&start, metric).into_iter().filter(|next| distances[next] < distances[&start]);
            assert_eq!(
                hint.best.iter().map(|run| start.after(run).unwrap()).collect::<Vec<_>>(),
                closer.collect::<Vec<_>>()
            );

            // A game that goes by way of another board.
            let detour = shuffler.uniform(&goal);
            let there = common::solver(Options { goal: Goal::Custom(detour.clone()), ..options() })
                .solve(&start)
                .unwrap();
            let game: Vec<Move> = [there.moves, solver.solve(&detour).unwrap().moves].concat();
            let review = solver.review(&start, &game).unwrap();
            let mistakes = review.mistakes.unwrap();
            assert_eq!(
                mistakes.iter().map(|mistake| mistake.loss).sum::<u32>(),
                review.length - distances[&start]
            );
            for mistake in mistakes {
                let distance_after = |moves: &[Move]| distances[&mistake.board.after(moves).unwrap()];
                assert_eq!(distance_after(&mistake.played) + 1, distance_after(&[]) + mistake.loss);
                assert_eq!(distance_after(&mistake.best), distance_after(&[]).saturating_sub(1));
            }
        }
    }
}

#[test]
fn scrambles_have_exactly_their_depth() {
    let cases = [("3x3", 0), ("3x3", 1), ("3x3", 31), ("3x2", 21), ("4x3", 48), ("4x4", 17), ("7x7", 25)];
    let (solver, mut shuffler) = (solver(options()), Shuffler::new(1));
    for (size, depth) in cases {
        assert_eq!(lengths(&solver, &[solver.scramble(shape(size), depth, &mut shuffler).unwrap()]), [depth]);
    }
    assert!(matches!(solver.scramble(shape("3x3"), 32, &mut shuffler), Err(Error::OutOfReach(_))));
}

fn trials() -> [Trial; 2] {
    let boards = [board("1 2 3/4 0 6/7 5 8"), board("8 6 7/2 5 4/3 0 1")];
    [(Estimator::Misplaced, Some(100_000)), (Estimator::Pdb, None)].map(|(heuristic, memory_limit)| {
        let mut trial = Trial::new(
            Options { algorithm: Algorithm::AStar, heuristic, memory_limit, ..options() },
            &boards,
        )
        .unwrap();
        trial.run(&boards, |_, _| Ok::<_, Error>(())).unwrap();
        trial
    })
}

#[test]
fn a_board_at_its_limit_stays_out_of_means_and_ratios() {
    let [weak, exact] = &summarise(&trials()).unwrap()[..] else { panic!() };
    assert_eq!((weak.solved, weak.limited, weak.length, weak.node_ratio), (1, 1, Some(2.0), Some(1.0)));
    assert_eq!((exact.solved, exact.length, exact.estimate_share), (2, Some(16.5), Some(1.0)));
    // 7 nodes over 2 moves: 1 + 2 + 4.
    assert!(weak.nodes == Some(7.0) && (weak.branching.unwrap() - 2.0).abs() < 1e-9);
}

#[test]
fn optimal_lengths_that_disagree_are_an_error() {
    let mut trials = trials();
    trials[0].measurements[0].result.as_mut().unwrap().length += 2;
    assert_eq!(summarise(&trials).unwrap_err().board, 0);
}
