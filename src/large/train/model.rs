//! The weights while they are learned, by Adam on batches.
//!
//! A weight is a sum of parameters that it shares with similar inputs, such as all those of its
//! tile in its row, so that each example teaches many inputs. Estimates always come from the rounded
//! network, so the training allows for the rounding.

use super::Example;
use crate::{
    large::{
        beam::MOVE,
        network::{HALF, Network, SQUARE_SHIFT, UNITS, Weights, adds, reflected, score},
    },
    puzzle::Shuffler,
    sys::{Cpu, Lanes, Task},
};

/// The units, then the linear term, then padding to whole vectors.
const WIDTH: usize = HALF + 16;
const LINEAR: usize = HALF;
const FACTORS: usize = 8;

/// In the units of a rounded weight: the parameters' spread at the start, and the most that one
/// moves in a step. The rate falls in a straight line, to this share of it.
const FIRST_SPREAD: f32 = 2.0;
const RATE: f32 = 0.05;
const LAST_RATE: f32 = 0.01;
const WARM_UP_STEPS: f32 = 200.0;
const WEIGHT_DECAY: f32 = 0.002;
/// An error of more moves than this counts as this many.
const LARGEST_ERROR: f32 = 4.0;
/// Adam's usual constants.
const MEAN_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.999;
const EPSILON: f32 = 1e-3;
/// Keeps the running means of an idle unit out of the subnormal numbers, which are slow.
const TINY: f32 = 1e-20;

type Values = [f32; WIDTH];

#[derive(Clone)]
struct Parameter {
    value: Values,
    gradient: Values,
    /// Adam's running means of the gradient and of its square.
    mean: Values,
    square: Values,
}

pub struct Model {
    side: usize,
    parameters: Vec<Parameter>,
    /// For each input, the parameters that add up to its weights.
    factors: Vec<[usize; FACTORS]>,
    pub weights: Vec<Weights>,
    pub network: Network,
    steps: i32,
    /// For each example of the batch, the gradient by the sums of each half.
    slopes: Vec<Values>,
    /// For each input, the slopes that it takes part in.
    uses: Vec<Vec<u32>>,
    reflections: Vec<usize>,
}

impl Model {
    pub fn new(side: usize, shuffler: &mut Shuffler) -> Self {
        let cells = side * side;
        let mut numbers = std::collections::BTreeMap::new();
        let mut factors_of = |input: usize| {
            let (tile, cell) = (input / cells, input % cells);
            let (home, place) = ([tile / side, tile % side], [cell / side, cell % side]);
            let keys = [
                (tile, cell),
                (tile, place[0]),
                (tile, place[1]),
                (home[0], cell),
                (home[1], cell),
                (home[0], place[0]),
                (home[1], place[1]),
                (0, cell),
            ];
            std::array::from_fn(|kind| {
                let next = numbers.len();
                *numbers.entry((kind, keys[kind])).or_insert(next)
            })
        };
        let factors: Vec<[usize; FACTORS]> = (0..cells * cells).map(&mut factors_of).collect();
        let zero = [0.0; WIDTH];
        let mut parameters =
            vec![Parameter { value: zero, gradient: zero, mean: zero, square: zero }; numbers.len()];
        for parameter in &mut parameters {
            parameter.value[..HALF].fill_with(|| FIRST_SPREAD * (shuffler.below(2001) as f32 / 1000.0 - 1.0));
        }
        // The linear term starts as the Manhattan distance, half of it from each view.
        for (input, factors) in factors.iter().enumerate() {
            let (tile, cell) = (input / cells, input % cells);
            let distance = (tile / side).abs_diff(cell / side) + (tile % side).abs_diff(cell % side);
            parameters[factors[0]].value[LINEAR] = (distance as i32 * MOVE / 2) as f32;
        }
        let weights = vec![Weights { linear: 0, units: [0; HALF] }; factors.len()];
        let mut model = Self {
            side,
            parameters,
            network: Network::new(side, &weights),
            weights,
            steps: 0,
            slopes: Vec::new(),
            uses: vec![Vec::new(); factors.len()],
            reflections: (0..factors.len()).map(|input| reflected(input, side)).collect(),
            factors,
        };
        model.round();
        model
    }

    /// Takes one step on a batch. The rate falls as `progress` goes from 0 to 1.
    pub fn learn(&mut self, batch: &[&Example], progress: f32) {
        Cpu::best().run(Step { model: self, batch, progress });
    }

    #[inline(always)]
    fn find_slopes(&mut self, batch: &[&Example]) {
        let cells = self.side * self.side;
        self.slopes.resize(2 * batch.len(), [0.0; WIDTH]);
        self.uses.iter_mut().for_each(Vec::clear);
        for (number, example) in batch.iter().enumerate() {
            let (sums, linear) = self.network.sums(example.tiles.iter().map(|&tile| usize::from(tile)));
            let error = (score(linear, |unit| sums.0[unit]) - example.target) as f32 / MOVE as f32;
            let error = error.clamp(-LARGEST_ERROR, LARGEST_ERROR);
            for (half, sums) in sums.0.chunks(UNITS / 2).enumerate() {
                let slopes = &mut self.slopes[2 * number + half];
                for (unit, (slope, &sum)) in slopes.iter_mut().zip(sums).enumerate() {
                    let sign = if adds(unit) { 2.0 } else { -2.0 } / (1 << SQUARE_SHIFT) as f32;
                    *slope = error * sign * f32::from(sum.max(0));
                }
                slopes[LINEAR] = error;
            }
            for (cell, &tile) in example.tiles.iter().enumerate().filter(|&(_, &tile)| tile != 0) {
                let input = usize::from(tile) * cells + cell;
                self.uses[input].push(2 * number as u32);
                self.uses[self.reflections[input]].push(2 * number as u32 + 1);
            }
        }
    }

    #[inline(always)]
    fn descend(&mut self, progress: f32) {
        for (uses, factors) in self.uses.iter().zip(&self.factors) {
            let mut gradient = [0.0; WIDTH];
            for &slope in uses {
                add(&mut gradient, &self.slopes[slope as usize]);
            }
            for &factor in factors {
                add(&mut self.parameters[factor].gradient, &gradient);
            }
        }
        self.steps += 1;
        let rate = RATE
            * (1.0 - progress).max(LAST_RATE)
            * (self.steps as f32 / WARM_UP_STEPS).min(1.0)
            * (1.0 - SQUARE_KEPT.powi(self.steps)).sqrt();
        let keep = 1.0 - rate * WEIGHT_DECAY;
        for Parameter { value, gradient, mean, square } in &mut self.parameters {
            for index in 0..WIDTH {
                mean[index] = MEAN_KEPT * mean[index] + (1.0 - MEAN_KEPT) * gradient[index] + TINY;
                square[index] = SQUARE_KEPT * square[index]
                    + (1.0 - SQUARE_KEPT) * gradient[index] * gradient[index]
                    + TINY;
                value[index] = value[index] * if index < HALF { keep } else { 1.0 }
                    - rate * mean[index] / (square[index].sqrt() + EPSILON);
            }
            *gradient = [0.0; WIDTH];
        }
    }

    #[inline(always)]
    fn round(&mut self) {
        for (weights, factors) in self.weights.iter_mut().zip(&self.factors) {
            let mut sum = [0.0; WIDTH];
            for &factor in factors {
                add(&mut sum, &self.parameters[factor].value);
            }
            for (weight, value) in weights.units.iter_mut().zip(sum) {
                // Adding this leaves the nearest integer in the low bits, which unlike a cast vectorises.
                *weight = (value.clamp(-127.0, 127.0) + 12_582_912.0).to_bits() as i8;
            }
            weights.linear = sum[LINEAR].round() as i16;
        }
        self.network.set(&self.weights);
    }
}

#[inline(always)]
fn add(sum: &mut Values, more: &Values) {
    for index in 0..WIDTH {
        sum[index] += more[index];
    }
}

struct Step<'a> {
    model: &'a mut Model,
    batch: &'a [&'a Example],
    progress: f32,
}

impl Task for Step<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        self.model.find_slopes(self.batch);
        self.model.descend(self.progress);
        self.model.round();
    }
}
