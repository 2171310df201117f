(* Generators, and how they combine. *)

Definition gen (A : Type) : Type := forall R : Type, (A -> tree R) -> tree R.

Definition just {A} (x : A) : gen A := fun R k => k x.
Definition none {A} : gen A := fun R _ => Discard.
Definition bind {A B} (g : gen A) (f : A -> gen B) : gen B := fun R k => g R (fun x => f x R k).
Definition image {A B} (f : A -> B) (g : gen A) : gen B := fun R k => g R (fun x => k (f x)).
Definition grow {A} (free paid : gen A) : gen A := fun R k => Grow (fun _ => free R k) (fun _ => paid R k).
Definition pay {A} (g : gen A) : gen A := fun R k => Pay (fun _ => g R k).
Definition later {A} (g : unit -> gen A) : gen A := fun R k => g tt R k.

(* For values that are often discarded. A case with several of them would hardly ever be drawn. *)
Definition retried {A} (g : gen A) : gen A :=
  fun R k => Retry (fun _ => g R (fun _ => Leaf (fun _ => Nothing) (fun _ => Holds))) (fun _ => g R k).

Inductive choices (A : Type) : Type := No_choice | Choice (g : gen A) (others : choices A).
Arguments No_choice {A}. Arguments Choice {A}.

Fixpoint choice_count {A} (c : choices A) : nat := match c with No_choice => 0 | Choice _ c => S (choice_count c) end.
Fixpoint chosen {A} (c : choices A) (i : nat) : gen A :=
  match c, i with No_choice, _ => none | Choice g _, 0 => g | Choice _ c, S i => chosen c i end.

Definition one_of {A} (c : choices A) : gen A :=
  match c with Choice g No_choice => g | _ => fun R k => Choose (choice_count c) (fun i => chosen c i R k) end.

(* A constructor costs one unit of size if it is recursive. *)
Definition constructors {A} (plain recursive : choices A) : gen A :=
  match plain, recursive with
  | _, No_choice => one_of plain
  | No_choice, _ => pay (one_of recursive)
  | _, _ => grow (one_of plain) (one_of recursive)
  end.

(* Recursion to a depth that no test reaches, which spares a proof of termination. *)
Definition depth : nat := 500.
Definition recursively {X : Type} (bottom : X) (step : (unit -> X) -> X) : X :=
  (fix go (n : nat) (_ : unit) : X := match n with 0 => bottom | S n => step (go n) end) depth tt.

Definition naturals : gen nat := fun R k => Sized None k.
Definition booleans : gen bool := fun R k => Choose 2 (fun i => k (negb (Nat.eqb i 0))).
Definition lists {A} (g : gen A) : gen (list A) :=
  recursively none (fun self => grow (just nil) (bind g (fun x => image (cons x) (self tt)))).

(* The size of a binary number is its value, so that the smallest counterexample is the nearest to 0. *)
Fixpoint successor (p : BinNums.positive) : BinNums.positive :=
  match p with
  | BinNums.xH => BinNums.xO BinNums.xH | BinNums.xO p => BinNums.xI p | BinNums.xI p => BinNums.xO (successor p)
  end.

Definition positives : gen BinNums.positive := pay (image (fun n => Nat.iter n successor BinNums.xH) naturals).

(* "a" to "c", then a space, a digit and a capital, and then all from "!" on. *)
Definition characters {A} (make : bool -> bool -> bool -> bool -> bool -> bool -> bool -> bool -> A) : gen A :=
  image (fun n => let bit := Nat.testbit match n with 0 | 1 | 2 => 97 + n | 3 => 32 | 4 => 48 | 5 => 65 | _ => 27 + n end in
                  make (bit 0) (bit 1) (bit 2) (bit 3) (bit 4) (bit 5) (bit 6) (bit 7))
        naturals.

Definition among {A} (l : list A) : gen A :=
  fun R k => Choose (length l) (fun i => match item l i with Some x => k x | None => Discard end).

(* For a variable that nothing mentions. *)
Definition any_one {A} (g : gen A) : gen A :=
  match seek (g A (fun x => Leaf (fun _ => Nothing) (fun _ => Found x))) with Some x => just x | None => none end.

(* Functions are constant but for a few arguments. Their normal forms are what a counterexample shows. *)
Definition constants {A B} (g : gen B) : gen (A -> B) := image (fun y _ => y) g.

Definition from_naturals {B} (g : gen B) : gen (nat -> B) :=
  recursively none (fun self => grow (constants g)
    (bind g (fun y => image (fun f n => match n with 0 => y | S n => f n end) (self tt)))).

Definition on_naturals : gen (nat -> nat) := grow (from_naturals naturals) (image Nat.add naturals).

Definition from_booleans {B} (g : gen B) : gen (bool -> B) :=
  bind g (fun x => image (fun y (b : bool) => if b then x else y) g).

Definition from_pairs {A B C} (g : gen (A -> B -> C)) : gen (A * B -> C) := image (fun f '(a, b) => f a b) g.

Definition from_keys {A B} (same : A -> A -> bool) (keys : gen A) (g : gen B) : gen (A -> B) :=
  recursively none (fun self => grow (constants g)
    (bind keys (fun key => bind g (fun y => image (fun f x => if same key x then y else f x) (self tt))))).

(* Arguments that have no equality are told apart by a question. Some question separates any two that differ. *)
Definition questions (A : Type) : Type := gen (A -> bool).

Definition about_results {A B} (arguments : gen A) (asked : questions B) : questions (A -> B) :=
  bind arguments (fun x => image (fun q f => q (f x)) asked).

(* The two answers are constant in any later arguments, which keeps a counterexample short. *)
Definition from_questions {A B} (asked : questions A) (results answers : gen B) : gen (A -> B) :=
  let branching := bind asked (fun q => bind answers (fun y => image (fun z x => if q x then y else z) answers)) in
  one_of (Choice (constants results) (Choice (pay branching) No_choice)).

(* A user's lists become balanced trees, so that a random value is found quickly, in a stream,
   whose cells the virtual machine computes once and only on demand. *)
Inductive pool (A : Type) : Type := Single (x : A) | Both (left right : pool A).
Arguments Single {A}. Arguments Both {A}.

Fixpoint paired {A} (l : list (pool A)) : list (pool A) :=
  match l with cons a (cons b rest) => Both a b :: paired rest | _ => l end.

Definition pool_of {A} (l : list A) : option (pool A) :=
  (fix merge (rounds : nat) (l : list (pool A)) :=
     match l, rounds with
     | cons p nil, _ => Some p
     | cons _ _, S rest => merge rest (paired l)
     | _, _ => None
     end) 64 ((fix singles l := match l with nil => nil | cons x l => cons (Single x) (singles l) end) l).

Fixpoint pooled {A} (p : pool A) (R : Type) (k : A -> tree R) : tree R :=
  match p with
  | Single x => k x
  | Both a b => Choose 2 (fun i => match i with 0 => pooled a R k | _ => pooled b R k end)
  end.

CoInductive table (A : Type) : Type := Row (long : bool) (row : option (pool A)) (larger : table A).
Arguments Row {A}.

Definition tabulate {A} (f : nat -> list A) : table A :=
  (cofix from (n : nat) :=
     let l := f n in Row (PrimInt63.ltb 10000%rocq_mutants (int_of (length l) zero)) (pool_of l) (from (S n))) 0.

Fixpoint row_at {A} (t : table A) (n : nat) : option (pool A) :=
  match t with Row _ row larger => match n with 0 => row | S n => row_at larger n end end.

(* Random draws stop at the first long row, since the next one may not fit in memory. *)
Fixpoint affordable {A} (t : table A) (size : nat) : nat :=
  match size, t with S size, Row false _ larger => S (affordable larger size) | _, _ => 0 end.

Definition endless (size : nat) : nat := size.
Definition ending_at (last : nat) : nat -> nat := Nat.min last.

Definition tabled {A} (clamp : nat -> nat) (t : table A) : gen A :=
  fun R k => Sized (Some (fun size => affordable t (clamp size)))
                   (fun n => match row_at t n with Some p => pooled p R k | None => Choose 0 (fun _ => Discard) end).

Definition rows {A} (l : list (list A)) (n : nat) : list A := match item l n with Some row => row | None => nil end.
