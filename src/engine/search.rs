//! One board's progress: what is proved, what is found, and the bound of the iteration under way.
//!
//! The second iteration is a branch and bound: it allows many more moves than are proved necessary,
//! and each solution that it finds lowers its bound. So the nodes that led to a solution are not
//! expanded again to prove it, and most boards need no third iteration. If it outgrows its memory,
//! the bound falls to what is proved, and rises a step at a time as in plain IDA*. A search for all
//! solutions has only plain iterations.

use super::{Found, kernel::Kernel};
use crate::{
    puzzle::Move,
    search::{Stats, Stop},
};

/// A way from the root to the goal, of which only the first moves are recorded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GoalPath {
    pub length: u32,
    pub prefix: u64,
}

pub struct Search<K: Kernel> {
    pub board: usize,
    pub slot: usize,
    pub moves: Vec<Move>,
    /// The node at the end of `moves`. It is proved to need the moves that it has left.
    root: K::Node,
    /// No solution of the whole board is shorter.
    pub lower_bound: u32,
    /// The moves from the root that this iteration allows.
    pub bound: u32,
    /// The moves that the next iteration allows beyond those proved necessary.
    margin: u32,
    /// The incumbent: the shortest path from this root so far.
    best: Option<GoalPath>,
    pub stats: Stats,
}

impl<K: Kernel> Search<K> {
    pub fn new(board: usize, slot: usize, root: K::Node, margin: u32, stats: Stats) -> Self {
        let bound = K::left(&root);
        Self { board, slot, moves: Vec::new(), root, lower_bound: bound, bound, margin, best: None, stats }
    }

    pub fn is_solved(&self) -> bool {
        K::left(&self.root) == 0
    }

    /// The root with the moves that this iteration allows.
    pub fn first_node(&self) -> K::Node {
        K::with_left(self.root, self.bound)
    }

    pub fn is_branch_and_bound(&self) -> bool {
        self.bound > K::left(&self.root)
    }

    /// Lowers the bound to what is proved necessary, from where it rises a step at a time.
    pub fn lower_to_proved(&mut self) {
        self.bound = K::left(&self.root);
    }

    /// Whether `best` is as short as is proved necessary, which ends the iteration.
    pub fn is_settled(&self) -> bool {
        self.best.is_some_and(|best| best.length == K::left(&self.root))
    }

    /// Keeps a path if it is the shortest yet, and from then on allows only shorter ones.
    pub fn offer(&mut self, path: GoalPath) {
        if self.best.is_none_or(|best| path.length < best.length) {
            self.best = Some(path);
            self.bound = path.length.saturating_sub(K::BOUND_STEP).clamp(K::left(&self.root), self.bound);
        }
    }

    /// Moves on from an iteration that is settled or has run out of nodes. Returns whether the root
    /// has moved towards the goal.
    pub fn conclude(&mut self, kernel: &K) -> bool {
        if !self.is_settled() {
            self.lower_bound += self.bound + K::BOUND_STEP - K::left(&self.root);
            self.root = K::with_left(self.root, self.bound + K::BOUND_STEP);
        }
        let shortest = self.best.filter(|_| self.is_settled());
        if let Some(path) = shortest {
            self.root = kernel.follow(self.root, path.prefix, &mut self.moves);
            (self.best, self.margin) = (None, 0);
        }
        self.bound = K::left(&self.root) + std::mem::take(&mut self.margin);
        shortest.is_some()
    }

    /// A copy that has gone the way of a path that is known to be shortest.
    pub fn branch(&self, kernel: &K, path: GoalPath) -> Self {
        let mut branch = Self { moves: self.moves.clone(), best: Some(path), ..*self };
        branch.conclude(kernel);
        branch
    }

    pub fn end(self, solved: Result<(), Stop>) -> Found {
        Found {
            solutions: solved.map(|()| vec![self.moves]),
            lower_bound: self.lower_bound,
            stats: self.stats,
        }
    }
}
