Require Import List Arith ZArith Program.
Import ListNotations.

Fixpoint twice {A} (f : A -> A) (l : list A) : list A :=
  match l with [] => [] | x :: rest => f (f x) :: twice f rest end.

Fixpoint even n := match n with O => true | S m => odd m end
with odd n := match n with O => false | S m => even m end.

Section Outer.
  Variable A : Type.
  Section Inner.
    Hypothesis same : forall x y : A, {x = y} + {x <> y}.
    Definition unless (x y : A) := if same x y then None else Some y.
    Definition closed := negb false.
    Let local (x : A) := (x, true).
    Lemma unless_self x : unless x x <> Some x \/ True.
    Proof. now right. Qed.
  End Inner.
End Outer. Definition unless_example := tt.

Definition small (n : nat) : Prop := n + 2 <= 3.

Inductive tiny : nat -> Prop :=
| nothing : tiny 0
| two : tiny 2.

Module Integers.
  Local Open Scope Z_scope.
  Definition shift (a b : Z) := a + b.
End Integers.

Class Size A := size : A -> nat.
#[global] Instance option_size {A} : Size (option A) := fun o => if o then 2 else 0.
#[global] Instance : Size bool := fun _ => 0.

Program Definition bounded (b : bool) : {n | n < 3} := if b then 2 else 1.

Reserved Notation "a +++ b" (at level 60).
Fixpoint weave (a b : list nat) := match a with [] => b | x :: a' => x :: (a' +++ b) end
where "a +++ b" := (weave a b).

Record counter := { first : nat; step : nat -> nat; grows : forall n, n <= n }.
Definition by_two := {| first := 5; step n := n + 2; grows := le_n |}.

Record wrapped := { unwrap : bool }.
Definition yes := {| unwrap := true |}.

CoInductive stream := More (x : nat) (rest : stream).
Definition second (s : stream) := let '(More x (More y _)) := s in x + y.

Section Tagged.
  Variable limit : nat.
  Inductive tagged := Tag (b : bool) (fits : limit = limit).
  Definition tag (t : tagged) := let (b, _) := t in orb b false.
End Tagged.
Arguments Tag {limit}.
