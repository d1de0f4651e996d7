(** The designed weights, sharpened, bring the energy as near 0 as one likes. *)

From Coq Require Import Reals Lra Lia.
From Sumlab Require Import Statements Sums Columns Adds Sigmoid Limits Patterns.
Local Open Scope R_scope.

(** The net inputs of the tied network, as they stand in [hidden] and [output]. Hidden unit k has the activity h k. *)
Definition hidden_input (w : weights) (e : example) (i : nat) : R :=
  (Σ j < i + 1, w (Weight (Hidden i) (Column j)) * INR (column_sum e j)) - w (Threshold (Hidden i)).

Definition output_input (N : nat) (w : weights) (h : nat -> R) (e : example) (i : nat) : R :=
  (if i <? N then w (Weight (Output i) (Column i)) * INR (column_sum e i) + w (Weight (Output i) (Hidden i)) * h i else 0)
  + (if 0 <? i then w (Weight (Output i) (Hidden (i - 1))) * h (i - 1)%nat else 0)
  - w (Threshold (Output i)).

Lemma hidden_unfold f w e i : hidden f Tied w e i = f (hidden_input w e i).
Proof. reflexivity. Qed.

(** The energy of output i if the hidden units apply f. The output itself is always smooth. *)
Definition energy_with (f : R -> R) (N : nat) (δ : R) (i : nat) (w : weights) : R :=
  over_patterns N (fun e => (sigmoid (output_input N w (hidden f Tied w e) e i) - target δ e i) ^ 2).

Lemma bit_energy_unfold N δ i w : bit_energy N δ i w = energy_with sigmoid N δ i w.
Proof. reflexivity. Qed.

(** A target is 1 - δ if its bit is on, and δ if it is off. An output meets these at the net inputs L and -L. *)
Definition ideal_input (δ : R) (on : bool) : R := if on then logit δ else - logit δ.

Lemma sigmoid_ideal δ on : 0 < δ < 1 / 2 -> sigmoid (ideal_input δ on) = if on then 1 - δ else δ.
Proof. intros Hδ. destruct on; cbn; rewrite ?sigmoid_opp, sigmoid_logit; lra. Qed.

Lemma target_sum_bit δ e i : target δ e i = if sum_bit (column_sum e) i then 1 - δ else δ.
Proof. unfold target. rewrite answer_sum_bit. now destruct sum_bit. Qed.

(** * Sharp hidden units *)

(** To sharpen the hidden units is to multiply their weights and thresholds by a large number k. *)
Definition sharpen (k : R) (w : weights) : weights := fun p =>
  match p with Weight (Hidden _) _ | Threshold (Hidden _) => k * w p | _ => w p end.

(** In the limit they are binary, provided that no net input is exactly 0. *)
Definition no_ties (w : weights) : Prop := forall e i, hidden_input w e i <> 0.

Lemma hidden_sharpened w e i :
  no_ties w -> tends large (fun k => hidden sigmoid Tied (sharpen k w) e i) (hidden step Tied w e i).
Proof.
  intros H. eapply tends_ext; [| apply (sigmoid_tends_to_step (hidden_input w e i)), H].
  intros k. rewrite hidden_unfold. f_equal. unfold hidden_input, sharpen.
  rewrite Rmult_minus_distr_l, <- sum_scale. f_equal. apply sum_ext. intros. ring.
Qed.

Lemma bit_energy_sharpened N δ i w :
  no_ties w -> tends large (fun k => bit_energy N δ i (sharpen k w)) (energy_with step N δ i w).
Proof.
  intros H. eapply tends_ext; [intro; apply bit_energy_unfold |].
  unfold energy_with, over_patterns, output_input. cbn [sharpen]. limit; now apply hidden_sharpened.
Qed.

Lemma energy_sharpened N δ w bound :
  no_ties w -> Σ i < N + 1, energy_with step N δ i w < bound -> exists k, energy N δ (sharpen k w) < bound.
Proof. intros H. apply tends_below. unfold energy. limit. now apply bit_energy_sharpened. Qed.

(** * The designed weights *)

(** The designed outputs have the net inputs 1/2 and -1/2. Multiplied by 2L, they meet their targets exactly. *)
Definition fitted (δ : R) : weights := fun p =>
  match p with Weight (Output _) _ | Threshold (Output _) => 2 * logit δ * designed p | _ => designed p end.

Lemma fitted_hidden δ e i : hidden step Tied (fitted δ) e i = indicator (carry (column_sum e) (S i)).
Proof. now apply designed_hidden_is_carry. Qed.

(** A designed hidden unit compares a whole number with a threshold that is not one. *)
Lemma fitted_no_ties δ : no_ties (fitted δ).
Proof.
  intros e i. unfold hidden_input. cbn [fitted designed]. rewrite <- INR_value, <- INR_pow2.
  destruct (Nat.le_gt_cases (2 ^ (i + 1)) (value (column_sum e) (i + 1))) as [H%le_INR | H%INR_gap]; lra.
Qed.

Lemma fitted_output N δ e i : (1 <= N)%nat -> (i <= N)%nat -> fits N e ->
  output_input N (fitted δ) (hidden step Tied (fitted δ) e) e i = ideal_input δ (sum_bit (column_sum e) i).
Proof.
  intros HN Hi [Hx Hy]. unfold output_input, sum_bit. rewrite !fitted_hidden. cbn [fitted designed].
  rewrite Nat.eqb_refl. destruct (Nat.ltb_spec i N), (Nat.ltb_spec 0 i), (Nat.eqb_spec (i - 1) i); try lia.
  - replace (S (i - 1)) with i by lia. cbn [carry].
    destruct (digit_cases _ i (digits_column_sum e)) as [-> | [-> | ->]], carry; cbn; lra.
  - replace i with 0%nat by lia. cbn [carry].
    destruct (digit_cases _ 0 (digits_column_sum e)) as [-> | [-> | ->]]; cbn; lra.
  - replace (S (i - 1)) with N by lia. replace i with N by lia.
    replace (column_sum e N) with 0%nat by (unfold column_sum; now rewrite !bit_small).
    destruct carry; cbn; lra.
Qed.

Lemma fitted_energy N δ i : (1 <= N)%nat -> (i <= N)%nat -> 0 < δ < 1 / 2 -> energy_with step N δ i (fitted δ) = 0.
Proof.
  intros HN Hi Hδ. rewrite <- (Rmult_0_r (4 ^ N)), <- patterns_const. apply patterns_ext. intros e He.
  rewrite fitted_output, sigmoid_ideal, target_sum_bit by assumption. ring.
Qed.
