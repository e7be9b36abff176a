//! The trainer of the learned guides: approximate value iteration on the program's own searches.
//!
//! A board's label is a few moves, plus the least estimate that a narrow beam reaches in as many,
//! or the exact count if it meets the goal. So knowledge spreads outwards from the goal. No other
//! solver's boards or answers are used.

mod episodes;
mod model;

use self::{episodes::Episodes, model::Model};
use super::{
    beam::{Beam, Settings},
    network::{MAX_SIDE, Network, Weights},
};
use crate::{
    puzzle::{Shape, Shuffler},
    search::{Control, Monitor},
    sys::Cpu,
};

/// Each step labels this many boards, and then learns from a batch drawn from the latest ones.
const LABELS_PER_STEP: usize = 256;
const BATCH: usize = 1024;
const REPLAYED: usize = 1 << 16;

/// A board of the square, as the label on each cell, and the score that it should get.
#[derive(Clone)]
struct Example {
    tiles: Vec<u16>,
    target: i32,
}

/// The boards on which progress is measured, and the width of their beam.
const TEST_BOARDS: usize = 300;
const TEST_WIDTH: usize = 400;
const REPORTS: usize = 10;

/// Trains the guide of a square `shape` of up to 7x7, and returns the contents of its file. Ten
/// times on the way, `report` gets the step and the mean length of the guide's solutions.
pub fn train_guide(
    shape: Shape,
    steps: usize,
    seed: u64,
    mut report: impl FnMut(usize, f64),
) -> Option<Vec<u8>> {
    let side = Some(shape.width()).filter(|&side| side == shape.height() && side <= MAX_SIDE)?;
    let mut shuffler = Shuffler::new(seed);
    let mut model = Model::new(side, &mut shuffler);
    let mut episodes = Episodes::new(side);
    let mut examples: Vec<Example> = Vec::new();
    let mut labelled = 0;
    for step in 0..steps {
        let progress = step as f32 / steps as f32;
        for _ in 0..LABELS_PER_STEP {
            let example = episodes.next(&model.network, progress, &mut shuffler);
            match examples.get_mut(labelled % REPLAYED) {
                Some(oldest) => *oldest = example,
                None => examples.push(example),
            }
            labelled += 1;
        }
        let drawn: Vec<&Example> = (0..BATCH).map(|_| &examples[shuffler.below(examples.len())]).collect();
        model.learn(&drawn, progress);
        if (step + 1) % steps.div_ceil(REPORTS) == 0 {
            report(step + 1, mean_length(&model.network, side));
        }
    }
    Some(model.weights.iter().flat_map(Weights::bytes).collect())
}

/// The mean length of its solutions of some uniform boards. One that it fails counts as very long.
fn mean_length(network: &Network, side: usize) -> f64 {
    let goal = episodes::goal(side, side);
    let (guide, mut beam) = (network.guide(goal.shape()), Beam::new(goal.shape()));
    let settings =
        Settings { cpu: Cpu::best(), width: TEST_WIDTH, levels: 2 * side.pow(3), turn: 0, noise: 0, seed: 0 };
    let mut shuffler = Shuffler::new(0);
    let length = |_| {
        let board = shuffler.uniform(&goal);
        let way = beam.search(
            &guide,
            board.tiles(),
            board.blank(),
            settings,
            &mut Monitor::new(Control::default(), 0),
        );
        way.map_or(settings.levels, |way| way.moves.len())
    };
    (0..TEST_BOARDS).map(length).sum::<usize>() as f64 / TEST_BOARDS as f64
}
