//! `test` and `count`: options to a request, and findings to text or JSON.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;
use serde_json::{Map, Value, json};

use super::exit::Exit;
use super::output::{self, PlainFormat};
use super::setup::Setup;
use crate::engine::{Conjectures, Statements, Tested, misspelt_comments};
use crate::error::{Error, Result};
use crate::report::wording::{self, printable};
use crate::testing::{self, Budget, Census, Finding, Generator, fragment};

#[derive(clap::Args)]
pub struct Test {
    /// The files and folders whose conjectures to test [default: the project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only this statement, proved or not; may be repeated
    #[arg(long, value_name = "NAME")]
    lemma: Vec<String>,
    /// Proved lemmas too
    #[arg(long, conflicts_with = "lemma")]
    all: bool,
    /// Try every case up to this size [default: sizes grow until --cases have passed]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(Budget::MOST_SIZE)))]
    size: Option<u32>,
    /// Small cases that are enough
    #[arg(long, value_name = "N", default_value_t = Budget::default().cases)]
    #[arg(value_parser = value_parser!(u64).range(1..=u64::from(Budget::MOST_CASES)))]
    cases: u64,
    /// Random cases that meet the premises
    #[arg(long, value_name = "N", default_value_t = Budget::default().random)]
    #[arg(value_parser = value_parser!(u64).range(..=u64::from(Budget::MOST_CASES)))]
    random: u64,
    /// The same seed gives the same random cases
    #[arg(long, value_name = "N", default_value_t = Budget::default().seed)]
    seed: u32,
    /// Seconds for each statement
    #[arg(long, value_name = "SECONDS", default_value_t = Budget::default().time.as_secs(), value_parser = seconds())]
    time: u64,
    /// One line for each statement, or JSON
    #[arg(long, value_enum, default_value = "human")]
    format: PlainFormat,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("values").args(["generator", "of_type"]).required(true).multiple(true))]
pub struct Count {
    /// The file at whose end the terms are read [default: the project's only file]
    path: Option<PathBuf>,
    /// A Coq function from a size to a list, or `prolog PREDICATE in FILE` [default: derived from --type]
    #[arg(long)]
    generator: Option<String>,
    /// The Coq type of the values; a generator written in Coq needs none
    #[arg(long = "type", value_name = "TYPE", value_parser = fragment)]
    of_type: Option<String>,
    /// Count only the values that satisfy this Coq predicate
    #[arg(long, value_name = "PREDICATE", value_parser = fragment)]
    filter: Option<String>,
    /// Fail on the first counted value that does not satisfy this Coq predicate
    #[arg(long, value_name = "PREDICATE", value_parser = fragment)]
    check: Option<String>,
    /// [default: from 0, as many as --expect has counts, or else to 6]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Budget::MOST_SIZE)))]
    sizes: Vec<u32>,
    /// Fail unless these are the counts
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    expect: Vec<u64>,
    /// Seconds for all sizes together
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = seconds())]
    time: u64,
}

pub fn test(arguments: Test, coqbin: Option<&Path>) -> Result<Exit> {
    let Test { paths, lemma, all, size, cases, random, seed, time, format } = arguments;
    let setup = Setup::open(&paths, coqbin)?;
    let request = request(&setup, Budget { size, cases, random, seed, time: Duration::from_secs(time) });
    let statements = match (all, lemma.as_slice()) {
        (true, _) => Statements::All,
        (_, []) => Statements::Unproved,
        (_, names) => Statements::Named(names),
    };
    let mut results = Vec::new();
    let mut printed = Ok(());
    // Results are printed as they come, so no progress bar is drawn among them.
    setup.engine()?.test(&request, statements, &setup.cancel, &mut |tested| {
        if format == PlainFormat::Human && printed.is_ok() {
            printed = output::print(&line(&tested));
        }
        results.push(tested);
    })?;
    printed?;
    results.chunk_by(|one, next| one.path == next.path).for_each(|in_file| warn_of_misspelt_comments(&in_file[0]));
    let is_found = |name: &&String| results.iter().any(|tested| Statements::is_called(&tested.name, name));
    if let Some(name) = lemma.iter().find(|name| !is_found(name)) {
        return Err(Error::Setup(format!("no statement is called `{name}`")));
    }
    let number = |word| results.iter().filter(|tested| tested.finding.word() == word).count();
    output::print(&match format {
        PlainFormat::Json => {
            format!("{:#}\n", json!({ "conjectures": results.iter().map(as_json).collect::<Vec<_>>() }))
        }
        PlainFormat::Human if results.is_empty() => "no conjecture, and no admitted or aborted statement\n".to_owned(),
        PlainFormat::Human => {
            let numbers = ["refuted", "passed", "untestable"].map(|word| format!("{} {word}", number(word)));
            format!("{}: {}\n", wording::count(results.len(), "statement"), numbers.join(", "))
        }
    })?;
    Ok(if number("refuted") > 0 { Exit::Findings } else { Exit::Success })
}

pub fn count(arguments: Count, coqbin: Option<&Path>) -> Result<Exit> {
    let Count { path, generator, of_type, filter, check, mut sizes, expect, time } = arguments;
    if sizes.is_empty() {
        sizes.extend((0..=Budget::MOST_SIZE).take(if expect.is_empty() { 7 } else { expect.len() }));
    }
    if !expect.is_empty() && expect.len() != sizes.len() {
        return Err(Error::Setup(format!("--expect needs one count for each of the {} sizes", sizes.len())));
    }
    let generator = generator.map(|text| Generator::read(&text, Path::new("."))).transpose();
    let generator = generator.map_err(|cause| Error::Setup(format!("in --generator, {cause}")))?;
    let setup = Setup::open(path.as_slice(), coqbin)?;
    if setup.files.len() != 1 {
        return Err(Error::Setup("name the one Coq file in which to count".to_owned()));
    }
    let request = request(&setup, Budget { time: Duration::from_secs(time), ..Budget::default() });
    let census = Census { of_type, generator, filter, check, sizes };
    let counts = match setup.engine()?.count(&request, &census, &setup.cancel)? {
        testing::Count::Counted(counts) => counts,
        testing::Count::Impossible(reason) => return Err(Error::Setup(format!("cannot count: {reason}"))),
        testing::Count::Violated(value) => {
            output::print(&format!("the check fails on {}\n", printable(&value)))?;
            return Ok(Exit::Findings);
        }
    };
    for (index, (size, count)) in census.sizes.iter().zip(&counts).enumerate() {
        let other = expect.get(index).filter(|expected| *expected != count);
        let remark = other.map(|expected| format!(", but {expected} expected")).unwrap_or_default();
        output::print(&format!("size {size}: {count}{remark}\n"))?;
    }
    Ok(if expect.is_empty() || expect == counts { Exit::Success } else { Exit::Findings })
}

fn seconds() -> clap::builder::RangedU64ValueParser {
    value_parser!(u64).range(1..=u64::from(Budget::MOST_SECONDS))
}

fn request(setup: &Setup, budget: Budget) -> Conjectures<'_> {
    Conjectures { project: &setup.project, settings: &setup.settings, files: &setup.files, budget }
}

fn warn_of_misspelt_comments(Tested { path, source, .. }: &Tested) {
    for (comment, fault) in misspelt_comments(source) {
        output::warn(&format!("{}:{}", path.display(), source.line(comment.start)), &fault);
    }
}

fn line(tested: &Tested) -> String {
    let Tested { path, source, name, name_span, finding, .. } = tested;
    printable(&format!("{}:{}: {name}: {finding}", path.display(), source.line(name_span.start))) + "\n"
}

fn as_json(tested: &Tested) -> Value {
    let Tested { path, source, name, name_span, finding, .. } = tested;
    let (file, line) = (path.to_string_lossy(), source.line(name_span.start));
    let mut entry =
        json!({ "file": file, "line": line, "name": name, "result": finding.word(), "cases": finding.cases() });
    match finding {
        Finding::Refuted(counterexample) => {
            let bindings = counterexample.bindings.iter().map(|binding| (binding.name.clone(), json!(binding.value)));
            entry["counterexample"] = bindings.collect::<Map<_, _>>().into();
            entry["smallest"] = json!(counterexample.is_smallest);
        }
        Finding::Passed(evidence) => entry["evidence"] = json!(evidence),
        Finding::Untestable { reason } => entry["reason"] = json!(reason),
    }
    entry
}
