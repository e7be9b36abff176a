use std::fmt;

use super::{Move, Position, Shape};

/// The position to reach.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// The tiles in order, then the blank.
    #[default]
    Last,
    /// The blank, then the tiles in order.
    First,
    /// The tiles in a clockwise spiral from the top left corner, with the blank at its end.
    Snail,
    /// Any position.
    Custom(Position),
}

impl Goal {
    /// The goals that exist for every shape.
    pub const NAMED: [Self; 3] = [Self::Last, Self::First, Self::Snail];

    /// This goal on a board of `shape`, unless it is a custom goal of another shape.
    pub fn position(&self, shape: Shape) -> Option<Position> {
        let cells = shape.cells() as u16;
        let tiles = match self {
            Self::Last => (1..cells).chain([0]).collect(),
            Self::First => (0..cells).collect(),
            Self::Snail => spiral(shape),
            Self::Custom(position) => return (position.shape() == shape).then(|| position.clone()),
        };
        Some(Position::from_permutation(shape, tiles))
    }
}

fn spiral(shape: Shape) -> Vec<u16> {
    // Walk as a blank would: these moves take it right, down, left and up.
    const CLOCKWISE: [Move; 4] = [Move::Left, Move::Up, Move::Right, Move::Down];
    let mut tiles = vec![0; shape.cells()];
    let (mut cell, mut heading) = (0, 0);
    for tile in 1..shape.cells() as u16 {
        tiles[cell] = tile;
        let ahead = |turns: usize| {
            let next = shape.source(cell, CLOCKWISE[turns % 4]).filter(|&next| tiles[next] == 0)?;
            Some((next, turns))
        };
        (cell, heading) = ahead(heading).or_else(|| ahead(heading + 1)).unwrap_or((cell, heading));
    }
    tiles
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Last => f.write_str("last"),
            Self::First => f.write_str("first"),
            Self::Snail => f.write_str("snail"),
            Self::Custom(position) => position.fmt(f),
        }
    }
}
