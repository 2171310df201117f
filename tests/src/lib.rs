//! What the end-to-end tests and the benchmarks share: the binary, and throw-away projects.

pub mod boundaries;
pub mod debian_library;
pub mod faulty_coq;
pub mod generated;
pub mod harmless_edit;
pub mod lsp_client;
pub mod plain_build;
pub mod processes;
pub mod random_editing;
pub mod report;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// The top of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ has a parent")
}

/// `$ROCQ_MUTANTS_BINARY`, or else the binary built with the caller's own profile.
pub fn binary() -> &'static Path {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        std::env::var_os("ROCQ_MUTANTS_BINARY").map(PathBuf::from).unwrap_or_else(|| {
            let build = escargot::CargoBuild::new().manifest_path(repository().join("Cargo.toml"));
            build.bin("rocq-mutants").current_release().run().expect("the binary builds").path().to_owned()
        })
    });
    &BINARY
}

/// A project with a cache of its own, in a folder whose name has a space and an accent.
pub struct Sandbox {
    scratch: TempDir,
    pub root: PathBuf,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let scratch = TempDir::new().expect("a temporary folder");
        let root = scratch.path().canonicalize().expect("a real path").join("my projéct");
        fs::create_dir(&root).expect("a project folder");
        let sandbox = Self { scratch, root };
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    pub fn with_generated(files: &[(String, String)]) -> Self {
        Self::with_files(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>())
    }

    /// `folder` is absolute, or relative to the top of this repository.
    pub fn copy_of(folder: impl AsRef<Path>) -> Self {
        let sandbox = Self::with_files(&[]);
        for (path, bytes) in read_tree(&repository().join(folder)) {
            sandbox.write(path, bytes);
        }
        sandbox
    }

    pub fn cache(&self) -> PathBuf {
        self.scratch.path().join("cache")
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().expect("a file has a folder")).expect("a writable project");
        fs::write(path, contents).expect("a writable project");
    }

    /// Writes a shell script that can be run, and returns where it is.
    pub fn script(&self, path: &str, body: &str) -> PathBuf {
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(0o755)).expect("a file of ours");
        self.root.join(path)
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).expect("a readable file")
    }

    /// The binary, set to run in the project.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary());
        command.args(arguments).current_dir(&self.root).env("ROCQ_MUTANTS_CACHE", self.cache());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(&mut self.command(arguments))
    }

    /// The JSON report of a `run` that ends with verdicts, and works out nothing else.
    pub fn report(&self, arguments: &[&str]) -> Value {
        self.explained_report(&[&["--no-explain"], arguments].concat())
    }

    pub fn explained_report(&self, arguments: &[&str]) -> Value {
        let output = self.run(&[&["run", "--format", "json"], arguments].concat());
        assert!(matches!(output.code, 0 | 2), "exit {}: {}", output.code, output.stderr);
        serde_json::from_str(&output.stdout).expect("a JSON report")
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program starts");
        Self {
            code: output.status.code().expect("no signal ends the program"),
            stdout: String::from_utf8_lossy_owned(output.stdout),
            stderr: String::from_utf8_lossy_owned(output.stderr),
        }
    }
}

/// Every file below `folder`, by relative path.
pub fn read_tree(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.expect("a readable folder"));
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files
        .map(|path| (path.strip_prefix(folder).expect("a path below").to_owned(), fs::read(&path).expect("a file")))
        .collect()
}
