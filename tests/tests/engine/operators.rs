//! Where operators apply, and what they write.

use rocq_mutants::mutate::Operator;
use rocq_mutants_tests::report::{Mutant, mutants};
use rocq_mutants_tests::repository;

use crate::project;

fn listed(text: &str, operators: &str) -> Vec<Mutant> {
    let found = mutants(&project(&[("A.v", text)]).report(&["--operators", operators]));
    assert!(!found.is_empty());
    found
}

/// Each expected line reads `definition CODE original => replacement`. All must be well typed.
#[track_caller]
fn check(text: &str, operators: &[&str], expected: &[&str]) {
    let found = listed(text, &operators.join(","));
    let lines: Vec<_> = found
        .iter()
        .map(|it| format!("{} {} {} => {}", it.definition, it.operator, it.original, it.replacement))
        .collect();
    assert_eq!(lines, expected);
    assert_eq!(found.iter().find(|it| it.status == "CompileError"), None);
}

#[test]
fn the_manuals_examples_are_what_the_operators_do() {
    let manual = std::fs::read_to_string(repository().join("docs/operators.md")).unwrap().replace("\\|", "¦");
    let rows = manual
        .lines()
        .map(|line| line.split('|').map(|cell| cell.trim().trim_matches('`').replace('¦', "|")).collect::<Vec<_>>());
    let rows: Vec<Vec<String>> = rows.filter(|row| row.len() == 6 && row[1].parse::<Operator>().is_ok()).collect();
    assert_eq!(
        rows.iter().map(|row| row[1].as_str()).collect::<Vec<_>>(),
        Operator::ALL.iter().map(|it| it.code()).collect::<Vec<_>>()
    );
    let sentence = |code: &str, text: &str| match text.starts_with("Inductive") {
        true => format!("Module {code}. {text}. End {code}.\n"),
        false => format!("Module {code}. Definition d := {text}. End {code}.\n"),
    };
    let preamble = "Require Import List Arith Bool. Import ListNotations.
        Parameters (a b : bool) (m n : nat) (l k : list nat) (P Q : Prop).\n";
    let text = rows.iter().fold(preamble.to_owned(), |text, row| text + &sentence(&row[1], &row[3]));
    let found = listed(&text, "default,mcoq");
    for row in &rows {
        let expected = text.replace(&sentence(&row[1], &row[3]), &sentence(&row[1], &row[4]));
        let is_example =
            |it: &&Mutant| it.operator == row[1] && it.text.split_whitespace().eq(expected.split_whitespace());
        assert_eq!(found.iter().find(is_example).map(|it| it.status.as_str()), Some("NoCoverage"), "{row:?}");
    }
}

#[test]
fn numbers_of_every_type_are_known_by_their_meaning() {
    let text = "Require Import ZArith QArith Reals.
        Definition a (n : nat) := plus n O.
        Definition b (z : Z) := (Z.succ z + 0)%Z.
        Definition s (z : Z) := Z.succ (z * 2).
        Definition c (n : N) := N.add n N0.
        Definition d (p : positive) := Pos.succ p.
        Definition e (q : Q) := (q + 0)%Q.
        Definition f (r : R) := (r + 0)%R.
        Notation nought := 0%nat.
        Infix \"+++\" := Nat.add (at level 50).
        Definition g (n : nat) := S n +++ nought.";
    let expected = [
        "a NPM plus n O => minus n O",
        "a NZO O => (S O)",
        "b NPM Z.succ z + 0 => Z.succ z - 0",
        "b NSZ Z.succ z => Z0",
        "b NSA Z.succ z => z",
        "b NZO 0 => 1",
        "s NSZ Z.succ (z * 2) => Z0",
        "s NSA Z.succ (z * 2) => (z * 2)%Z",
        "c NPM N.add n N0 => N.sub n N0",
        "c NZO N0 => (Npos xH)",
        "d NSA Pos.succ p => p",
        "e NPM q + 0 => q - 0",
        "e NZO 0 => 1",
        "f NPM r + 0 => r - 0",
        "f NZO 0 => 1",
        "g NPM S n +++ nought => Nat.sub (S n) nought",
        "g NSZ S n => O",
        "g NSA S n => n",
        "g NZO nought => S O",
    ];
    check(text, &["NPM", "NZO", "NSZ", "NSA"], &expected);
}

#[test]
fn operands_get_the_parentheses_that_their_new_place_needs() {
    let text = "Require Import List.
        Definition a (x : nat) l m := l ++ x :: m.
        Definition b (l m : list nat) := length (app (rev l) m).";
    check(text, &["LAR"], &["a LAR l ++ x :: m => (x :: m) ++ l", "b LAR app (rev l) m => app m (rev l)"]);
}

#[test]
fn a_body_moves_only_where_its_variables_stay_bound() {
    let text = "Require Import ssreflect.
        Definition a n : nat := if n is S k then k else 7.
        Definition b n : nat := if n is S _ then 3 else 7.
        Definition c n : nat := match n with S k => k | O => 7 end.
        Definition d (n k : nat) := match n with O => k | S k => 7 end.
        Definition e n := match n with O => 3 | S k => k end.";
    check(text, &["GIB", "GME"], &["b GIB if n is S _ then 3 else 7 => if n is S _ then 7 else 3", "e GME k => 3"]);
}

#[test]
fn an_edit_that_repeats_another_or_the_original_is_dropped() {
    let text = "Require Import List. Import ListNotations.
        Definition a : list nat := 2 :: [].
        Definition b := S O.
        Definition c (x : bool) := if x then 2 else 2.";
    check(text, &["LRH", "LRT", "LRE", "NSZ", "NSA", "GIB"], &["a LRT 2 :: [] => []", "b NSZ S O => O"]);
}

#[test]
fn every_kind_of_definition_is_covered() {
    let text = "Require Import Program Recdef.
        CoInductive stream := next (b : bool) (s : stream).
        CoFixpoint ones := next true ones.
        Section S. Let inner := true. End S.
        Class C := { field : bool }.
        #[export] Instance named : C := { field := true }.
        #[export] Instance : C := {| field := true |}.
        Program Definition sized : {b : bool | b = b} := true.
        Program Fixpoint halve (n : nat) {measure n} : bool := match n with O => true | S k => halve k end.
        Function count (n : nat) : bool := match n with O => true | S k => count k end.
        Variant spec : bool -> Prop := holds : spec true.
        Fixpoint even n := match n with O => true | S k => odd k end with odd n := match n with O => negb true | S k => even k end.
        Reserved Notation \"# n\" (at level 30).
        Fixpoint all n := match n with O => true | S k => # k end where \"# n\" := (all n).
        Record good := { value : bool; is_set : value = true }.
        Module Type T. End T. Module F (X : T). Definition on := let '(a, _) := (true, 2) in a. End F.
        Definition general@{u} (A : Type@{u}) := true.
        Class D := { bit : bool; same : bit = bit }.
        #[export, refine] Instance refined : D := { bit := true }. Proof. reflexivity. Defined.
        Function measured (n : nat) {measure id n} : bool := match n with O => true | S k => measured k end.
        Proof. auto. Defined.
        Definition evaluated := Eval compute in true.
        Inductive premised : Prop := by_premise : forall (b : bool) (H : b = true), premised.
        Definition explicit := @eq_refl bool true.
        Example sample := true.
        Example untouched : true = true := eq_refl.";
    let names = [
        "ones",
        "inner",
        "named",
        "Instance C",
        "sized",
        "halve",
        "count",
        "spec",
        "even",
        "even",
        "all",
        "good",
        "F.on",
        "general",
        "refined",
        "measured",
        "evaluated",
        "premised",
        "explicit",
        "sample",
    ];
    let expected = names.map(|name| format!("{name} BTF true => false"));
    check(text, &["BTF"], &expected.each_ref().map(String::as_str));
}

#[test]
fn a_comment_skips_a_definition_or_a_line() {
    let text = "(* mutants: skip not ready *)
        Definition a := (true, 0).
        (* mutants: skip NZO,GIC any number will do *)
        Definition b := (true, 0).
        Definition c :=
          (* mutants: skip arbitrary *)
          (true,
           0).";
    let statuses: Vec<_> = listed(text, "mcoq").into_iter().map(|it| it.status == "Ignored").collect();
    assert_eq!(statuses, [true, true, false, true, true, false]);
}

#[test]
fn a_misspelt_comment_gets_a_warning_and_changes_no_exit_status() {
    for (comment, cause, code) in
        [("mutant: skip", "does not start", 2), ("mutants: skp", "`skp`", 2), ("mutants: skip NZ0,GIC why", "`NZ0`", 0)]
    {
        let text = format!("Check 0.\n(* {comment} *) Definition on := true.");
        let output = project(&[("A.v", &text)]).run(&["run", "--no-explain"]);
        assert!(output.stderr.contains("warning: A.v:2: ") && output.stderr.contains(cause), "{}", output.stderr);
        assert_eq!(output.code, code);
    }
}

#[test]
fn a_definition_past_the_limits_is_reported_and_the_rest_is_analysed() {
    let text = format!("Definition deep := {}true{}. Definition on := true.", "(".repeat(500), ")".repeat(500));
    let output = project(&[("A.v", &text)]).run(&["run"]);
    let said = output.stdout + &output.stderr;
    assert!(said.contains("deep") && said.contains("nest more than 400") && output.code == 2, "{said}");
}

#[test]
fn comparisons_and_arithmetic_are_known_by_sign_and_by_name() {
    let text = "Require Import ZArith.
        Infix \"***\" := Z.mul (at level 40).
        Definition a (x y : Z) := (0 <= x < y)%Z.
        Definition b (x y : Z) := if Z_lt_dec x y then Z.max x y else x *** y.
        Definition c (m n : nat) := 2 * m * n.
        Definition d := (nat * bool)%type.
        Definition e (min : nat -> nat -> nat) n := min n n.";
    let expected = [
        "a CST 0 <= x < y => 0 <= x <= y",
        "a CST 0 <= x < y => 0 < x < y",
        "b CST Z_lt_dec x y => Z_le_dec x y",
        "b NMM Z.max x y => Z.min x y",
        "b NTP x *** y => Z.add x y",
        "c NTP 2 * m => (2 + m)",
        "c NTP 2 * m * n => 2 * m + n",
    ];
    check(text, &["CST", "NTP", "NMM"], &expected);
}

#[test]
fn a_further_mutant_keeps_the_type_and_the_section_variables_of_its_definition() {
    let text = "Section S. Variables (f : nat -> nat) (k : nat).
        Definition a (n : nat) := f (f n).
        Definition b (n : nat) := f k.
        End S.
        Definition c (x : bool) (n : nat) := (x, n).
        Definition d (A B : Type) (x : A) (y : B) := x.";
    let expected = ["a FCA f (f n) => f n", "b WBD f k => if false then f k else 0"];
    check(text, &["FCA", "FSA", "FOV", "WBD"], &expected);
}

#[test]
fn proofs_types_and_commutative_operands_are_left_alone() {
    let text = "Definition a : 1 < 2 := le_n 2.
        Definition b := {n : nat | n > 3}.
        Definition c : {n : nat | n <= n} := exist _ 5 (le_n (2 + 3)).
        Definition d (m n : nat) := m + n = Nat.max n m.
        Definition e (m n : nat) := if Nat.eqb m n then m - n else m.
        Inductive data := one (n : nat) | two : nat -> bool -> data.";
    check(
        text,
        &["NOO", "CST", "CEQ", "FSA", "RDP", "RDC"],
        &["d CEQ m + n = Nat.max n m => m + n <> Nat.max n m", "e FSA m - n => n - m"],
    );
}

#[test]
fn a_boolean_that_coerces_to_a_proposition_is_no_type() {
    let text = "Require Import ssreflect ssrfun ssrbool.
        Definition a (x y : bool) : bool := [&& x, y & ~~ x].
        Definition b (p : pred nat) := [pred n : nat | p n || p 1].";
    let expected = [
        "a PDO x => true",
        "a PDO y => true",
        "a PDO ~~ x => true",
        "a PDN ~~ x => x",
        "b PDO p n || p 1 => p n",
        "b PDO p n || p 1 => p 1",
    ];
    check(text, &["PDO", "PDN"], &expected);
}

#[test]
fn a_lock_is_not_replaced_with_what_it_holds() {
    let text = "Require Import ssreflect. Definition a (n : nat) := locked (Nat.div2 n).";
    check(text, &["FCA"], &["a FCA Nat.div2 n => n"]);
}

#[test]
fn premises_are_dropped_however_they_are_written() {
    let text = "Inductive steps : nat -> Prop := step n (H : n > 2) : steps n -> steps (S n) | start : steps 3.
        Record small := { value : nat; bound : value < 9 }.";
    let expected = [
        "steps RDC step n (H : n > 2) : steps n -> steps (S n) => ",
        "steps RDP n > 2 => True",
        "steps RDP steps n ->  => ",
        "steps RDC | start : steps 3 => ",
        "small RDP value < 9 => True",
    ];
    check(text, &["RDP", "RDC"], &expected);
    let said = project(&[("A.v", &format!("{text} Lemma l : steps 3. exact start. Qed."))])
        .run(&["run", "--operators", "RDP", "--no-explain"])
        .stdout;
    assert!(said.contains("every proof still passes if you drop this `steps n ->`"), "{said}");
}

#[test]
fn a_term_that_an_earlier_operator_gives_in_another_spelling_is_dropped() {
    let text = "Require Import List. Import ListNotations.
        Definition a (x : nat) (l : list nat) : list nat := match l with [] => x :: l | [_] => l | _ => [] end.
        Definition b (n : nat) := S n.";
    check(
        text,
        &["LRE", "NSZ", "GSB", "WBD"],
        &[
            "a WBD match l with [] => x :: l | [_] => l | _ => [] end => nil",
            "a LRE x :: l => nil",
            "a GSB [] => l",
            "b NSZ S n => O",
        ],
    );
}

#[test]
fn a_constant_that_a_copied_branch_already_gives_is_dropped() {
    let text = "Require Import List. Import ListNotations.
        Definition a (x : nat) (l : list nat) := match l with [] => [x] | _ :: t => x :: t end.
        Definition b n := match n with O => 0 | S k => S (k + k) end.";
    check(text, &["GME", "LRH", "LRE", "NSZ"], &["a GME x :: t => [x]", "a LRE x :: t => nil", "b GME S (k + k) => 0"]);
}

#[test]
fn a_type_that_loses_its_first_constructor_does_not_become_a_record() {
    let found = listed("Inductive t : Prop := a | b {n : nat}.", "RDC");
    assert_eq!(found[0].text, "Inductive t : Prop :=  | b {n : nat}.");
}

#[test]
fn functions_without_binders_and_fields_of_records_get_a_default_value() {
    let text = "Require Import List.
        Record codec := { encode : nat -> nat; decode : nat -> nat; law : 0 = 0 }.
        Definition a {A} (f : A -> A) : nat -> bool -> A -> A := fun n => Nat.iter n (fun g _ => g true) (fun _ => f).
        Definition b {A B} (f : A -> B -> B) (start : B) : list A -> B := fold_right f start.
        Definition c := {| encode := Nat.double; decode n := Nat.div2 n; law := eq_refl |}.
        Section S. Variables (A : Type) (f : A -> A).
        Fixpoint d x n := match n with S k => x :: d (f x) k | O => nil end. End S.";
    let expected = [
        "a WBD Nat.iter n (fun g _ => g true) (fun _ => f) => fun _ x => x",
        "b WBD fold_right f start => fun _ => start",
        "c WBD Nat.double => (fun _ => 0)",
        "c WBD Nat.div2 n => 0",
        "d WBD match n with S k => x :: d (f x) k | O => nil end => if false then match n with S k => x :: d (f x) k | O => nil end else nil",
    ];
    check(text, &["WBD"], &expected);
}

#[test]
fn a_body_without_a_default_value_has_a_part_replaced() {
    let text = "Require Import List.
        Definition a {A B} (pick : list A -> B) (l : list (list A)) : B := pick (concat l).
        Definition b {A} (size : list A -> nat) (l : list (list A)) := size (concat l).
        Definition c {A B} (run : (A -> A) -> B) : B := run id.";
    check(text, &["WBD"], &["a WBD concat l => nil", "b WBD size (concat l) => 0"]);
}

#[test]
fn the_further_mutants_of_one_definition_are_bounded_and_leave_mcoqs_as_they_are() {
    let text = format!("Definition a := ({}).", ["0, 7"; 12].join(", "));
    let sandbox = project(&[("A.v", &text)]);
    let [mcoq, mut default] = ["mcoq", "default"].map(|set| mutants(&sandbox.report(&["--operators", set])));
    assert_eq!(default.extract_if(.., |it| it.operator == "NOO").count(), 8);
    default.retain(|it| it.operator == "NZO");
    assert_eq!((mcoq.len(), mcoq), (12, default));
}

#[test]
fn mcoqs_operators_pass_over_only_the_definitions_that_have_no_place_for_them() {
    let text = "Inductive t := one | other. Definition flip x := match x with one => other | other => one end.
        Definition pick (x : t) := if x then other else one. Definition folded := Eval compute in fst (one, true).
        Notation nothing := 0. Definition hidden := nothing. Section S. Let inner := false. End S.
        Definition plain := flip one.";
    let sandbox = project(&[("A.v", text)]);
    let [mcoq, mut all] = ["mcoq", "default,mcoq"].map(|set| mutants(&sandbox.report(&["--operators", set])));
    all.retain(|it| Operator::ALL.iter().any(|operator| !operator.is_further() && operator.code() == it.operator));
    let definitions = Vec::from_iter(mcoq.iter().map(|it| it.definition.as_str()));
    assert_eq!(definitions, ["t", "flip", "pick", "folded", "hidden", "inner"]);
    assert_eq!(mcoq, all);
}

#[test]
fn a_body_that_is_already_the_default_value_is_not_replaced_with_itself() {
    let text = "Require Import List. Import ListNotations.
        Definition only := tt. Definition only_spelled : list unit := []. Definition twice (u : unit) := id u.";
    let sandbox = project(&[("A.v", text)]);
    let listed = sandbox.run(&["list", "--operators", "WBD"]).stdout;
    assert!(listed.contains("twice") && !listed.contains("only"), "{listed}");
}
