//! One board's progress: what is proved, what is found, and the bound of the iteration under way.
//!
//! The second iteration is *loose*: it allows many more moves than are proved necessary. Each
//! solution that it finds lowers its bound, and it carries on. So the nodes that led to a solution
//! are not expanded again to prove it, and most boards need no third iteration. One that outgrows
//! its memory *retreats*: the bound falls to what is proved, and rises a step at a time as in plain
//! IDA*. A search for all solutions is never loose.

use super::{Found, kernel::Kernel};
use crate::{
    puzzle::Move,
    search::{Stats, Stop},
};

/// A way from the root to the goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival {
    pub length: u32,
    pub stretch: u64,
}

pub struct Search<K: Kernel> {
    pub board: usize,
    pub owner: usize,
    pub moves: Vec<Move>,
    /// The node at the end of `moves`. It is proved to need the moves that it has left.
    root: K::Node,
    /// No solution of the whole board is shorter.
    pub lower_bound: u32,
    /// The moves from the root that this iteration allows.
    pub bound: u32,
    /// The moves that the next iteration allows beyond those proved necessary.
    leeway: u32,
    /// The shortest arrival from this root.
    best: Option<Arrival>,
    pub stats: Stats,
}

impl<K: Kernel> Search<K> {
    pub fn new(board: usize, owner: usize, root: K::Node, leeway: u32, stats: Stats) -> Self {
        let bound = K::left(&root);
        Self { board, owner, moves: Vec::new(), root, lower_bound: bound, bound, leeway, best: None, stats }
    }

    pub fn is_solved(&self) -> bool {
        K::left(&self.root) == 0
    }

    /// The root with the moves that this iteration allows.
    pub fn first_node(&self) -> K::Node {
        K::with_left(self.root, self.bound)
    }

    pub fn is_loose(&self) -> bool {
        self.bound > K::left(&self.root)
    }

    /// Lowers the bound to what is proved necessary, from where it rises a step at a time.
    pub fn retreat(&mut self) {
        self.bound = K::left(&self.root);
    }

    /// Whether `best` is as short as is proved necessary, which ends the iteration.
    pub fn is_settled(&self) -> bool {
        self.best.is_some_and(|best| best.length == K::left(&self.root))
    }

    /// Keeps an arrival if it is the shortest yet, and from then on allows only shorter ones.
    pub fn arrive(&mut self, arrival: Arrival) {
        if self.best.is_none_or(|best| arrival.length < best.length) {
            self.best = Some(arrival);
            self.bound = arrival.length.saturating_sub(K::STEP).clamp(K::left(&self.root), self.bound);
        }
    }

    /// Moves on from an iteration that is settled or has run out of nodes. Returns whether the root
    /// has moved towards the goal.
    pub fn conclude(&mut self, kernel: &K) -> bool {
        if !self.is_settled() {
            self.lower_bound += self.bound + K::STEP - K::left(&self.root);
            self.root = K::with_left(self.root, self.bound + K::STEP);
        }
        let shortest = self.best.filter(|_| self.is_settled());
        if let Some(arrival) = shortest {
            self.root = kernel.follow(self.root, arrival.stretch, &mut self.moves);
            (self.best, self.leeway) = (None, 0);
        }
        self.bound = K::left(&self.root) + std::mem::take(&mut self.leeway);
        shortest.is_some()
    }

    /// A copy that has gone the way of an arrival that is known to be shortest.
    pub fn branch(&self, kernel: &K, arrival: Arrival) -> Self {
        let mut branch = Self { moves: self.moves.clone(), best: Some(arrival), ..*self };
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
