//! Exit statuses, and how errors and panics become them.

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use super::output;
use crate::error::{Error, Result};

pub const HELP: &str = "\
Exit status:
    0  nothing to report
    1  bad usage or set-up
    2  live mutants, a score below --fail-under, or a refuted conjecture
    4  the project does not build unmutated
   70  internal error
  130  interrupted";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Setup = 1,
    Findings = 2,
    Unbuildable = 4,
    Internal = 70,
    Interrupted = 130,
}

/// Runs a command, and says why if it fails.
pub fn guard(command: impl FnOnce() -> Result<ExitCode>) -> ExitCode {
    let panicked = |_| Err(Error::Internal("this is a fault of rocq-mutants, not of the project".to_owned()));
    panic::catch_unwind(AssertUnwindSafe(command)).unwrap_or_else(panicked).unwrap_or_else(|error| {
        output::say(&format!("error: {error}"));
        ExitCode::from(match error {
            Error::Setup(_) | Error::Io { .. } => Exit::Setup,
            Error::Unbuildable(_) => Exit::Unbuildable,
            Error::Cancelled => Exit::Interrupted,
            Error::Internal(_) => Exit::Internal,
        })
    })
}

/// Clap's own status for bad usage is ours for findings.
pub fn after_usage(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    if error.use_stderr() { Exit::Setup } else { Exit::Success }.into()
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_internal_error() {
        assert_eq!(guard(|| panic!("on purpose")), ExitCode::from(70));
    }
}
