//! `--shard` and `merge`.

use rocq_mutants_tests::Sandbox;
use serde_json::Value;

use crate::{assert_says, run, two_files};

fn write_reports(sandbox: &Sandbox, runs: &[(&str, &str)]) {
    for (name, options) in runs {
        run(sandbox, &format!("run --fail-under 0 --format json --output {name} {options}"), 0);
    }
}

/// The work done is all that may differ between equal runs.
fn without_work(json: &str) -> Value {
    let mut report: Value = serde_json::from_str(json).unwrap();
    report["config"]["work"].take();
    report
}

#[test]
fn merged_shards_equal_one_run_in_every_format() {
    let sandbox = two_files();
    let shards = [("1", "--shard 1/4"), ("2", "--shard 2/4"), ("3", "--shard 3/4"), ("4", "--shard 4/4")];
    write_reports(&sandbox, &shards);
    assert!(shards.iter().all(|(name, _)| sandbox.read(name).matches("mutatorName").count() <= 2));
    let both = |format| {
        ["merge 3 1 4 2", "run"].map(|command| run(&sandbox, &format!("{command} --format {format}"), 2).stdout)
    };
    let [merged, whole] = both("json");
    assert_eq!(without_work(&merged), without_work(&whole));
    for format in ["human", "html", "sarif", "markdown", "github"] {
        let [merged, whole] = both(format);
        assert_eq!(merged, whole);
    }
}

#[test]
fn a_split_by_operator_merges_even_where_two_operators_make_the_same_edit() {
    let sandbox = Sandbox::with_files(&[("A.v", "Definition a := (S O, true).\nLemma l : snd a = true. auto. Qed.")]);
    let parts =
        [("1", "--operators NSA --shard 1/2"), ("2", "--operators NSA --shard 2/2"), ("3", "--operators NSZ,BTF")];
    write_reports(&sandbox, &parts);
    let [merged, whole] = ["merge 1 2 3", "run --operators NSZ,NSA,BTF"]
        .map(|command| without_work(&run(&sandbox, &format!("{command} --format json"), 2).stdout));
    assert_eq!(merged, whole);
}

#[test]
fn merge_refuses_missing_repeated_and_mismatched_shards() {
    let sandbox = two_files();
    let runs = [("1", "--shard 1/2"), ("2", "--shard 2/2"), ("third", "--shard 2/3"), ("some", "--operators BTF")];
    write_reports(&sandbox, &runs);
    write_reports(&sandbox, &[("narrow", "--shard 2/2 src/b")]);
    sandbox.write("src/Spec.v", sandbox.read("src/Spec.v") + "Check a.");
    write_reports(&sandbox, &[("later", "--shard 2/2")]);
    sandbox.write("elsewhere", sandbox.read("2").replace("\"prover\": \"", "\"prover\": \"1"));
    let faults = [
        ("1", "shard 2/2 is missing"),
        ("1 2 2", "shard 2/2 is repeated"),
        ("1 third", "is one of 3"),
        ("1 2 some", "both have BTF"),
        ("1 narrow", "different sources, settings or options"),
        ("1 later", "different sources, settings or options"),
        ("1 elsewhere", "different releases of Coq"),
    ];
    for (reports, cause) in faults {
        assert_says(&run(&sandbox, &format!("merge {reports}"), 1).stderr, cause);
    }
}
