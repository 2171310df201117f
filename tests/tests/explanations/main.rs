//! Witnesses, proofs of equivalence, fixes and brittle kills, with real Coq.

mod arguments;
mod kills;

use std::collections::BTreeSet;

use rocq_mutants_tests::Sandbox;
use rocq_mutants_tests::plain_build::PlainBuild;
use rocq_mutants_tests::report::{Mutant, mutants};

const WITNESSES: &str = include_str!("witnesses.v");
const EXCUSES: &str = include_str!("excuses.v");
const EQUIVALENTS: &str = include_str!("equivalents.v");

fn project(files: &[(&str, &str)]) -> Sandbox {
    let project = Sandbox::with_files(files);
    let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
    project.write("_CoqProject", format!("-Q . Demo\n{}\n", names.join("\n")));
    project.write("rocq-mutants.toml", "operators = \"mcoq\"\nexplain_time = 600\n");
    project
}

#[track_caller]
fn one<'a>(mutants: &'a [Mutant], definition: &str, operator: &str) -> &'a Mutant {
    let found = mutants.iter().find(|mutant| mutant.definition == definition && mutant.operator == operator);
    found.unwrap_or_else(|| panic!("`{definition}` has no {operator} mutant"))
}

#[test]
fn every_kind_of_definition_gets_a_witness_and_each_fix_does_under_coqc_what_it_says() {
    let project = project(&[("A.v", &WITNESSES.replace('\n', "\r\n"))]);
    let all = mutants(&project.explained_report(&[]));
    let expected = [
        ("twice", "LRH", "twice (fun _ : nat => 0) [0; 0]: [0; 0], [0]", Some(6)),
        ("even", "BFT", "odd 0: false, true", Some(9)),
        ("closed", "BFT", "closed: true, false", Some(16)),
        ("unless", "GIB", "unless nat Nat.eq_dec 0 0: None, Some 0", Some(20)),
        ("local", "BTF", "A := nat, x := 0: (0, true), (0, false)", None),
        ("small", "NPM", "small 2: False, True", Some(23)),
        ("tiny", "NZO", "tiny 0: True, False", Some(27)),
        ("Integers.shift", "NPM", "shift 0 1: 1, -1", Some(31)),
        ("option_size", "NZO", "option_size None: 0, 1", Some(35)),
        ("Instance Size", "NZO", "x1 := false: 0, 1", None),
        ("bounded", "GIB", "bounded false: exist", Some(38)),
        ("weave", "LRT", "[0] +++ []: [0], []", Some(42)),
        ("by_two", "NPM", "step by_two 0: 2, 0", Some(45)),
        ("yes", "BTF", "yes: {| unwrap := true |}, {| unwrap := false |}", Some(48)),
        ("second", "NPM", "second (cofix", Some(51)),
        ("tag", "BFT", "tag 0 (Tag 0 false eq_refl): false, true", Some(58)),
    ];
    let plain = PlainBuild::new(&project.root, &["-Q", ".", "Demo"]);
    let mut with_every_fix = project.read("A.v");
    for (definition, operator, shown, line) in expected.into_iter().rev() {
        let mutant = one(&all, definition, operator);
        let witness = &mutant.json["witness"];
        let [input, original, mutated] = ["input", "original", "mutant"].map(|key| witness[key].as_str().unwrap_or(""));
        assert!(format!("{input}: {original}, {mutated}").starts_with(shown), "{:#}", mutant.json);
        assert_eq!(witness["edit"]["position"]["line"].as_u64(), line, "{:#}", mutant.json);
        if let Some([fixed, fixed_and_mutated]) = &mutant.fixed {
            assert!(!plain.rebuild("A.v", fixed_and_mutated).0, "{fixed_and_mutated}");
            let example = witness["edit"]["text"].as_str().unwrap();
            with_every_fix.insert_str(fixed.find(example).unwrap(), example);
        }
    }
    assert!(plain.rebuild("A.v", &with_every_fix).0, "{with_every_fix}");
    assert!(with_every_fix.contains("Example unless_example2 :") && !with_every_fix.replace("\r\n", "").contains('\n'));

    let of_twice = all.iter().filter(|mutant| mutant.definition == "twice");
    let fixes: Vec<_> = of_twice.map(|mutant| &mutant.fixed.as_ref().unwrap()[0]).collect();
    assert_eq!((fixes.len(), BTreeSet::from_iter(fixes).len()), (3, 1));
}

#[test]
fn a_string_in_a_witness_stays_as_it_is() {
    let text = "Require Import String. Open Scope string_scope.
        Definition tagged (b : bool) := if b then \"x\" else \"<infomsg>x\".
        Definition broken (b : bool) := if b then \"a b\" else \"a\n\n@end b\".";
    let all = mutants(&project(&[("A.v", text)]).explained_report(&[]));
    for (definition, expected) in [("tagged", "\"<infomsg>x\""), ("broken", "\"a\n\n@end b\"")] {
        let witness = &one(&all, definition, "GIB").json["witness"];
        assert!(witness["original"] == expected || witness["mutant"] == expected, "{witness:#}");
    }
}

#[test]
fn only_a_proof_makes_a_mutant_equivalent_and_takes_it_out_of_the_score() {
    let project = project(&[("A.v", EQUIVALENTS)]);
    let report = project.explained_report(&["--operators", "BFT,BTF,GIC,NPM"]);
    let all = mutants(&report);
    let proved = [
        ("ignored", "BTF", "conversion"),
        ("either", "BFT", "caseAnalysis"),
        ("total", "BTF", "induction"),
        ("every_other", "NPM", "induction"),
        ("spaced", "GIC", "induction"),
        ("clipped", "NPM", "arithmetic"),
    ];
    for (definition, operator, method) in proved {
        let json = &one(&all, definition, operator).json;
        assert!(json["status"] == "Ignored" && json["provedEqualBy"] == method, "{json:#}");
    }
    for doubtful in [one(&all, "far", "BTF"), one(&all, "square", "BFT")] {
        assert!(doubtful.status == "NoCoverage" && doubtful.json["agreeingCases"].as_u64() > Some(20), "{doubtful:?}");
    }
    assert!(one(&all, "asks", "BFT").json["notCompared"].as_str().unwrap().contains("`oracle`"));

    project.write("report.json", report.to_string());
    let merged = project.run(&["merge", "report.json"]).stdout;
    assert!(merged.contains("0 of 3 mutants detected (3 unspecified, 6 equivalent)"), "{merged}");
    assert!(merged.find("`asks`") < merged.find("`far`"), "{merged}");
    let shown = project.run(&["show", &one(&all, "total", "BTF").id]).stdout;
    assert!(shown.contains("Coq proved it equal to the original, by induction"), "{shown}");
}

#[test]
fn a_survivor_that_is_probably_meant_to_live_stays_live_but_is_a_note() {
    let project = project(&[("A.v", EXCUSES)]);
    let report = project.explained_report(&["--operators", "NZO"]);
    let all = mutants(&report);
    let found: Vec<_> = all.iter().map(|it| (&*it.definition, it.json["excuse"].as_str().unwrap_or(""))).collect();
    let expected = [
        ("some_number", "inhabitant"),
        ("growing", "lawful"),
        ("lawless", ""),
        ("first", "fallback"),
        ("first", ""),
        ("halved", ""),
        ("halved", "dummy"),
        ("halved", ""),
        ("parsed", ""),
        ("parsed", "errorDetail"),
        ("as_pair", "coercion"),
        ("version", "constant"),
        ("from_zero", "shorthand"),
        ("general", ""),
        ("reified", "forTactics"),
        ("forgotten", ""),
        ("size_spec", "view"),
        ("inferred", "phantom"),
        ("ignoring", "shorthand"),
        ("padding", "forNotations"),
        ("spliced", ""),
        ("Searched", "forInstances"),
        ("measure", "forProofs"),
        ("exposed", ""),
        ("sign_view", "view"),
        ("code", "encoding"),
        ("printed", ""),
        ("small_default", ""),
        ("total_go", "loop"),
        ("total", ""),
        ("Solved", "forInstances"),
    ];
    assert_eq!(found, expected);

    project.write("report.json", report.to_string());
    let annotations = project.run(&["merge", "report.json", "--format", "github"]).stdout;
    let levels = annotations.lines().filter_map(|line| Some(line.split_once(" file=")?.0));
    assert_eq!(Vec::from_iter(levels), [&["::warning"; 12][..], &["::notice"; 19]].concat(), "{annotations}");
    assert!(annotations.contains("0 of 31 mutants detected") && annotations.contains("it serves a tactic"));
}

#[test]
fn a_law_that_is_stated_the_other_way_round_is_a_note() {
    let text = "Require Import Relation_Definitions.
        Class Fixes {A} (R : relation A) (f : A -> A) (x : A) := fixes : R (f x) x.
        Class Relates {A} (R : A -> A -> Prop) (f : A -> A) (x : A) := relates : R (f x) x.
        Class Unit {A} (f : A -> A -> A) (x y : A) := unit : f x y = y.
        Lemma all : Fixes eq pred 0 /\\ Relates eq pred 0 /\\ Unit plus 0 0. Proof. repeat split. Qed.";
    let all = mutants(&project(&[("A.v", text)]).explained_report(&["--operators", "FSA"]));
    assert_eq!(
        Vec::from_iter(all.iter().map(|it| it.json["excuse"].as_str())),
        [Some("symmetric"), Some("symmetric"), None]
    );
}

#[test]
fn explanations_are_optional_bounded_and_cached_by_content() {
    let text = "Definition limit := 2.\nDefinition above n := andb (Nat.ltb limit n) true.\n";
    let project = project(&[("A.v", text)]);
    let witness = |report| one(&mutants(&report), "above", "BTF").json["witness"]["input"].clone();
    assert!(witness(project.report(&[])).is_null());

    // With the verdicts known, they take no time, and so leave none.
    let settings = project.read("rocq-mutants.toml");
    project
        .write("A.v", text.to_owned() + &["a", "b", "c"].map(|name| format!("Definition {name} := true.\n")).concat());
    project.report(&[]);
    project.write("rocq-mutants.toml", settings.replace("600", "0"));
    assert!(project.run(&["run", "-j", "1"]).stderr.contains("no time was left to explain"));

    project.write("rocq-mutants.toml", &settings);
    assert_eq!(witness(project.explained_report(&[])), "above 3");
    project.write("rocq-mutants.toml", settings.replace("600", "0"));
    assert!(!project.run(&["run"]).stderr.contains("no time"));

    project.write("rocq-mutants.toml", &settings);
    project.write("A.v", text.replace('2', "4"));
    assert_eq!(witness(project.explained_report(&[])), "above 5");
}

#[test]
fn an_example_is_not_offered_where_it_would_break_the_project() {
    let text = "Module Type S. Definition flag := true. End S.
        Section Hiding. Variable b : bool.
          Definition both := andb b true.
          Definition false := 7.
        End Hiding.\n";
    let project = project(&[("A.v", text)]);
    let all = mutants(&project.explained_report(&["--operators", "BTF"]));
    assert!(one(&all, "S.flag", "BTF").json["witness"].is_object() && one(&all, "S.flag", "BTF").fixed.is_none());
    assert!(one(&all, "both", "BTF").fixed.is_some());

    project.write("A.v", text.replace("Definition false", "Definition true"));
    let all = mutants(&project.explained_report(&["--operators", "BTF"]));
    assert!(one(&all, "both", "BTF").json["witness"].is_object() && one(&all, "both", "BTF").fixed.is_none());
}
