//! The boards that the guide learns from, and their labels.

use super::Example;
use crate::{
    large::{
        beam::{Beam, MOVE, Settings},
        network::{Network, Sums},
    },
    puzzle::{Goal, Position, Shape, Shuffler},
    search::{Control, Monitor},
    sys::Cpu,
};

/// The beam that labels a board. A narrower one can fail to make headway at all.
const LABEL_WIDTH: usize = 8;
const LABEL_MOVES: usize = 12;
/// The shortest walk, and the longest as a multiple of the cells squared.
const SHORTEST_WALK: f32 = 8.0;
const LONGEST_WALK: f32 = 6.0;
/// At first the longest walk is only this power of that. It is whole after a twentieth of the steps.
const FIRST_EXPONENT: f32 = 0.3;
const EXPONENT_GROWTH: f32 = 14.0;
/// The most random moves between two steps of an episode.
const MOST_RANDOM_MOVES: usize = 3;
/// An episode has a step for this many moves of its walk.
const WALK_PER_STEP: usize = 16;
/// One episode in this many scrambles only a rectangle in the corner, as smaller boards do.
const RECTANGLE_ODDS: usize = 6;

pub fn goal(width: usize, height: usize) -> Position {
    Shape::new(width, height)
        .ok()
        .and_then(|shape| Goal::First.position(shape))
        .expect("the sides are in range")
}

pub struct Episodes {
    side: usize,
    beam: Beam<Sums>,
    board: Position,
    steps_left: usize,
}

impl Episodes {
    pub fn new(side: usize) -> Self {
        let board = goal(side, side);
        Self { side, beam: Beam::new(board.shape()), board, steps_left: 0 }
    }

    /// Labels the board in hand, and moves on along the labelling beam's way.
    pub fn next(&mut self, network: &Network, progress: f32, shuffler: &mut Shuffler) -> Example {
        if self.steps_left == 0 {
            self.begin(progress, shuffler);
        }
        let settings = Settings {
            cpu: Cpu::best(),
            width: LABEL_WIDTH,
            levels: LABEL_MOVES,
            turn: 0,
            noise: 0,
            seed: 0,
        };
        let (guide, monitor) = (network.guide(self.board.shape()), &mut Monitor::new(Control::default(), 0));
        let way = self
            .beam
            .search(&guide, self.board.tiles(), self.board.blank(), settings, monitor)
            .expect("it has no limits");
        let target = MOVE * way.moves.len() as i32 + if way.is_done { 0 } else { way.score.max(MOVE) };
        let target = target.min(self.ceiling());
        let example = Example { tiles: self.board.tiles().to_vec(), target };

        let end = self.board.after(&way.moves).expect("a way is legal");
        let random_moves = shuffler.below(MOST_RANDOM_MOVES + 1);
        self.board = shuffler.walk(&end, random_moves);
        self.steps_left = if way.is_done { 0 } else { self.steps_left - 1 };
        example
    }

    /// A generous score for the board in hand. Where a beam is stuck each label is above the last,
    /// and without a ceiling they would all rise for ever.
    fn ceiling(&self) -> i32 {
        let tiles = self.board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
        let manhattan: usize =
            tiles.map(|(cell, &tile)| self.board.shape().distance(cell, tile.into())).sum();
        MOVE * (10 + (5 * manhattan).min(manhattan * 3 / 2 + self.side * self.side)) as i32
    }

    /// Starts from a walk of log-uniform length. The longest grows at first: if far boards make
    /// nearly all the labels before near ones are known, every estimate drifts up.
    fn begin(&mut self, progress: f32, shuffler: &mut Shuffler) {
        let mut sides = [self.side; 2];
        if shuffler.below(RECTANGLE_ODDS) == 0 {
            sides = sides.map(|side| 2 + shuffler.below(side - 1));
        }
        let small = goal(sides[0], sides[1]);
        let cells = small.shape().cells();
        let longest = (LONGEST_WALK * (cells * cells) as f32)
            .powf((FIRST_EXPONENT + EXPONENT_GROWTH * progress).min(1.0))
            .max(SHORTEST_WALK);
        let length =
            (SHORTEST_WALK * (longest / SHORTEST_WALK).powf(shuffler.below(1000) as f32 / 1000.0)) as usize;
        let small =
            if length > cells * cells { shuffler.uniform(&small) } else { shuffler.walk(&small, length) };
        let embedded = |cell: usize| cell / sides[0] * self.side + cell % sides[0];
        let mut tiles: Vec<u16> = (0..self.side.pow(2) as u16).collect();
        for (cell, &tile) in small.tiles().iter().enumerate() {
            tiles[embedded(cell)] = embedded(tile.into()) as u16;
        }
        self.board = Position::from_permutation(self.board.shape(), tiles);
        self.steps_left = (1 + length / WALK_PER_STEP).min(self.side.pow(3) / LABEL_MOVES);
    }
}
