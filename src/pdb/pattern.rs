//! The abstraction that one table solves, and its name.

use std::fmt;

use super::cells::{Cells, MAX_CELLS, members};
use crate::puzzle::{Board, Metric, Shape};

/// The most tiles of a single-tile pattern: 8! ranks fit in 16 bits.
pub const MAX_TILES: usize = 8;
/// The most classes of a multi-tile pattern: a class fits in three bits.
pub const MAX_CLASSES: usize = 8;
/// The most tiles that a multi-tile pattern leaves out.
const MAX_LEFT_OUT: usize = 5;
/// The most arrangements of the tracked tiles: 7 tiles on 25 cells, rounded up.
const MAX_ARRANGEMENTS: f64 = 2.5e9;

/// The tiles that a table tracks. Tiles of one class are not told apart.
///
/// In the single-tile metric each class is one tile, and only moves of tracked tiles count, so
/// tables of disjoint patterns add up. In the multi-tile metric every move counts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    pub shape: Shape,
    pub home: usize,
    pub metric: Metric,
    pub classes: Vec<Cells>,
}

impl Pattern {
    pub fn single_tile(shape: Shape, home: usize, tiles: Cells) -> Self {
        Self {
            shape,
            home,
            metric: Metric::SingleTile,
            classes: members(tiles).map(|cell| 1 << cell).collect(),
        }
    }

    /// The home cells of the tracked tiles.
    pub fn tiles(&self) -> Cells {
        self.classes.iter().sum()
    }

    pub fn size(&self) -> usize {
        self.tiles().count_ones() as usize
    }

    pub fn class_of(&self, label: usize) -> Option<usize> {
        self.classes.iter().position(|class| class >> label & 1 == 1)
    }

    /// The bits that it takes to name a class.
    pub fn class_bits(&self) -> usize {
        if self.classes.len() <= 4 { 2 } else { 3 }
    }

    /// Says why no table can be built, if that is so.
    pub fn check_size(&self) -> Result<(), String> {
        let (size, cells) = (self.size(), self.shape.cells());
        let factorial = |n: usize| (1..=n).map(|factor| factor as f64).product::<f64>();
        let alike: f64 = self.classes.iter().map(|class| factorial(class.count_ones() as usize)).product();
        let placed = size + usize::from(self.metric == Metric::MultiTile);
        let arrangements = factorial(cells) / factorial(cells - placed) / alike;
        match self.metric {
            Metric::SingleTile if size > MAX_TILES => {
                Err(format!("a pattern has at most {MAX_TILES} tiles, and one has {size}"))
            }
            Metric::MultiTile if cells > Board::MAX_CELLS => {
                Err(format!("multi-tile tables cover at most {} cells", Board::MAX_CELLS))
            }
            Metric::MultiTile if self.classes.len() > MAX_CLASSES || cells - placed > MAX_LEFT_OUT => {
                Err(format!(
                    "multi-tile tables take at most {} groups, the last of at most {MAX_LEFT_OUT} tiles",
                    MAX_CLASSES + 1
                ))
            }
            Metric::MultiTile if size * self.class_bits() > 30 => {
                Err("with over five groups, all but the last hold at most 10 tiles".into())
            }
            _ if arrangements > MAX_ARRANGEMENTS => Err(format!(
                "a table of {size} tiles would have {:.1} billion arrangements, and the limit is {} billion",
                arrangements / 1e9,
                MAX_ARRANGEMENTS / 1e9
            )),
            _ => Ok(()),
        }
    }

    /// The inverse of `to_string`, for patterns that can be built.
    pub fn from_name(name: &str) -> Option<Self> {
        let [shape, metric, layout] = *name.split('-').collect::<Vec<_>>() else { return None };
        let shape = standard_shape(shape).filter(|shape| shape.cells() == layout.len())?;
        let home = layout.find('0')?;
        let groups = groups_of(layout);
        let pattern = match Metric::ALL.into_iter().find(|known| known.name() == metric)? {
            Metric::SingleTile => Self::single_tile(shape, home, *groups.first()?),
            metric => Self { shape, home, metric, classes: groups },
        };
        (pattern.size() > 0 && pattern.to_string() == name && pattern.check_size().is_ok()).then_some(pattern)
    }
}

/// Reads a shape that tables can have.
pub fn standard_shape(text: &str) -> Option<Shape> {
    text.parse().ok().filter(|shape: &Shape| shape.cells() <= MAX_CELLS && shape.width() <= shape.height())
}

/// The cells marked `a`, those marked `b`, and so on.
pub fn groups_of(layout: &str) -> Vec<Cells> {
    let marked = |letter| layout.match_indices(letter).map(|(cell, _)| 1 << cell).sum();
    ('a'..'x').map(marked).take_while(|&group| group != 0).collect()
}

/// Writes `3x3-stm-0aaaaxxxx`: for each cell, `0` for the blank's home, `x` for a tile that is left
/// out, and otherwise `a`, or in the multi-tile metric the letter of the class.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mark = |cell| match (self.class_of(cell), self.metric) {
            (None, _) if cell == self.home => '0',
            (None, _) => 'x',
            (Some(_), Metric::SingleTile) => 'a',
            (Some(class), Metric::MultiTile) => char::from(b'a' + class as u8),
        };
        let layout: String = (0..self.shape.cells()).map(mark).collect();
        write!(f, "{}-{}-{layout}", self.shape, self.metric.name())
    }
}
