Class Inhabited (A : Type) := populate { inhabitant : A }.
#[export] Instance some_number : Inhabited nat := populate nat 0.

Class Growing := { grow : nat -> nat; grows : forall n, n <= grow n }.
#[export, refine] Instance growing : Growing := { grow n := 0 + n }.
Proof. intro n. simpl. auto. Defined.

Class Sized (A : Type) := { size : A -> nat }.
#[export] Instance lawless : Sized bool := { size b := 0 }.

Definition default (d : nat) (o : option nat) := match o with Some n => n | None => d end.
Definition first (o : option nat) := (default 0 o, 0).
Lemma first_some n : fst (first (Some n)) = n.
Proof. reflexivity. Qed.

Definition halved (o : option nat) :=
  match o with
  | Some O => 0 | None => 0 (* Dummy: callers pass a number. *)
  | Some (S n) => 0 (* not a dummy *)
  end.

Inductive outcome := Done (n : nat) | Parse_error (column : nat).
Definition parsed (b : bool) := if b then Done 0 else Parse_error 0.
Coercion as_pair (b : bool) := (b, 0).

Definition version := (4, 0).
Definition from_zero : option nat -> nat := default 0.

Definition general (n : nat) := (n, 0).
Definition reified (n : nat) := (general n, 0).
Ltac reify n := constr:(reified n).

Definition forgotten (n : nat) := (n, 0).

Variant size_spec (n : nat) : Type := Sized_by (k : nat) (H : 0 <= S k).
Lemma sizeP n : size_spec n.
Proof. apply (Sized_by n 0); auto. Qed.

Variant phant (A : Type) := Phant.
Definition inferred (A : Type) (_ : phant A) := (true, 0).

Definition ignoring (n : nat) := 0.

Definition padding (n : nat) := (n, 0).
Notation "[[ n ]]" := (Some (padding n)) (only parsing).
Definition spliced (m n : nat) := (m, n, 0).
Infix "+++" := spliced (at level 50, only parsing).

Inductive Searched : nat -> Prop := searched_start : Searched 0.
Existing Class Searched.

Local Definition measure (n : nat) := (n, 0).
Local Definition exposed (n : nat) := (n, 0).
Definition exposing (n : nat) := exposed n.
Lemma same n : fst (measure n) = fst (exposing n).
Proof. reflexivity. Qed.

Variant sign_view (n : nat) : bool -> Set := Any (H : 0 <= S n) : sign_view n true.
Lemma signP n : sign_view n true.
Proof. constructor. induction n; auto. Qed.

Definition code (b : bool) := (b, 0).
Definition printed (b : bool) := (b, 0).
Lemma code_back b : fst (code b) = b.
Proof. reflexivity. Qed.
Lemma printed_back b : fst (printed b) = b.
Proof. reflexivity. Qed.
Class Coded (A : Type) := { to : A -> A * nat; back : forall a, fst (to a) = a }.
#[export] Instance coded : Coded bool := { to := code; back := code_back }.

Record small := { value : nat; is_same : value = value }.
Class Default (A : Type) := default_for : bool -> A.
#[export] Instance small_default : Default small := fun _ => {| value := 0; is_same := eq_refl |}.

Fixpoint total_go (sum : nat) (l : list nat) := match l with nil => (sum, 0) | cons n l => total_go (n + sum) l end.
Definition total := total_go 0.

Class Solved (n : nat) := solved : 0 <= n.
#[export] Hint Extern 1 (Solved _) => red; auto : typeclass_instances.
