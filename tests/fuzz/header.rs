//! No header, even under a sound checksum, claims more than its page can hold.
#![no_main]

use fifteen::pdb::Header;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut page = [b"FIFTEEN\x1a", bytes].concat();
    page.resize(4092, 0);
    page.extend(crc32fast::hash(&page).to_le_bytes());
    for file in [bytes, &page] {
        if let Ok(header) = Header::read(file) {
            assert!(header.name.len() + 8 * header.histogram.len() < page.len());
        }
    }
});
