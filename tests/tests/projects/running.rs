//! Unusual layouts get right verdicts from real Coq.

use std::process::Command;

use rocq_mutants::process::{Cancel, Launcher, Priority};
use rocq_mutants::prover::{Tool, Toolchain};
use rocq_mutants_tests::{Output, Sandbox, read_tree};

use crate::{DEFINITION, specification, verdicts};

#[test]
fn coq_starts_without_a_complaint_about_its_environment() {
    let invocation = Toolchain::find(None).unwrap().invocation(Tool::Compile).args(["-print-version"]);
    let finished = Launcher::new(None, Priority::Normal).run(invocation, None, &Cancel::default()).unwrap();
    assert_eq!(String::from_utf8_lossy(&finished.stderr), "");
}

#[test]
fn a_folder_needs_no_project_file() {
    let sandbox = Sandbox::with_files(&[("a/A.v", DEFINITION), ("Spec.v", &specification("Require Import a.A."))]);
    assert_eq!(verdicts(&sandbox, &[]), ["a/A.v Killed"]);
}

#[test]
fn a_lone_file_is_not_held_up_by_broken_neighbours() {
    let spec = specification("Require Import A.");
    let sandbox = Sandbox::with_files(&[("A.v", DEFINITION), ("Spec.v", &spec), ("Scratch.v", "nonsense")]);
    assert_eq!(verdicts(&sandbox, &["A.v"]), ["A.v Killed"]);
}

#[test]
fn a_proof_in_a_loaded_file_counts() {
    let main = format!("{DEFINITION}Load \"bits/Spec\".\n");
    let files = [("_CoqProject", "-Q src T src/A.v"), ("src/A.v", &main), ("bits/Spec.v", &specification(""))];
    assert_eq!(verdicts(&Sandbox::with_files(&files), &[]), ["src/A.v Killed"]);
}

#[test]
fn a_load_path_can_start_above_the_root() {
    let sandbox = Sandbox::with_files(&[
        ("lib/p/_CoqProject", "-Q .. T A.v Spec.v"),
        ("lib/Base.v", "Definition base := tt."),
        ("lib/p/A.v", &format!("Require T.Base.\n{DEFINITION}")),
        ("lib/p/Spec.v", &specification("Require Import T.p.A.")),
    ]);
    assert_eq!(verdicts(&sandbox, &["lib/p"]), ["A.v Killed"]);
}

#[test]
fn prebuilt_libraries_inside_and_outside_are_used_without_their_sources() {
    let main = specification(&format!("Require In.V Out.V.\n{DEFINITION}"));
    let files = [("p/_CoqProject", "-Q src T -Q vendor In -Q ../out Out src/A.v"), ("p/src/A.v", &main)];
    let sandbox = Sandbox::with_files(&[&files[..], &[("p/vendor/V.v", ""), ("out/V.v", "")]].concat());
    let script = "coqc -Q p/vendor In p/vendor/V.v && coqc -Q out Out out/V.v && rm p/vendor/V.v out/V.v";
    assert_eq!(Output::of(Command::new("sh").args(["-c", script]).current_dir(&sandbox.root)).code, 0);
    assert_eq!(verdicts(&sandbox, &["p"]), ["src/A.v Killed"]);
}

#[test]
fn a_project_file_chooses_no_program_and_no_place_to_write() {
    let sandbox = Sandbox::with_files(&[("A.v", &specification(DEFINITION))]);
    let target = sandbox.root.join("written").display().to_string();
    sandbox.write("_CoqProject", format!("COQC = false\n-arg \"-dump-glob '{target}' -o '{target}/A.vo'\"\nA.v"));
    let before = read_tree(&sandbox.root);
    assert_eq!(verdicts(&sandbox, &[]), ["A.v Killed"]);
    assert_eq!(read_tree(&sandbox.root), before);
}

#[test]
fn neither_the_settings_nor_a_relative_path_entry_choose_a_program() {
    let sandbox = Sandbox::with_files(&[("A.v", &specification(DEFINITION))]);
    for program in ["coqc", "coqtop", "coqdep", "rocq"] {
        sandbox.script(program, "exit 1");
    }
    let path = format!(".::{}", std::env::var("PATH").unwrap());
    assert_eq!(Output::of(sandbox.command(&["list"]).env("PATH", path)).code, 0);
    sandbox.write("rocq-mutants.toml", "coqbin = \".\"");
    let refused = sandbox.run(&["list"]);
    assert!(refused.code == 1 && refused.stderr.contains("does not choose its Coq"), "{}", refused.stderr);
}

#[test]
fn a_plugin_that_the_project_built_is_loaded_and_the_sandbox_stops_its_writes() {
    let sandbox = Sandbox::with_files(&[
        ("_CoqProject", "-I ml -Q src T ml/META.mine ml/mine.mllib ml/mine.ml src/A.v"),
        ("ml/META.mine", "package \"plugin\" (directory = \".\" plugin(native) = \"mine.cmxs\")\ndirectory = \".\""),
        ("src/A.v", &specification(&format!("Declare ML Module \"mine.plugin\".\n{DEFINITION}"))),
    ]);
    let written = sandbox.root.join("written");
    sandbox.write("ml/mine.ml", format!("let () = try close_out (open_out \"{}\") with _ -> ()", written.display()));
    let mut build = Command::new("ocamlopt");
    assert_eq!(
        Output::of(build.args(["-shared", "-o", "mine.cmxs", "mine.ml"]).current_dir(sandbox.root.join("ml"))).code,
        0
    );
    assert_eq!(verdicts(&sandbox, &[]), ["src/A.v Killed"]);
    assert_eq!(written.exists(), !Launcher::can_confine());
}

#[test]
fn a_file_that_is_loaded_by_its_absolute_path_is_not_taken_for_unchanged() {
    let sandbox = Sandbox::with_files(&[("p/_CoqProject", "-Q . T A.v"), ("Spec.v", &specification(""))]);
    sandbox.write("p/A.v", format!("{DEFINITION}Load \"{}\".\n", sandbox.root.join("Spec").display()));
    assert_eq!(verdicts(&sandbox, &["p"]), ["A.v Killed"]);
    sandbox.write("Spec.v", specification("").replace("= true", "= flag"));
    assert_ne!(verdicts(&sandbox, &["p"]), ["A.v Killed"]);
}
