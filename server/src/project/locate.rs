//! Finds the root of the project around a path, and what describes that project.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use path_clean::PathClean;

use super::{SETTINGS_FILE, dune};
use crate::error::{AtPath, Result};

/// Where both exist, the first wins.
const PROJECT_FILES: [&str; 2] = ["_RocqProject", "_CoqProject"];
/// Every file that can decide which sources a project has, or their flags.
pub const DESCRIPTION_FILES: [&str; 5] = [PROJECT_FILES[0], PROJECT_FILES[1], "dune", "dune-project", "dune-workspace"];

#[derive(Debug, PartialEq, Eq)]
pub enum Description {
    /// A project file, by name.
    File(&'static str),
    Dune,
    /// Only a file from which the project's build makes its project file.
    Template(String),
    /// Nothing: every `.v` file below the root belongs to the project.
    Folder,
    /// Nothing, and one file in the root was asked for.
    LoneFile(PathBuf),
}

/// The nearest description wins, so a project nested in another is its own.
pub fn locate(start: &Path) -> Result<(PathBuf, Description)> {
    let start = std::path::absolute(start).at(start)?.clean();
    let folder = if start.is_dir() { &start } else { start.parent().unwrap_or(&start) };
    // A link belongs to the project that it stands in, and failing that to the one that it points into.
    let real = start.canonicalize().unwrap_or_else(|_| start.clone());
    let described = folder.ancestors().chain(real.ancestors()).find_map(described_at);
    let (root, description) = described.unwrap_or_else(|| match start.file_name() {
        Some(name) if !start.is_dir() => (folder, Description::LoneFile(name.into())),
        _ => (folder, Description::Folder),
    });
    Ok((root.canonicalize().at(root)?, description))
}

pub fn is_root(folder: &Path) -> bool {
    description_in(folder).is_some()
}

/// A project file beside dune's files describes the project, unless it only shows editors into `_build`.
fn described_at(folder: &Path) -> Option<(&Path, Description)> {
    let description = description_in(folder)?;
    let stands_alone = |name| !std::fs::read(folder.join(name)).unwrap_or_default().contains_str("_build");
    match description {
        Description::File(name) if stands_alone(name) => Some((folder, description)),
        _ => Some(dune::root_around(folder).map_or((folder, description), |root| (root, Description::Dune))),
    }
}

fn description_in(folder: &Path) -> Option<Description> {
    let holds = |name: &str| folder.join(name).is_file();
    if let Some(name) = PROJECT_FILES.into_iter().find(|name| holds(name)) {
        return Some(Description::File(name));
    }
    if dune::uses_coq(folder) {
        return Some(Description::Dune);
    }
    let mut templates = ["in", "template", "base", "head", "conf", "make"]
        .into_iter()
        .flat_map(|ending| PROJECT_FILES.map(|name| format!("{name}.{ending}")));
    let template = templates.find(|name| holds(name)).map(Description::Template);
    template.or_else(|| holds(SETTINGS_FILE).then_some(Description::Folder))
}
