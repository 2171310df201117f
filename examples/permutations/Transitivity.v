(* A boolean test of transitivity, and the proof that it is right. *)
Require Import Arith Bool Lia List.
Require Import Tutorial.Permutations Tutorial.Maps.
Import ListNotations.

Definition adjacentb (p : list nat) (x y : nat) : bool :=
  (Nat.div2 x =? Nat.div2 y) || (image p x =? y) || (image p y =? x).

(* Moves darts one by one from outside to inside, for as long as one touches the inside. *)
Fixpoint absorbs (p : list nat) (fuel : nat) (inside outside : list nat) : bool :=
  match outside, fuel with
  | [], _ => true
  | _, 0 => false
  | _, S rest =>
    match find (fun y => existsb (fun x => adjacentb p x y) inside) outside with
    | Some y => absorbs p rest (y :: inside) (remove Nat.eq_dec y outside)
    | None => false
    end
  end.

Definition transitiveb (p : list nat) : bool :=
  absorbs p (length p) [0] (seq 1 (pred (length p))).

Lemma adjacentb_spec p x y : adjacentb p x y = true <-> adjacent p x y.
Proof. unfold adjacentb, adjacent. rewrite !orb_true_iff, !Nat.eqb_eq. tauto. Qed.

Lemma linked_end p x y : linked p x y -> y < length p.
Proof. destruct 1; assumption. Qed.

Lemma linked_trans p x y z : linked p x y -> linked p y z -> linked p x z.
Proof. intro first. induction 1; [exact first | eapply move; eassumption]. Qed.

Lemma linked_sym p x y : linked p x y -> linked p y x.
Proof.
  induction 1 as [|y z path back small next]; [apply stay; assumption|].
  apply linked_trans with y; [|exact back].
  apply move with z; [apply stay, small | exact (linked_end _ _ _ path) | unfold adjacent in *; lia].
Qed.

Lemma absorbs_spec p fuel : forall inside outside,
  length outside <= fuel ->
  In 0 inside ->
  (forall x, In x inside -> linked p 0 x) ->
  (forall x, In x outside <-> x < length p /\ ~ In x inside) ->
  absorbs p fuel inside outside = true <-> (forall y, y < length p -> linked p 0 y).
Proof.
  induction fuel as [|fuel IH]; intros inside outside enough root reached rest;
    (destruct outside as [|first others] eqn:shape;
     [ split; [intros _ y small | reflexivity];
       destruct (in_dec Nat.eq_dec y inside); [auto | destruct (proj2 (rest y)); auto] | ]).
  - simpl in enough. lia.
  - cbn [absorbs]. assert (left_out : In first outside) by (subst; left; reflexivity).
    rewrite <- shape in *. destruct (find _ outside) as [y|] eqn:search.
    + apply find_some in search. destruct search as [out touches].
      apply existsb_exists in touches. destruct touches as [x [known next]].
      apply IH.
      * pose proof (remove_length_lt Nat.eq_dec outside y out). lia.
      * right. exact root.
      * intros z [<- | old]; [|auto]. apply move with x; [auto | apply rest, out | apply adjacentb_spec, next].
      * intro z. simpl. split.
        -- intro kept. apply in_remove in kept. rewrite rest in kept. intuition congruence.
        -- intros [small new]. apply in_in_remove; [|apply rest]; intuition congruence.
    + split; [discriminate|]. intro all. apply rest in left_out. destruct left_out as [small absent].
      destruct absent. specialize (all first small). clear small shape.
      induction all as [|y z _ known small next]; [exact root|].
      destruct (in_dec Nat.eq_dec z inside) as [|new]; [assumption|].
      apply find_none with (x := z) in search; [|apply rest; auto].
      apply not_true_iff_false in search. destruct search.
      apply existsb_exists. exists y. split; [exact known | apply adjacentb_spec, next].
Qed.

Theorem transitiveP p : reflect (transitive p) (transitiveb p).
Proof.
  apply iff_reflect. unfold transitive, transitiveb. destruct (Nat.eq_dec (length p) 0) as [empty|some].
  - rewrite empty. split; [reflexivity | lia].
  - rewrite absorbs_spec.
    + split; [intros all y; apply all; lia|].
      intros all x y hx hy. apply linked_trans with 0; [apply linked_sym|]; auto.
    + rewrite seq_length. lia.
    + left. reflexivity.
    + intros x [<- | []]. apply stay. lia.
    + intro x. rewrite in_seq. simpl. lia.
Qed.
