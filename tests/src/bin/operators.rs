//! How many definitions of a library get a valid mutant, and how many mutants are invalid.
//! No proof is checked beyond one build: each listed mutant is sent to a REPL that stands before it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use rocq_mutants::engine::{Analysis, Audience, Engine, Mode, Request, Visit, Visited};
use rocq_mutants::error::Result;
use rocq_mutants::mutate::Operator;
use rocq_mutants::process::Cancel;
use rocq_mutants::project::{Project, Settings, cache_folder};
use rocq_mutants::prover::Toolchain;
use rocq_mutants::syntax::one_line;
use rocq_mutants::syntax::words;
use rocq_mutants_tests::debian_library::{DebianLibrary, Libraries};

const LIMIT: Duration = Duration::from_secs(10);
/// Succeeds on a proof, a type, a structure that coerces to a type, and a function that gives one.
const IS_INERT: &str = "Ltac is_inert t := let T := type of t in lazymatch type of T with Prop => idtac | _ => \
    lazymatch eval hnf in T with forall _ : ?A, _ => let x := fresh in assert (x : A); [shelve | is_inert (t x)] \
    | Prop => fail | _ => let u := eval hnf in (t : Type) in lazymatch type of u with Prop => fail | _ => idtac end end end.";

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    libraries: Libraries,
    /// Print each mutant, and each definition that has none
    #[arg(long)]
    verbose: bool,
}

#[derive(Clone, Copy, Default)]
struct Share {
    part: usize,
    whole: usize,
}

#[derive(Default)]
struct Tally {
    invalid: BTreeMap<Operator, Share>,
    /// Definitions with a valid mutant, among those whose body is more than a name.
    covered: Share,
    /// The same, without proofs, types and structures.
    covered_values: Share,
}

fn main() -> Result<()> {
    let options = Options::parse();
    for library in options.libraries.chosen(&DebianLibrary::ALL) {
        let Tally { invalid, covered, covered_values } =
            measure(library.project_in(&options.libraries.folder), &options)?;
        let sum = |wanted: fn(Operator) -> bool| {
            let shares = invalid.iter().filter(|(operator, _)| wanted(**operator)).map(|(_, share)| share);
            shares.fold(Share::default(), |sum, it| Share { part: sum.part + it.part, whole: sum.whole + it.whole })
        };
        println!("{}", library.name());
        println!("  invalid with `default`: {} (target 10%)", sum(|it| it != Operator::ReverseConstructors));
        println!("  invalid with `mcoq`: {}", sum(|it| !it.is_further()));
        println!("  definitions with a valid mutant: {covered} (target 80%)");
        println!("  without proofs, types and structures: {covered_values}");
        let counts: Vec<_> = invalid.iter().map(|(operator, it)| format!("{} {}", operator.code(), it.whole)).collect();
        println!("  mutants: {}", counts.join(", "));
    }
    Ok(())
}

fn measure(root: PathBuf, options: &Options) -> Result<Tally> {
    let (toolchain, cancel) = (Toolchain::find(None)?, Cancel::default());
    let project = Project::load(&root, &toolchain, &cancel)?;
    let mut engine = Engine::new(toolchain, &cache_folder()?, Audience::Batch)?;
    let operators = "default,mcoq".parse().expect("two sets");
    let settings = Settings { operators, ..Settings::load(&root, &serde_json::Value::Null)? };
    let files = project.listed_files().map(|file| file.path.clone()).collect();
    let request = Request { settings, files, mode: Mode::List, ..Request::default() };
    let listed = engine.analyse(&project, &request, &cancel, &|_| {})?;
    let visit = Visit {
        project: &project,
        settings: &request.settings,
        files: &request.files,
        select: &|document, item| document.items[item].is_mutable(),
        flags: &[],
        run_proofs: false,
    };
    let mut tally = Tally::default();
    engine.visit(&visit, &cancel, &mut |visited| tally.add(visited, &listed, options.verbose))?;
    Ok(tally)
}

impl Tally {
    fn add(&mut self, mut visited: Visited, listed: &Analysis, verbose: bool) -> Result<()> {
        let (path, document, item) = (visited.path, visited.document, visited.item);
        let (statement, command) = (document.statement(item), &document.items[item].command);
        let mut accepts = |sentences: &[&[u8]]| -> Result<bool> {
            let repl = visited.repl()?.expect("the library builds");
            sentences
                .iter()
                .try_fold(true, |so_far, it| Ok(so_far && repl.send(it, LIMIT, &Cancel::default())?.is_ok()))
        };
        let (source, span) = (&document.source, &statement.span);
        let definitions = listed.files.iter().filter(|file| file.path == path).flat_map(|file| &file.definitions);
        let mut is_covered = false;
        for mutant in definitions.filter(|it| it.span == *span).flat_map(|it| &it.mutants) {
            let (before, after) = (span.start..mutant.span.start, mutant.span.end..span.end);
            let text = [&source.bytes()[before], mutant.replacement.as_bytes(), &source.bytes()[after]].concat();
            let is_valid = accepts(&[&text])?;
            self.invalid.entry(mutant.operator).or_default().count(!is_valid);
            is_covered |= is_valid && mutant.operator != Operator::ReverseConstructors;
            if verbose {
                let [from, to] = [&*source.slice(mutant.span.clone()), &mutant.replacement].map(one_line);
                let word = if is_valid { "valid" } else { "invalid" };
                println!(
                    "{word} {} {} {}: {from} => {to}",
                    mutant.operator.code(),
                    path.display(),
                    document.name(item)
                );
            }
        }
        let body = words(&statement.text[command.body_sign.unwrap_or(0)..]).skip(1);
        if body.filter(|word| !["@", ".", "{", "}"].contains(&word.as_str())).count() < 2 {
            return Ok(());
        }
        self.covered.count(is_covered);
        let query =
            command.names.first().map(|name| format!("Check ltac:(try (is_inert (@{}); fail 1); exact I).", name.text));
        let is_inert = match query {
            Some(query) => !accepts(&[&statement.text, IS_INERT.as_bytes(), query.as_bytes()])?,
            None => false,
        };
        if !is_inert {
            self.covered_values.count(is_covered);
        }
        if verbose && !is_covered {
            println!("{} {} {}", if is_inert { "inert" } else { "bare" }, path.display(), statement.text);
        }
        Ok(())
    }
}

impl Share {
    fn count(&mut self, is_part: bool) {
        self.part += usize::from(is_part);
        self.whole += 1;
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} of {}, {:.1}%", self.part, self.whole, 100.0 * self.part as f64 / self.whole as f64)
    }
}
