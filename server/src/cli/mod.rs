//! The command line. Results go to standard output; progress and messages to standard error.

mod conjectures;
mod doctor;
mod exit;
mod mutants;
mod output;
mod progress;
mod publish;
mod setup;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::Result;
use crate::{engine, lsp, project};
use exit::Exit;

/// Finds weak specifications in Coq and Rocq projects, by changing definitions and checking the proofs again.
#[derive(Parser)]
#[command(version, after_help = exit::HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The folder that holds `coqc` or `rocq` [default: $COQBIN, or the PATH]
    #[arg(long, global = true, value_name = "FOLDER")]
    coqbin: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Check the mutants of the project, or of some of its files
    Run(mutants::Run),
    /// List mutants without checking them
    List(mutants::List),
    /// Show one mutant: its change, its verdict and why
    Show(mutants::Show),
    /// Test conjectures and admitted statements on small and random cases
    Test(conjectures::Test),
    /// Count a generator's values by size
    Count(conjectures::Count),
    /// Join the JSON reports of shards
    Merge(publish::Merge),
    /// Serve an editor, on standard input and output
    Lsp {
        /// Some editors pass this; it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Say what was found and what is missing
    Doctor,
    /// Empty the cache
    Clean,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    output::start_log();
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return exit::after_usage(&error),
    };
    exit::guard(|| dispatch(arguments))
}

fn dispatch(Arguments { command, coqbin }: Arguments) -> Result<ExitCode> {
    let coqbin = coqbin.as_deref();
    let exit = match command {
        Command::Run(arguments) => mutants::run(arguments, coqbin),
        Command::List(arguments) => mutants::list(arguments, coqbin),
        Command::Show(arguments) => mutants::show(arguments, coqbin),
        Command::Test(arguments) => conjectures::test(arguments, coqbin),
        Command::Count(arguments) => conjectures::count(arguments, coqbin),
        Command::Merge(arguments) => publish::merge(arguments),
        Command::Lsp { .. } => return Ok(lsp::serve(coqbin.map(PathBuf::from))),
        Command::Doctor => doctor::doctor(coqbin),
        Command::Clean => clean(),
        Command::Completions { shell } => completions(shell),
    };
    exit.map(ExitCode::from)
}

fn clean() -> Result<Exit> {
    let folder = project::cache_folder()?;
    engine::clean_cache(&folder)?;
    project::remove_builds(&folder, Duration::ZERO)?;
    output::say(&format!("emptied the cache in {}", folder.display()));
    Ok(Exit::Success)
}

fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_PKG_NAME"), &mut script);
    // clap_complete 4.6 spells the hyphen in our name in two ways, so Bash would complete no command's options.
    output::print(&String::from_utf8_lossy(&script).replace("rocq__subcmd__mutants", "rocq__mutants"))?;
    Ok(Exit::Success)
}
