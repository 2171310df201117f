Require Import ZArith.

Section Readings.
  Variables width top : Z.
  Hypotheses (wide : (0 < width)%Z) (ordered : (width < top)%Z).
  Inductive reading :=
  | Blank (sign : bool)
  | Saturated (sign : bool)
  | Fault (sign : bool) (code : positive) (fits : (Zpos code <? width)%Z = true)
  | Level (n : Z) (fits : (n <? top)%Z = true).
  Definition is_fault r := match r with Fault _ _ _ => true | _ => false end.
  Definition blend (on_fault : reading -> reading -> reading -> {r | is_fault r = true}) (x y z : reading) :=
    let _ := (wide, ordered) in if is_fault x then proj1_sig (on_fault x y z) else Blank false.
End Readings.

Definition probe (f : (nat -> bool) -> bool) (g h : nat -> bool) := f g.
Definition ask (f : Prop -> bool) (P Q : Prop) := f P.

Class Related A := related : A -> A -> Prop.
#[global] Instance same_number : Related nat := eq.
Definition follows {A} `{Related A} (x y : A) := related x y.

Class Ends A := { low : A; high : A; law : forall x y : A, x = y -> y = x }.
#[global] Instance zeros : Ends nat := {| low := 0; high := 0; law := @eq_sym nat |}.
Definition pick {A} {ends : Ends A} : A := if true then low else high.

Class Config := { strict : bool }.
#[global] Instance lenient : Config := { strict := false }.
Definition margin `{Config} (a b : nat) := if strict then a - b else 0.
