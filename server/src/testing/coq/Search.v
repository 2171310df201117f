(* A space of test cases is a tree of choices. This part walks such a tree: exhaustively, at random,
   or along a path, which names one case. *)

Inductive values : Type := Nothing | Value (label : nat) (A : Type) (x : A) (earlier : values).

Inductive outcome (R : Type) : Type := Holds | Undecided | Found (result : R).
Arguments Holds {R}. Arguments Undecided {R}. Arguments Found {R}.

(* The virtual machine is strict, so whatever may not be needed is a function. *)
Inductive tree (R : Type) : Type :=
| Leaf (shown : unit -> values) (run : unit -> outcome R)
| Discard
| Choose (count : nat) (next : nat -> tree R)
| Grow (free paid : unit -> tree R)
| Pay (next : unit -> tree R)
| Sized (largest : option (nat -> nat)) (next : nat -> tree R) (* [largest] bounds random draws *)
| Refill (next : unit -> tree R)                               (* a random variable gets its own budget *)
| Retry (trial next : unit -> tree R).                         (* [next] starts with the choices of [trial] *)
Arguments Leaf {R}. Arguments Discard {R}. Arguments Choose {R}. Arguments Grow {R}.
Arguments Pay {R}. Arguments Sized {R}. Arguments Refill {R}. Arguments Retry {R}.

Inductive path : Set := Stop | Step (choice : nat) (rest : path).

Fixpoint reversed (p done : path) : path :=
  match p with Stop => done | Step n p => reversed p (Step n done) end.

Notation int := PrimInt63.int (only parsing).
Module Counts.
  Declare Scope rocq_mutants_scope.
  Number Notation PrimInt63.int PrimInt63.parser PrimInt63.printer : rocq_mutants_scope.
  Delimit Scope rocq_mutants_scope with rocq_mutants.
End Counts.
Import Counts.
Definition zero : int := 0%rocq_mutants.
Definition plus_one (n : int) : int := PrimInt63.add n 1%rocq_mutants.

(* [room] is how many more cases may be tried; [larger] says that the tree goes on past this size. *)
Inductive tally (R : Type) : Type :=
| Counting (room held discarded : int) (undecided : list path) (larger : bool)
| Ended (held discarded : int) (undecided : list path) (found : option (path * R)).
Arguments Counting {R}. Arguments Ended {R}.

Definition record {R} (result : option (outcome R)) (back : path) (t : tally R) : tally R :=
  match t with
  | Ended _ _ _ _ => t
  | Counting room held discarded undecided larger =>
    if PrimInt63.eqb room zero then Ended held discarded undecided None else
    let room := PrimInt63.sub room 1%rocq_mutants in
    match result with
    | None => Counting room held (plus_one discarded) undecided larger
    | Some Holds => Counting room (plus_one held) discarded undecided larger
    | Some Undecided => Counting room held discarded (reversed back Stop :: undecided) larger
    | Some (Found r) => Ended held discarded undecided (Some (reversed back Stop, r))
    end
  end.

Definition goes_on {R} (t : tally R) : tally R :=
  match t with Counting room held discarded undecided false => Counting room held discarded undecided true | _ => t end.

(* Calls [f i (from + count - 1 - i)] for each [i] from [from]. *)
Definition each {R} (f : nat -> nat -> tally R -> tally R) :=
  fix each (count from : nat) (t : tally R) : tally R :=
    match count, t with S rest, Counting _ _ _ _ _ => each rest (S from) (f from rest t) | _, _ => t end.

(* Tries the cases of exactly this size. *)
Fixpoint explore {R} (space : tree R) (size : nat) (back : path) (t : tally R) : tally R :=
  match space with
  | Leaf _ run => match size with 0 => record (Some (run tt)) back t | _ => t end
  | Discard => match size with 0 => record None back t | _ => t end
  | Choose count next => each (fun i _ => explore (next i) size (Step i back)) count 0 t
  | Grow free paid =>
    match explore (free tt) size (Step 0 back) t, size with
    | Counting _ _ _ _ _ as t, S rest => explore (paid tt) rest (Step 1 back) t
    | t, _ => goes_on t
    end
  | Pay next => match size with 0 => goes_on t | S rest => explore (next tt) rest back t end
  | Sized _ next => each (fun i rest => explore (next i) rest (Step i back)) (S size) 0 (goes_on t)
  | Refill next | Retry _ next => explore (next tt) size back t
  end.

Definition exhaust {R} (space : tree R) (size : nat) (room : int) : tally R :=
  explore space size Stop (Counting room zero zero nil false).

(* The first result among the smallest few hundred cases. *)
Definition seek {R} (space : tree R) : option R :=
  (fix from (sizes size : nat) (t : tally R) :=
     match t, sizes with
     | Ended _ _ _ (Some (_, r)), _ => Some r
     | Counting room _ _ _ true, S rest => from rest (S size) (exhaust space size room)
     | _, _ => None
     end) 100 0 (Counting 600%rocq_mutants zero zero nil true).

(* A counter, scrambled by multiplying and folding the high bits down. *)
Definition advance (seed : int) : int := PrimInt63.add seed 5700357409661599243%rocq_mutants.
Definition scramble (x : int) : int :=
  let stir x := PrimInt63.mul (PrimInt63.lxor x (PrimInt63.lsr x 31%rocq_mutants)) 4564476756301768121%rocq_mutants in
  PrimInt63.lsr (stir (stir x)) 20%rocq_mutants.

Fixpoint int_of (n : nat) (i : int) : int := match n with 0 => i | S n => int_of n (plus_one i) end.

(* A number from 0 to [largest]. *)
Definition draw (seed : int) (largest : nat) : nat :=
  (fix down (n : nat) (i : int) :=
     match n with S rest => if PrimInt63.eqb i zero then n else down rest (PrimInt63.sub i 1%rocq_mutants) | 0 => 0 end)
    largest (PrimInt63.mod (scramble seed) (int_of (S largest) zero)).

Fixpoint first_seed (is_good : int -> bool) (tries : nat) (seed : int) : int :=
  match tries with 0 => seed | S rest => if is_good seed then seed else first_seed is_good rest (scramble (advance seed)) end.

Definition has_held {R} (t : tally R) : bool :=
  match t with Counting _ held _ _ _ | Ended held _ _ _ => PrimInt63.ltb zero held end.

(* One case. A number is mostly below [size], often tiny so that values meet, and seldom up to [far]. *)
Fixpoint wander {R} (space : tree R) (size far budget : nat) (seed : int) (back : path) (t : tally R) : tally R :=
  let next_seed := advance (advance seed) in
  match space with
  | Leaf _ run => record (Some (run tt)) back t
  | Discard | Choose 0 _ => record None back t
  | Choose (S last) next => let i := draw seed last in wander (next i) size far budget next_seed (Step i back) t
  | Grow free paid =>
    match draw seed budget with
    | 0 => wander (free tt) size far budget next_seed (Step 0 back) t
    | _ => wander (paid tt) size far (Nat.pred budget) next_seed (Step 1 back) t
    end
  | Pay next => wander (next tt) size far (Nat.pred budget) seed back t
  | Sized largest next =>
    let i := match largest with
             | Some largest => let top := largest size in Nat.max (draw seed top) (draw (advance seed) top)
             | None => draw seed match draw (advance seed) 15 with 0 => far | 1 | 2 | 3 | 4 | 5 => 2 | _ => size end
             end in
    wander (next i) size far budget next_seed (Step i back) t
  | Refill next => wander (next tt) size far size seed back t
  | Retry trial next =>
    let is_kept seed := has_held (wander (trial tt) size far budget seed Stop (Counting (plus_one zero) zero zero nil true)) in
    wander (next tt) size far budget (first_seed is_kept 16 seed) back t
  end.

(* Stops once [wanted] cases have held, or after [attempts]. *)
Definition sample {R} (space : tree R) (attempts : nat) (wanted : int) (size far : nat) (seed : int) : tally R :=
  (fix go (n : nat) (seed : int) (t : tally R) :=
     match n, t with
     | S rest, Counting _ held _ _ _ =>
       if PrimInt63.eqb held wanted then t else go rest (advance seed) (wander space size far size (scramble seed) Stop t)
     | _, _ => t
     end) attempts seed (Counting (int_of attempts zero) zero zero nil true).

Inductive case (R : Type) : Type := No_case | Case (used : path) (shown : unit -> values) (run : unit -> outcome R).
Arguments No_case {R}. Arguments Case {R}.

(* The case that a path names, and the part of the path that it used. A missing choice is 0.
   A [guessed] path may not ask a user's generator for more than a random draw would. *)
Fixpoint follow {R} (guessed : bool) (space : tree R) (p back : path) : case R :=
  let (i, rest) := match p with Stop => (0, Stop) | Step i rest => (i, rest) end in
  match space with
  | Leaf shown run => Case (reversed back Stop) shown run
  | Discard => No_case
  | Choose count next => if Nat.ltb i count then follow guessed (next i) rest (Step i back) else No_case
  | Grow free paid =>
    match i with 0 => follow guessed (free tt) rest (Step 0 back) | _ => follow guessed (paid tt) rest (Step 1 back) end
  | Sized largest next =>
    let i := match largest, guessed with Some largest, true => largest i | _, _ => i end in
    follow guessed (next i) rest (Step i back)
  | Pay next | Refill next | Retry _ next => follow guessed (next tt) p back
  end.

Definition values_at {R} (space : tree R) (p : path) : values :=
  match follow false space p Stop with Case _ shown _ => shown tt | No_case => Nothing end.

Definition found_in {R} (c : case R) : option (path * R) :=
  match c with
  | Case used _ run => match run tt with Found r => Some (used, r) | _ => None end
  | No_case => None
  end.

Definition found_at {R} (space : tree R) (p : path) : option (path * R) := found_in (follow false space p Stop).

Definition is_some {A} (x : option A) : bool := match x with Some _ => true | None => false end.

Definition result_at {R} (space : tree R) (p : path) : is_some (found_at space p) = true -> R.
Proof. destruct (found_at space p) as [[used r]|]; [exact (fun _ => r) | discriminate]. Defined.

Fixpoint weight (p : path) : nat := match p with Stop => 0 | Step n p => S (n + weight p) end.
Fixpoint after (n : nat) (p : path) : path := match n, p with S n, Step _ p => after n p | _, _ => p end.

(* The first lighter path, with a run of choices dropped or one choice lowered, that still finds a result. *)
Fixpoint lighter {R} (space : tree R) (limit : nat) (back p : path) : option path :=
  match p with
  | Stop => None
  | Step n rest =>
    (fix first (tails : list path) :=
       match tails with
       | nil => lighter space limit (Step n back) rest
       | cons tail others =>
         let candidate := reversed back tail in
         match (if Nat.ltb (weight candidate) limit then found_in (follow true space candidate Stop) else None) with
         | Some (used, _) => if Nat.ltb (weight used) limit then Some used else first others
         | None => first others
         end
       end)
      (after 8 p :: after 4 p :: after 3 p :: after 2 p :: rest
         :: Step 0 rest :: Step (Nat.div2 n) rest :: Step (Nat.pred n) rest :: nil)%list
  end.

Definition shrink {R} (space : tree R) (p : path) : path :=
  (fix go (rounds : nat) (p : path) :=
     match rounds with
     | 0 => p
     | S rest => match lighter space (weight p) Stop p with Some p => go rest p | None => p end
     end) (weight p) p.

(* What the caller reads. A term that is stuck on an axiom has a huge normal form, so [computes] is
   checked by conversion first. *)
Definition computes {R} (t : tally R) : bool :=
  match t with Counting _ _ _ _ _ => true | Ended _ _ _ _ => true end.

Inductive ending : Set := Last | More | Full | At (p : path).

Definition summary {R} (t : tally R) : int * int * int * ending :=
  let count l := int_of (length l) zero in
  match t with
  | Counting _ held discarded undecided larger => (held, discarded, count undecided, if larger then More else Last)
  | Ended held discarded undecided found =>
    (held, discarded, count undecided, match found with Some (p, _) => At p | None => Full end)
  end.

Fixpoint item {A} (l : list A) (n : nat) : option A :=
  match l, n with nil, _ => None | cons x _, 0 => Some x | cons _ l, S n => item l n end.

Definition undecided_at {R} (t : tally R) (index : nat) : path :=
  let paths := match t with Counting _ _ _ paths _ | Ended _ _ paths _ => paths end in
  match item paths (length paths - S index) with Some p => p | None => Stop end.

Ltac say_steps p := lazymatch p with Step ?n ?rest => let i := eval vm_compute in (int_of n zero) in
                                                      idtac "@step" i; say_steps rest
                                   | Stop => idtac end.
Ltac say_path p := let p := eval vm_compute in p in say_steps p.

Ltac say_tally t :=
  tryif assert_fails (idtac; let _ := constr:(@eq_refl bool true <: computes t = true) in idtac) then idtac "@stuck" else
  lazymatch eval vm_compute in (summary t) with
  | (?held, ?discarded, ?undecided, ?ending) =>
    idtac "@held" held; idtac "@discarded" discarded; idtac "@undecided" undecided;
    lazymatch ending with
    | Last => idtac "@ending last" | More => idtac "@ending more" | Full => idtac "@ending full"
    | At ?p => idtac "@ending found"; say_steps p
    end
  end.
