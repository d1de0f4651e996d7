(** The six theorems, and every definition that they use.

    This file is all that has to be believed. The other files hold the proofs, and Coq checks those.

    To read it: [f a b] is f(a, b), [A -> B] is "if A then B", [/\] is "and", and [In a l] is "a is in the list l".
    [nat] is 0, 1, 2, ... and [R] is the real numbers. [INR n] is n as a real number, and [(...)%nat] marks
    arithmetic in whole numbers, where division rounds down. [seq 0 n] is the list 0, ..., n - 1. *)

From Coq Require Import Reals List.
Import ListNotations.
Local Open Scope R_scope.

(** [Σ j < n, f j] is f 0 + ... + f (n - 1). *)
Fixpoint sum (n : nat) (f : nat -> R) : R :=
  match n with O => 0 | S m => sum m f + f m end.
Notation "'Σ' j < n , f" := (sum n (fun j => f)) (at level 45, j name, n at level 50, f at level 45).

(** * Examples *)

(** An example is two numbers (x, y) of N bits each. Its answer is the N + 1 bits of x + y. *)
Definition example : Type := nat * nat.
Definition fits (N : nat) (e : example) : Prop := (fst e < 2 ^ N /\ snd e < 2 ^ N)%nat.

Definition bit (n i : nat) : nat := ((n / 2 ^ i) mod 2)%nat.
Definition column_sum (e : example) (j : nat) : nat := (bit (fst e) j + bit (snd e) j)%nat.
Definition answer (e : example) (i : nat) : nat := bit (fst e + snd e) i.

(** * The network *)

(** [X j] and [Y j] are the two input bits of column j, and [Column j] is their sum. *)
Inductive node := X (j : nat) | Y (j : nat) | Column (j : nat) | Hidden (i : nat) | Output (i : nat).
Inductive parameter := Weight (to from : node) | Threshold (of : node).

(** A choice of weights gives a real number to every parameter. A network reads finitely many and ignores the rest. *)
Definition weights : Type := parameter -> R.

(** What the unit u receives from column j. If the weights are tied, the column's two bits share one. *)
Inductive tying := Tied | Untied.
Definition from_column (t : tying) (w : weights) (u : node) (e : example) (j : nat) : R :=
  match t with
  | Tied => w (Weight u (Column j)) * INR (column_sum e j)
  | Untied => w (Weight u (X j)) * INR (bit (fst e) j) + w (Weight u (Y j)) * INR (bit (snd e) j)
  end.

(** A neuron applies a function f to its net input: [step] if it is binary, and [sigmoid] if it is smooth. *)
Definition step (z : R) : R := if Rlt_dec 0 z then 1 else 0.
Definition sigmoid (z : R) : R := 1 / (1 + exp (- z)).

(** Hidden unit i sees columns 0 to i. *)
Definition hidden (f : R -> R) (t : tying) (w : weights) (e : example) (i : nat) : R :=
  f ((Σ j < i + 1, from_column t w (Hidden i) e j) - w (Threshold (Hidden i))).

(** Output i sees column i and hidden unit i, unless it is the top output N, and hidden unit i - 1, unless i is 0. *)
Definition output (f : R -> R) (t : tying) (N : nat) (w : weights) (e : example) (i : nat) : R :=
  let from_hidden k := w (Weight (Output i) (Hidden k)) * hidden f t w e k in
  f ((if i <? N then from_column t w (Output i) e i + from_hidden i else 0)
     + (if 0 <? i then from_hidden (i - 1)%nat else 0)
     - w (Threshold (Output i))).

(** The designed weights make hidden unit i the carry out of column i. *)
Definition designed : weights := fun p =>
  match p with
  | Weight (Hidden _) (X j | Y j | Column j) => 2 ^ j
  | Threshold (Hidden i) => 2 ^ (i + 1) - 1 / 2
  | Weight (Output i) (Hidden k) => if k =? i then -2 else 1
  | Weight _ _ => 1
  | Threshold _ => 1 / 2
  end.

(** * Teaching, with binary neurons *)

Definition output_right (t : tying) (N : nat) (w : weights) (e : example) (i : nat) : Prop :=
  output step t N w e i = INR (answer e i).
Definition right_on (t : tying) (N : nat) (w : weights) (e : example) : Prop :=
  forall i, (i <= N)%nat -> output_right t N w e i.
Definition adds (t : tying) (N : nat) (w : weights) : Prop :=
  forall e, fits N e -> right_on t N w e.

(** A set of examples teaches if all real weights that are right on it add. This is the reading "all, free". *)
Definition teaches (t : tying) (N : nat) (set : list example) : Prop :=
  (forall e, In e set -> fits N e) /\
  forall w, (forall e, In e set -> right_on t N w e) -> adds t N w.

(** The core K_n has the column sums 1...1 and every 1...120...0. *)
Definition core (n : nat) : list example :=
  ((2 ^ n - 1, 0) :: map (fun j => (2 ^ n - 2 ^ j, 2 ^ j)) (seq 0 n))%nat.

(** The probes of output i have 0, 1 or 2 in column i, over 0...0 or a member of K_i. The top output's are K_N. *)
Definition probes (N i : nat) : list example :=
  if i =? N then core N
  else flat_map (fun '(x, y) => [(x, y); (2 ^ i + x, y); (2 ^ i + x, 2 ^ i + y)])%nat ((0, 0)%nat :: core i).

(** * The energy, with tied sigmoid neurons *)

Definition target (δ : R) (e : example) (i : nat) : R := if answer e i =? 1 then 1 - δ else δ.

(** The paper's Eq. 1 under the weighting "patterns": for output i alone, and for the whole adder. *)
Definition bit_energy (N : nat) (δ : R) (i : nat) (w : weights) : R :=
  Σ x < 2 ^ N, Σ y < 2 ^ N, (output sigmoid Tied N w (x, y) i - target δ (x, y) i) ^ 2.
Definition energy (N : nat) (δ : R) (w : weights) : R :=
  Σ i < N + 1, bit_energy N δ i w.

(** Nothing near a local minimum is lower. *)
Definition local_minimum (E : weights -> R) (w : weights) : Prop :=
  exists ε, 0 < ε /\ forall v, (forall p, Rabs (v p - w p) < ε) -> E w <= E v.

(** Along a continuous path, each parameter is a continuous function of time. Only the times from 0 to 1 matter. *)
Definition continuous_path (path : R -> weights) : Prop :=
  forall p, continuity (fun time => path time p).

(** The two heights of the bad basin. L is the net input at which an output meets the target 1 - δ. *)
Definition wall (N : nat) (δ : R) : R := 8 / 3 * (1 - 2 * δ) ^ 2 * 4 ^ (N - 2).
Definition floor (N : nat) (δ : R) : R :=
  let L := ln ((1 - δ) / δ) in (sigmoid (3 * L / 2) - sigmoid L) ^ 2 * 4 ^ (N - 2).

(** * The theorems

    Each is stated here under a name, and Theorems.v lists the six as proved. *)

(** Theorem 1. The designed network adds, tied or untied. *)
Definition designed_adds : Prop :=
  forall t N, (1 <= N)%nat -> adds t N designed.

(** Theorem 2. Each output bit below the top has Figure 4's local minimum, where it answers 1/2 to everything.
    That minimum is not global. *)
Definition local_minimum_at_every_bit : Prop :=
  forall N k δ, (k < N)%nat -> 0 < δ < 1 / 2 ->
  exists w,
    (forall e, output sigmoid Tied N w e k = 1 / 2) /\
    local_minimum (bit_energy N δ k) w /\
    exists v, bit_energy N δ k v < bit_energy N δ k w.

(** Theorem 3. The whole tied adder has a bad basin. There are energies below the floor, but from some start
    below the wall, every continuous path to one of them first climbs to the wall. *)
Definition bad_basin : Prop :=
  forall N δ, (2 <= N)%nat -> 0 < δ < 1 / 2 ->
  (exists w, energy N δ w < floor N δ) /\
  exists start,
    energy N δ start < wall N δ /\
    forall path, continuous_path path -> path 0 = start -> energy N δ (path 1) < floor N δ ->
      exists time, 0 <= time <= 1 /\ wall N δ <= energy N δ (path time).

(** Theorem 4. From N = 3 on, a least teaching set of the tied adder has exactly N + 5 examples. *)
Definition least_teaching_set : Prop :=
  forall N, (3 <= N)%nat ->
  (exists set, teaches Tied N set /\ length set = N + 5)%nat /\
  (forall set, teaches Tied N set -> length set >= N + 5)%nat.

(** Theorem 5. A set that teaches the untied adder has at least 2^(N+1) - 1 examples. *)
Definition untied_needs_exponentially_many : Prop :=
  forall N set, (1 <= N)%nat -> teaches Untied N set -> (length set >= 2 ^ (N + 1) - 1)%nat.

(** Theorem 6. An output that is right on its probes is right on every example. The weights are any at all,
    and the other outputs may be wrong, so this serves all nine readings. *)
Definition probes_suffice : Prop :=
  forall N w i, (1 <= N)%nat -> (i <= N)%nat ->
  (forall e, In e (probes N i) -> output_right Tied N w e i) ->
  forall e, fits N e -> output_right Tied N w e i.
