//! Turns what a project lists into the files, flags and folders that a private copy needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use super::flags::{Flags, LoadPath};
use super::project_file::Listing;
use super::source::read_source;
use super::tree::{files_below, has_extension, is_module, is_searched, relative, walk};
use super::{FileRole, Project, ProjectFile, SupportFile, locate, references};
use crate::error::{Error, Result};

/// A project with a project file.
pub fn described(root: &Path, listing: Listing) -> Result<Project> {
    let Listing { mut flags, sources, plugins, findlib_files } = listing;
    let mut layout = Layout::new(root);
    if let Some(plugin) = plugins.iter().find(|plugin| !root.join(plugin).with_extension("cmxs").is_file()) {
        return Err(Error::Setup(format!("the plugin {} is not built: build the project once", plugin.display())));
    }
    for load_path in &mut flags.load_paths {
        load_path.folder = relative(root, &load_path.folder);
    }
    for source in &sources {
        layout.list(&relative(root, source))?;
    }
    if sources.is_empty() {
        let libraries = flags.load_paths.iter().filter(|load_path| load_path.name.is_some());
        let own = libraries.map(|load_path| load_path.folder.as_path()).filter(|folder| !folder.starts_with(".."));
        let mut folders: Vec<_> = own.collect();
        if folders.is_empty() {
            folders.push(Path::new(""));
        }
        folders.into_iter().try_for_each(|folder| layout.discover(folder))?;
    }
    layout.add_default_load_path(&mut flags, sources.is_empty());
    for load_path in &mut flags.load_paths {
        layout.add_load_path(load_path)?;
    }
    for prelude in &mut flags.preludes {
        *prelude = relative(root, &references::with_source_extension(&prelude.to_string_lossy()));
    }
    layout.support.extend(findlib_files.iter().chain(&flags.preludes).map(|file| relative(root, file)));
    layout.finish(&flags, sources.is_empty())
}

/// A folder without a project file.
pub fn folder(root: &Path) -> Result<Project> {
    described(root, Listing::default())
}

/// One file, and those beside it that may require it. The rest of its folder need not build.
pub fn lone_file(root: &Path, name: &Path) -> Result<Project> {
    if !has_extension(name, "v") || !root.join(name).is_file() {
        return Err(Error::Setup(format!("{} is not a Coq file or a folder", root.join(name).display())));
    }
    let mut layout = Layout::new(root);
    layout.add_sources(files_below(root, Path::new(""), Some(1))?);
    let mut others: Vec<_> =
        layout.roles.keys().map(|path| (path.clone(), references::files_required_by(&layout.read(path)))).collect();
    let mut pending = vec![name.to_owned()];
    while let Some(file) = pending.pop() {
        pending.extend(others.extract_if(.., |(_, required)| required.contains(&file)).map(|(path, _)| path));
        layout.roles.insert(file, FileRole::Listed);
    }
    layout.finish(&Flags { load_paths: vec![top_load_path()], ..Flags::default() }, false)
}

/// Paths are relative to `root`.
struct Layout<'a> {
    root: &'a Path,
    roles: BTreeMap<PathBuf, FileRole>,
    support: BTreeSet<PathBuf>,
    /// Every file in a load path that is copied.
    seen: Vec<PathBuf>,
}

impl<'a> Layout<'a> {
    fn new(root: &'a Path) -> Self {
        Self { root, roles: BTreeMap::new(), support: BTreeSet::new(), seen: Vec::new() }
    }

    fn list(&mut self, path: &Path) -> Result<()> {
        let files = match self.root.join(path) {
            found if found.is_dir() => self.modules_below(path)?,
            found if found.is_file() && has_extension(path, "v") => vec![path.to_owned()],
            _ => {
                return Err(Error::Setup(format!(
                    "the project file in {} lists {}, but there is no such Coq file or folder; \
                     if the project's build generates it, build the project once",
                    self.root.display(),
                    path.display()
                )));
            }
        };
        self.roles.extend(files.into_iter().map(|file| (file, FileRole::Listed)));
        Ok(())
    }

    /// Lists the files below `folder`, but for those of projects nested in it.
    fn discover(&mut self, folder: &Path) -> Result<()> {
        let mut is_root = BTreeMap::new();
        for file in self.modules_below(folder)? {
            let mut folders = file.ancestors().skip(1).filter(|above| !above.is_empty());
            let nested = folders.any(|above| {
                *is_root.entry(above.to_owned()).or_insert_with(|| locate::is_root(&self.root.join(above)))
            });
            if !nested {
                self.roles.insert(file, FileRole::Listed);
            }
        }
        Ok(())
    }

    /// As `coq_makefile` does, gives files in the root a logical name if no load path does.
    fn add_default_load_path(&self, flags: &mut Flags, discovered: bool) {
        let covers_root = |load_path: &LoadPath| match load_path.name {
            Some(_) => self.holds(&load_path.folder, Path::new("")),
            None => load_path.folder.is_empty(),
        };
        let unnamed = discovered && flags.load_paths.iter().all(|load_path| load_path.name.is_none());
        let in_root = self.roles.keys().any(|file| file.components().count() == 1);
        if (unnamed || in_root) && !flags.load_paths.iter().any(covers_root) {
            let first = flags.load_paths.iter().position(|load_path| load_path.option == "-R");
            flags.load_paths.insert(first.unwrap_or(flags.load_paths.len()), top_load_path());
        }
    }

    /// Makes the folder absolute if it is to be read in place.
    fn add_load_path(&mut self, load_path: &mut LoadPath) -> Result<()> {
        let folder = &load_path.folder;
        let is_library = load_path.name.is_some();
        let is_own = is_library && self.listed().any(|file| self.holds(folder, file));
        let files = files_below(self.root, folder, (!is_library).then_some(1))?;
        let exists = |file: &Path, extension| files.binary_search(&file.with_extension(extension)).is_ok();
        let is_built = !is_own && files.iter().all(|file| !is_module(file) || exists(file, "vo"));
        if folder.starts_with("..") && (is_built || !is_library) {
            load_path.folder = self.root.join(folder).clean();
        } else if is_library {
            let prebuilt = files.iter().filter(|file| has_extension(file, "vo") && (is_built || !exists(file, "v")));
            self.support.extend(prebuilt.cloned());
            if is_built { self.seen.extend(files) } else { self.add_sources(files) }
        } else {
            self.support.extend(files.into_iter().filter(|file| is_plugin_file(file)));
        }
        Ok(())
    }

    fn add_sources(&mut self, files: Vec<PathBuf>) {
        for file in files.iter().filter(|file| is_module(file)) {
            self.roles.entry(file.clone()).or_insert(FileRole::Unlisted);
        }
        self.seen.extend(files);
    }

    /// Adds the files that sources read, and returns them.
    fn add_references(&mut self) -> BTreeSet<PathBuf> {
        let mut found = BTreeSet::new();
        let mut pending: Vec<_> =
            self.roles.keys().chain(&self.support).filter(|file| is_module(file)).cloned().collect();
        while let Some(file) = pending.pop() {
            for name in references::files_read_by(&self.read(&file)) {
                let in_load_path = self.seen.iter().filter(|seen| seen.ends_with(&name)).cloned();
                let as_named = if name.is_absolute() { name.clone() } else { relative(self.root, &name) };
                let as_named = Some(as_named).filter(|path| self.root.join(path).is_file());
                pending.extend(in_load_path.chain(as_named).filter(|path| found.insert(path.clone())));
            }
        }
        self.support.extend(found.iter().filter(|path| path.is_relative()).cloned());
        found
    }

    fn finish(mut self, flags: &Flags, discovered: bool) -> Result<Project> {
        let (mut external, fragments): (Vec<_>, Vec<_>) =
            self.add_references().into_iter().partition(|path| path.is_absolute());
        for fragment in fragments.into_iter().filter(|_| discovered) {
            // A file made for `Load` need not compile by itself.
            self.roles.entry(fragment).and_modify(|role| *role = FileRole::Unlisted);
        }
        if self.listed().next().is_none() {
            return Err(self.no_project());
        }
        let origin = |path: &Path| self.root.join(path).clean();
        let arguments: Arc<[String]> = flags.to_arguments().into();
        let files = self.roles.iter().map(|(path, &role)| ProjectFile {
            path: path.clone(),
            origin: origin(path),
            flags: arguments.clone(),
            role,
        });
        let support = self.support.iter().filter(|path| !self.roles.contains_key(*path) && origin(path).is_file());
        let mut folders = Vec::from_iter(flags.load_paths.iter().map(|load_path| load_path.folder.clone()));
        external.extend(folders.extract_if(.., |folder| folder.is_absolute()));
        Ok(Project {
            root: self.root.to_owned(),
            files: files.collect(),
            support: support.map(|path| SupportFile { path: path.clone(), origin: origin(path) }).collect(),
            folders,
            external,
        })
    }

    fn no_project(&self) -> Error {
        let files = walk(self.root, Path::new(""), Some(4), is_searched).unwrap_or_default();
        let folders = files.iter().filter_map(|file| file.parent()).collect::<BTreeSet<_>>();
        let is_nested_root = |folder: &&Path| folder.parent().is_some() && locate::is_root(&self.root.join(folder));
        let nested: Vec<_> = folders.into_iter().filter(is_nested_root).map(Path::to_string_lossy).collect();
        let advice = match nested.as_slice() {
            [] if files.iter().any(|file| has_extension(file, "v")) => {
                "those below it are outside its load paths, or have names that are not identifiers".to_owned()
            }
            [] => "run inside a project, or name a .v file".to_owned(),
            _ => format!("name one of the projects below it: {}", nested.join(", ")),
        };
        Error::Setup(format!("no Coq project in {}: it has no .v files of its own; {advice}", self.root.display()))
    }

    fn listed(&self) -> impl Iterator<Item = &PathBuf> {
        self.roles.iter().filter(|(_, role)| **role == FileRole::Listed).map(|(path, _)| path)
    }

    fn modules_below(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        Ok(files_below(self.root, folder, None)?.into_iter().filter(|file| is_module(file)).collect())
    }

    fn holds(&self, folder: &Path, path: &Path) -> bool {
        self.root.join(path).clean().starts_with(self.root.join(folder).clean())
    }

    /// The engine reports a file that cannot be read, if it turns out to be needed.
    fn read(&self, path: &Path) -> Vec<u8> {
        read_source(&self.root.join(path)).unwrap_or_default()
    }
}

fn top_load_path() -> LoadPath {
    LoadPath::library("-R", "", "Top")
}

fn is_plugin_file(file: &Path) -> bool {
    ["cmxs", "cma", "cmo"].iter().any(|extension| has_extension(file, extension))
        || file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("META"))
}
