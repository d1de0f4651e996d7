(** Theorem 2. Each output bit below the top has Figure 4's local minimum, which is not global.

    1. At the point every answer is 1/2.
    2. Nearby, each example's error lies above its tangent, as a function of the output's net input z.
       So the energy can fall only if z is correlated with the targets.
    3. That correlation is w * (q - 1)^2 times a positive number and a sum of terms ε * φ.
    4. At the point w is positive and the sum is negative, and so they are nearby.
    5. The designed weights, sharpened, are lower. *)

From Coq Require Import Reals Lra Lia.
From Sumlab Require Import Statements Sums Columns Sigmoid Limits Patterns Sharpening.
Local Open Scope R_scope.

(** The squares outweigh the sigmoid's departure from its tangent, whatever the target t. *)
Lemma error_above_tangent z t : -1 <= z <= 1 -> 0 <= t <= 1 ->
  (1 / 2 - t) ^ 2 <= (sigmoid z - t) ^ 2 + 1 / 2 * ((t - 1 / 2) * z).
Proof. intros Hz%sigmoid_near_tangent Ht. cbv zeta in Hz. nra. Qed.

(** ε is +1 if the lowest k columns carry, and -1 if they do not. Fewer than half of the patterns carry. *)
Definition ε (k : nat) (e : example) : R := if carry (column_sum e) k then 1 else -1.

Lemma sum_of_ε k : over_patterns k (ε k) = - 2 ^ k.
Proof.
  induction k as [| k IH]; [cbn; lra |].
  (* Column k passes a carry on if its sum is 1, which happens in two ways. The sums 0 and 2 cancel. *)
  set (G s e := match s with 0%nat => -1 | 1%nat => ε k e | _ => 1 end).
  rewrite (patterns_ext _ _ (fun e => G (column_sum e k) e)), patterns_by_column.
  - rewrite (patterns_ext _ _ (fun e => 2 * ε k e)), patterns_scale, IH, Nat.sub_diag by (intros; cbn; lra). cbn. lra.
  - lia.
  - intros s e e' low. unfold G, ε. now rewrite (carry_agree _ _ _ low).
  - intros e _. unfold G, ε. cbn [carry]. now destruct (column_sum e k) as [| []].
Qed.

Section OutputBit.
  Variables (N k : nat) (δ : R).
  Hypotheses (below_top : (k < N)%nat) (small_δ : 0 < δ < 1 / 2).

  (** The output's net input. *)
  Let z (v : weights) (e : example) : R := output_input N v (hidden sigmoid Tied v e) e k.

  (** * 1. The point *)

  (** The output has the weight 1 on hidden unit k, whose net input is -1, and a threshold that cancels it.
      The other outputs' parameters play no part. *)
  Definition figure4 : weights := fun p =>
    match p with
    | Weight (Output _) (Hidden j) => if j =? k then 1 else 0
    | Threshold (Output _) => sigmoid (-1)
    | Threshold (Hidden j) => if j =? k then 1 else 0
    | _ => 0
    end.

  Lemma figure4_columns n e : Σ j < n, figure4 (Weight (Hidden k) (Column j)) * INR (column_sum e j) = 0.
  Proof. cbn [figure4]. rewrite sum_scale. ring. Qed.

  Lemma figure4_input e : z figure4 e = 0.
  Proof.
    unfold z, output_input. rewrite (hidden_unfold _ _ _ k). unfold hidden_input. rewrite figure4_columns.
    cbn [figure4]. rewrite Nat.eqb_refl. replace (0 - 1) with (-1) by lra.
    destruct (Nat.ltb_spec k N), (Nat.ltb_spec 0 k), (Nat.eqb_spec (k - 1) k); lia || lra.
  Qed.

  Lemma figure4_answers_half e : output sigmoid Tied N figure4 e k = 1 / 2.
  Proof. rewrite <- sigmoid_0, <- (figure4_input e). reflexivity. Qed.

  Lemma figure4_energy : bit_energy N δ k figure4 = 4 ^ N * (1 / 2 - δ) ^ 2.
  Proof.
    rewrite <- patterns_const, bit_energy_unfold. apply patterns_ext. intros e _.
    fold (z figure4 e). rewrite figure4_input, sigmoid_0. unfold target. destruct (_ =? _); lra.
  Qed.

  (** * 2. The energy lies above its tangent *)

  Definition correlation (v : weights) : R := over_patterns N (fun e => (target δ e k - 1 / 2) * z v e).

  Lemma energy_above_tangent v : (forall e, fits N e -> -1 <= z v e <= 1) ->
    bit_energy N δ k figure4 <= bit_energy N δ k v + 1 / 2 * correlation v.
  Proof.
    intros small. rewrite (bit_energy_unfold _ _ _ v), bit_energy_unfold. unfold correlation, energy_with.
    rewrite <- patterns_scale, <- patterns_plus.
    apply patterns_le. intros e He. fold (z figure4 e) (z v e). rewrite figure4_input, sigmoid_0.
    apply error_above_tangent; [auto |]. unfold target. destruct (_ =? _); lra.
  Qed.

  Lemma input_small_nearby : eventually (near figure4) (fun v => forall e, fits N e -> -1 <= z v e <= 1).
  Proof.
    assert (H : forall e, tends (near figure4) (fun v => z v e) (z figure4 e)).
    { intros e. unfold z, output_input, hidden, from_column. limit; apply tends_parameter. }
    eapply eventually_weaken.
    - apply (eventually_all _ (2 ^ N)). intros x _. apply (eventually_all _ (2 ^ N)). intros y _.
      apply (H (x, y) 1 Rlt_0_1).
    - intros v small [x y] [Hx Hy]. specialize (small x Hx y Hy). cbv beta in small. rewrite figure4_input in small. lra.
  Qed.

  (** * 3. The correlation is a second difference *)

  (** Hidden unit k has the net input ln p + s * ln q when column k has the sum s. The output has the weight w on it. *)
  Let ln_p (v : weights) (e : example) : R :=
    (Σ j < k, v (Weight (Hidden k) (Column j)) * INR (column_sum e j)) - v (Threshold (Hidden k)).
  Let ln_q (v : weights) : R := v (Weight (Hidden k) (Column k)).
  Let w (v : weights) : R := v (Weight (Output k) (Hidden k)).

  (** What the output gets from hidden unit k - 1 and its threshold does not depend on column k. *)
  Let rest (v : weights) (e : example) : R :=
    (if 0 <? k then v (Weight (Output k) (Hidden (k - 1))) * hidden sigmoid Tied v e (k - 1) else 0)
    - v (Threshold (Output k)).

  Lemma lower_columns_alone v e e' :
    agree k (column_sum e) (column_sum e') -> ln_p v e = ln_p v e' /\ rest v e = rest v e'.
  Proof.
    intros low. unfold ln_p, rest. split.
    - f_equal. apply sum_ext. intros j Hj. now rewrite (low j).
    - destruct (Nat.ltb_spec 0 k); [| reflexivity]. rewrite !hidden_unfold. unfold hidden_input.
      do 4 f_equal. apply sum_ext. intros j Hj. now rewrite (low j) by lia.
  Qed.

  Lemma input_by_column v e : let s := INR (column_sum e k) in
    z v e = v (Weight (Output k) (Column k)) * s + w v * sigmoid (ln_p v e + s * ln_q v) + rest v e.
  Proof.
    intros s. unfold z, output_input. rewrite (proj2 (Nat.ltb_lt k N) below_top), (hidden_unfold _ _ _ k).
    replace (hidden_input v e k) with (ln_p v e + s * ln_q v); [unfold w, rest, s; ring |].
    unfold hidden_input, ln_p, ln_q, s. rewrite Nat.add_1_r. cbn [sum]. ring.
  Qed.

  (** For s = 0, 1, 2 the targets are 1/2 + ε * d * (1, -1, 1), with d = 1/2 - δ. *)
  Lemma target_by_column e : target δ e k - 1 / 2 = ε k e * (1 / 2 - δ) * (-1) ^ column_sum e k.
  Proof.
    rewrite target_sum_bit. unfold sum_bit, ε.
    destruct (digit_cases _ k (digits_column_sum e)) as [-> | [-> | ->]], carry; cbn; lra.
  Qed.

  Definition signed_sum (v : weights) : R := over_patterns k (fun e => ε k e * φ (exp (ln_p v e)) (exp (ln_q v))).

  (** With the counts 1, 2, 1 this takes the second difference of z, in which all but hidden unit k cancels. *)
  Lemma correlation_factors v :
    correlation v = 4 ^ (N - S k) * ((1 / 2 - δ) * w v * (exp (ln_q v) - 1) ^ 2 * signed_sum v).
  Proof.
    set (G s e := ε k e * (1 / 2 - δ) * (-1) ^ s *
      (v (Weight (Output k) (Column k)) * INR s + w v * sigmoid (ln_p v e + INR s * ln_q v) + rest v e)).
    unfold correlation. rewrite (patterns_ext _ _ (fun e => G (column_sum e k) e)), patterns_by_column.
    - f_equal. unfold signed_sum. rewrite <- patterns_scale. apply patterns_ext. intros e _.
      transitivity ((1 / 2 - δ) * w v * ε k e * second_difference (ln_p v e) (ln_q v)).
      + unfold G, second_difference. cbn [INR].
        rewrite Rmult_0_l, Rplus_0_r, Rmult_plus_distr_r, !Rmult_1_l, <- (Rplus_assoc (ln_p v e)). ring.
      + rewrite second_difference_factors. ring.
    - exact below_top.
    - intros s e e' low. unfold G, ε. destruct (lower_columns_alone v _ _ low) as [-> ->].
      now rewrite (carry_agree _ _ _ low).
    - intros e _. now rewrite target_by_column, input_by_column.
  Qed.

  (** * 4. Its sign *)

  (** At the point every φ is the same positive number, and the ε add up to -2^k. *)
  Lemma signed_sum_negative : signed_sum figure4 < 0.
  Proof.
    unfold signed_sum. rewrite (patterns_ext _ _ (fun e => φ (exp (0 - 1)) (exp 0) * ε k e)).
    - rewrite patterns_scale, sum_of_ε. destruct (φ_sign (0 - 1) 0) as (c & Hc & ->).
      assert (0 < c * (1 - exp (0 - 1 + 0))) by (pose proof (exp_sign (0 - 1 + 0)); apply Rmult_lt_0_compat; lra).
      pose proof (pow_lt 2 k). nra.
    - intros e _. unfold ln_p, ln_q. rewrite figure4_columns. cbn [figure4]. rewrite Nat.eqb_refl. ring.
  Qed.

  Lemma signed_sum_continuous : tends (near figure4) (fun v => signed_sum v) (signed_sum figure4).
  Proof.
    unfold signed_sum, over_patterns, φ, ln_p, ln_q. limit; try apply tends_parameter.
    apply Rgt_not_eq. rewrite <- !exp_plus.
    repeat apply Rmult_lt_0_compat; apply Rplus_lt_0_compat; auto using Rlt_0_1, exp_pos.
  Qed.

  Lemma correlation_not_positive_nearby : eventually (near figure4) (fun v => correlation v <= 0).
  Proof.
    pose proof signed_sum_negative. eapply eventually_weaken.
    - apply eventually_and.
      + apply (signed_sum_continuous (- signed_sum figure4)). lra.
      + apply (tends_parameter figure4 (Weight (Output k) (Hidden k)) 1 Rlt_0_1).
    - cbn [figure4]. rewrite Nat.eqb_refl. intros v [Hsum Hw]. rewrite correlation_factors.
      assert (factor : 0 <= 4 ^ (N - S k) * ((1 / 2 - δ) * w v * (exp (ln_q v) - 1) ^ 2)).
      { apply Rmult_le_pos; [apply pow_le; lra |]. apply Rmult_le_pos; [| apply pow2_ge_0].
        apply Rmult_le_pos; unfold w; lra. }
      rewrite <- Rmult_assoc. eapply Rle_trans; [apply Rmult_le_compat_l with (r2 := 0) |]; lra.
  Qed.

  Lemma figure4_is_local_minimum : local_minimum (bit_energy N δ k) figure4.
  Proof.
    apply eventually_local_minimum.
    apply (eventually_weaken _ _ _ (eventually_and _ _ _ input_small_nearby correlation_not_positive_nearby)).
    intros v [tangent%energy_above_tangent sign]. lra.
  Qed.

  (** * 5. It is not global *)

  Lemma figure4_is_not_global : exists v, bit_energy N δ k v < bit_energy N δ k figure4.
  Proof.
    destruct (tends_below _ _ (bit_energy N δ k figure4) (bit_energy_sharpened N δ k _ (fitted_no_ties δ))); [| eauto].
    rewrite fitted_energy, figure4_energy by (lia || assumption). apply Rmult_lt_0_compat; apply pow_lt; lra.
  Qed.
End OutputBit.

Theorem local_minimum_at_every_bit_proof : local_minimum_at_every_bit.
Proof.
  intros N k δ Hk Hδ. exists (figure4 k).
  auto using figure4_answers_half, figure4_is_local_minimum, figure4_is_not_global.
Qed.
