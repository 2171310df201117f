
(* Two definitions side by side: the call that shows a difference, and proofs that there is none. *)

(* A proof that is short enough for a person to read. *)
Ltac evident A :=
  let p := constr:(ltac:(clear; hnf; first [ exact (@eq_refl _ true) | reflexivity | solve [repeat constructor] | discriminate ]) : A) in
  lazymatch p with ?p => p end.

(* Prints the left side of a comparison, applied to the values of one case. [decider] may decide an equality.
   Labels count the variables from 2, and one that has no value was fixed. *)
Ltac say_call statement space p decider :=
  let rec go G label v :=
    lazymatch eval cbv beta zeta in G with
    | agree ?call _ => idtac "@term" call
    | coincide ?call _ => idtac "@term" call
    | forall x : ?A, @?B x =>
      tryif is_proposition A then (let x := evident A in go (B x) label v) else
      lazymatch v with
      | Value label _ ?x ?later => let x := with_proofs ltac:(fun A _ => evident A) x in go (B x) (S label) later
      | _ => let x := constr:(ltac:(first [an_instance | exact decider]) : A) in lazymatch x with ?x => go (B x) (S label) v end
      end
    end in
  let G := eval cbv delta [statement] in statement in
  let v := eval vm_compute in (in_order (values_at space p) Nothing) in go G 2 v.

(* Applies [each] to what [f] gives once it has all its arguments. *)
Ltac on_result each f :=
  let T := type of f in
  lazymatch eval hnf in T with
  | forall _unnamed : ?A, _ =>
    let x := match T with _ => fresh _unnamed | _ => fresh "x" end in
    let g := constr:(fun x : A => ltac:(on_result each (f x))) in exact g
  | ?R => each f R
  end.

Ltac say_result_type f := let _ := constr:(ltac:(on_result ltac:(fun _ R => let h := head R in idtac "@term" h; exact I) f)) in idtac.

(* One field of the record that [f] gives, unless it is a proof. *)
Ltac field_of projection f :=
  let rec applied R := lazymatch R with ?S ?x => let p := applied S in constr:(p x) | _ => projection end in
  on_result ltac:(fun r R => let p := applied R in let field := constr:(p r) in let A := type of field in
                             assert_fails (is_proposition A); exact field) f.

(* [f] is stated to give a record. A class that only names an operation unfolds to that operation's type. *)
Ltac gives_a_record f :=
  let T := type of f in
  assert_succeeds (assert T; [ repeat lazymatch goal with |- forall _, _ => intro end;
                               lazymatch goal with |- ?R => let h := head R in is_ind h end | ]).

Ltac as_function f := on_result ltac:(fun r _ => let g := constr:(fun x => r x) in exact g) f.

Ltac say_equation call :=
  let result := eval vm_compute in call in
  let result := with_proofs ltac:(fun A _ => evident A) result in
  let equation := constr:(call = result) in idtac "@term" equation.

(* Goal: a comparison. Opens both sides, once. *)
Ltac open_sides :=
  let opened t := let h := head t in match t with _ => let u := eval cbv beta delta [h] in t in u | _ => t end in
  lazymatch goal with
  | |- @agree ?A ?x ?y => let x := opened x in let y := opened y in change (@agree A x y)
  | |- coincide ?P ?Q => let P := opened P in let Q := opened Q in change (coincide P Q)
  end.

Ltac use_induction :=
  repeat match goal with
         | H : context [@agree] |- _ => let E := fresh "E" in pose proof H as E; unfold agree in E; progress rewrite E; clear E
         end.

Ltac split_on_a_match :=
  match goal with
  | |- context [match ?x with _ => _ end] =>
    lazymatch x with context [match _ with _ => _ end] => is_var x || (let h := head x in is_fix h) | _ => idtac end;
    tryif is_var x then destruct x else destruct x eqn:?
  end.

(* Goal: an equation or an equivalence. Splits on what is matched, and on at most [splits] other variables. *)
Ltac settle finish splits :=
  cbv beta iota zeta delta [andb orb negb implb xorb is_true] in *; use_induction;
  tryif solve [ reflexivity | congruence | finish
              | lazymatch goal with |- _ <-> _ => unfold coincide in *; first [tauto | firstorder (finish || congruence)] end ]
  then idtac
  else tryif split_on_a_match then settle finish splits
  else first [ solve [progress f_equal; settle finish 0]
             | solve [progress simpl in *; settle finish splits]
             | lazymatch splits with
               | S ?fewer => match goal with
                             | x : ?A |- ?G => lazymatch G with context [x] => is_data A end;
                                               solve [destruct x; settle finish fewer]
                             end
               end ].

(* Goal: a comparison. Loading [lia] is slow, so it is left out where there are no numbers. *)
Ltac mentions_numbers :=
  intros; open_sides; repeat match goal with x : _ |- _ => revert x end;
  lazymatch goal with
  | |- context [nat] => idtac | |- context [O] => idtac
  | |- context [BinNums.Z] => idtac | |- context [BinNums.N] => idtac | |- context [BinNums.positive] => idtac
  end.

Ltac by_conversion := intros; hnf; reflexivity.
Ltac by_analysis finish := intros; open_sides; unfold agree, coincide; settle finish 2.

(* Goal: a comparison. Gives [prove] one argument at a time, with the other data generalised. *)
Ltac on_an_argument prove :=
  open_sides;
  match goal with
  | x : ?A |- _ =>
    is_data A;
    repeat match goal with y : ?B |- _ => differs x y; is_data B; revert y end;
    solve [prove x]
  end.

Ltac by_induction finish :=
  intros;
  first [ lazymatch goal with |- coincide ?P _ => let h := head P in is_ind h end;
          solve [split; induction 1; econstructor; solve [eassumption | finish | eauto with nocore]]
        | on_an_argument ltac:(fun x => induction x; intros; unfold agree, coincide; settle finish 1) ].

(* For calls on deeper subterms than [induction] covers. [Qed] checks that the hypothesis is used on subterms only. *)
Ltac by_deep_induction finish :=
  intros;
  on_an_argument ltac:(fun x => revert x; let IH := fresh "IH" in fix IH 1;
                                intro x; destruct x; intros; unfold agree; settle finish 1).
