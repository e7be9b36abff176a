//! Solving a board a row or a column at a time, until only its bottom right corner is left.

use std::collections::{VecDeque, hash_map::Entry};

use crate::{
    puzzle::{Move, Position, Shape},
    search::Map,
};

/// A small puzzle whose solution completes that of a large one.
pub struct Reduction {
    pub start: Position,
    pub goal: Position,
    before: Vec<Move>,
    after: Vec<Move>,
}

impl Reduction {
    /// Leaves a corner of at most `side` by `side`, where `side` is at least 2.
    pub fn new(start: &Position, goal: &Position, side: usize) -> Self {
        let shape = start.shape();
        let (top, left) = (shape.height().saturating_sub(side), shape.width().saturating_sub(side));
        // The corner must hold the blank, so aim at the goal with its blank walked there.
        let (row, column) = shape.row_column(goal.blank());
        let walk =
            [vec![Move::Up; top.saturating_sub(row)], vec![Move::Left; left.saturating_sub(column)]].concat();
        let target = goal.after(&walk).expect("the walk stays on the board");

        let mut solver = Placer::new(start);
        let (mut row, mut column) = (0, 0);
        while row < top || column < left {
            // Take the shorter line, which keeps the rest near to square.
            if column == left || row < top && shape.height() - row >= shape.width() - column {
                solver.solve_line(
                    (column..shape.width()).map(|column| row * shape.width() + column),
                    shape.width(),
                    &target,
                );
                row += 1;
            } else {
                solver.solve_line((row..shape.height()).map(|row| row * shape.width() + column), 1, &target);
                column += 1;
            }
        }

        let cells: Vec<usize> = (0..shape.cells()).filter(|&cell| !solver.locked[cell]).collect();
        let mut tiles: Vec<u16> = cells.iter().map(|&cell| target.tiles()[cell]).collect();
        tiles.sort_unstable();
        let corner = |whole: &Position| {
            let renumbered =
                cells.iter().map(|&cell| tiles.partition_point(|&tile| tile < whole.tiles()[cell]) as u16);
            Position::from_permutation(
                Shape::new(shape.width() - left, shape.height() - top).expect("two lines are left"),
                renumbered.collect(),
            )
        };
        let after = walk.iter().rev().map(|step| step.opposite()).collect();
        Self { start: corner(&solver.position), goal: corner(&target), before: solver.moves, after }
    }

    /// The whole solution, given the corner's, less the moves that cancel.
    pub fn around(&self, corner: Vec<Move>) -> Vec<Move> {
        let mut kept: Vec<Move> = Vec::new();
        for &step in self.before.iter().chain(&corner).chain(&self.after) {
            if kept.pop_if(|last| *last == step.opposite()).is_none() {
                kept.push(step);
            }
        }
        kept
    }
}

/// Brings tiles home without disturbing those that are locked.
struct Placer {
    shape: Shape,
    position: Position,
    cells_by_tile: Vec<usize>,
    locked: Vec<bool>,
    moves: Vec<Move>,
    /// For each cell, the number of the last route that reached it, and from where.
    reached: Vec<(u32, usize)>,
    routes: u32,
}

impl Placer {
    fn new(start: &Position) -> Self {
        let (shape, cells_by_tile) = (start.shape(), start.cells_by_tile());
        let (locked, reached) = (vec![false; shape.cells()], vec![(0, 0); shape.cells()]);
        Self { shape, position: start.clone(), cells_by_tile, locked, moves: Vec::new(), reached, routes: 0 }
    }

    /// Solves and locks the outermost free line. Adding `inward` to a cell steps to the next line,
    /// of which there are at least two more.
    fn solve_line(&mut self, line: impl Iterator<Item = usize>, inward: usize, goal: &Position) {
        let line: Vec<usize> = line.collect();
        let tile = |cell: usize| usize::from(goal.tiles()[cell]);
        let [.., next_to_last, last] = line[..] else { return };
        for &home in &line[..line.len() - 1] {
            self.carry(tile(home), home, &[home]);
            self.locked[home] = true;
        }
        // The last tile cannot get in without moving its neighbour, so those two go in together.
        if self.cells_by_tile[tile(last)] != last {
            let window =
                [0, 1, 2].map(|depth| [next_to_last + depth * inward, last + depth * inward]).concat();
            self.carry(tile(last), last + inward, &window);
            self.route(self.cells_by_tile[tile(last)], |cell| window.contains(&cell));
            self.turn_in([next_to_last, self.cells_by_tile[tile(last)], self.position.blank()], &window);
        }
        self.locked[last] = true;
    }

    /// Moves a tile towards `target` until it is on one of the cells of `enough`.
    fn carry(&mut self, tile: usize, target: usize, enough: &[usize]) {
        while !enough.contains(&self.cells_by_tile[tile]) {
            let (shape, cell) = (self.shape, self.cells_by_tile[tile]);
            // Of two ways forward the blank takes the nearer, so a tile zigzags, which is cheapest.
            let closer = shape
                .moves(cell)
                .map(|(_, next)| next)
                .filter(|&next| shape.distance(next, target) < shape.distance(cell, target));
            let ahead: Vec<usize> = closer.collect();
            self.route(cell, |next| ahead.contains(&next));
            self.step_to(cell);
        }
    }

    /// Takes the blank to the nearest free cell that is `wanted`, without crossing `avoid`.
    fn route(&mut self, avoid: usize, wanted: impl Fn(usize) -> bool) {
        let start = self.position.blank();
        self.routes += 1;
        self.reached[start] = (self.routes, start);
        let mut queue = VecDeque::from([start]);
        while let Some(cell) = queue.pop_front() {
            if wanted(cell) {
                let back = std::iter::successors(Some(cell), |&cell| Some(self.reached[cell].1));
                let path: Vec<usize> = back.take_while(|&cell| cell != start).collect();
                return path.into_iter().rev().for_each(|cell| self.step_to(cell));
            }
            for (_, next) in self.shape.moves(cell) {
                if next != avoid && !self.locked[next] && self.reached[next].0 != self.routes {
                    self.reached[next] = (self.routes, cell);
                    queue.push_back(next);
                }
            }
        }
        unreachable!("one tile never cuts the blank off while two lines are free");
    }

    /// Brings two tiles to the first two cells of `window` by the fewest moves within it. A state
    /// is the cells of the two tiles and of the blank.
    fn turn_in(&mut self, start: [usize; 3], window: &[usize]) {
        let mut parents = Map::from_iter([(start, start)]);
        let mut queue = VecDeque::from([start]);
        while let Some(state @ [_, _, blank]) = queue.pop_front() {
            if state[..2] == window[..2] {
                let back = std::iter::successors(Some(state), |state| Some(parents[state]));
                let path: Vec<_> = back.take_while(|&state| state != start).collect();
                return path.into_iter().rev().for_each(|[_, _, blank]| self.step_to(blank));
            }
            for (_, from) in self.shape.moves(blank).filter(|(_, from)| window.contains(from)) {
                let slid = |cell| if cell == from { blank } else { cell };
                let next = [slid(state[0]), slid(state[1]), from];
                if let Entry::Vacant(parent) = parents.entry(next) {
                    parent.insert(state);
                    queue.push_back(next);
                }
            }
        }
    }

    fn step_to(&mut self, cell: usize) {
        let blank = self.position.blank();
        let step = self.shape.move_towards(blank, cell);
        self.position.slide(step).into_iter().for_each(|tile| self.cells_by_tile[usize::from(tile)] = blank);
        self.moves.push(step);
    }
}
