(* A plan tests a statement. The caller builds it as a proof, one binder of the statement at a time. *)

(* The function turns what became of a case, a refutation or none, into its outcome. *)
Definition plan (G : Type) : Type := forall R : Type, (option (G -> False) -> outcome R) -> values -> tree R.

Definition space_of {G} (p : plan G) : tree (G -> False) :=
  p _ (fun n => match n with Some n => Found n | None => Holds end) Nothing.

Definition pulled {G H R : Type} (f : G -> H) (k : option (G -> False) -> outcome R) (n : option (H -> False)) : outcome R :=
  match n with Some n => k (Some (fun g => n (f g))) | None => k None end.

Definition for_all {X A : Type} (B : A -> Type) (label : nat) (view : X -> A) (g : gen X)
    (next : forall x, plan (B (view x))) : plan (forall a, B a) :=
  fun R k shown => Refill (fun _ => g R (fun x =>
    next x R (pulled (fun h : forall a, B a => h (view x)) k) (Value label A (view x) shown))).

Definition for_bounded {A : Type} (B : A -> Prop) (label : nat) (l : list A)
    (covers : (forall x, member x l -> B x) -> forall x, B x) (next : forall x, plan (B x)) : plan (forall a, B a) :=
  for_all B label (fun x => x) (among l) next.

Definition for_one {A : Type} (B : A -> Type) (x : A) (next : plan (B x)) : plan (forall a, B a) :=
  fun R k => next R (pulled (fun h : forall a, B a => h x) k).

Definition assuming (A B : Type) (a : dec A) (next : plan B) : plan (A -> B) :=
  fun R k shown =>
    let rest k := next R k shown in
    match a with
    | Yes p => rest (pulled (fun h : A -> B => h (p tt)) k)
    | No _ => Discard
    | Maybe => rest (fun _ => Undecided)
    end.

Definition given (A : Type) (B : A -> Type) (a : dec A) (next : forall p, plan (B p)) : plan (forall p, B p) :=
  fun R k shown =>
    match a with
    | Yes p => next (p tt) R (pulled (fun h : forall p, B p => h (p tt)) k) shown
    | No _ => Discard
    | Maybe => Leaf (fun _ => shown) (fun _ => Undecided)
    end.

Definition in_parts (A B G : Type) (left : G -> A) (right : G -> B) (a : plan A) (b : plan B) : plan G :=
  fun R k shown => Choose 2 (fun i => match i with 0 => a R (pulled left k) shown | _ => b R (pulled right k) shown end).

Definition concluding (G : Type) (results : values -> values) (d : dec G) : plan G :=
  fun R k shown => Leaf (fun _ => results shown)
                        (fun _ => match d with Yes _ => k None | No n => k (Some n) | Maybe => Undecided end).

(* Conclusions whose two sides are shown with a counterexample, under the labels 0 and 1. *)
Definition agree {A} (x y : A) : Prop := x = y.
Definition coincide (P Q : Prop) : Prop := P <-> Q.
Definition truth {P} (d : dec P) : Prop := match d with Yes _ => True | _ => False end.

(* Values that hold proofs cannot be shown equal, but their constructors can tell them apart. *)
Definition apart {A} (x y : A) : Type := option (x <> y).
Definition unless_equal {A} (e : equality A) (x y : A) : apart x y :=
  match dec_eq e x y with No n => Some n | _ => None end.
Definition by_field {A B} (a b : A) (x y : B) (injective : x = y -> a = b) (first : apart a b) (others : apart x y) : apart x y :=
  match first with Some n => Some (fun e => n (injective e)) | None => others end.
Definition distinguishing {A} (x y : A) (d : apart x y) : plan (agree x y) :=
  fun R k shown => Leaf (fun _ => Value 1 A y (Value 0 A x shown)) (fun _ => k d).

Ltac tell_apart :=
  let rec fields s t :=
    lazymatch constr:((Value 0 _ s Nothing, Value 0 _ t Nothing)) with
    | (Value _ _ (?f ?a) _, Value _ _ (?g ?b) _) =>
      tryif first [constr_eq a b | let A := type of a in is_proposition A] then fields f g
      else (refine (by_field a b _ _ _ _ _); [congruence | tell_apart | fields f g])
    | _ => exact None
    end in
  lazymatch goal with
  | |- @apart ?T ?x ?y =>
    let U := eval hnf in T in let self := fresh "self" in
    first [ match goal with self : unit -> forall a b : U, _ |- _ => exact (self tt x y) end
          | is_data U;
            first [ refine (@unless_equal U _ x y); derive_equality
                  | refine (@recursively (forall a b : U, apart a b) (fun _ _ => None) (fun self => _) x y);
                    intros [] [];
                    first [refine (Some _); discriminate | lazymatch goal with |- apart ?s ?t => fields s t end] ] ]
  end.

Ltac pointwise f g :=
  let T := type of f in
  lazymatch eval hnf in T with
  | forall _unnamed : ?A, _ =>
    let x := match T with _ => fresh _unnamed | _ => fresh "x" end in
    let G := constr:(forall x : A, ltac:(pointwise (f x) (g x))) in exact G
  | Prop => exact (coincide f g)
  | _ => exact (agree f g)
  end.

(* For counting. [named] keeps a predicate whole, so that one value is one case. *)
Definition named (P : Prop) : Prop := P.
Definition anything {A} (_ : A) : Prop := True.

Ltac generated_type g :=
  let T := type of g in
  lazymatch eval hnf in T with _ -> ?L => lazymatch eval hnf in L with list ?A => exact A end end.

(* A predicate on [x], whether it answers with a boolean, a decision or a proposition. *)
Ltac satisfies predicate x :=
  let t := constr:(predicate x) in
  let T := type of t in
  lazymatch eval hnf in T with
  | Prop => exact t | bool => exact (t = true) | _ => exact ((if t then true else false) = true)
  end.

Ltac say_next :=
  cbv beta zeta;
  lazymatch goal with
  | |- plan (?A -> False) => tryif is_proposition A then idtac "@next conclusion"; idtac "@part" A "-> False"
                             else (idtac "@next variable"; idtac "@part" A)
  | |- plan (forall x : ?A, _) =>
    tryif is_proposition A then idtac "@next premise"; idtac "@part" A
    else (idtac "@next variable"; idtac "@part" A; first [idtac "@name" x | idtac])
  | |- plan ?G => idtac "@next conclusion"; idtac "@part" G
  end.

(* [A] is a class whose instances can behave differently, which those that decide a proposition cannot. *)
Ltac leaves_a_choice A :=
  let _ := constr:(_ : A) in
  assert_fails (assert A; [ repeat (hnf; lazymatch goal with |- forall _, _ => intro end); hnf;
                            lazymatch goal with |- {_} + {_} => idtac end | ]).

(* The choice is shown, unless nothing mentions it or it follows from other variables. *)
Ltac fix_variable :=
  lazymatch goal with
  | |- plan (forall x : ?A, @?B x) =>
    first [ let x := constr:(ltac:(an_instance) : A) in let x := lazymatch x with ?x => x end in
            refine (for_one B x _);
            first [ lazymatch B with fun _ => ?Rest => idtac end
                  | try (leaves_a_choice A; idtac "@instance");
                    first [ match goal with y : _ |- _ => lazymatch x with context [y] => idtac end end | idtac "@fixed" x ] ]
          | refine (for_one B ltac:(a_decider) _) ]
  end.

(* A variable that a premise bounds by earlier ones takes every value in bounds, whatever the size. *)
Ltac bound_variable label :=
  lazymatch goal with
  | |- plan (forall x : ?A, @?B x) =>
    let l := open_constr:(_ : list A) in
    refine (for_bounded B label l _ _);
    [ covers_all | match goal with y : _ |- _ => lazymatch l with context [y] => idtac end end ]
  end.

(* Goal: [plan (forall x, _)]. A predicate is generated as a boolean function. *)
Ltac generate_variable label lemmas :=
  let rec tests A := lazymatch eval hnf in A with Prop => constr:(bool) | ?X -> ?Y => let Y := tests Y in constr:(X -> Y) end in
  let rec as_predicate f :=
    lazymatch type of f with bool => exact (f = true) | _ -> _ => let x := fresh "x" in intro x; as_predicate (f x) end in
  lazymatch goal with
  | |- plan (forall x : ?A, @?B x) =>
    let view := match A with
                | _ => let X := tests A in constr:(fun f : X => ltac:(as_predicate f) : A)
                | _ => constr:(fun x : A => x)
                end in
    lazymatch B with
    | fun _ => ?Rest => idtac "@unused"; refine (for_all B label view (any_one _) _)
    | _ => refine (for_all B label view _ _)
    end; [derive_generator lemmas | ]
  end.

Ltac attach label g := lazymatch goal with |- plan (forall x : ?A, @?B x) => refine (@for_all A A B label (fun x => x) g _) end.

Ltac assume lemmas effort :=
  lazymatch goal with
  | |- plan (?A -> ?B) => refine (assuming A B _ _); [decide_with lemmas effort | ]
  | |- plan (forall p : ?A, @?B p) => refine (given A B _ _); [decide_with lemmas effort | intro]
  end.

Ltac conclude lemmas effort :=
  lazymatch goal with
  | |- plan (@agree ?A ?x ?y) =>
    first [refine (@distinguishing A x y _); tell_apart | idtac "@why values of `" A "` cannot be compared"; fail]
  | |- plan (coincide ?P ?Q) =>
    refine (concluding (P <-> Q) (fun v => Value 1 Prop (@truth Q _) (Value 0 Prop (@truth P _) v)) _);
    decide_with lemmas effort
  | |- plan ?G => refine (concluding G (fun v => v) _); decide_with lemmas effort
  end.

(* Exposes a premise that a definition hides, or cases that do not meet it would count as passed. *)
Ltac open_implication :=
  let rec go G :=
    lazymatch G with
    | _ -> False => fail
    | named _ => fail
    | ?A -> _ => is_proposition A; let _ := constr:(ltac:(decide_with Nothing Exact) : dec G) in change (plan G)
    | _ => let H := unfolded G in go H
    end in
  lazymatch goal with |- plan ?G => go G end.

(* Exposes the binders or the parts that a conclusion hides. *)
Ltac open_conclusion :=
  let rec go G :=
    lazymatch G with
    | _ -> False => fail
    | coincide _ _ => fail
    | agree _ _ => fail
    | named _ => fail
    | forall _, _ => change (plan G); idtac "@parts 1"
    | ?A /\ ?B => refine (in_parts A B G (@proj1 A B) (@proj2 A B) _ _); [idtac "@parts 2" | ]
    | _ => first [ let H := unfolded G in go H
                 | lazymatch G with
                   | ?R ?P ?b => is_ind R; refine (in_parts (P -> b = true) (b = true -> P) G _ _ _ _);
                                 [ solve [intros []; solve [trivial | contradiction]]
                                 | solve [intros []; solve [trivial | discriminate]] | idtac "@parts 2" | ]
                   end ]
    end in
  lazymatch goal with |- plan (_ -> False) => fail | |- plan ?G => go G end.

Ltac inlined p :=
  let t := eval cbv beta delta [p space_of pulled for_all for_bounded for_one assuming given in_parts concluding provided
                                dec_via dec_bool dec_sumbool dec_and dec_or dec_either dec_implies dec_iff
                                dec_guarded dec_provided]
           in (space_of p) in
  exact_no_check t.

Definition refutation (G : Type) : Prop := G -> False.

Ltac refute space p := exact_no_check (result_at space p (@eq_refl bool true <: is_some (found_at space p) = true)).

(* Proofs inside a value are shown as holes. *)
Definition hole {A : Prop} {proof : A} : A := proof.

(* Looks inside data, and inside the results of generated functions. *)
Ltac with_proofs replaced t :=
  let A := type of t in
  let opened body := let u := eval cbv beta in body in let u := with_proofs replaced u in exact u in
  match t with
  | _ => let _ := match t with _ => is_proposition A end in replaced A t
  | ?f ?x => let _ := match t with _ => differs A nat; let h := head t in is_constructor h end in
             let f := with_proofs replaced f in let x := with_proofs replaced x in constr:(f x)
  | fun _unnamed : ?X => _ =>
    let x := match t with _ => fresh _unnamed | _ => fresh "x" end in constr:(fun x : X => ltac:(opened (t x)))
  | match ?b with true => ?y | false => ?z end =>
    let y := with_proofs replaced y in let z := with_proofs replaced z in constr:(if b then y else z)
  | match ?n with 0 => ?y | S _unnamed => @?f _unnamed end =>
    let y := with_proofs replaced y in let f := with_proofs replaced f in
    eval cbv beta in (match n with 0 => y | S m => f m end)
  | match ?p with pair a b => @?f a b end =>
    let f := with_proofs replaced f in eval cbv beta in (match p with pair a b => f a b end)
  | _ => t
  end.

Ltac say_values space p :=
  let rec say v :=
    lazymatch v with
    | Nothing => idtac
    | Value ?label _ ?x ?earlier =>
      say earlier; let label := eval vm_compute in (int_of label zero) in idtac "@label" label;
      let x := with_proofs ltac:(fun A p => constr:(@hole A p)) x in idtac "@value" x
    end in
  let v := eval vm_compute in (values_at space p) in say v.

(* Goal: [statement -> False]. Tries [tactic] on the parts of one case that do not compute, and closes
   the goal if the case refutes the statement. *)
Definition answers_yes {P} (d : dec P) : bool := match d with Yes _ => true | _ => false end.
Definition proof_from {P} (d : dec P) : answers_yes d = true -> P.
Proof. destruct d as [p | |]; [exact (fun _ => p tt) | discriminate ..]. Defined.

Fixpoint in_order (v done : values) : values :=
  match v with Nothing => done | Value label A x earlier => in_order earlier (Value label A x done) end.

Ltac try_case space p lemmas tactic :=
  let prove A :=
    constr:(ltac:(clear; first [ let d := constr:(ltac:(decide_with lemmas Exact) : dec A) in
                                 lazymatch eval vm_compute in (answers_yes d) with true => idtac end;
                                 exact (proof_from d (@eq_refl bool true <: answers_yes d = true))
                               | abstract (solve [tactic]) ]) : A) in
  let rec go H v :=
    let T := type of H in
    let T := eval cbv beta zeta in T in
    let judge := idtac;
      first [ let _ := prove T in idtac "@case holds"
            | lazymatch T with ~ ?A => let a := prove A in idtac "@case refutes"; exact (H a) end
            | let n := prove (~ T) in idtac "@case refutes"; exact (n H)
            | idtac "@case open" ] in
    lazymatch T with
    | _ -> False => judge
    | forall _ : ?A, _ =>
      tryif is_proposition A
      then first [ let h := prove A in go (H h) v | let _ := prove (~ A) in idtac "@case discarded" | idtac "@case open" ]
      else first [ let x := constr:(ltac:(first [an_instance | a_decider]) : A) in go (H x) v
                 | lazymatch v with Value _ _ ?x ?later => go (H x) later end
                 | idtac "@case open" ]
    | _ => judge
    end in
  let v := eval vm_compute in (in_order (values_at space p) Nothing) in
  let H := fresh "H" in
  lazymatch goal with |- refutation ?statement => cbv beta delta [refutation statement]; intro H; go H v end.
