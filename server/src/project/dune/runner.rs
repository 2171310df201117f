//! Runs dune in a folder of links to the project, so that the user's `_build` and its lock stay untouched.
//! `--build-dir` would be simpler, but with it dune cannot find the project's own plugins.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;

use crate::digest::Digest;
use crate::error::{AtPath, Error, Result};
use crate::process::{Cancel, Invocation, Launcher, Priority, find_program, folders_in};
use crate::project::cache;
use crate::prover::Toolchain;

/// A build folder that no run has used for this long is removed.
const LIFETIME: Duration = Duration::from_secs(14 * 24 * 60 * 60);
const BUILD: &str = "_build";
const LOCK: &str = "rocq-mutants.lock";
const LOCK_RETRY: Duration = Duration::from_millis(50);

pub struct Dune {
    program: Invocation,
    launcher: Launcher,
    cancel: Cancel,
    folder: PathBuf,
    /// Dune gives up on a locked build folder, so our processes take turns.
    _turn: File,
}

/// Removes the build folders that are not in use, and were last used at least `age` ago.
pub fn remove_builds(cache_folder: &Path, age: Duration) -> Result<()> {
    for folder in fs::read_dir(cache_folder.join("dune")).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let Ok(lock) = File::open(folder.join(LOCK)) else { continue };
        let used = lock.metadata().and_then(|metadata| metadata.modified()).at(&folder)?;
        if used.elapsed().unwrap_or_default() >= age && lock.try_lock().is_ok() {
            fs::remove_dir_all(&folder).at(&folder)?;
        }
    }
    Ok(())
}

impl Dune {
    pub fn new(root: &Path, toolchain: &Toolchain, cancel: &Cancel) -> Result<Self> {
        let program = find_program("dune", "a dune project")?;
        let cache_folder = cache::cache_folder()?;
        let name = Digest::of((root, &toolchain.program, &toolchain.library));
        // Hidden from dune, in case the cache is inside the project.
        let folder = cache_folder.join("dune").join(format!(".{name}"));
        cache::create_private(&folder)?;
        let turn = File::create(folder.join(LOCK)).at(&folder)?;
        while let Err(error) = turn.try_lock() {
            match error {
                TryLockError::WouldBlock => cancel.check().map(|()| std::thread::sleep(LOCK_RETRY))?,
                TryLockError::Error(error) => return Err(error).at(&folder),
            }
        }
        turn.set_modified(SystemTime::now()).at(&folder)?;
        remove_builds(&cache_folder, LIFETIME)?;

        // Dune looks for Coq on the PATH.
        let path =
            std::env::join_paths(toolchain.program.parent().map(PathBuf::from).into_iter().chain(folders_in("PATH")));
        let path = path.map_err(|error| Error::Setup(format!("{}: {error}", toolchain.program.display())))?;
        // A further signal can end dune before it has ended its children, which have groups of their own.
        let program = Invocation::new(program).asked_once_to_end().env("PATH", path).env("DUNE_CACHE", "disabled");
        let folder = folder.canonicalize().at(&folder)?;
        let launcher = Launcher::new(Some(&folder), Priority::Normal);
        let dune = Self { program, launcher, cancel: cancel.clone(), folder, _turn: turn };
        link_entries(root, &dune.workspace()).at(dune.workspace())?;
        Ok(dune)
    }

    /// The rules for everything in and below `folders`, and for all that it needs.
    pub fn rules(&self, folders: &[PathBuf]) -> Result<Vec<u8>> {
        let answer = self.folder.join("rules");
        let aliases = folders.iter().map(|folder| format!("@{}", folder.join("all").display()).into());
        self.run("rules", ["--recursive".into(), "-o".into(), answer.clone()].into_iter().chain(aliases))?;
        fs::read(&answer).at(&answer)
    }

    /// `targets` are in the build folder.
    pub fn build<'a>(&self, targets: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        self.run("build", targets.filter_map(|target| pathdiff::diff_paths(target, self.workspace())))
    }

    pub fn workspace(&self) -> PathBuf {
        self.folder.join("workspace")
    }

    pub fn build_folder(&self) -> PathBuf {
        self.workspace().join(BUILD)
    }

    fn run(&self, command: &str, arguments: impl Iterator<Item = PathBuf>) -> Result<()> {
        let options = [command, "--root", ".", "--build-dir", BUILD, "--disable-promotion", "--no-print-directory"];
        let invocation = self.program.clone().in_folder(&self.workspace()).args(options).args(arguments);
        let finished = self.launcher.run(invocation, None, &self.cancel)?;
        if finished.succeeded() {
            return Ok(());
        }
        Err(Error::Unbuildable(format!("`dune {command}` failed:\n{}", finished.stderr.trim().as_bstr())))
    }
}

/// Leaves in `workspace` its own build folder, and a link to each other entry of `root`.
fn link_entries(root: &Path, workspace: &Path) -> io::Result<()> {
    fs::create_dir_all(workspace)?;
    let names = |folder| -> io::Result<BTreeSet<_>> {
        let names = fs::read_dir(folder)?.flatten().map(|entry| entry.file_name());
        Ok(names.filter(|name| name != BUILD).collect())
    };
    let (wanted, present) = (names(root)?, names(workspace)?);
    present.difference(&wanted).try_for_each(|name| fs::remove_file(workspace.join(name)))?;
    wanted.difference(&present).try_for_each(|name| symlink(root.join(name), workspace.join(name)))
}
