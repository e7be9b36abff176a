//! Any bytes give boards that read back, or faults that are safe to print.
#![no_main]

use fifteen::{Position, Shape, notation::BoardReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&size, text)) = bytes.split_first() else { return };
    for board in BoardReader::new(text, Shape::new(usize::from(size / 16), usize::from(size % 16)).ok()) {
        match board {
            Ok(board) => assert_eq!(board.to_string().parse::<Position>(), Ok(board)),
            Err(fault) => assert!(!fault.to_string().contains(char::is_control)),
        }
    }
});
