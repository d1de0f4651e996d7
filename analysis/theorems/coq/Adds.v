(** Theorem 1: the designed network adds.

    The two steps are stated for any weights in which one unit is the designed one, since the lower bounds
    of Theorems 4 and 5 change a few units and keep the rest. *)

From Coq Require Import Reals Lia Lra.
From Sumlab Require Import Statements Sums Columns.
Local Open Scope R_scope.

Definition indicator (b : bool) : R := if b then 1 else 0.

Lemma indicator_b2n b : INR (Nat.b2n b) = indicator b. Proof. now destruct b. Qed.
Lemma indicator_inj a b : indicator a = indicator b -> a = b.
Proof. destruct a, b; simpl; intros; easy || lra. Qed.

Lemma step_on z : 0 < z -> step z = 1. Proof. unfold step. destruct Rlt_dec; lra. Qed.
Lemma step_off z : z <= 0 -> step z = 0. Proof. unfold step. destruct Rlt_dec; lra. Qed.

(** Whole numbers that differ, differ by at least 1. *)
Lemma INR_gap a b : (a < b)%nat -> INR a + 1 <= INR b.
Proof. rewrite <- S_INR. apply le_INR. Qed.

Lemma INR_pow2 n : INR (2 ^ n) = 2 ^ n.
Proof. rewrite pow_INR. f_equal. Qed.

Lemma INR_value s n : INR (value s n) = Σ j < n, 2 ^ j * INR (s j).
Proof. induction n; simpl; [easy |]. now rewrite plus_INR, mult_INR, INR_pow2, IHn. Qed.

Definition designed_unit (w : weights) (u : node) : Prop :=
  (forall from, w (Weight u from) = designed (Weight u from)) /\ w (Threshold u) = designed (Threshold u).

(** A designed hidden unit receives the number that its columns stand for. *)
Lemma designed_sum t i e n :
  Σ j < n, from_column t designed (Hidden i) e j = INR (value (column_sum e) n).
Proof.
  rewrite INR_value. apply sum_ext. intros j _. destruct t; simpl; [easy |].
  unfold column_sum. rewrite plus_INR. lra.
Qed.

(** Step 1. So it is the carry out of its column. *)
Lemma designed_hidden_is_carry t w e i :
  designed_unit w (Hidden i) -> hidden step t w e i = indicator (carry (column_sum e) (S i)).
Proof.
  intros [W T]. unfold hidden.
  rewrite (sum_ext _ _ (from_column t designed (Hidden i) e)) by (intros; unfold from_column; now rewrite !W).
  rewrite (designed_sum t i e), T. unfold designed. rewrite Nat.add_1_r, <- INR_pow2.
  pose proof (carry_value (column_sum e) (S i) (digits_column_sum e)) as C. destruct (carry _ _).
  - apply le_INR in C. apply step_on. lra.
  - apply INR_gap in C. apply step_off. lra.
Qed.

(** Step 2. A designed output that is given the true carries has the net input s + c_i - 2 c_(i+1) - 1/2,
    which is its bit minus 1/2. *)
Lemma designed_output_right t N w e i :
  (1 <= N)%nat -> (i <= N)%nat -> fits N e -> designed_unit w (Output i) ->
  (forall k, (k < N)%nat -> k = i \/ S k = i -> hidden step t w e k = indicator (carry (column_sum e) (S k))) ->
  output_right t N w e i.
Proof.
  intros HN Hi Fit [W T] Hid. unfold output_right, output.
  assert (Direct : from_column t w (Output i) e i = INR (column_sum e i)).
  { unfold from_column, column_sum. rewrite !W, plus_INR. destruct t; simpl; lra. }
  assert (Below : (if 0 <? i then w (Weight (Output i) (Hidden (i - 1))) * hidden step t w e (i - 1) else 0)
                  = indicator (carry (column_sum e) i)).
  { destruct i; [easy |]. replace (S i - 1)%nat with i by lia. rewrite W, Hid by lia.
    unfold designed. compare_columns. lra. }
  rewrite Below, Direct, W, T. unfold designed. rewrite Nat.eqb_refl. destruct (Nat.ltb_spec i N).
  - rewrite Hid, answer_sum_bit by lia. unfold sum_bit. cbn [carry].
    destruct (digit_cases (column_sum e) i) as [E | [E | E]]; auto;
      rewrite E; destruct (carry _ i); simpl; (apply step_on + apply step_off); lra.
  - replace i with N by lia. rewrite answer_top by easy.
    destruct (carry _ N); simpl; (apply step_on + apply step_off); lra.
Qed.

Theorem designed_adds_proof : designed_adds.
Proof.
  intros t N HN e Fit i Hi. apply designed_output_right; try easy.
  intros. now apply designed_hidden_is_carry.
Qed.
