//! `test` against its two rivals, and how much of two real libraries it can test with no help.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use clap::{Parser, Subcommand};
use rocq_mutants::prover::Toolchain;
use rocq_mutants_tests::debian_library::DebianLibrary;
use rocq_mutants_tests::{Output, Sandbox};
use serde_json::Value;

const SPEED_UP: f64 = 20.0;
const BOOLEAN_VERSION: &str = "Require Import Arith Bool List Tutorial.Permutations Tutorial.Maps.
Import ListNotations.
Fixpoint distinct l := match l with [] => true | x :: m => negb (existsb (Nat.eqb x) m) && distinct m end.
Definition is_permutationb p := distinct p && (let n := length p in forallb (fun x => x <? n) p).
";
const GENERATED: &str = "(* mutants: generate p q by permutations *)\n";
const FALSE_ON_LISTS: &str = "Require Import List.\nConjecture c : forall l : list nat, rev l = l.\n";
const FOR_QUICKCHICK: &str = "From QuickChick Require Import QuickChick.\nRequire Import List.
QuickChick (fun l : list nat => if list_eq_dec PeanoNat.Nat.eq_dec (rev l) l then true else false).\n";

#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    measure: Measure,
}

#[derive(Subcommand)]
enum Measure {
    /// Against a file with one `Eval compute` for each case, and against one `QuickChick` command
    Speed {
        /// The total length of the two permutations
        #[arg(long, default_value_t = 8)]
        size: usize,
    },
    /// The share of the lemmas of List.v and seq.v that pass
    Share {
        /// A folder that holds ssreflect, or gets it
        #[arg(long, default_value = "target/libraries")]
        libraries: PathBuf,
    },
}

fn main() -> ExitCode {
    let met = match Options::parse().measure {
        Measure::Speed { size } => against_compute(size) & against_quickchick(),
        Measure::Share { libraries } => {
            let list = Toolchain::find(None).expect("Coq").library.join("theories/Lists/List.v");
            let list = fs::read_to_string(list).expect("the standard library's sources");
            let ssreflect = Sandbox::copy_of(DebianLibrary::Ssreflect.project_in(&libraries));
            share(&Sandbox::with_files(&[("List.v", &list)]), "List.v") & share(&ssreflect, "theories/seq.v")
        }
    };
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Each side starts with the definitions compiled. Writing the rival's file is not counted.
fn against_compute(size: usize) -> bool {
    let project = Sandbox::copy_of("examples/permutations");
    project.write("_CoqProject", "-Q . Tutorial\nPermutations.v\nMaps.v\nBoolean.v\nStatement.v\n");
    project.write("Boolean.v", BOOLEAN_VERSION);
    let imports = "Require Import List Tutorial.Permutations Tutorial.Maps Tutorial.Boolean.\nImport ListNotations.\n";
    let mut evaluations = imports.to_owned();
    let all: Vec<_> = (0..=size).map(permutations).collect();
    let pairs = all.iter().flatten().flat_map(|p| all[..=size - p.len()].iter().flatten().map(move |q| (p, q)));
    for (p, q) in pairs.clone() {
        evaluations += &format!("Eval compute in is_permutationb (isthmic {p:?} {q:?}).\n").replace(',', ";");
    }
    project.write("Rival.v", evaluations);
    ["Permutations.v", "Maps.v", "Boolean.v"].iter().for_each(|file| drop(compile(&project.root, file)));
    let (output, rival) = timed(|| compile(&project.root, "Rival.v"));
    let cases = pairs.count();
    assert_eq!(output.matches("= true").count(), cases);
    println!("{cases} cases: one `Eval compute` each {rival:.2} s");

    let speed_up = |what: &str, conclusion: &str| {
        project.write("Statement.v", format!("{imports}{GENERATED}Conjecture c : forall p q, {conclusion}.\n"));
        test(&project, &["--size", "0", "--random", "0"]);
        let (results, ours) =
            timed(|| test(&project, &["--size", &size.to_string(), "--random", "0", "--time", "600"]));
        assert_eq!((&results[0]["result"], &results[0]["cases"]), (&"passed".into(), &cases.into()));
        println!("  ours, {what}: {ours:.2} s, {:.1} times faster (target {SPEED_UP})", rival / ours);
        rival / ours >= SPEED_UP
    };
    speed_up("with the same boolean function", "is_permutationb (isthmic p q) = true")
        & speed_up("from the proposition alone", "is_permutation (isthmic p q)")
}

/// Whole commands, on a file that neither has seen. The first of ours also compiles the support library.
fn against_quickchick() -> bool {
    let project = Sandbox::with_files(&[]);
    let refute = |round: usize| {
        project.write("A.v", format!("Definition round := {round}.\n{FALSE_ON_LISTS}"));
        let (results, seconds) = timed(|| test(&project, &[]));
        assert_eq!(results[0]["result"], "refuted");
        seconds
    };
    let rival = Sandbox::with_files(&[("Rival.v", FOR_QUICKCHICK)]);
    let quickchick = |_| {
        let (output, seconds) = timed(|| compile(&rival.root, "Rival.v"));
        assert!(output.contains("*** Failed"), "{output}");
        seconds
    };
    let (first, ours, theirs) = (refute(0), median((1..=5).map(refute)), median((1..=5).map(quickchick)));
    println!("`rev l = l`, median of 5: QuickChick {theirs:.2} s, ours {ours:.2} s ({first:.2} s with an empty cache)");
    ours < theirs
}

fn share(project: &Sandbox, file: &str) -> bool {
    let results = test(project, &[file, "--all", "--cases", "100", "--random", "50", "--time", "1"]);
    let named = |word: &'static str| results.iter().filter(move |result| result["result"] == word);
    let [passed, refuted, untestable] = ["passed", "refuted", "untestable"].map(|word| named(word).count());
    let percent = 100.0 * passed as f64 / results.len() as f64;
    println!(
        "{file}: {passed} of {} passed ({percent:.0}%), {untestable} untestable, {refuted} refuted",
        results.len()
    );
    named("refuted").for_each(|result| println!("  {result}"));
    percent > 50.0 && refuted == 0
}

fn permutations(length: usize) -> Vec<Vec<usize>> {
    let Some(last) = length.checked_sub(1) else { return vec![Vec::new()] };
    let widened = |p: Vec<usize>| (0..length).map(move |at| [&p[..at], &[last], &p[at..]].concat());
    permutations(last).into_iter().flat_map(widened).collect()
}

fn test(project: &Sandbox, options: &[&str]) -> Vec<Value> {
    let output = project.run(&[&["test", "--format", "json"], options].concat());
    let mut report: Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr));
    serde_json::from_value(report["conjectures"].take()).expect("a list")
}

fn compile(folder: &Path, file: &str) -> String {
    let output =
        Output::of(Command::new("coqc").args(["-q", "-noglob", "-Q", ".", "Tutorial", file]).current_dir(folder));
    assert_eq!(output.code, 0, "{}", output.stderr);
    output.stdout
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
