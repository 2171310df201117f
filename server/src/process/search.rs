//! Finds programs. A relative folder on the PATH would let a project supply one, so none is searched.

use std::path::PathBuf;

use crate::error::{Error, Result};

/// `purpose` completes "is needed for".
pub fn find_program(name: &str, purpose: &str) -> Result<PathBuf> {
    let found = folders_in("PATH").into_iter().find_map(|folder| which::which(folder.join(name)).ok());
    found.ok_or_else(|| Error::Setup(format!("`{name}` is needed for {purpose}, but is not on the PATH")))
}

/// The absolute folders that an environment variable lists.
pub fn folders_in(variable: &str) -> Vec<PathBuf> {
    let listed = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&listed).filter(|folder| folder.is_absolute()).collect()
}
