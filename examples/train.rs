//! Makes the weights of a learned guide: `cargo run --release --features train --example train -- SIZE STEPS FILE`.

use std::{error::Error, time::Instant};

const SEED: u64 = 1;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [size, steps, path] = &arguments[..] else {
        return Err("give a size, the number of steps, and a file".into());
    };
    let started = Instant::now();
    let report =
        |step, length| eprintln!("step {step}, after {:.0?}: a mean of {length:.1} moves", started.elapsed());
    let weights = fifteen::train_guide(size.parse()?, steps.parse()?, SEED, report)
        .ok_or("the size must be a square of up to 7x7")?;
    Ok(std::fs::write(path, weights)?)
}
