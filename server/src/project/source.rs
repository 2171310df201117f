//! Reads a file that the user wrote.

use std::path::Path;

use crate::error::{AtPath, Error, Result};

const MOST_SOURCE_BYTES: u64 = 16 << 20;

/// Its bytes, unless it is too large.
pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    if std::fs::metadata(path).at(path)?.len() > MOST_SOURCE_BYTES {
        let limit = MOST_SOURCE_BYTES >> 20;
        return Err(Error::Setup(format!("{} is larger than the limit of {limit} MB", path.display())));
    }
    std::fs::read(path).at(path)
}
