//! Where text goes: standard output, standard error, the log, and report files.

use std::fs::{self, File, Permissions};
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{AtPath, Error, Result};
use crate::project::{DESCRIPTION_FILES, SETTINGS_FILE, has_extension};
use crate::report::wording::printable;

/// The formats of the commands that write no full report.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum PlainFormat {
    Human,
    Json,
}

/// Where a result goes.
pub enum Destination {
    StandardOutput,
    /// Replaced whole, or not at all.
    File(PathBuf),
    /// A pipe or a device.
    Stream(PathBuf),
}

impl Destination {
    /// Fails now, and not after a long run, if `path` cannot be written.
    pub fn new(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| *path != "-") else { return Ok(Self::StandardOutput) };
        if path.is_dir() {
            return Err(Error::Setup(format!("{} is a folder; --output takes a file", path.display())));
        }
        let is_named = |name: &&str| path.file_name().is_some_and(|file| file == *name);
        if has_extension(path, "v") || DESCRIPTION_FILES.iter().chain([&SETTINGS_FILE]).any(is_named) {
            return Err(Error::Setup(format!("--output names the report, which is not to replace {}", path.display())));
        }
        // `/dev/stdout` can stand for a regular file, which holds the output of others too.
        if path.starts_with("/dev/fd") || path.parent() == Some(Path::new("/dev")) || path.exists() && !path.is_file() {
            return Ok(Self::Stream(path.to_owned()));
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path)).at(path)?;
        draft_beside(&target).map_err(|error| io::Error::from(error.kind())).at(path)?;
        Ok(Self::File(target))
    }

    pub fn has_colour(&self) -> bool {
        let wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        matches!(self, Self::StandardOutput) && wanted && io::stdout().is_terminal()
    }

    pub fn write(&self, text: &str) -> Result<()> {
        match self {
            Self::StandardOutput => print(text),
            Self::File(path) => replace(path, text).at(path),
            Self::Stream(path) => {
                File::options().append(true).open(path).and_then(|mut to| to.write_all(text.as_bytes())).at(path)
            }
        }
    }
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.at("standard output"),
    }
}

/// A message on standard error. Later lines are indented, so that they read as part of it.
pub fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{}", message.lines().map(printable).collect::<Vec<_>>().join("\n  | "));
}

pub fn warn(place: &str, text: &str) {
    say(&printable(&format!("warning: {place}: {text}")));
}

/// Logs to standard error if `$ROCQ_MUTANTS_LOG` is a level, such as `debug`.
pub fn start_log() {
    let Some(level) = std::env::var("ROCQ_MUTANTS_LOG").ok().filter(|level| !level.is_empty()) else { return };
    match level.parse::<tracing::Level>() {
        Ok(level) => tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).init(),
        Err(_) => say("warning: ROCQ_MUTANTS_LOG is none of error, warn, info, debug and trace"),
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = draft_beside(path)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let permissions = fs::metadata(path).map_or(Permissions::from_mode(0o666), |old| old.permissions());
    tempfile::Builder::new().permissions(permissions).tempfile_in(path.parent().unwrap_or(path))
}
