//! The generators that users attach.

use super::*;

#[test]
fn a_coq_generator_may_mention_earlier_variables() {
    let text = "Require Import List. Import ListNotations.
        (* mutants: generate l by fun size => [seq 0 size] *)
        Conjecture sound : forall l : list nat, NoDup l. (* => passed 33 cases up to size 32 *)
        (* mutants: generate l by fun size => [repeat n size] *)
        Conjecture dependent : forall n (l : list nat), list_sum l < 4 + 0 * n. (* => refuted by n := 2, l := [2; 2] *)
        (* mutants: generate m by fun size => [size] *)
        Conjecture misnamed : forall n, n = n + 0. (* => untestable: a generator is attached to `m` *)
        (* mutants: generate n by fun _ : nat => [true] *)
        Conjecture mistyped : forall n, n = n + 0. (* => untestable: the generator of `n`: *)";
    check(&[("Main.v", text)], &SMALL);
}

#[test]
fn prolog_terms_become_coq_values() {
    let text = "Require Import ZArith List. Import ListNotations.
        Inductive tree := Leaf | Node (l r : tree).
        Definition is_leaf t := match t with Leaf => true | _ => false end.
        (* mutants: generate t by prolog tree in \"my trees.pl\" *)
        Conjecture trees : forall t, is_leaf t = true. (* => refuted by t := Node Leaf Leaf *)
        (* mutants: generate t by prolog tree in my trees.pl *)
        Conjecture only_whole_sizes : forall t : tree, t = t. (* => passed 65 cases up to size 5 *)
        (* mutants: generate p by prolog signed in my trees.pl *)
        Conjecture signed : forall p : list Z * bool, fst p = [0%Z]. (* => refuted by p := ([(-1)%Z], true) *)";
    let program = "tree('Leaf', 0).
        tree('Node'(L, R), N) :- N > 0, M is N - 1, between(0, M, A), B is M - A, tree(L, A), tree(R, B).
        signed([X]-true, N) :- X is -N.";
    check(&[("Main.v", text), ("my trees.pl", program)], &SMALL);
}

#[test]
fn a_prolog_program_can_only_compute() {
    let text = "(* mutants: generate n by prolog runs in a.pl *)
        Conjecture goal : forall n : nat, n = n. (* => No permission to call sandboxed *)
        (* mutants: generate n by prolog plain in b.pl *)
        Conjecture directive : forall n : nat, n = n. (* => No permission to call sandboxed *)
        (* mutants: generate n by prolog text in a.pl *)
        Conjecture sentence : forall n : nat, n = n. (* => `coq_value' expected *)
        (* mutants: generate n by prolog absent in a.pl *)
        Conjecture absent : forall n : nat, n = n. (* => untestable: the generator of `n`: SWI-Prolog says *)";
    let programs =
        [("a.pl", "runs(0, _) :- shell(true).\ntext('0). Check (0', _)."), ("b.pl", ":- shell(true).\nplain(0, 0).")];
    check(&[("Main.v", text), programs[0], programs[1]], &SMALL);
}

#[test]
fn a_prolog_program_is_copied_into_the_scratch_folder_that_is_private_and_swept() {
    let text = "(* mutants: generate n by prolog any in a.pl *) Conjecture same : forall n : nat, n = n.";
    let project = Sandbox::with_files(&[("Main.v", text), ("a.pl", "")]);
    project.script("bin/swipl", "pwd >&2; exit 1");
    let path = format!("{}:{}", project.root.join("bin").display(), std::env::var("PATH").unwrap());
    let said = rocq_mutants_tests::Output::of(project.command(&["test"]).env("PATH", path)).stdout;
    assert!(said.contains(project.cache().join("scratch").to_str().unwrap()), "{said}");
}

#[test]
fn quickchick_draws_seeded_cases_and_no_size_is_claimed() {
    let text = "From QuickChick Require Import QuickChick.
        Require Import List. Import ListNotations.
        Definition evens : G (list nat) := listOf (liftGen (Nat.mul 2) arbitrary).
        (* mutants: generate l by quickchick evens *)
        Conjecture all_even : forall l, forallb Nat.even l = true. (* => passed 100 random cases *)
        (* mutants: generate l by quickchick evens *)
        Conjecture small : forall l, list_sum l < 30. (* => refuted by l := [ *)";
    let project = check(&[("Main.v", text)], &SMALL);
    let small = |project: &Sandbox| results(project, &[&SMALL[..], &["--lemma", "small"]].concat());
    assert_eq!(small(&project), small(&Sandbox::with_files(&[("Main.v", text)])));
}
