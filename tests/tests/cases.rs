//! The projects in `tests/cases` get the verdicts in their `expected.tsv`, whose columns are: file,
//! line, operator, verdict, and then a text on that line with its replacement. The verdict `live`
//! stands for either kind, and `killed:NAME` names the killer.

use std::collections::BTreeSet;

use rocq_mutants_tests::{Sandbox, read_tree, repository};
use serde_json::Value;

macro_rules! cases {
    ($($test:ident $folder:literal,)*) => {
        const FOLDERS: &[&str] = &[$($folder,)*];

        $(#[test]
        fn $test() {
            check($folder);
        })*
    };
}

cases! {
    a_byte_order_mark_and_crlf_change_nothing "bom-crlf",
    uses_that_name_nothing_kill "hidden-uses",
    a_proof_that_loops_is_a_timeout "looping-proof",
    notations_are_mutated_by_their_meaning "notations",
    a_failing_obligation_is_a_kill "obligations",
    proofs_in_other_files_count "other-files",
    coq_gets_the_project_files_flags "project-flags",
    skipped_proofs_keep_their_section_variables "section-variables",
    a_strong_specification_kills_its_mutants "strong-spec",
    comments_strings_and_longer_names_are_not_mutated "tokens",
    a_weak_specification_leaves_a_live_mutant "weak-spec",
    a_mutant_writes_nothing_into_the_project "writes-files",
}

#[test]
fn every_case_has_a_test() {
    let entries = std::fs::read_dir(repository().join("tests/cases")).unwrap();
    let found: BTreeSet<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(found, FOLDERS.iter().map(ToString::to_string).collect());
}

fn check(folder: &str) {
    let sandbox = Sandbox::copy_of(format!("tests/cases/{folder}"));
    let before = read_tree(&sandbox.root);
    let report = sandbox.report(&["--operators", "mcoq"]);
    assert!(read_tree(&sandbox.root) == before, "files in the project changed");
    for row in sandbox.read("expected.tsv").lines() {
        let [file, line, operator, verdict, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row {row}")
        };
        let line: u64 = line.parse().unwrap();
        let mutants = report["files"][file]["mutants"].as_array().into_iter().flatten();
        let mutants: Vec<_> = mutants
            .filter(|mutant| mutant["mutatorName"] == operator && mutant["location"]["start"]["line"] == line)
            .collect();
        let (word, lemma) = verdict.split_once(':').map_or((verdict, None), |(word, lemma)| (word, Some(lemma)));
        assert_eq!(mutants.is_empty(), word == "absent", "{row}: {mutants:#?}");
        for mutant in mutants {
            assert!(statuses(word).iter().any(|status| mutant["status"] == *status), "{row}: {mutant:#}");
            assert!(lemma.is_none() || lemma == killer(&report, mutant), "{row}: {mutant:#}");
        }
    }
}

fn statuses(verdict: &str) -> &'static [&'static str] {
    match verdict {
        "killed" => &["Killed"],
        "invalid" => &["CompileError"],
        "timeout" => &["Timeout"],
        "live" => &["Survived", "NoCoverage"],
        "underspecified" => &["Survived"],
        "unspecified" => &["NoCoverage"],
        other => panic!("`{other}` is not a verdict"),
    }
}

/// Without the modules around it.
fn killer<'a>(report: &'a Value, mutant: &Value) -> Option<&'a str> {
    let mut lemmas = report["testFiles"].as_object()?.values().filter_map(|file| file["tests"].as_array()).flatten();
    lemmas.find(|lemma| lemma["id"] == mutant["killedBy"][0])?["name"].as_str()?.rsplit('.').next()
}
