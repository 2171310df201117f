//! Turns the sources of a Coq library that Debian ships into a project, for the benchmarks.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Output, read_tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum DebianLibrary {
    Ssreflect,
    Stdpp,
    Flocq,
    Menhirlib,
}

/// The options with which a benchmark is told where its libraries are, and which to take.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Libraries {
    /// A folder that holds the libraries, or gets them; they are only read
    #[arg(long = "libraries", default_value = "target/libraries")]
    pub folder: PathBuf,
    /// Only these libraries
    #[arg(long, value_delimiter = ',')]
    only: Vec<DebianLibrary>,
}

impl Libraries {
    pub fn chosen<'a>(&'a self, by_default: &'a [DebianLibrary]) -> &'a [DebianLibrary] {
        if self.only.is_empty() { by_default } else { &self.only }
    }
}

impl DebianLibrary {
    pub const ALL: [Self; 3] = [Self::Ssreflect, Self::Stdpp, Self::Flocq];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ssreflect => "ssreflect",
            Self::Stdpp => "stdpp",
            Self::Flocq => "flocq",
            Self::Menhirlib => "menhirlib",
        }
    }

    /// The options that bind the project's `theories` folder to the library's logical name.
    pub fn flags(self) -> [&'static str; 3] {
        match self {
            Self::Ssreflect => ["-R", "theories", "mathcomp.ssreflect"],
            // Under `-R`, some of its files would hide those of the standard library.
            Self::Stdpp => ["-Q", "theories", "stdpp"],
            Self::Flocq => ["-R", "theories", "Flocq"],
            Self::Menhirlib => ["-R", "theories", "MenhirLib"],
        }
    }

    /// The project `libraries/NAME`. If it is not there yet, the package is downloaded, but not installed.
    pub fn project_in(self, libraries: &Path) -> PathBuf {
        let project = libraries.join(self.name());
        if !project.join("_CoqProject").exists() {
            self.lay_out(&project);
        }
        project.canonicalize().expect("a real path")
    }

    /// The package in a temporary folder, and its equivalent of `theories`, which has Debian's compiled files too.
    pub fn unpack(self) -> (TempDir, PathBuf) {
        let scratch = TempDir::new().expect("a temporary folder");
        let run = |command: &mut Command| {
            let output = Output::of(command.current_dir(scratch.path()));
            assert_eq!(output.code, 0, "{command:?} failed: {}", output.stderr);
        };
        run(Command::new("apt-get").args(["download", self.package()]));
        let archive = fs::read_dir(scratch.path()).expect("a folder").flatten().next().expect("a downloaded package");
        run(Command::new("dpkg-deb").arg("--extract").arg(archive.path()).arg("."));
        let installed_as = Path::new("user-contrib").join(self.flags()[2].replace('.', "/"));
        let mut entries = walkdir::WalkDir::new(scratch.path()).into_iter().flatten();
        let theories = entries.find(|entry| entry.path().ends_with(&installed_as)).expect("the library's folder");
        (scratch, theories.into_path())
    }

    fn package(self) -> &'static str {
        match self {
            Self::Ssreflect => "libcoq-mathcomp-ssreflect",
            Self::Stdpp => "libcoq-stdpp",
            Self::Flocq => "libcoq-flocq",
            Self::Menhirlib => "libcoq-menhirlib",
        }
    }

    fn lay_out(self, project: &Path) {
        let (_unpacked, sources) = self.unpack();
        let theories = self.flags()[1];
        let mut project_file = self.flags().join(" ") + "\n";
        for (path, bytes) in read_tree(&sources) {
            if path.extension().is_some_and(|extension| extension == "v") {
                let path = Path::new(theories).join(path);
                fs::create_dir_all(project.join(&path).parent().expect("a folder")).expect("a writable folder");
                fs::write(project.join(&path), bytes).expect("a writable folder");
                project_file += &format!("{}\n", path.display());
            }
        }
        fs::write(project.join("_CoqProject"), project_file).expect("a writable folder");
    }
}
