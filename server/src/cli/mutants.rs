//! `run`, `list` and `show`: options to a request, and the engine's answer to text.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::output::{self, Destination, PlainFormat};
use super::progress::Progress;
use super::publish::{self, Publisher, ReportOptions};
use super::setup::Setup;
use crate::digest::Digest;
use crate::engine::{Event, Mode, Questioned, Request, Shard};
use crate::error::{Error, Result};
use crate::mutate::{Operator, OperatorSet};
use crate::project::{self, Changes};
use crate::report::{Format, Parameters, Report, terminal, wording};

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    selection: Selection,
    /// Coq processes at work at once [default: the setting, or every core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// How mutants are checked
    #[arg(long, value_enum, default_value = "fast")]
    mode: ModeName,
    /// Verdicts only: no witnesses, proofs of equivalence or fixes
    #[arg(long)]
    no_explain: bool,
    /// Test whether each kill refutes a statement or only breaks a script, and give a stricter score
    #[arg(long)]
    brittle: bool,
    #[command(flatten)]
    report: ReportOptions,
}

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    selection: Selection,
    /// One line for each mutant, or the JSON report
    #[arg(long, value_enum, default_value = "human")]
    format: PlainFormat,
}

#[derive(clap::Args)]
pub struct Show {
    /// As `run` and `list` print it
    id: String,
    /// The file or folder to look in [default: the project]
    path: Option<PathBuf>,
    /// The operators of the run that printed the id [default: all]
    #[arg(long, value_name = "SET")]
    operators: Option<OperatorSet>,
    /// If it is killed, test whether a statement is false of it or only a script breaks
    #[arg(long)]
    brittle: bool,
}

/// Which mutants.
#[derive(clap::Args)]
struct Selection {
    /// The files and folders to mutate. Proofs anywhere in the project count
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// `default`, `mcoq`, or codes such as NZO,GIB [default: the setting]
    #[arg(long, value_name = "SET")]
    operators: Option<OperatorSet>,
    /// Only what the changes since this git revision can affect
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Only the Kth of N shares of the files, counting from 1
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<Shard>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeName {
    /// Only the proofs that depend on the definition, in a running Coq
    Fast,
    /// Plain coqc on the file and its reverse dependencies
    Rdeps,
    /// Plain coqc on the file and every later one
    All,
}

pub fn run(arguments: Run, coqbin: Option<&Path>) -> Result<Exit> {
    let publisher = Publisher::new(&arguments.report)?;
    let (setup, mut request) = arguments.selection.open(coqbin)?;
    request.settings.jobs = arguments.jobs.map(usize::from).or(request.settings.jobs);
    request.settings.explain &= !arguments.no_explain;
    request.kills = questioned(arguments.brittle);
    request.mode = match arguments.mode {
        ModeName::Fast => Mode::Fast,
        ModeName::Rdeps => Mode::ReverseDependencies,
        ModeName::All => Mode::All,
    };
    publisher.publish(&analyse(&setup, &request)?)
}

pub fn list(arguments: List, coqbin: Option<&Path>) -> Result<Exit> {
    let (setup, request) = arguments.selection.open(coqbin)?;
    let report = analyse(&setup, &Request { mode: Mode::List, ..request })?;
    output::print(&match arguments.format {
        PlainFormat::Human => terminal::listing(&report),
        PlainFormat::Json => report.render(Format::Json, false),
    })?;
    publish::say_remarks(&report);
    output::say(&wording::count(report.entries().count(), "mutant"));
    Ok(Exit::Success)
}

pub fn show(Show { id, path, operators, brittle }: Show, coqbin: Option<&Path>) -> Result<Exit> {
    let every_code: Vec<_> = Operator::ALL.iter().map(|operator| operator.code()).collect();
    let operators = operators.or_else(|| every_code.join(",").parse().ok());
    let selection = Selection { paths: path.into_iter().collect(), operators, since: None, shard: None };
    let (setup, request) = selection.open(coqbin)?;
    let report = analyse(&setup, &Request { only_mutant: Some(id.clone()), kills: questioned(brittle), ..request })?;
    let entry = report.entries().find(|entry| entry.mutant.id == id).ok_or_else(|| {
        Error::Setup(format!("no mutant has the id `{id}`; `list` prints the ids, which change with their definition"))
    })?;
    output::print(&terminal::mutant(entry, Destination::StandardOutput.has_colour()))?;
    publish::say_remarks(&report);
    Ok(Exit::Success)
}

impl Selection {
    fn open(self, coqbin: Option<&Path>) -> Result<(Setup, Request)> {
        let setup = Setup::open(&self.paths, coqbin)?;
        let mut settings = setup.settings.clone();
        settings.operators = self.operators.unwrap_or(settings.operators);
        let changes = self.since.map(|revision| project::changes_since(&setup.project, &revision, &setup.cancel));
        let since = match changes.transpose()? {
            Some(Changes::Sources(earlier)) => Some(earlier),
            Some(Changes::Everything(cause)) => {
                output::say(&format!("note: {} changed, so everything is analysed", cause.display()));
                None
            }
            None => None,
        };
        let request = Request { settings, files: setup.files.clone(), shard: self.shard, since, ..Request::default() };
        Ok((setup, request))
    }
}

fn questioned(all: bool) -> Questioned {
    if all { Questioned::All } else { Questioned::default() }
}

fn analyse(setup: &Setup, request: &Request) -> Result<Report> {
    let Setup { project, toolchain, cancel, .. } = setup;
    let parameters = Parameters {
        operators: request.settings.operators.clone(),
        shard: request.shard,
        fingerprint: fingerprint(setup, request),
        release: env!("CARGO_PKG_VERSION").to_owned(),
        prover: toolchain.version.to_string(),
        path_in_repository: project::path_in_repository(&project.root),
    };
    let (mut engine, progress) = (setup.engine()?, Progress::start());
    let analysis = engine.analyse(project, request, cancel, &|event| {
        if let Event::Progress { done, activity } = event {
            progress.update(done, &activity);
        }
    })?;
    Ok(Report::new(analysis, parameters))
}

/// Equal for the parts of one run, on whichever machines and in whichever folders they ran.
fn fingerprint(Setup { project, .. }: &Setup, request: &Request) -> String {
    let settings = &request.settings;
    let definitions =
        [&settings.include_definitions, &settings.exclude_definitions].map(|globs| Vec::from(globs.clone()));
    let asked = (
        &request.files,
        [request.mode == Mode::List, settings.explain, request.kills == Questioned::All],
        definitions,
        [settings.timeout, settings.timeout_factor].map(f64::to_bits),
    );
    let files = project.files.iter().map(|file| {
        let flags: Vec<_> = file.flags.iter().filter(|flag| Path::new(flag).is_relative()).collect();
        Digest::of((&file.path, flags, project::read_source(&file.origin).ok()))
    });
    let earlier = request.since.as_ref().map(|changed| {
        changed
            .iter()
            .map(|(path, text)| Digest::of((path, text.as_ref().map(|text| text.bytes()))))
            .collect::<Vec<_>>()
    });
    Digest::of((asked, files.collect::<Vec<_>>(), earlier)).to_string()
}

fn parse_shard(text: &str) -> std::result::Result<Shard, &'static str> {
    let shard = text.split_once('/').and_then(|(k, n)| Some(Shard { number: k.parse().ok()?, count: n.parse().ok()? }));
    let valid = |shard: &Shard| (1..=shard.count).contains(&shard.number) && shard.count <= 10_000;
    shard.filter(valid).ok_or("expected K/N, with K from 1 to N and N at most 10000, such as 2/4")
}
