//! What a command works on: the toolchain, the project, its settings, and the files asked for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use path_clean::PathClean;
use serde_json::Value;

use crate::engine::{Audience, Engine};
use crate::error::{AtPath, Error, Result};
use crate::process::Cancel;
use crate::project::{self, Project, Settings};
use crate::prover::Toolchain;

pub struct Setup {
    pub toolchain: Toolchain,
    pub project: Project,
    pub settings: Settings,
    /// Relative to the root: the listed files at or below the paths asked for, less those that the settings leave out.
    pub files: Vec<PathBuf>,
    /// Raised by Ctrl-C.
    pub cancel: Cancel,
}

impl Setup {
    /// Without `paths`, the whole project around the current folder.
    pub fn open(paths: &[PathBuf], coqbin: Option<&Path>) -> Result<Self> {
        let toolchain = Toolchain::find(coqbin)?;
        let here = std::env::current_dir().at("the current folder")?;
        let absolute = |path: &PathBuf| here.join(path).clean();
        paths.iter().try_for_each(|path| path.metadata().map(drop).at(path))?;
        let paths: Vec<_> = paths.iter().map(absolute).collect();
        let cancel = Cancel::on_termination().at("signal handlers")?;
        let project = project_of(&paths, &here, |start| Project::load(start, &toolchain, &cancel))?;
        let settings = Settings::load(&project.root, &Value::Null)?;
        let files = select(&project, &settings, &paths)?;
        tracing::info!(root = %project.root.display(), files = files.len(), "opened the project");
        Ok(Self { toolchain, project, settings, files, cancel })
    }

    pub fn engine(&self) -> Result<Engine> {
        Engine::new(self.toolchain.clone(), &project::cache_folder()?, Audience::Batch)
    }
}

/// The project that we stand in if it has all the paths, and else the one around them.
fn project_of(paths: &[PathBuf], here: &Path, load: impl Fn(&Path) -> Result<Project>) -> Result<Project> {
    let Some(first) = paths.first() else { return load(here) };
    let shared = first.ancestors().find(|above| paths.iter().all(|path| path.starts_with(above))).unwrap_or(first);
    if Project::is_described(here)
        && Project::root_of(here)? != Project::root_of(shared)?
        && let Ok(project) = load(here)
        && paths.iter().all(|path| !listed_at(&project, path).is_empty())
    {
        return Ok(project);
    }
    load(if Project::is_described(first) { first } else { shared })
}

fn select(project: &Project, settings: &Settings, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let everything = [project.root.clone()];
    let mut files = BTreeSet::new();
    for path in if paths.is_empty() { &everything } else { paths } {
        let refuse = |cause: String| Err(Error::Setup(format!("nothing to analyse at {}: {cause}", path.display())));
        let mut found = listed_at(project, path);
        if found.is_empty() {
            return refuse(format!("the project in {} lists no Coq file there", project.root.display()));
        }
        found.retain(|file| settings.includes_file(file));
        if found.is_empty() {
            return refuse("`include_files` or `exclude_files` in the settings leaves it out".to_owned());
        }
        files.extend(found);
    }
    Ok(files.into_iter().collect())
}

fn listed_at(project: &Project, path: &Path) -> Vec<PathBuf> {
    let wanted = project.relative(path);
    project.listed_files().map(|file| &file.path).filter(|file| file.starts_with(&wanted)).cloned().collect()
}
