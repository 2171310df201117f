//! Projects that dune builds. Dune itself says which files there are, and with which flags.

mod rules;
mod runner;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use parking_lot::Mutex;
use path_clean::PathClean;

use super::flags::LoadPath;
use super::{FileRole, Project, ProjectFile, SupportFile, flags, tree};
use crate::error::{Error, Result};
use crate::process::Cancel;
use crate::prover::Toolchain;
use rules::CoqCall;
use runner::Dune;
pub use runner::remove_builds;

/// Dune's last answer for each root. Asking takes a pass of `coqdep` over the project, too slow for each save.
static ANSWERS: Mutex<BTreeMap<PathBuf, (Survey, Project)>> = Mutex::new(BTreeMap::new());

/// What dune's answer depends on, unless rules generate files.
#[derive(PartialEq, Eq)]
struct Survey {
    toolchain: Toolchain,
    /// The text of dune's own files.
    descriptions: BTreeMap<PathBuf, Vec<u8>>,
    /// The text of the other files that those name, as `include` and `%{read:...}` do.
    named: BTreeMap<PathBuf, Vec<u8>>,
    sources: Vec<PathBuf>,
}

/// As dune chooses it: the outermost workspace, or else the outermost project. `None` unless one uses Coq.
pub fn root_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| uses_coq(above))?;
    let outermost = |name| folder.ancestors().filter(|above| above.join(name).is_file()).last();
    outermost("dune-workspace").or_else(|| outermost("dune-project"))
}

pub fn uses_coq(folder: &Path) -> bool {
    let path = folder.join("dune-project");
    let text = if path.is_file() { std::fs::read(path).unwrap_or_default() } else { Vec::new() };
    let words: Vec<_> = text.fields().collect();
    words.array_windows().any(|&[field, language]| field.ends_with(b"(using") && matches!(language, b"coq" | b"rocq"))
}

pub fn load(root: &Path, toolchain: &Toolchain, cancel: &Cancel) -> Result<Project> {
    let survey = Survey::take(root, toolchain)?;
    if let Some((_, project)) = ANSWERS.lock().get(root).filter(|(known, _)| *known == survey) {
        return Ok(project.clone());
    }
    let dune = Dune::new(root, toolchain, cancel)?;
    let calls = rules::coq_calls(&dune.rules(&survey.theory_folders())?, &dune.workspace())
        .map_err(|error| Error::Setup(format!("cannot read what `dune rules` printed: {error}")))?;
    // Findlib finds the project's own plugins where dune installs them, inside the build folder.
    let installed = dune.build_folder().join("install/default/lib");
    let project = assemble(root, &calls, &survey.sources, &installed)?;

    let origins = project.files.iter().map(|file| &file.origin).chain(project.support.iter().map(|file| &file.origin));
    let generated = origins.filter(|origin| origin.starts_with(dune.build_folder()));
    let plugins = calls.iter().flat_map(|call| &call.inputs).filter(|input| input.starts_with(&installed));
    let targets: BTreeSet<_> = generated.chain(plugins).collect();
    if targets.is_empty() {
        ANSWERS.lock().insert(root.to_owned(), (survey, project.clone()));
    } else {
        dune.build(targets.into_iter())?;
    }
    Ok(project)
}

impl Survey {
    fn take(root: &Path, toolchain: &Toolchain) -> Result<Self> {
        let files = tree::walk(root, Path::new(""), None, tree::is_searched)?;
        let is_description =
            |file: &&PathBuf| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("dune"));
        let read = |file: &PathBuf| (file.clone(), std::fs::read(root.join(file)).unwrap_or_default());
        let descriptions: BTreeMap<_, _> = files.iter().filter(is_description).map(read).collect();
        let words: BTreeSet<_> = descriptions
            .values()
            .flat_map(|text| text.fields_with(|c| c.is_whitespace() || "(){}\":/".contains(c)))
            .collect();
        let is_named = |file: &&PathBuf| file.file_name().is_some_and(|name| words.contains(name.as_encoded_bytes()));
        let named = files.iter().filter(is_named).map(read).collect();
        let sources = files.into_iter().filter(|file| tree::has_extension(file, "v")).collect();
        Ok(Self { toolchain: toolchain.clone(), descriptions, named, sources })
    }

    /// Asking only about these spares the project's OCaml programs, whose libraries may be missing.
    fn theory_folders(&self) -> Vec<PathBuf> {
        let stanzas = ["(coq.theory", "(rocq.theory", "(coq.extraction", "(rocq.extraction"];
        let theories =
            self.descriptions.iter().filter(|(_, text)| stanzas.iter().any(|stanza| text.contains_str(stanza)));
        // Dune refuses to be asked about a folder that `dirs` or `data_only_dirs` above it sets aside.
        let hides =
            |folder: &&Path| self.descriptions.get(&folder.join("dune")).is_some_and(|text| text.contains_str("dirs"));
        let folders = theories.filter_map(|(file, _)| file.parent());
        folders.map(|folder| folder.ancestors().filter(hides).last().unwrap_or(folder).to_owned()).collect()
    }
}

fn assemble(root: &Path, calls: &[CoqCall], sources: &[PathBuf], installed: &Path) -> Result<Project> {
    let context = calls.iter().map(|call| &call.folder).min_by_key(|folder| folder.components().count());
    let context = context.ok_or_else(|| Error::Setup(format!("dune compiles no Coq file in {}", root.display())))?;
    let origin = |path: &Path| Some(root.join(path)).filter(|own| own.is_file()).unwrap_or_else(|| context.join(path));
    let mut files = BTreeMap::new();
    let (mut support, mut folders) = (BTreeSet::new(), BTreeSet::new());
    for call in calls.iter().filter(|call| call.folder.starts_with(context)) {
        let place = |path: &Path| {
            let path = call.folder.join(path).clean();
            path.strip_prefix(context).map(PathBuf::from).unwrap_or(path.clone())
        };
        let path = place(&call.source);
        let mut flags =
            flags::screen(&call.options).map_err(|cause| Error::Setup(format!("{}: {cause}", path.display())))?;
        for named in flags.load_paths.iter_mut().map(|load_path| &mut load_path.folder).chain(&mut flags.preludes) {
            *named = place(named);
        }
        if flags.load_paths.iter().any(|load_path| load_path.name.is_none() && load_path.folder.is_relative()) {
            flags.load_paths.push(LoadPath::plugins(&installed.to_string_lossy()));
        }
        folders.extend(flags.load_paths.iter().map(|load_path| load_path.folder.clone()));
        let inputs = call.inputs.iter().map(|input| place(input));
        support.extend(inputs.filter(|input| input.is_relative() && !tree::has_extension(input, "vo")));
        let role = if root.join(&path).is_file() { FileRole::Listed } else { FileRole::Generated };
        files.insert(
            path.clone(),
            ProjectFile { origin: origin(&path), path, flags: flags.to_arguments().into(), role },
        );
    }
    // A later edit may `Load` a file that a theory leaves out.
    support.extend(sources.iter().filter(|file| folders.iter().any(|folder| file.starts_with(folder))).cloned());
    let support = support.into_iter().filter(|path| !files.contains_key(path));
    let support = support.map(|path| SupportFile { origin: origin(&path), path }).collect();
    let (external, folders) = folders.into_iter().partition(|folder| folder.is_absolute());
    Ok(Project { root: root.to_owned(), files: files.into_values().collect(), support, folders, external })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::Version;

    #[test]
    fn dune_is_asked_again_once_a_file_that_it_includes_changes() {
        let root = tempfile::tempdir().unwrap();
        let version = Version { major: 9, minor: 0 };
        let toolchain = Toolchain { program: "rocq".into(), version, library: PathBuf::new() };
        let after_writing = |name: &str, text: &str| {
            std::fs::write(root.path().join(name), text).unwrap();
            Survey::take(root.path(), &toolchain).unwrap()
        };
        after_writing("dune", "(rocq.theory (name T) (flags (:include flags.sexp)))");
        let first = after_writing("flags.sexp", "()");
        assert!(first == after_writing("notes.txt", "") && first != after_writing("flags.sexp", "(-noinit)"));
    }
}
