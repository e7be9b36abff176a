//! The puzzle itself: shapes, positions, moves, goals and symmetry.
//!
//! Cells are numbered in reading order from 0, and the blank is tile 0.

mod board;
mod frame;
mod goal;
mod moves;
mod position;
mod random;
mod shape;

pub use board::Board;
pub(crate) use frame::Frame;
pub use goal::Goal;
pub use moves::{Metric, Move};
pub use position::{IllegalMove, Position, TileError};
pub use random::Shuffler;
pub use shape::{Shape, ShapeError};
