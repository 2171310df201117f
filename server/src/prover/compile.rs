//! Runs `coqc` and `coqdep`, and reads what they print.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;

use super::failure::split_at_error;
use super::{Failure, Repl, Reply, Tool, Toolchain};
use crate::error::{Error, Result};
use crate::process::{Cancel, Ending, Launcher};
use crate::syntax::{Span, one_line};

/// Makes `Qed` in a section say which variables the proof used.
const SUGGEST_USING: [&str; 2] = ["-set", "Suggest Proof Using"];

/// A toolchain, with the launcher that confines it.
#[derive(Clone, Debug)]
pub struct Prover {
    pub toolchain: Toolchain,
    pub launcher: Launcher,
    /// The most bytes that one process may hold.
    pub memory_limit: Option<u64>,
}

#[derive(Debug)]
pub struct Compilation {
    /// The sentences that ran, in order.
    pub steps: Vec<Timed>,
    pub reply: Reply<()>,
    /// The line of a rejected sentence, and the column in bytes. An error at the end of the file has none.
    pub place: Option<(usize, isize)>,
}

#[derive(Debug)]
pub struct Timed {
    pub span: Span,
    pub cpu: Duration,
    /// For a `Qed` in a section, the variables that the proof used.
    pub using: Option<String>,
}

impl Compilation {
    pub fn is_lost(&self) -> bool {
        self.reply.as_ref().is_err_and(Failure::is_lost)
    }
}

impl Prover {
    /// `file` and the paths in `flags` are relative to `folder`.
    pub fn repl(&self, folder: &Path, file: &Path, flags: &[String], cancel: &Cancel) -> Result<Reply<Repl>> {
        let flags = [flags, &SUGGEST_USING.map(str::to_owned)].concat();
        Repl::start(self, folder, file, &flags, cancel)
    }

    /// `file` and the paths in `flags` are relative to `folder`.
    pub fn compile(
        &self,
        folder: &Path,
        file: &Path,
        flags: &[String],
        cpu_limit: Option<Duration>,
        cancel: &Cancel,
    ) -> Result<Compilation> {
        let invocation = self.toolchain.invocation(Tool::Compile).args(flags).args(SUGGEST_USING);
        // With asynchronous proofs, coqc can exit 0 after an error.
        let invocation = invocation.args(["-q", "-noglob", "-time", "-async-proofs", "off"]);
        let invocation = invocation.args([Path::new(".").join(file)]).in_folder(folder);
        let finished = self.launcher.spawn(invocation.within_memory(self.memory_limit))?.finish(cpu_limit, cancel)?;
        let stderr = finished.stderr.to_str_lossy();
        let error = split_at_error(&stderr);
        let reply = match (finished.ending, error) {
            (Ending::Exited(0), _) => Ok(()),
            (Ending::Exited(_), Some((_, message))) => Err(Failure::from_message(message)),
            (ending, _) => Err(Failure::from_ending(ending, &finished.stderr)),
        };
        let place = error.and_then(|(before, _)| place(before.lines().next_back()?));
        Ok(Compilation { steps: timings(&finished.stdout.to_str_lossy()), reply, place })
    }

    /// For each of `files` that `coqdep` reports on, the `.v` files whose libraries it requires.
    pub fn requirements(
        &self,
        folder: &Path,
        files: &[&Path],
        flags: &[String],
        cancel: &Cancel,
    ) -> Result<Vec<(PathBuf, Vec<PathBuf>)>> {
        let mut load_path = Vec::new();
        let mut rest = flags;
        while let Some(flag) = rest.first() {
            let length = if matches!(flag.as_str(), "-Q" | "-R") { rest.len().min(3) } else { 1 };
            load_path.extend(rest[..length].iter().filter(|_| length > 1));
            rest = &rest[length..];
        }
        let invocation = self.toolchain.invocation(Tool::Dependencies).args(load_path).in_folder(folder);
        let finished =
            self.launcher.run(invocation.args(files.iter().map(|file| Path::new(".").join(file))), None, cancel)?;
        if !finished.succeeded() {
            return Err(Error::Unbuildable(finished.stderr.to_str_lossy().trim().to_owned()));
        }
        Ok(finished.stdout.to_str_lossy().lines().filter_map(make_rule).collect())
    }
}

/// The variables of the first `Proof using` that Coq suggests in `printed`.
pub fn suggested_using(printed: &str) -> Option<String> {
    let (_, suggestions) = printed.rsplit_once("should start with one of the following")?;
    let variables = suggestions.split_once("Proof using")?.1.split_once('.')?.0;
    Some(one_line(variables))
}

/// Each sentence's own output comes before its line, `Chars 0 - 9 [text] 0.1 secs (0.1u,0.s)`.
fn timings(stdout: &str) -> Vec<Timed> {
    let timed = |line: &str, printed: &str| {
        let mut fields = line.strip_prefix("Chars ")?.split(' ').step_by(2).map(str::parse);
        let (user, system) = line.rsplit_once('(')?.1.trim_end().strip_suffix("s)")?.split_once("u,")?;
        Some(Timed {
            span: fields.next()?.ok()?..fields.next()?.ok()?,
            cpu: Duration::try_from_secs_f64(user.parse::<f64>().ok()? + system.parse::<f64>().ok()?)
                .unwrap_or_default(),
            using: suggested_using(printed),
        })
    };
    let mut printed = String::new();
    let mut steps = Vec::new();
    for line in stdout.split_inclusive('\n') {
        match timed(line, &printed) {
            Some(step) => {
                steps.push(step);
                printed.clear();
            }
            None => printed.push_str(line),
        }
    }
    steps
}

/// Reads `File "./a.v", line 3, characters 7-9:`.
fn place(header: &str) -> Option<(usize, isize)> {
    let (line, columns) = header.rsplit_once("\", line ")?.1.split_once(", characters ")?;
    let start = &columns[..1 + columns.get(1..)?.find('-')?];
    Some((line.parse().ok()?, start.parse().ok()?))
}

/// Reads `a.vo a.glob: a.v b.vo`, with `make`'s escapes.
fn make_rule(line: &str) -> Option<(PathBuf, Vec<PathBuf>)> {
    let (targets, needs) = line.split_once(": ")?;
    let sources = |list: &str| -> Vec<PathBuf> {
        let names = list.replace("\\ ", "\0").replace("$$", "$").replace('\\', "");
        let libraries = names.split(' ').filter_map(|name| name.strip_suffix(".vo"));
        libraries.map(|stem| format!("{}.v", stem.trim_start_matches("./").replace('\0', " ")).into()).collect()
    };
    Some((sources(targets).into_iter().next()?, sources(needs)))
}
