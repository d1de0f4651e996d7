(** Addition, column by column. This file has no network in it.

    A class is a list of column sums, written as a function from the column to 0, 1 or 2. The lemmas
    lead from an example to its class and back, and give the answer's bits in terms of the carries. *)

From Coq Require Import Arith Bool Lia List.
From Sumlab Require Import Statements.
Import ListNotations.

Definition class := nat -> nat.
Definition digits (s : class) := forall j, s j <= 2.
Definition agree (n : nat) (s t : class) := forall j, j < n -> s j = t j.

(** [put s i d] is s with d in column i. The core is [ones] and every [edge j], which is 1...120...0 with its 2 in column j. *)
Definition put (s : class) (i d : nat) : class := fun j => if j =? i then d else s j.
Definition zeros : class := fun _ => 0.
Definition ones : class := fun _ => 1.
Definition edge (j : nat) : class := fun k => if k <? j then 0 else if k =? j then 2 else 1.

(** [compare_columns] splits a goal by every comparison of column numbers in it. *)
Ltac compare_columns :=
  repeat match goal with
  | |- context [?a =? ?b] => destruct (Nat.eqb_spec a b); try lia
  | |- context [?a <? ?b] => destruct (Nat.ltb_spec a b); try lia
  end.

Lemma digit_cases s j : digits s -> s j = 0 \/ s j = 1 \/ s j = 2.
Proof. intros H. specialize (H j). lia. Qed.

Lemma digits_zeros : digits zeros. Proof. unfold digits, zeros. lia. Qed.
Lemma digits_ones : digits ones. Proof. unfold digits, ones. lia. Qed.
Lemma digits_edge j : digits (edge j). Proof. intros k. unfold edge. compare_columns. Qed.
Lemma digits_put s i d : digits s -> d <= 2 -> digits (put s i d).
Proof. intros H ? j. unfold put. destruct (j =? i); auto. Qed.

Lemma put_here s i d : put s i d i = d. Proof. unfold put. compare_columns. Qed.
Lemma put_below s i d : agree i (put s i d) s. Proof. intros j ?. unfold put. compare_columns. Qed.
Lemma edge_below j k : k < j -> edge j k = 0. Proof. intros. unfold edge. compare_columns. Qed.
Lemma edge_here j : edge j j = 2. Proof. unfold edge. compare_columns. Qed.
Lemma edge_above j k : j < k -> edge j k = 1. Proof. intros. unfold edge. compare_columns. Qed.

Lemma agree_le m n s t : agree n s t -> m <= n -> agree m s t.
Proof. intros H ? j ?. apply H. lia. Qed.
Lemma agree_sym n s t : agree n s t -> agree n t s.
Proof. intros H j ?. symmetry. auto. Qed.
Lemma agree_S n s t : agree n s t -> s n = t n -> agree (S n) s t.
Proof. intros H ? j ?. destruct (Nat.eq_dec j n) as [-> |]; [easy | apply H; lia]. Qed.

(** * Carries *)

(** A column with the sum 0 stops a carry, 1 passes it on, and 2 makes one. *)
Definition carry_out (d : nat) (c : bool) : bool := match d with 0 => false | 1 => c | _ => true end.

(** [carry s i] is the carry into column i, and [sum_bit s i] is bit i of the sum. *)
Fixpoint carry (s : class) (i : nat) : bool :=
  match i with 0 => false | S k => carry_out (s k) (carry s k) end.
Definition sum_bit (s : class) (i : nat) : bool := xorb (s i =? 1) (carry s i).

Lemma carry_agree n s t : agree n s t -> carry s n = carry t n.
Proof. induction n; intros H; simpl; [| rewrite H, IHn]; eauto using agree_le. Qed.

Lemma carry_put s i d : carry (put s i d) i = carry s i.
Proof. apply carry_agree, put_below. Qed.
Lemma carry_zeros n : carry zeros n = false. Proof. now destruct n. Qed.
Lemma carry_ones n : carry ones n = false. Proof. now induction n. Qed.

Lemma carry_edge j n : j < n -> carry (edge j) n = true.
Proof. induction 1; simpl; [now rewrite edge_here | now rewrite edge_above]. Qed.

Lemma carry_edge_here j : carry (edge j) j = false.
Proof. rewrite <- (carry_zeros j). apply carry_agree. exact (edge_below j). Qed.

(** The number that the lowest n columns stand for. They carry exactly if it reaches 2^n. *)
Fixpoint value (s : class) (n : nat) : nat :=
  match n with 0 => 0 | S k => value s k + 2 ^ k * s k end.

Lemma pow2_pos n : 0 < 2 ^ n. Proof. induction n; simpl; lia. Qed.

Lemma value_agree n s t : agree n s t -> value s n = value t n.
Proof. induction n; intros H; simpl; [| rewrite H, IHn]; eauto using agree_le. Qed.

Lemma value_bound s n : digits s -> value s n + 2 <= 2 * 2 ^ n.
Proof. intros D. induction n; simpl; [lia |]. specialize (D n). nia. Qed.

Lemma carry_value s n : digits s -> if carry s n then 2 ^ n <= value s n else value s n < 2 ^ n.
Proof.
  intros D. induction n; simpl; [lia |]. pose proof (value_bound s n D).
  destruct (digit_cases s n D) as [-> | [-> | ->]], (carry s n); simpl; lia.
Qed.

(** * From an example to its class *)

Lemma bit_le n i : bit n i <= 1.
Proof. unfold bit. pose proof (Nat.mod_upper_bound (n / 2 ^ i) 2). lia. Qed.

Lemma digits_column_sum e : digits (column_sum e).
Proof. intros j. unfold column_sum. pose proof (bit_le (fst e) j). pose proof (bit_le (snd e) j). lia. Qed.

#[export] Hint Resolve digits_zeros digits_ones digits_edge digits_put digits_column_sum : core.

Lemma shift_bit n i : n / 2 ^ i = 2 * (n / 2 ^ S i) + bit n i.
Proof.
  pose proof (pow2_pos i). rewrite Nat.pow_succ_r', (Nat.mul_comm 2 (2 ^ i)), <- Nat.div_div by lia.
  now apply Nat.div_mod.
Qed.

(** The school method: what is left of x + y from column i up is what is left of x and of y, plus the carry. *)
Lemma school_method x y i :
  (x + y) / 2 ^ i = x / 2 ^ i + y / 2 ^ i + Nat.b2n (carry (column_sum (x, y)) i).
Proof.
  induction i; [rewrite !Nat.div_1_r; simpl; lia |].
  rewrite !(shift_bit _ i) in IHi. pose proof (bit_le (x + y) i). cbn [carry].
  assert (column_sum (x, y) i = bit x i + bit y i) by easy.
  destruct (digit_cases (column_sum (x, y)) i) as [E | [E | E]]; auto;
    rewrite E; destruct (carry _ i); cbn [carry_out Nat.b2n] in *; lia.
Qed.

Lemma answer_sum_bit e i : answer e i = Nat.b2n (sum_bit (column_sum e) i).
Proof.
  destruct e as [x y]. pose proof (school_method x y i) as M. rewrite !(shift_bit _ i) in M.
  pose proof (bit_le (x + y) i). unfold answer, sum_bit. cbn [fst snd].
  assert (column_sum (x, y) i = bit x i + bit y i) by easy.
  destruct (digit_cases (column_sum (x, y)) i) as [E | [E | E]]; auto;
    rewrite E; destruct (carry _ i); cbn [Nat.eqb xorb Nat.b2n] in *; lia.
Qed.

Lemma bit_small n i : n < 2 ^ i -> bit n i = 0.
Proof. intros. unfold bit. now rewrite Nat.div_small. Qed.

Lemma answer_top N e : fits N e -> answer e N = Nat.b2n (carry (column_sum e) N).
Proof.
  intros [? ?]. rewrite answer_sum_bit. unfold sum_bit. unfold column_sum at 1.
  rewrite !bit_small by easy. now destruct (carry _ N).
Qed.

Lemma value_bits x n : x < 2 ^ n -> value (bit x) n = x.
Proof.
  assert (H : forall n, value (bit x) n + 2 ^ n * (x / 2 ^ n) = x).
  { intros m. induction m; [rewrite Nat.div_1_r; simpl; lia |].
    rewrite shift_bit in IHm. cbn [value]. rewrite Nat.pow_succ_r' at 1. lia. }
  intros. specialize (H n). rewrite Nat.div_small in H; lia.
Qed.

Lemma value_column_sum N e : fits N e -> value (column_sum e) N = fst e + snd e.
Proof.
  intros [Hx Hy]. rewrite <- (value_bits _ _ Hx), <- (value_bits _ _ Hy). clear.
  induction N; simpl; [easy |]. rewrite IHN. unfold column_sum. lia.
Qed.

(** * From a class to an example *)

Fixpoint example_of (n : nat) (s : class) : example :=
  match n with
  | 0 => (0, 0)
  | S k => let (x, y) := example_of k s in
           match s k with 0 => (x, y) | 1 => (2 ^ k + x, y) | _ => (2 ^ k + x, 2 ^ k + y) end
  end.

Lemma fits_example_of n s : fits n (example_of n s).
Proof.
  unfold fits. induction n; simpl; [lia |].
  destruct (example_of n s), (s n) as [| []]; simpl in *; lia.
Qed.

Lemma bit_add_below k x j : j < k -> bit (2 ^ k + x) j = bit x j.
Proof.
  intros. pose proof (pow2_pos j). unfold bit. replace k with (S (k - S j) + j) by lia.
  rewrite Nat.pow_add_r, Nat.div_add_l, Nat.pow_succ_r', Nat.add_comm, Nat.mul_comm by lia.
  now apply Nat.mod_add.
Qed.

Lemma bit_add_here k x : x < 2 ^ k -> bit (2 ^ k + x) k = 1.
Proof. intros. unfold bit. now rewrite <- (Nat.div_unique (2 ^ k + x) (2 ^ k) 1 x) by lia. Qed.

Lemma class_example_of n s : digits s -> agree n (column_sum (example_of n s)) s.
Proof.
  intros D. induction n; [easy |]. destruct (fits_example_of n s) as [Hx Hy].
  simpl. destruct (example_of n s) as [x y]. unfold column_sum in *. simpl in *. apply agree_S.
  - intros j Hj. rewrite <- (IHn j Hj). destruct (s n) as [| []]; cbn [fst snd]; now rewrite ?bit_add_below.
  - destruct (digit_cases s n D) as [-> | [-> | ->]]; cbn [fst snd]; now rewrite ?bit_add_here, ?bit_small.
Qed.

Lemma example_of_agree n s t : agree n s t -> example_of n s = example_of n t.
Proof. induction n; intros H; simpl; [| rewrite H, IHn]; eauto using agree_le. Qed.

(** The examples in [core] are the classes that they are said to be. *)
Lemma example_of_zeros n : example_of n zeros = (0, 0).
Proof. induction n; simpl; now rewrite ?IHn. Qed.

Lemma ones_in_core n : In (example_of n ones) (core n).
Proof. left. induction n; simpl; [easy |]. rewrite <- IHn. pose proof (pow2_pos n). f_equal. lia. Qed.

Lemma edge_in_core n j : j < n -> In (example_of n (edge j)) (core n).
Proof.
  intros H. right. apply in_map_iff. exists j. split; [| apply in_seq; lia].
  induction H; simpl.
  - rewrite (example_of_agree j _ zeros (edge_below j)), example_of_zeros, edge_here. f_equal; lia.
  - rewrite <- IHle, edge_above by lia. pose proof (Nat.pow_le_mono_r 2 j m). f_equal. lia.
Qed.
