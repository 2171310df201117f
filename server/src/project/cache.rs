//! Where we keep things between runs.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{AtPath, Error, Result};

/// `$ROCQ_MUTANTS_CACHE`, or our folder in the user's cache. It may not exist yet.
pub fn cache_folder() -> Result<PathBuf> {
    if let Some(folder) = std::env::var_os("ROCQ_MUTANTS_CACHE").filter(|folder| !folder.is_empty()) {
        return std::path::absolute(&folder).at(&folder);
    }
    let user = etcetera::choose_base_strategy()
        .map_err(|_| Error::Setup("there is no home folder: name a cache folder in $ROCQ_MUTANTS_CACHE".to_owned()))?;
    Ok(user.cache_dir().join(env!("CARGO_PKG_NAME")))
}

/// Creates `folder`, and those above it, for this user alone.
pub fn create_private(folder: &Path) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).at(folder)
}
