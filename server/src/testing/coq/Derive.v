(* Tactics that derive generators from types, and decisions from propositions. The caller reads the
   lines that start with "@". A derivation prints why it fails before it does. *)

Ltac head t := lazymatch t with ?f _ => head f | _ => t end.
(* Ltac evaluates an argument that starts with [let] or [match] too early, hence [idtac;]. *)
Ltac is_proposition A := idtac; let sort := type of A in lazymatch eval hnf in sort with Prop => idtac end.
Ltac is_data A := idtac; let A := eval hnf in A in let h := head A in is_ind h; assert_fails (is_proposition A).
Ltac differs t u := assert_fails (constr_eq t u).

(* One step of reduction at the head of [t]. *)
Ltac unfolded t :=
  let rec opened t := lazymatch t with
                      | ?f ?x => let f := opened f in constr:(f x)
                      | _ => eval cbv delta [t] in t
                      end in
  let changed u := let _ := match u with _ => differs t u end in u in
  match t with
  | _ => let u := eval cbv beta iota zeta in t in changed u
  | _ => let u := opened t in let u := eval cbv beta in u in changed u
  | _ => let u := eval hnf in t in changed u
  end.

Ltac without_any t any := lazymatch t with ?f (any _) => without_any f any | _ => t end.

(* Calls [each] on an application of every constructor that can build a [T], with [any _] for its free
   arguments, and joins the answers. *)
Ltac over_constructors T each join last :=
  let rec go unseen :=
    let found :=
      match T with
      | _ => constr:(fun any : forall A : Type, A => ltac:(
               let x := fresh "x" in
               simple notypeclasses refine (let x : T := _ in _ : values);
               [ unshelve econstructor; exact (any _)
               | let t := eval cbv beta delta [x] in x in let c := head t in
                 unseen c; let c := without_any t any in let answer := each t any in exact (Value 0 _ c (Value 0 _ answer Nothing)) ]))
      | _ => constr:(tt)
      end in
    lazymatch eval cbv zeta in found with
    | tt => last tt
    | fun _ => Value _ _ ?c (Value _ _ ?answer _) =>
      let c := head c in
      let others := go ltac:(fun d => differs c d; unseen d) in join answer others
    end in
  go ltac:(fun d => idtac).

(* Goal: [{x = y} + {x <> y}]. [self] serves types that nest or are mutually recursive. *)
Ltac compare_values :=
  lazymatch goal with
  | |- {@eq ?T ?x ?y} + {_} =>
    first [ match goal with self : forall a b : ?U, {a = b} + {a <> b} |- _ => unify T U; exact (self x y) end
          | let T := eval hnf in T in let self := fresh "self" in
            is_data T; refine ((_ : forall a b : T, {a = b} + {a <> b}) x y);
            first [ solve [intros; decide equality]
                  | lazymatch T with
                    | list _ => intros; decide equality; compare_values
                    | _ => (* Coq allows no recursion on a record. *)
                           try (let _ := constr:(fix f (a : T) : True := I) in fix self 1);
                           intros; decide equality; compare_values
                    end ] ]
  end.

(* Goal: [equality T]. *)
Ltac derive_equality :=
  lazymatch goal with
  | |- equality ?T =>
    lazymatch eval hnf in T with
    | nat => exact nat_equality
    | bool => exact bool_equality
    | list ?A => refine (@list_equality A _); derive_equality
    | option ?A => refine (@option_equality A _); derive_equality
    | prod ?A ?B => refine (@pair_equality A B _ _); derive_equality
    | ?U => exact (@decided_equality U ltac:(intros; compare_values))
    end
  end.

(* Keeps a value in sight while it is taken apart. *)
Definition answer_about {A} (_ : A) : Type := bool.

(* Goal: [T -> bool]. [answer] gets an application of the constructor [c]; the other constructors give [false]. *)
Ltac on_constructor c answer :=
  let x := fresh "x" in
  intro x; change (answer_about x); destruct x;
  lazymatch goal with |- answer_about ?t => let d := head t in tryif constr_eq c d then answer t else exact false end.

(* Goal: [questions T], for data: which constructor a value has, or what [ask] derives for one of its fields. *)
Ltac about_constructors T ask :=
  (* [@None A] for a field of type [A], [@None True] for a proof, and [tt] if its type depends on another field. *)
  let rec fields t any :=
    lazymatch t with
    | ?f (any ?A) =>
      let earlier := fields f any in
      match A with
      | _ => let _ := match A with _ => is_proposition A end in constr:((earlier, @None True))
      | context [any] => constr:((earlier, tt))
      | _ => constr:((earlier, @None A))
      end
    | _ => constr:(tt)
    end in
  let rec about_fields c remaining field :=
    lazymatch remaining with
    | tt => exact No_choice
    | (?earlier, ?last) =>
      let others := idtac; about_fields c earlier ltac:(fun t => lazymatch t with ?f _ => field f end) in
      let q := fresh "q" in
      first [ lazymatch last with
              | @None True => others
              | @None ?A => refine (Choice (pay (@image (A -> bool) _ (fun q => _) (_ : questions A))) _);
                            [ on_constructor c ltac:(fun t => let x := field t in exact (q x)) | ask | others ]
              end
            | idtac "@ignored"; others ]
    end in
  let rec about all :=
    lazymatch all with
    | tt => exact No_choice
    | (?applied, ?its_fields, ?others) =>
      let c := head applied in
      refine (Choice (one_of (Choice (just _) _)) _);
      [ on_constructor c ltac:(fun _ => exact true)
      | about_fields c its_fields ltac:(fun t => lazymatch t with _ ?x => x end)
      | about others ]
    end in
  let all := over_constructors T ltac:(fun t any => let c := without_any t any in let rest := fields t any in constr:((c, rest)))
                               ltac:(fun one others => constr:((one, others))) ltac:(fun _ => constr:(tt)) in
  refine (one_of _); about all.

(* Goal: [member x ?l], from a proof [H] that bounds [x]. *)
Ltac bound x H :=
  let by_test m n :=
    lazymatch m with x => idtac | S x => idtac end;
    first [ bound x (proj1 (leb_le (S m) n) H) | bound x (proj1 (leb_le m n) H) | bound x (difference_le m n H) ] in
  match type of H with
  | _ /\ _ => first [ bound x (proj1 H) | bound x (proj2 H) ]
  | _ => first [ exact (lt_below x _ H) | exact (le_below x _ H) ]
  | is_true (_ ?m ?n) => by_test m n
  | _ ?m ?n = true => by_test m n
  | is_true (?holds x (?members ?l)) =>
    refine (like_member (fun l => is_true (holds x (members l))) x _ _ l H);
    [ discriminate | exact (fun y l => found_or_later x y (holds x (members l))) ]
  | x = ?y => exact (or_introl (eq_sym H) : member x (cons y nil))
  | ?y = x => exact (or_introl H : member x (cons y nil))
  | ?M ?l =>
    lazymatch M with context [x] => idtac end;
    refine (like_member M x _ _ l H); clear;
    [ solve [exact (fun f => f) | inversion 1] | solve [exact (fun _ _ h => h) | inversion 1; subst; auto] ]
  end.

(* Goal: [(forall x, member x ?l -> P x) -> forall x, P x]. The bound may be any later premise. *)
Ltac covers_all :=
  let rec go x K :=
    lazymatch goal with
    | |- forall _ : ?A, _ =>
      let y := fresh "y" in
      intro y; first [ is_proposition A; refine (K _ y); bound x y | go x (fun m => K m y) ]
    end in
  let H := fresh "H" in let x := fresh "x" in cbv beta; intros H x; go x (H x).

(* Goal: [forall x, P x -> member x ?l]. *)
Ltac covers_some :=
  let rec go x H :=
    lazymatch type of H with
    | ex _ => let inner := fresh "H" in destruct H as [? inner]; go x inner
    | _ => bound x H
    end in
  let H := fresh "H" in let x := fresh "x" in cbv beta; intros x H; go x H.

(* Goals of a type whose values are not worth varying: a sort, a structure on a type, an instance,
   or a decision procedure. *)
Ltac a_type :=
  lazymatch goal with
  | |- ?A => lazymatch eval hnf in A with
             | Prop => fail | Set => exact nat | Type => exact nat | forall _, _ => intro; a_type
             end
  end.

Ltac a_structure A carrier :=
  let s := open_constr:(_ : A) in
  let t := open_constr:(s : Type) in
  let _ := open_constr:(@eq_refl Type carrier : @eq Type t carrier) in
  assert_fails (has_evar s); lazymatch s with ?s => exact s end.

Ltac an_instance :=
  lazymatch goal with
  | |- ?A => assert_fails (is_proposition A);
             first [ a_type
                   | a_structure A nat | a_structure A bool
                   | let instance := constr:(_ : A) in exact instance ]
  end.

Ltac a_decider := repeat (hnf; lazymatch goal with |- forall _, _ => intro end); hnf; cbv beta; compare_values.

(* What a lemma or an instance says about deciding a proposition. *)
Ltac is_test T := lazymatch T with _ = true => idtac | true = _ => idtac | is_true _ => idtac end.
Ltac decides predicate T :=
  let about P := let h := head P in constr_eq h predicate in
  lazymatch T with
  | forall x : ?A, @?B x =>
    let y := fresh "y" in
    let _ := constr:(fun y : A => ltac:(let B := eval cbv beta in (B y) in decides predicate B; exact I)) in idtac
  | ?A <-> ?B => first [is_test A; about B | is_test B; about A]
  | _ => lazymatch eval hnf in T with
         | sumbool ?P _ => about P
         | ?R ?P ?b => is_ind R; about P; let B := type of b in unify B bool
         | forall _ : ?A, _ => let T := eval hnf in T in decides predicate T
         end
  end.

Ltac decides_predicate lemma predicate := let T := type of lemma in decides predicate T.

(* Goal: [dec G]. *)
Ltac use_lemma lemma again :=
  let T := type of lemma in
  let T := eval cbv beta in T in
  let same P := lazymatch goal with |- dec ?G => let g := head G in let p := head P in constr_eq g p; unify P G end in
  let through test :=
    lazymatch goal with |- dec ?G => refine (dec_via test G (fun _ => _) _); [destruct lemma; split; assumption | again] end in
  lazymatch T with
  | forall _ : ?A, _ =>
    tryif is_proposition A
    then (let p := fresh "p" in refine (dec_provided A _ _ (fun p => _)); [ | use_lemma (lemma (p tt)) again ]; again)
    else (let e := open_constr:(_ : A) in use_lemma open_constr:(lemma e) again)
  | ?A <-> ?B => first [ is_test A; same B; through A | is_test B; same A; through B ]
  | _ =>
    lazymatch eval hnf in T with
    | sumbool ?P ?Q =>
      same P; let h := head lemma in let _ := eval cbv delta [h] in h in
      refine (dec_sumbool P (if lemma then left _ else right _)); [assumption | solve [assumption | tauto]]
    | ?R ?P ?b =>
      same P; refine (dec_bool P b (fun _ => _)); case lemma; split; solve [trivial | discriminate | contradiction]
    | _ => let T := eval hnf in T in use_lemma open_constr:(lemma : T) again
    end
  end.

Ltac use_lemmas lemmas again :=
  lazymatch lemmas with
  | Value _ _ ?lemma ?others =>
    first [ solve [unshelve (use_lemma lemma again); first [an_instance | a_decider]] | use_lemmas others again ]
  end.

(* Goal: [dec G], for an inductive [G]. Leaves [dec] of the premises of the constructors that fit. *)
Ltac by_constructors :=
  idtac;
  let rec premises t any :=
    lazymatch t with
    | ?f (any ?A) => let Q := premises f any in constr:(A /\ Q)
    | context [any] => fail
    | _ => constr:(True)
    end in
  let rec conjuncts _ :=
    lazymatch goal with
    | |- True -> _ => intros _; solve [econstructor; eassumption]
    | _ => let rest := fresh in intros [? rest]; revert rest; conjuncts tt
    end in
  let rec pick _ := first [left; repeat (split; [assumption | ]); exact I | right; pick tt] in
  let rec alternatives _ :=
    let H := fresh in
    lazymatch goal with |- False -> _ => intros [] | _ => intros [H | H]; revert H; [conjuncts tt | alternatives tt] end in
  lazymatch goal with
  | |- dec ?G =>
    let Q := over_constructors G premises ltac:(fun A B => constr:(A \/ B)) ltac:(fun _ => constr:(False)) in
    refine (dec_via Q G (fun _ => pair _ _) _);
    [ clear; alternatives tt
    | clear; solve [inversion 1; subst; pick tt]
    | ]
  end.

Ltac by_reduction := cbv beta iota; lazymatch goal with |- dec ?G => let h := head G in assert_fails (is_fix h) end.

(* Splits on variables until [step] applies. *)
Ltac by_cases step splits :=
  first [ step
        | lazymatch splits with
          | S ?fewer => match goal with
                        | x : ?A |- dec ?G => lazymatch G with context [x] => is_data A end;
                                              destruct x; by_cases step fewer
                        end
          end ].

(* Goal: [dec G], where [self] decides the same predicate for all data. *)
Ltac recall self :=
  let rec applied t := match t with
                       | ?f ?x => let A := type of x in let _ := match t with _ => is_data A end in
                                  let f := applied f in constr:(f x)
                       | _ => self
                       end in
  lazymatch goal with
  | |- dec ?G => let d := applied G in let D := type of d in let D := eval cbv beta in D in constr_eq D (dec G); exact d
  end.

(* Goal: [dec G]. Leaves goals in which a hypothesis decides the same predicate on other data. *)
Ltac by_recursion step :=
  let rec predicate t :=
    match t with ?f ?x => let A := type of x in let _ := match t with _ => is_data A end in predicate f | _ => t end in
  let rec family p :=
    let T := type of p in
    lazymatch eval hnf in T with
    | forall _ : ?A, _ => let x := fresh "x" in constr:(forall x : A, ltac:(let F := family (p x) in exact F))
    | _ => constr:(dec p)
    end in
  lazymatch goal with
  | |- dec ?G =>
    let p := predicate G in let F := family p in let self := fresh "self" in
    simple refine (let self : F := recursively _ _ in _);
    [ intros; exact Maybe | intros; by_cases step 3 | recall self ]
  end.

(* Goal: [forall x, dec (P x)], for the values within a bound. *)
Ltac guarded :=
  let x := fresh "x" in intro x; cbv beta;
  try lazymatch goal with
      | |- dec (?A -> ?B) => let _ := constr:(fun H : A => ltac:(bound x H) : member x _) in refine (dec_guarded A B _ _)
      end.

(* Goal: [dec G]. A definition may mention its argument often, but it is computed once.
   Only plain data is shared: the shape of a function, such as a membership test, may be needed. *)
Ltac share_argument :=
  let rec share t :=
    lazymatch t with
    | ?f ?x =>
      first [ lazymatch x with _ _ => let h := head x in assert_fails (is_constructor h) end;
              let A := type of x in let _ := constr:(ltac:(derive_equality) : equality A) in
              lazymatch goal with |- dec ?G => lazymatch eval pattern x in G with ?P _ => refine (dec_shared P x _) end end;
              intro
            | share f ]
    end in
  lazymatch goal with |- dec ?G => share G end.

(* How far a decision goes: [Exact] always answers, [Seeking] looks for witnesses of unbounded
   quantifiers, and [Leaving] leaves the rest undecided, for a tactic. *)
Inductive effort : Set := Exact | Seeking | Leaving.

(* Goal: [dec G]. *)
Ltac decide_with lemmas effort :=
  let again := idtac; decide_with lemmas effort in
  let give_up why := lazymatch effort with Leaving => exact Maybe | _ => why; fail end in
  let seeking G seek :=
    lazymatch effort with
    | Exact => idtac "@why nothing bounds the quantifier in `" G "`"; fail
    | _ => first [ seek; [derive_generator lemmas | intro; again] | give_up idtac ]
    end in
  cbv beta;
  lazymatch goal with
  | |- dec ?G =>
    lazymatch G with
    | True => exact dec_true
    | False => exact dec_false
    | ?A /\ ?B => refine (dec_and A B _ _); again
    | ?A \/ ?B => refine (dec_or A B _ _); again
    | ?A <-> ?B => refine (dec_iff A B _ _); again
    | {?A} + {?B} => refine (dec_either A B _ _); again
    | ~ ?A => refine (dec_implies A False _ dec_false); again
    | ?m <= ?n => exact (dec_le m n)
    | @eq ?T ?x ?y =>
      first [ refine (@dec_eq T _ x y); derive_equality
            | give_up ltac:(idtac "@why values of `" T "` cannot be compared, in `" G "`") ]
    | forall x : ?A, @?P x =>
      tryif is_proposition A
      then lazymatch G with
           | _ -> ?B => refine (dec_implies A B _ _); again
           | _ => give_up ltac:(idtac "@why `" G "` quantifies over a proof")
           end
      else tryif (simple refine (dec_all P _ _ _); [shelve | covers_all | ]) then (guarded; again)
      else seeking G ltac:(refine (seek_exception P _ _))
    | @ex ?A ?P =>
      tryif (simple refine (dec_some P _ _ _); [shelve | covers_some | ]) then (intro; again)
      else seeking G ltac:(refine (seek_witness P _ _))
    | @ex2 ?A ?P ?Q =>
      refine (dec_via (exists x, P x /\ Q x) G (fun _ => pair _ _) _);
      [ clear; intros [? [? ?]]; econstructor; eassumption | clear; intros [? ? ?]; eexists; split; eassumption | again ]
    | _ =>
      let h := head G in
      first [ match goal with self : unit -> _ |- _ => recall (self tt) end
            | lazymatch G with
              | ?f ?x ?l => is_fix f; let A := type of x in unify f (@member A); refine (dec_member _ x l); derive_equality
              end
            | use_lemmas lemmas again
            | tryif first [is_const h | is_ind h] then idtac "@head" h else idtac; fail
            | tryif is_ind h
              then (tryif first [by_reflection G | by_recursion by_constructors] then again
                    else give_up ltac:(idtac "@why nothing decides `" G "`"))
              else tryif (is_const h; share_argument) then again
              else tryif (let H := unfolded G in change (dec H)) then again
              else tryif first [ is_fix h; by_recursion by_reduction
                               | lazymatch h with match ?x with _ => _ end => destruct x end ] then again
              else give_up ltac:(idtac "@why nothing decides `" G "`") ]
    end
  end

(* [reflect P b], which the prelude may not have. *)
with by_reflection G :=
  lazymatch G with
  | ?R ?P ?b =>
    is_ind R; refine (dec_via (P <-> b = true) G (fun _ => pair _ _) _);
    [ solve [case b; intros [? ?]; constructor; [auto | intro; assert (false = true) by auto; discriminate]]
    | solve [intros []; split; solve [trivial | discriminate | contradiction]] | ]
  end

(* Goal: [gen T]. *)
with derive_generator lemmas :=
  let again := idtac; derive_generator lemmas in
  lazymatch goal with
  | |- gen ?T =>
    let U := eval hnf in T in
    change (gen U);
    tryif match goal with self : unit -> gen U |- _ => exact (later self) end then idtac else
    lazymatch U with
    | nat => exact naturals
    | bool => exact booleans
    | BinNums.positive => exact positives
    | list ?A => refine (@lists A _); again
    | ?A -> ?B =>
      lazymatch eval hnf in A with
      | nat => first [ unify B nat; exact on_naturals | refine (@from_naturals B _); again ]
      | bool => refine (@from_booleans B _); again
      | prod ?X ?Y => refine (@from_pairs X Y B _); again
      | _ => first [ refine (@from_keys A B (same _) _ _); [derive_equality | again ..]
                   | refine (@from_questions A B _ _ _); [derive_questions lemmas | again | derive_constants lemmas]
                   | first [is_proposition A | idtac "@ignored"]; refine (@constants A B _); again ]
      end
    | _ => tryif is_data U then by_shape U lemmas else (idtac "@why no values of `" T "` can be generated"; fail)
    end
  end

(* Goal: [gen T]. Functions ignore all their arguments. *)
with derive_constants lemmas :=
  lazymatch goal with
  | |- gen ?T => lazymatch eval hnf in T with
                 | ?A -> ?B => refine (@constants A B _); derive_constants lemmas
                 | _ => derive_generator lemmas
                 end
  end

(* Goal: [questions T]. *)
with derive_questions lemmas :=
  let again := idtac; derive_questions lemmas in
  lazymatch goal with
  | |- questions ?T =>
    let U := eval hnf in T in let self := fresh "self" in
    tryif match goal with self : unit -> questions U |- _ => exact (later self) end then idtac else
    lazymatch U with
    | bool => exact (just (fun b : bool => b))
    | ?A -> ?B => refine (@about_results A B _ _); [derive_generator lemmas | again]
    | _ => is_data U; refine (@recursively (questions U) none (fun self => _)); about_constructors U again
    end
  end

with by_shape T lemmas :=
  let rec fields c :=
    let C := type of c in
    lazymatch eval cbv beta in C with
    | bool -> bool -> bool -> bool -> bool -> bool -> bool -> bool -> T => exact (characters c)
    | forall _ : ?A, _ =>
      let x := fresh "x" in
      tryif is_proposition A
      then (refine (provided A _ (fun x => _)); [decide_with lemmas Exact | fields (c (x tt))])
      else (refine (@bind A T _ (fun x => _)); [derive_generator lemmas | fields (c x)])
    | _ => exact (@just T c)
    end in
  let rec mentions_self C :=
    lazymatch C with
    | forall x : ?A, @?B x =>
      first [ match goal with _ : unit -> gen ?U |- _ => lazymatch A with context [U] => idtac end end
            | lazymatch C with _ -> ?Rest => mentions_self Rest end ]
    end in
  let rec takes_a_proof C :=
    lazymatch eval cbv beta in C with
    | forall x : ?A, @?B x =>
      first [is_proposition A | let y := fresh "y" in let _ := constr:(fun y : A => ltac:(takes_a_proof (B y); exact I)) in idtac]
    end in
  let rec occurs c all :=
    lazymatch all with Value _ _ ?d ?others => let d := head d in first [constr_eq c d | occurs c others] end in
  let rec choose all recursive :=
    lazymatch all with
    | Nothing => exact No_choice
    | Value _ ?C ?c ?others =>
      let kept built := refine (Choice _ _); [built | choose others recursive] in
      (* Retries within retries would take exponential time. *)
      tryif mentions_self C then lazymatch recursive with true => kept ltac:(idtac; fields c) | false => choose others recursive end
      else lazymatch recursive with
           | false => kept ltac:(idtac; try (takes_a_proof C; refine (retried _)); fields c)
           | true => choose others recursive
           end
    end in
  let all := over_constructors T without_any ltac:(fun c others => constr:(Value 0 _ c others)) ltac:(fun _ => constr:(Nothing)) in
  let self := fresh "self" in
  (* An index can hide a constructor, and the values that it builds would be missed in silence. *)
  first [ let _ := constr:(ltac:(let x := fresh "x" in intro x; destruct x;
                                 lazymatch goal with |- ?t = _ => let c := head t in occurs c all end; reflexivity)
                           : forall x : T, x = x) in idtac
        | idtac "@why no values of the indexed type `" T "` can be generated"; fail ];
  (* A stream ends by repeating one element. *)
  let repeating := idtac; lazymatch all with
                          | Value _ (?A -> _ -> _) ?c Nothing =>
                            refine (Choice (image (fun x : A => cofix s : T := c x s) _) No_choice); derive_generator lemmas
                          end in
  refine (@recursively (gen T) none (fun self => constructors _ _)); [first [repeating | choose all false] | choose all true].
