//! Any bytes give boards that read back, or faults that have a line and are safe to print.
#![no_main]

use fifteen::{
    Position, Shape,
    notation::{EntryReader, ReadOptions},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [size, flags, text @ ..] = bytes else { return };
    let mut options = ReadOptions::default();
    options.size = Shape::new(usize::from(size / 16), usize::from(size % 16)).ok();
    options.header = flags & 1 != 0;
    options.pairs = flags & 2 != 0;
    for entry in EntryReader::new(text, options).flatten() {
        match entry.start {
            Ok(board) => assert_eq!(board.to_string().parse::<Position>(), Ok(board)),
            Err(fault) => assert!(fault.line > Some(0) && !fault.to_string().contains(char::is_control)),
        }
    }
});
