//! Ctrl-C: stop the searches, let them report, and then die of the signal.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use super::{console::Console, exit::Exit, output};

/// How long a search has to report what it found. Anything else is then simply ended, which is safe:
/// output is written in whole pieces, and a table appears only when it is complete.
const GRACE: Duration = Duration::from_millis(400);
/// How much longer a piece of output may take, if its reader is slow.
const PATIENCE: Duration = Duration::from_millis(400);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn catch(console: &Console) {
    let console = console.clone();
    // This fails if the signal is ignored, as in a background job, and then it stays ignored.
    let _ = ctrlc::try_set_handler(move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        console.cancel.store(true, Ordering::Relaxed);
        std::thread::sleep(GRACE);
        console.clear();
        die();
    });
}

pub fn has_come() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// A shell breaks off its loop only if the signal itself ended the program.
pub fn die() -> ! {
    output::close(PATIENCE);
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    std::process::exit(Exit::Interrupted as i32)
}
