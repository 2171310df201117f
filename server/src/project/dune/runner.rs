//! Runs dune with a build folder of our own, so that the user's `_build` and its lock stay untouched.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;

use crate::digest::Digest;
use crate::error::{AtPath, Error, Result};
use crate::process::{Cancel, Invocation, Launcher, Priority};
use crate::project::{cache, find_program};
use crate::prover::Toolchain;

/// A build folder that no run has used for this long is removed.
const LIFETIME: Duration = Duration::from_secs(14 * 24 * 60 * 60);
const LOCK: &str = "rocq-mutants.lock";

pub struct Dune {
    program: Invocation,
    launcher: Launcher,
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
    pub fn new(root: &Path, toolchain: &Toolchain) -> Result<Self> {
        let program = find_program("dune", "a dune project")?;
        let cache_folder = cache::cache_folder()?;
        let name = Digest::of((root, &toolchain.program, &toolchain.library));
        let folder = cache_folder.join("dune").join(name.to_string());
        cache::create_private(&folder)?;
        let turn = File::create(folder.join(LOCK)).at(&folder)?;
        turn.lock().and_then(|()| turn.set_modified(SystemTime::now())).at(&folder)?;
        remove_builds(&cache_folder, LIFETIME)?;

        // Dune looks for Coq on the PATH.
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let inherited = std::env::split_paths(&inherited).filter(|folder| folder.is_absolute());
        let path = std::env::join_paths(toolchain.program.parent().map(PathBuf::from).into_iter().chain(inherited));
        let path = path.map_err(|error| Error::Setup(format!("{}: {error}", toolchain.program.display())))?;
        let program = Invocation::new(program).in_folder(root).env("PATH", path).env("DUNE_CACHE", "disabled");
        let folder = folder.canonicalize().at(&folder)?;
        Ok(Self { program, launcher: Launcher::new(Some(&folder), Priority::Normal), folder, _turn: turn })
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
        self.run("build", targets.cloned())
    }

    pub fn build_folder(&self) -> PathBuf {
        self.folder.join("build")
    }

    fn run(&self, command: &str, arguments: impl Iterator<Item = PathBuf>) -> Result<()> {
        let options = [command, "--root", ".", "--disable-promotion", "--no-print-directory", "--build-dir"];
        let invocation = self.program.clone().args(options).args([self.build_folder()]).args(arguments);
        let finished = self.launcher.run(invocation, None, &Cancel::default())?;
        if finished.succeeded() {
            return Ok(());
        }
        Err(Error::Unbuildable(format!("`dune {command}` failed:\n{}", finished.stderr.trim().as_bstr())))
    }
}
