(* The four operations give permutations. *)
Require Import Arith Lia List.
Require Import Tutorial.Permutations Tutorial.Maps.
Import ListNotations.

Lemma NoDup_image (f : nat -> nat) l :
  (forall x y, In x l -> In y l -> f x = f y -> x = y) -> NoDup l -> NoDup (map f l).
Proof.
  intros injective distinct. induction distinct as [|x l new _ IH]; constructor.
  - intros [y [same old]]%in_map_iff. apply injective in same; simpl; auto. congruence.
  - apply IH. intros. apply injective; simpl; auto.
Qed.

Lemma NoDup_join (l m : list nat) : NoDup l -> NoDup m -> (forall x, In x l -> ~ In x m) -> NoDup (l ++ m).
Proof.
  induction 1 as [|x l new _ IH]; intros distinct apart; [exact distinct|]. constructor.
  - intro again. apply in_app_or in again. destruct again; [|apply (apart x); simpl]; auto.
  - apply IH; [exact distinct|]. intros. apply apart. right. assumption.
Qed.

Lemma insert_length p i : length (insert p i) = S (length p).
Proof. unfold insert. rewrite app_length, map_length. simpl. lia. Qed.

Lemma sum_length p q : length (direct_sum p q) = length p + length q.
Proof. unfold direct_sum. rewrite app_length, map_length. reflexivity. Qed.

Theorem insert_is_permutation p i : is_permutation p -> i <= length p -> is_permutation (insert p i).
Proof.
  intros [distinct small] bound. unfold is_permutation. rewrite insert_length. unfold insert. split.
  - apply NoDup_join.
    + apply NoDup_image; [|exact distinct]. intros x y hx%small hy%small.
      destruct (Nat.eqb_spec x i), (Nat.eqb_spec y i); lia.
    + constructor; [intros [] | constructor].
    + intros x [y [<- hy%small]]%in_map_iff [same|[]]. destruct (Nat.eqb_spec y i); lia.
  - intros x [[y [<- hy%small]]%in_map_iff | [<-|[]]]%in_app_or; [destruct (y =? i)|]; lia.
Qed.

Theorem sum_is_permutation p q : is_permutation p -> is_permutation q -> is_permutation (direct_sum p q).
Proof.
  intros [distinct_p small_p] [distinct_q small_q]. unfold is_permutation. rewrite sum_length. split.
  - apply NoDup_join; [exact distinct_p | apply NoDup_image; [lia | exact distinct_q] |].
    intros x hx%small_p [y [same _]]%in_map_iff. lia.
  - intros x [hx%small_p | [y [<- hy%small_q]]%in_map_iff]%in_app_or; lia.
Qed.

Theorem isthmic_is_permutation p q : is_permutation p -> is_permutation q -> is_permutation (isthmic p q).
Proof.
  intros hp hq. apply insert_is_permutation; [apply insert_is_permutation; [apply sum_is_permutation; assumption|]|].
  - rewrite sum_length. destruct (length q =? 0); lia.
  - rewrite insert_length, sum_length. destruct (length p =? 0); lia.
Qed.

Theorem non_isthmic_is_permutation p k bound : is_permutation p -> is_permutation (non_isthmic p k bound).
Proof.
  intro hp. apply insert_is_permutation; [apply insert_is_permutation; [exact hp | lia]|].
  rewrite insert_length. lia.
Qed.
