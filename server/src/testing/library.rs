//! The Coq side of testing, compiled once for each installation of Coq.

use std::fs;
use std::path::{Path, PathBuf};

use crate::digest::Digest;
use crate::error::{AtPath, Error, Result};
use crate::process::{Cancel, Launcher, Priority, retried};
use crate::prover::{Compilation, Failure, Prover, Toolchain};

/// Its full name. Nothing is imported from it, so it hides none of the user's names.
pub(crate) const LIB: &str = "RocqMutants.Testing";
const ROOT: &str = "RocqMutants";
/// One library loads faster than six.
const SOURCE: &str = concat!(
    include_str!("coq/Search.v"),
    include_str!("coq/Generators.v"),
    include_str!("coq/Decisions.v"),
    include_str!("coq/Derive.v"),
    include_str!("coq/Plan.v"),
    include_str!("coq/Compare.v"),
);

#[derive(Clone, Debug)]
pub struct TestingLibrary {
    toolchain: Toolchain,
    folder: PathBuf,
    /// Covers its text and the installation.
    pub key: Digest,
}

impl TestingLibrary {
    /// Makes `folder`, which has to exist before a REPL starts. The library itself may come later.
    pub fn new(folder: &Path, toolchain: &Toolchain) -> Result<Self> {
        let installed = fs::metadata(&toolchain.program).and_then(|file| file.modified()).at(&toolchain.program)?;
        let key =
            Digest::of((SOURCE, &toolchain.program, &toolchain.library, toolchain.version.to_string(), installed));
        fs::create_dir_all(folder).at(folder)?;
        Ok(Self { toolchain: toolchain.clone(), folder: folder.to_owned(), key })
    }

    /// What a REPL needs in order to find it.
    pub fn flags(&self) -> [String; 3] {
        ["-Q".to_owned(), self.folder.to_string_lossy().into_owned(), ROOT.to_owned()]
    }

    /// What [`Self::compile`] writes. A copy stored under [`Self::key`] does as well.
    pub fn file(&self) -> PathBuf {
        self.folder.join("Testing.vo")
    }

    pub fn compile(&self, cancel: &Cancel) -> Result<()> {
        let core = if self.toolchain.version.major < 9 { "Coq" } else { "Corelib" };
        let source = self.file().with_extension("v");
        fs::write(&source, format!("From {core} Require BinNums PrimInt63.\n{SOURCE}")).at(&source)?;
        let launcher = Launcher::new(Some(&self.folder), Priority::Normal);
        let prover = Prover { toolchain: self.toolchain.clone(), launcher, memory_limit: None };
        let flags = ["-w", "-all", "-Q", ".", ROOT].map(String::from);
        let compile = || prover.compile(&self.folder, Path::new("Testing.v"), &flags, None, cancel);
        let compiled = retried(compile, Compilation::is_lost).and_then(|compilation| {
            compilation.reply.map_err(|failure| match failure {
                Failure::Rejected(message) => Error::Internal(format!("Coq rejects the testing library: {message}")),
                lost => Error::Setup(format!("the testing library could not be compiled: {lost}")),
            })
        });
        compiled.inspect_err(|_| drop(fs::remove_file(self.file())))
    }
}
