//! Functions and instances as arguments.

use rocq_mutants_tests::Sandbox;
use rocq_mutants_tests::plain_build::PlainBuild;
use rocq_mutants_tests::report::{Mutant, mutants};

use crate::{one, project};

fn explained(definitions: &[&str], operators: &str) -> (Sandbox, Vec<Mutant>) {
    let project = project(&[("A.v", include_str!("arguments.v"))]);
    let settings = project.read("rocq-mutants.toml");
    project.write("rocq-mutants.toml", format!("{settings}include_definitions = {definitions:?}\n"));
    let mut all = mutants(&project.explained_report(&["--operators", operators]));
    all.retain(|mutant| mutant.status == "NoCoverage");
    (project, all)
}

#[track_caller]
fn assert_fixed(project: &Sandbox, mutant: &Mutant) {
    let [fixed, fixed_and_mutated] = mutant.fixed.as_ref().unwrap_or_else(|| panic!("{:#}", mutant.json));
    let plain = PlainBuild::new(&project.root, &["-Q", ".", "Demo"]);
    assert!(plain.rebuild("A.v", fixed).0, "{fixed}");
    assert!(!plain.rebuild("A.v", fixed_and_mutated).0, "{fixed_and_mutated}");
}

#[test]
fn a_function_tells_apart_arguments_that_have_no_equality() {
    let (project, all) = explained(&["blend", "probe"], "FSA,FOV");
    assert!(all.iter().all(|mutant| mutant.fixed.is_some()), "{all:#?}");
    assert_fixed(&project, one(&all, "blend", "FSA"));
    assert_fixed(&project, one(&all, "probe", "FOV"));
}

#[test]
fn other_instances_are_tried_if_the_inferred_one_shows_no_difference() {
    let (project, all) = explained(&["follows"], "FSA");
    let swapped = one(&all, "follows", "FSA");
    assert!(
        swapped.json["witness"]["input"].as_str().is_some_and(|it| it.starts_with("@follows nat (fun")),
        "{all:#?}"
    );
    assert_fixed(&project, swapped);
}

#[test]
fn the_instances_of_a_class_with_fields_are_varied_too() {
    let (project, all) = explained(&["margin"], "FSA");
    assert_fixed(&project, one(&all, "margin", "FSA"));
}

#[test]
fn inputs_that_could_show_no_difference_are_no_evidence() {
    let (_, all) = explained(&["ask", "pick"], "FOV,GIB");
    let reason = |definition, operator| &one(&all, definition, operator).json["notCompared"];
    assert_eq!(reason("ask", "FOV"), "the functions tried for `f` ignore all or part of an argument");
    assert_eq!(reason("pick", "GIB"), "only one instance was tried for `ends`");
}
