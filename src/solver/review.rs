//! Hints, and reviews of played games.

use super::{Error, Solution, Solver};
use crate::puzzle::{Metric, Move, Position};

/// The longest game whose moves are judged. Each takes a search and some memory.
const MAX_JUDGED: u32 = 10_000;

/// What to play next.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// A solution from here. Its length is the number of moves still needed.
    pub solution: Solution,
    /// Every move that begins an optimal solution, each as the single-tile moves it is made of. If
    /// `solution` is not proved optimal, only its own first move. Over 16 cells a move is left out
    /// if no short enough solution was found after it.
    pub best: Vec<Vec<Move>>,
}

impl Hint {
    /// The first tile to slide, unless the board is solved.
    pub fn next(&self) -> Option<Move> {
        self.solution.moves.first().copied()
    }
}

/// A move that lost ground.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// How many moves of the metric came before it.
    pub index: usize,
    /// The board that it was played on.
    pub board: Position,
    /// The move, as the single-tile moves it is made of.
    pub played: Vec<Move>,
    /// A best move there. Empty if the board was already solved.
    pub best: Vec<Move>,
    /// How many moves it added to the game: 2, or in the multi-tile metric 1 or 2.
    pub loss: u32,
}

/// A played game, against the best play.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// Its length in the solver's metric.
    pub length: u32,
    /// The solver's own solution of the start board.
    pub reference: Solution,
    /// The moves that lost ground. The losses add up to the excess over the optimum. Over 16 cells
    /// or 10,000 moves they are not judged, and this is `None`.
    pub mistakes: Option<Vec<Mistake>>,
    /// The board where the game ends.
    pub end: Position,
    /// What to play there, unless that is the goal.
    pub hint: Option<Hint>,
}

fn first_move(metric: Metric, solution: &Solution) -> Vec<Move> {
    metric.prefix(&solution.moves, 1).to_vec()
}

impl Solver {
    /// The moves still needed from `board`, and the best moves to make.
    ///
    /// ```
    /// use fifteen::{Move, Options, Solver};
    ///
    /// let store = fifteen::pdb::Store::in_memory();
    /// let solver = Solver::new(Options { store, ..Options::default() })?;
    /// let hint = solver.hint(&"1 2 3/4 0 6/7 5 8".parse()?)?;
    /// assert_eq!((hint.solution.length, hint.next()), (2, Some(Move::Up)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn hint(&self, board: &Position) -> Result<Hint, Error> {
        let (solution, metric) = (self.solve(board)?, self.options.metric);
        if !solution.optimal {
            return Ok(Hint { best: vec![first_move(metric, &solution)], solution });
        }
        let longest = if metric == Metric::SingleTile { 1 } else { board.shape().cells() };
        let runs = Move::ALL.into_iter().flat_map(|step| (1..=longest).map(move |count| vec![step; count]));
        let (runs, boards): (Vec<_>, Vec<_>) =
            runs.filter_map(|run| board.after(&run).ok().map(|next| (run, next))).unzip();
        let mut best = Vec::new();
        for (run, next) in runs.into_iter().zip(self.solve_all(&boards)) {
            best.extend(
                (next?.length < solution.length || run == first_move(metric, &solution)).then_some(run),
            );
        }
        Ok(Hint { solution, best })
    }

    /// Judges each of `moves`, played from `board`. The game need not be finished.
    ///
    /// ```
    /// use fifteen::{Move::*, Options, Solver};
    ///
    /// let store = fifteen::pdb::Store::in_memory();
    /// let solver = Solver::new(Options { store, ..Options::default() })?;
    /// let review = solver.review(&"1 2 3/4 0 6/7 5 8".parse()?, &[Down, Up, Up, Left])?;
    /// let mistakes = review.mistakes.unwrap();
    /// assert_eq!((review.length, review.reference.length), (4, 2));
    /// assert_eq!((mistakes[0].index, mistakes[0].loss, &mistakes[0].best[..]), (0, 2, &[Up][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&self, board: &Position, moves: &[Move]) -> Result<Review, Error> {
        let (end, metric) = (board.after(moves)?, self.options.metric);
        let can_judge = board.pack().is_some() && metric.length(moves) <= MAX_JUDGED;
        let played: Vec<&[Move]> = metric.split(moves).filter(|_| can_judge).collect();
        let mut boards = vec![board.clone()];
        for run in &played {
            boards.push(boards[boards.len() - 1].after(run)?);
        }
        let mut solutions = self.solve_all(&boards).into_iter().collect::<Result<Vec<_>, _>>()?;

        let mistake = |(index, (pair, board)): (usize, (&[Solution], Position))| {
            let (loss, best) =
                ((pair[1].length + 1).saturating_sub(pair[0].length), first_move(metric, &pair[0]));
            (loss > 0).then(|| Mistake { index, board, played: played[index].to_vec(), best, loss })
        };
        let is_judged = can_judge && solutions.iter().all(|solution| solution.optimal);
        let mistakes =
            is_judged.then(|| solutions.windows(2).zip(boards).enumerate().filter_map(mistake).collect());
        let hint = (end != self.goal(board.shape())?).then(|| self.hint(&end)).transpose()?;
        Ok(Review { length: metric.length(moves), reference: solutions.swap_remove(0), mistakes, end, hint })
    }
}
