Require Import String ZArith List.
Import ListNotations.

Conjecture lists : forall l : list nat, rev l = l. (* => refuted by l := [0; 1] *)
Conjecture counted : forall A (l : list A), rev (rev l) = l. (* => passed 128 cases up to size 7 and 100 random cases *)
Conjecture parameter : forall A (l m : list A), l ++ m = m ++ l. (* => refuted by A := nat, l := [0], m := [1] *)
Conjecture booleans : forall a b, andb a b = andb b a. (* => passed 4 cases up to size 0 *)
Conjecture pairs : forall p : option nat * bool, fst p = None \/ snd p = false. (* => refuted by p := (Some 0, true) *)
Conjecture integers : forall x y : Z, (x <= y -> x * x <= y * y)%Z. (* => refuted by x := (-1)%Z, y := 0%Z *)
Conjecture binary : forall n : N, (n < 5)%N. (* => refuted by n := 5%N *)
Conjecture strings : forall s t, append s t = append t s. (* => refuted by s := "a"%string, t := "b"%string *)

Inductive tree (A : Type) := Leaf | Node (l : tree A) (x : A) (r : tree A).
Arguments Leaf {A}. Arguments Node {A}.
Fixpoint mirror {A} (t : tree A) := match t with Leaf => Leaf | Node l x r => Node (mirror r) x (mirror l) end.
Conjecture trees : forall t : tree nat, mirror t = t. (* => refuted by t := Node Leaf 0 (Node Leaf 0 Leaf) *)
Conjecture twice : forall A (t : tree A), mirror (mirror t) = t. (* => passed *)

Inductive rose := Rose (kids : list rose).
Conjecture nested : forall a b : rose, a = b. (* => refuted by a := Rose [], b := Rose [Rose []] *)
Inductive even := Zero | Next (o : odd) with odd := After (e : even).
Conjecture mutual : forall e, e = Zero. (* => refuted by e := Next (After Zero) *)

Record range := { low : nat; high : nat; ordered : low <= high }.
Conjecture records : forall r, low r < high r. (* => refuted by r := {| low := 0; high := 0; ordered := _ |} *)
Conjecture subsets : forall x : {n | 2 < n}, proj1_sig x < 5. (* => refuted by x := exist _ 5 _ *)
Definition gap d k (_ : k <= d) := d - k.
Conjecture proof_argument : forall d k (H : k <= d), gap d k H < 3. (* => refuted by d := 3, k := 0 *)

Conjecture functions : forall f : nat -> nat, f 0 <= f 1. (* => refuted by f := fun x : nat => match x with | 0 => 1 | S _ => 0 end *)
Conjecture tests : forall p (l : list nat), filter p l = l. (* => refuted by p := fun _ : nat => false, l := [0] *)
Conjecture on_trees : forall (f : tree nat -> bool) t, f t = f Leaf. (* => refuted by f := *)
Conjecture on_records : forall (f : range -> bool) r s, f r = f s. (* => refuted by f := fun x : range => if *)
Conjecture with_proofs : forall f : nat -> range, low (f 0) = low (f 1). (* => | S _ => {| low := 1; high := 1; ordered := _ |} end *)
Conjecture predicates : forall (P : nat -> Prop) l, Exists P l -> Forall P l. (* => = true, l := [0; 1] *)

Class Default (A : Type) := default : A.
#[global] Instance seven : Default nat := 7.
Conjecture instances : forall A (d : Default A) l, hd default l = last l default. (* => refuted by A := nat, d := seven, l := [0; 1] *)

Section Outer.
  Variables (A : Type) (same : forall x y : A, {x = y} + {x <> y}).
  Section Inner.
    Variable k : nat.
    Hypothesis large : 2 < k.
    Let doubled (l : list A) := l ++ l.
    Lemma unmentioned_hypothesis : k <> 1. Admitted. (* => passed *)
    Lemma section_variables x l : count_occ same (doubled l) x < k. Abort. (* => refuted by A := nat, k := 3, x := 0, l := [0; 0] *)
  End Inner.
End Outer.
