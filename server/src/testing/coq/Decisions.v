(* Decisions that may give up. Each answer carries its proof, unevaluated, so that the kernel checks
   the whole translation of a statement and running it costs little more than booleans would. *)

Inductive dec (P : Type) : Type := Yes (proof : unit -> P) | No (refutation : P -> False) | Maybe.
Arguments Yes {P}. Arguments No {P}. Arguments Maybe {P}.

Definition dec_true : dec True := Yes (fun _ => I).
Definition dec_false : dec False := No (fun f => f).

Definition dec_via (Q P : Type) (both : unit -> (Q -> P) * (P -> Q)) (d : dec Q) : dec P :=
  match d with
  | Yes q => Yes (fun _ => fst (both tt) (q tt))
  | No n => No (fun p => n (snd (both tt) p))
  | Maybe => Maybe
  end.

Definition dec_bool (P : Prop) (b : bool) (spec : unit -> (b = true <-> P)) : dec P :=
  match b as c return (unit -> (c = true <-> P)) -> dec P with
  | true => fun spec => Yes (fun _ => proj1 (spec tt) eq_refl)
  | false => fun spec => No (fun p => match proj2 (spec tt) p in _ = c return if c then False else True with eq_refl => I end)
  end spec.

Definition dec_sumbool (P : Prop) (d : {P} + {~ P}) : dec P :=
  match d with left p => Yes (fun _ => p) | right n => No n end.

(* These are inlined before a test runs, or their propositions would be evaluated too.
   So each names an argument once, and the second decision is a local function. *)
Definition dec_and (A B : Prop) (a : dec A) (b : dec B) : dec (A /\ B) :=
  let second (_ : unit) := b in
  match a with
  | No n => No (fun h => n (proj1 h))
  | Yes p => match second tt with
             | Yes q => Yes (fun _ => conj (p tt) (q tt)) | No n => No (fun h => n (proj2 h)) | Maybe => Maybe end
  | Maybe => match second tt with No n => No (fun h => n (proj2 h)) | _ => Maybe end
  end.

Definition dec_or (A B : Prop) (a : dec A) (b : dec B) : dec (A \/ B) :=
  let second (_ : unit) := b in
  match a with
  | Yes p => Yes (fun _ => or_introl (p tt))
  | No m => match second tt with
            | Yes q => Yes (fun _ => or_intror (q tt)) | No n => No (fun h => or_ind m n h) | Maybe => Maybe end
  | Maybe => match second tt with Yes q => Yes (fun _ => or_intror (q tt)) | _ => Maybe end
  end.

Definition dec_either (A B : Prop) (a : dec A) (b : dec B) : dec ({A} + {B}) :=
  let second (_ : unit) := b in
  match a with
  | Yes p => Yes (fun _ => left (p tt))
  | No m => match second tt with
            | Yes q => Yes (fun _ => right (q tt))
            | No n => No (fun h => match h with left p => m p | right q => n q end)
            | Maybe => Maybe
            end
  | Maybe => Maybe
  end.

Definition dec_implies (A B : Prop) (a : dec A) (b : dec B) : dec (A -> B) :=
  let second (_ : unit) := b in
  match a with
  | No n => Yes (fun _ p => False_ind B (n p))
  | Yes p => match second tt with
             | Yes q => Yes (fun _ _ => q tt) | No n => No (fun h => n (h (p tt))) | Maybe => Maybe end
  | Maybe => match second tt with Yes q => Yes (fun _ _ => q tt) | _ => Maybe end
  end.

(* For a premise that is known to hold, which spares deciding it while the conclusion holds too. *)
Definition dec_guarded (A B : Prop) (a : dec A) (b : dec B) : dec (A -> B) :=
  match b with
  | Yes q => Yes (fun _ _ => q tt)
  | No n => match a with
            | Yes p => No (fun h => n (h (p tt))) | No m => Yes (fun _ p => False_ind B (m p)) | Maybe => Maybe end
  | Maybe => Maybe
  end.

Definition dec_iff (A B : Prop) (a : dec A) (b : dec B) : dec (A <-> B) :=
  let first := a in let second := b in
  match first, second with
  | Yes p, Yes q => Yes (fun _ => conj (fun _ => q tt) (fun _ => p tt))
  | No m, No n => Yes (fun _ => conj (fun p => False_ind B (m p)) (fun q => False_ind A (n q)))
  | Yes p, No n => No (fun h => n (proj1 h (p tt)))
  | No m, Yes q => No (fun h => m (proj2 h (q tt)))
  | _, _ => Maybe
  end.

Definition dec_provided (A : Prop) (P : Type) (a : dec A) (d : (unit -> A) -> dec P) : dec P :=
  match a with Yes p => d p | _ => Maybe end.

Definition dec_shared {A} (P : A -> Type) (x : A) (d : forall y, dec (P y)) : dec (P x) := d x.

(* Bounded quantifiers range over a list that is proved to hold every value that matters. *)
Definition member {A : Type} :=
  fix member (x : A) (l : list A) {struct l} : Prop := match l with nil => False | cons y l => y = x \/ member x l end.

Definition all_of {A} (P : A -> Prop) (d : forall x, dec (P x)) : forall l, dec (forall x, member x l -> P x).
Proof.
  refine (fix all_of l := match l with nil => Yes (fun _ x m => False_ind _ m) | cons y l => _ end).
  refine (match d y with
          | No n => No (fun h => n (h y (or_introl eq_refl)))
          | Yes p => match all_of l with Yes q => Yes (fun _ => _) | No n => No (fun h => n _) | Maybe => Maybe end
          | Maybe => match all_of l with No n => No (fun h => n _) | _ => Maybe end
          end); [intros x [<- | m]; [exact (p tt) | exact (q tt x m)] | exact (fun x m => h x (or_intror m)) ..].
Defined.

Definition dec_all {A} (P : A -> Prop) (l : list A) (covers : (forall x, member x l -> P x) -> forall x, P x)
    (d : forall x, dec (P x)) : dec (forall x, P x) :=
  match all_of P d l with
  | Yes p => Yes (fun _ => covers (p tt)) | No n => No (fun h => n (fun x _ => h x)) | Maybe => Maybe
  end.

Definition one_among {A} (P : A -> Prop) (d : forall x, dec (P x)) : forall l, dec (exists2 x, member x l & P x).
Proof.
  refine (fix one_among l := match l with nil => No (fun '(ex_intro2 _ _ _ m _) => m) | cons y l => _ end).
  refine (match d y with
          | Yes p => Yes (fun _ => ex_intro2 _ _ y (or_introl eq_refl) (p tt))
          | No m => match one_among l with No n => No (fun h => _) | Yes q => Yes (fun _ => _) | Maybe => Maybe end
          | Maybe => match one_among l with Yes q => Yes (fun _ => _) | _ => Maybe end
          end); try (destruct (q tt) as [x inside p]; exists x; [right|]; assumption).
  destruct h as [x [<- | inside] p]; [exact (m p) | apply n; exists x; assumption].
Defined.

Definition dec_some {A} (P : A -> Prop) (l : list A) (covers : forall x, P x -> member x l)
    (d : forall x, dec (P x)) : dec (ex P) :=
  match one_among P d l with
  | Yes p => Yes (fun _ => let (x, _, holds) := p tt in ex_intro P x holds)
  | No n => No (fun '(ex_intro _ x p) => n (ex_intro2 _ _ x (covers x p) p))
  | Maybe => Maybe
  end.

(* An unbounded quantifier is settled only by a witness. *)
Definition seek_in {A R} (g : gen A) (f : A -> outcome R) : option R :=
  seek (g R (fun x => Leaf (fun _ => Nothing) (fun _ => f x))).

Definition seek_exception {A} (P : A -> Prop) (g : gen A) (d : forall x, dec (P x)) : dec (forall x, P x) :=
  match seek_in g (fun x => match d x with No n => Found (fun h : forall x, P x => n (h x)) | _ => Holds end) with
  | Some n => No n | None => Maybe
  end.

Definition seek_witness {A} (P : A -> Prop) (g : gen A) (d : forall x, dec (P x)) : dec (ex P) :=
  match seek_in g (fun x => match d x with Yes p => Found (fun _ : unit => ex_intro P x (p tt)) | _ => Holds end) with
  | Some p => Yes p | None => Maybe
  end.

(* Order on numbers. Only the prelude is used, since a user's installation may have nothing else. *)
Lemma leb_le m n : Nat.leb m n = true <-> m <= n.
Proof.
  revert n; induction m as [|m IH]; intros [|n]; simpl; split; intro H; try reflexivity; try discriminate;
    try apply le_0_n; [inversion H | apply le_n_S, IH, H | apply IH, le_S_n, H].
Qed.

Lemma difference_le m n : Nat.eqb (m - n) 0 = true -> m <= n.
Proof. intro H; apply leb_le; revert n H; induction m; intros [|n]; simpl; auto. Qed.

Fixpoint below_onto (n : nat) (l : list nat) : list nat := match n with 0 => l | S n => below_onto n (cons n l) end.
Definition below (n : nat) : list nat := below_onto n nil.

Lemma lt_below x n : S x <= n -> member x (below n).
Proof.
  assert (H : forall l, S x <= n \/ member x l -> member x (below_onto n l)); [|intro; apply H; auto].
  induction n as [|n IH]; intros l [H|H]; simpl; [inversion H | exact H | |]; apply IH; simpl; auto.
  inversion H; auto.
Qed.

Lemma le_below x n : x <= n -> member x (below (S n)).
Proof. intro H; apply lt_below, le_n_S, H. Qed.

Lemma like_member {A} (M : list A -> Prop) (x : A) :
  (M nil -> False) -> (forall y l, M (cons y l) -> y = x \/ M l) -> forall l, M l -> member x l.
Proof. intros empty step l; induction l as [|y l IH]; simpl; [exact empty|]. intro H; destruct (step _ _ H); auto. Qed.

(* Equality. *)
Record equality (A : Type) : Type := Equality { same : A -> A -> bool; same_spec : forall x y, same x y = true <-> x = y }.
Arguments Equality {A}. Arguments same {A}. Arguments same_spec {A}.

Lemma eqb_eq m n : Nat.eqb m n = true <-> m = n.
Proof.
  revert n; induction m as [|m IH]; intros [|n]; simpl; split; intro H; try congruence;
    [f_equal; apply IH, H | apply IH; congruence].
Qed.

(* The shape of ssreflect's membership in a sequence of numbers. *)
Lemma found_or_later x y later : orb (Nat.eqb x y) later = true -> y = x \/ later = true.
Proof. destruct (eqb_eq x y) as [to _], (Nat.eqb x y); [left; symmetry|right]; auto. Qed.

Definition nat_equality : equality nat := Equality Nat.eqb eqb_eq.

Definition bool_equality : equality bool.
Proof. exists (fun a b : bool => if a then b else negb b). abstract (intros [|] [|]; simpl; split; congruence). Defined.

Definition list_equality {A} (e : equality A) : equality (list A).
Proof.
  exists (fix go a b := match a, b with
                        | nil, nil => true | cons x a, cons y b => if same e x y then go a b else false | _, _ => false
                        end).
  abstract (induction x as [|x a IH]; intros [|y b]; try (split; congruence);
            destruct (same_spec e x y) as [to from], (IH b) as [onto back], (same e x y); split; intro H;
            [f_equal; auto | apply back; congruence | discriminate | apply from; congruence]).
Defined.

Definition pair_equality {A B} (e : equality A) (f : equality B) : equality (A * B).
Proof.
  exists (fun p q => if same e (fst p) (fst q) then same f (snd p) (snd q) else false).
  abstract (intros [x a] [y b]; simpl;
            destruct (same_spec e x y) as [to from], (same_spec f a b) as [onto back], (same e x y); split; intro H;
            [f_equal; auto | apply back; congruence | discriminate | apply from; congruence]).
Defined.

Definition option_equality {A} (e : equality A) : equality (option A).
Proof.
  exists (fun a b => match a, b with Some x, Some y => same e x y | None, None => true | _, _ => false end).
  abstract (intros [x|] [y|]; try (split; congruence); split; intro H;
            [f_equal; apply (same_spec e), H | apply (same_spec e); congruence]).
Defined.

Definition decided_equality {A} (d : forall x y : A, {x = y} + {x <> y}) : equality A.
Proof. exists (fun x y => if d x y then true else false). abstract (intros x y; destruct (d x y); split; congruence). Defined.

Definition dec_eq {A} (e : equality A) (x y : A) : dec (x = y) :=
  ltac:(let d := eval cbv beta delta [dec_bool] in (dec_bool (x = y) (same e x y) (fun _ => same_spec e x y)) in exact d).

(* [member] is convertible with the standard library's [In], the commonest predicate of all. *)
Definition occurs_in {A} (eqb : A -> A -> bool) (x : A) :=
  fix go (l : list A) : bool := match l with nil => false | cons y l => if eqb y x then true else go l end.

Lemma occurs_in_spec {A} (e : equality A) x l : occurs_in (same e) x l = true <-> member x l.
Proof.
  induction l as [|y l [to from]]; simpl; [split; [discriminate | contradiction]|].
  destruct (same_spec e y x) as [yes no], (same e y x); split; auto. intros [H|H]; [discriminate (no H) | auto].
Qed.

Definition dec_member {A} (e : equality A) (x : A) (l : list A) : dec (member x l) :=
  ltac:(let d := eval cbv beta delta [dec_bool] in
                 (dec_bool (member x l) (occurs_in (same e) x l) (fun _ => occurs_in_spec e x l)) in exact d).

Definition dec_le (m n : nat) : dec (m <= n) :=
  ltac:(let d := eval cbv beta delta [dec_bool] in (dec_bool (m <= n) (Nat.leb m n) (fun _ => leb_le m n)) in exact d).

(* The values of a constructor whose proof argument can be built. *)
Definition provided {T} (A : Prop) (a : dec A) (next : (unit -> A) -> gen T) : gen T :=
  match a with Yes p => next p | _ => none end.
