//! What docs/tutorial.md shows, on examples/permutations.

use serde_json::json;

use super::*;

fn tutorial() -> Sandbox {
    Sandbox::copy_of("examples/permutations")
}

#[test]
fn permutations_and_transitive_ones_have_their_known_counts() {
    let project = tutorial();
    let factorials = ["--expect", "1,1,2,6,24,120,720"];
    let prolog = ["--generator", "prolog one_line in permutations.pl", "--type", "list nat"];
    let transitive = ["--filter", "transitive", "--sizes", "0,2,4,6,8", "--expect", "1,2,20,592,33888"];
    for (options, last) in [
        ([&["--generator", "permutations"], &factorials[..]].concat(), "size 6: 720\n"),
        ([&prolog[..], &factorials].concat(), "size 6: 720\n"),
        ([&["--generator", "permutations"], &transitive[..]].concat(), "size 8: 33888\n"),
    ] {
        let output = project.run(&[&["count", "Transitivity.v"], &options[..]].concat());
        assert!(output.code == 0 && output.stdout.ends_with(last), "{}{}", output.stdout, output.stderr);
    }
}

#[test]
fn the_operations_pass_their_conjectures_and_the_false_one_is_refuted() {
    let found = results(&tutorial(), &["--time", "60"]);
    let (refuted, passed) = found.split_last().expect("results");
    assert_eq!(refuted["counterexample"], json!({ "p": "[1; 0]", "q": "[1; 0]" }));
    assert!(passed.iter().all(|result| result["result"] == "passed"), "{passed:#?}");
    let evidence = passed[2..].iter().map(|result| json!([result["evidence"]["size"], result["evidence"]["random"]]));
    assert_eq!(evidence.collect::<Vec<_>>(), [6, 8, 8, 6, 8, 6].map(|size| json!([size, 10_000])));
}

#[test]
fn a_fault_in_insertion_is_found() {
    let project = tutorial();
    project.write("Permutations.v", project.read("Permutations.v").replace("then length p", "then S (length p)"));
    let found = results(&project, &["Conjectures.v", "--lemma", "insert_keeps_permutations"]);
    assert_eq!(found[0]["counterexample"], json!({ "p": "[0]", "i": "0" }));
}

#[test]
fn the_proofs_hold_and_kill_mutants_of_insertion() {
    let report = tutorial().report(&["Permutations.v"]);
    let mutants = report["files"]["Permutations.v"]["mutants"].as_array().expect("mutants");
    assert!(mutants.iter().any(|mutant| mutant["status"] == "Killed"), "{mutants:#?}");
}
