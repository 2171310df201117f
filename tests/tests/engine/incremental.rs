//! Only what changed is redone, and nothing stale is believed.

use std::process::Command;

use rocq_mutants::process::Cancel;
use rocq_mutants::prover::{Tool, Toolchain};
use rocq_mutants_tests::report::{mutants, work};
use rocq_mutants_tests::{Output, Sandbox};

use crate::{project, run, summary};

const BASE: &str =
    "Definition on := true.\nDefinition off := false.\nLemma on_holds : on = true. Proof. reflexivity. Qed.\n";
const TOP: &str = "Require Import Case.A.\nLemma off_holds : off = false. Proof. reflexivity. Qed.\n";

fn analysed() -> Sandbox {
    let sandbox = project(&[("A.v", BASE), ("B.v", TOP)]);
    assert_eq!(summary(&run(&sandbox)), ["on BTF Killed on_holds", "off BFT Killed off_holds"]);
    sandbox
}

fn rerun(sandbox: &Sandbox) -> ((u64, u64), Vec<String>) {
    let report = sandbox.report(&["--operators", "mcoq"]);
    (work(&report), summary(&mutants(&report)))
}

#[test]
fn comments_and_layout_check_nothing_and_keep_ids() {
    let sandbox = analysed();
    let ids = |sandbox: &Sandbox| run(sandbox).into_iter().map(|it| (it.id, it.original)).collect::<Vec<_>>();
    let before = ids(&sandbox);
    sandbox.write("A.v", format!("(* a note *)\r\n{}", BASE.replace(" := ", " :=\n\t(* é *) ")));
    assert_eq!(rerun(&sandbox).0, (0, 0));
    assert_eq!(ids(&sandbox), before);
}

#[test]
fn a_weakened_lemma_reopens_only_what_it_killed() {
    let sandbox = analysed();
    sandbox.write("B.v", TOP.replace("off = false", "off = off"));
    assert_eq!(rerun(&sandbox), ((1, 1), ["on BTF Killed on_holds", "off BFT Survived"].map(String::from).into()));
}

#[test]
fn an_edited_definition_is_mutated_again_and_no_other() {
    let sandbox = analysed();
    sandbox.write("A.v", BASE.replace("on := true", "on := negb false"));
    assert_eq!(
        rerun(&sandbox),
        ((2, 1), ["on BFT Killed on_holds", "off BFT Killed off_holds"].map(String::from).into())
    );
}

#[test]
fn a_change_that_reaches_a_lemma_through_an_instance_is_seen() {
    let text = "Definition on := true.
        Class Check := check : bool -> bool.
        #[export] Instance strict : Check := fun b => b.
        Lemma passes : check on = Nat.even 2. Proof. reflexivity. Qed.";
    let sandbox = project(&[("A.v", text)]);
    assert_eq!(summary(&run(&sandbox)), ["on BTF Killed passes"]);
    sandbox.write("A.v", text.replace("fun b => b", "fun _ => Nat.even 2"));
    assert_eq!(summary(&run(&sandbox)), ["on BTF Survived"]);
}

#[test]
fn moving_a_lemma_out_of_reach_of_a_hint_is_seen() {
    let start = "Definition on := true. Inductive Ready : Prop := ready. Lemma rescue : Ready. Proof. constructor. Qed.
        Section S. #[local] Hint Resolve rescue : core.";
    let lemma = "Lemma l : on = true \\/ Ready. Proof. first [ left; reflexivity | solve [auto] ]. Qed.";
    let sandbox = project(&[("A.v", &format!("{start} {lemma} End S."))]);
    assert_eq!(summary(&run(&sandbox)), ["on BTF Survived"]);
    sandbox.write("A.v", format!("{start} End S. {lemma}"));
    assert_eq!(summary(&run(&sandbox)), ["on BTF Killed l"]);
}

#[test]
fn a_changed_installed_library_is_seen() {
    let library = Sandbox::with_files(&[]);
    let install = |body: &str| {
        library.write("L.v", format!("Definition check (b : bool) := {body}. Infix \".:.\" := andb (at level 40)."));
        let toolchain = Toolchain::find(None).unwrap();
        let invocation = toolchain.invocation(Tool::Compile).args(["-Q", ".", "Lib", "L.v"]).in_folder(&library.root);
        let launcher = rocq_mutants::process::Launcher::new(None, rocq_mutants::process::Priority::Normal);
        assert!(launcher.run(invocation, None, &Cancel::default()).unwrap().succeeded());
    };
    let text = "Require Import Lib.L. Definition on := Nat.even 2 .:. true. Lemma passes : check on = true. Proof. reflexivity. Qed.";
    let sandbox =
        Sandbox::with_files(&[("A.v", text), ("_CoqProject", &format!("-Q \"{}\" Lib\nA.v", library.root.display()))]);
    install("b");
    assert_eq!(summary(&run(&sandbox)), ["on BTF Killed passes"]);
    install("true");
    assert_eq!(summary(&run(&sandbox)), ["on BTF Survived"]);
}

#[test]
fn a_moved_project_keeps_its_verdicts() {
    let sandbox = analysed();
    let moved = Sandbox::copy_of(&sandbox.root);
    let mut command: Command = moved.command(&["run", "--operators", "mcoq", "--format", "json"]);
    let output = Output::of(command.env("ROCQ_MUTANTS_CACHE", sandbox.cache()));
    assert_eq!(work(&serde_json::from_str(&output.stdout).unwrap()), (0, 0));
}

#[test]
fn a_proof_that_starts_or_stops_drifting_reopens_its_users() {
    let text = |script: &str| {
        format!(
            "Definition on := true. Section S. Hypothesis h : true = on.
             Lemma inner : on = on. Proof. {script}. Qed. End S. Definition same := inner.
             Lemma user : on = on. Proof. apply same; reflexivity. Qed."
        )
    };
    let (drifts, stays) = ("unfold on in *; assumption || reflexivity", "pose proof h; reflexivity");
    let sandbox = project(&[]);
    for (script, expected) in
        [(stays, "on BTF Killed user"), (drifts, "on BTF Survived"), (stays, "on BTF Killed user")]
    {
        sandbox.write("A.v", text(script));
        assert_eq!(summary(&run(&sandbox)), [expected]);
    }
}
