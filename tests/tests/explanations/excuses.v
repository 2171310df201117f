Class Inhabited (A : Type) := populate { inhabitant : A }.
#[export] Instance some_number : Inhabited nat := populate nat 0.

Class Growing := { grow : nat -> nat; grows : forall n, n <= grow n }.
#[export, refine] Instance growing : Growing := { grow n := 0 + n }.
Proof. intro n. simpl. auto. Defined.

Class Sized (A : Type) := { size : A -> nat }.
#[export] Instance lawless : Sized bool := { size b := 0 }.

Definition default (d : nat) (o : option nat) := match o with Some n => n | None => d end.
Definition first (o : option nat) := (default 0 o, 0).
Lemma first_some n : fst (first (Some n)) = n.
Proof. reflexivity. Qed.

Definition version := (4, 0).
Definition from_zero : option nat -> nat := default 0.

Definition reified (n : nat) := (n, 0).
Definition twice_reified (n : nat) := (reified n, reified n).
Ltac reify n := constr:(twice_reified n).

Definition forgotten (n : nat) := (n, 0).

Variant size_spec (n : nat) : Type := Sized_by (k : nat) (H : 0 <= S k).
Lemma sizeP n : size_spec n.
Proof. apply (Sized_by n 0); auto. Qed.

Variant phant (A : Type) := Phant.
Definition inferred (A : Type) (_ : phant A) := (true, 0).

Definition ignoring (n : nat) := 0.
