(** Facts about the sigmoid, which theorems 2 and 3 share. *)

From Coq Require Import Reals Lra.
From Sumlab Require Import Statements.
Local Open Scope R_scope.

(** In terms of p = exp z the sigmoid is a fraction, so most of what follows is algebra. *)
Lemma sigmoid_exp z : sigmoid z = exp z / (1 + exp z).
Proof. unfold sigmoid. rewrite exp_Ropp. pose proof (exp_pos z). field. lra. Qed.

Lemma sigmoid_0 : sigmoid 0 = 1 / 2.
Proof. rewrite sigmoid_exp, exp_0. lra. Qed.

Lemma sigmoid_opp z : sigmoid (- z) = 1 - sigmoid z.
Proof. rewrite sigmoid_exp. unfold sigmoid. pose proof (exp_pos (- z)). field. lra. Qed.

Lemma sigmoid_increasing y z : y < z -> sigmoid y < sigmoid z.
Proof.
  intros H. pose proof (exp_pos (- z)). pose proof (exp_increasing (- z) (- y)).
  unfold sigmoid, Rdiv. rewrite !Rmult_1_l. apply Rinv_lt_contravar; nra.
Qed.

Lemma sigmoid_monotone y z : y <= z -> sigmoid y <= sigmoid z.
Proof. intros [H | ->]; [left; now apply sigmoid_increasing | lra]. Qed.

(** An output meets the targets 1 - δ and δ at the net inputs L and -L. *)
Definition logit (δ : R) : R := ln ((1 - δ) / δ).

Lemma sigmoid_logit δ : 0 < δ < 1 / 2 -> sigmoid (logit δ) = 1 - δ.
Proof.
  intros H. unfold logit. rewrite sigmoid_exp, exp_ln; [field | apply Rdiv_lt_0_compat]; lra.
Qed.

Lemma logit_pos δ : 0 < δ < 1 / 2 -> 0 < logit δ.
Proof.
  intros H. apply Rnot_le_lt. intros L%sigmoid_monotone.
  rewrite sigmoid_logit, sigmoid_0 in L; lra.
Qed.

(** * The slope *)

Lemma sigmoid_derivative z : derivable_pt_lim sigmoid z (1 / 4 - (sigmoid z - 1 / 2) ^ 2).
Proof.
  pose proof (exp_pos (- z)).
  replace (1 / 4 - _) with ((0 * (1 + exp (- z)) - (0 + exp (- z) * - 1) * 1) / (1 + exp (- z))²)
    by (unfold sigmoid, Rsqr; field; lra).
  apply (derivable_pt_lim_div (fun _ => 1) (fun z => 1 + exp (- z)));
    [apply derivable_pt_lim_const | | lra].
  apply derivable_pt_lim_plus; [apply derivable_pt_lim_const |].
  apply (derivable_pt_lim_comp Ropp exp); [| apply derivable_pt_lim_exp].
  apply (derivable_pt_lim_opp id), derivable_pt_lim_id.
Qed.

Lemma sigmoid_continuous z : continuity_pt sigmoid z.
Proof. apply derivable_continuous_pt. eexists. apply sigmoid_derivative. Qed.

(** Near 0, y = sigmoid z - 1/2 is within y^2 of its tangent z/4. By the mean value theorem the difference
    is z times the value of y^2 at some point between 0 and z. *)
Lemma sigmoid_near_tangent z : -1 <= z <= 1 ->
  let y := sigmoid z - 1 / 2 in - y ^ 2 <= z / 4 - y <= y ^ 2.
Proof.
  assert (positive_side : forall z, 0 < z <= 1 ->
            let y := sigmoid z - 1 / 2 in 0 <= z / 4 - y <= y ^ 2).
  { clear z. intros z Hz y.
    destruct (MVT_cor2 sigmoid _ 0 z (proj1 Hz) (fun c _ => sigmoid_derivative c))
      as (c & mean & above%sigmoid_increasing & below%sigmoid_increasing).
    rewrite sigmoid_0 in *. set (yc := sigmoid c - 1 / 2) in *.
    replace (z / 4 - y) with (z * yc ^ 2) by (unfold y; lra).
    assert (0 <= yc ^ 2 <= y ^ 2) by (unfold yc, y; clear mean; nra).
    clear mean above below. nra. }
  intros Hz. cbv zeta in *. destruct (Rtotal_order z 0) as [negative | [-> | positive]].
  - specialize (positive_side (- z)). rewrite sigmoid_opp in positive_side. lra.
  - rewrite sigmoid_0. lra.
  - specialize (positive_side z). lra.
Qed.

(** * Differences

    A unit whose net input is u + s * v, for a column sum s, takes two steps as s goes from 0 to 2.
    Below, p is exp u and q is exp v. *)

Definition second_difference (u v : R) : R := sigmoid u - 2 * sigmoid (u + v) + sigmoid (u + v + v).
Definition φ (p q : R) : R := p * (1 - p * q) / ((1 + p) * (1 + p * q) * (1 + p * q * q)).

(** The factor (q - 1)^2 is all that vanishes with v, so φ gives the sign even for the smallest v. *)
Lemma second_difference_factors u v : second_difference u v = (exp v - 1) ^ 2 * φ (exp u) (exp v).
Proof.
  unfold second_difference, φ. rewrite !sigmoid_exp.
  pose proof (exp_pos u). pose proof (exp_pos (u + v)). pose proof (exp_pos (u + v + v)).
  rewrite !exp_plus in *. field. lra.
Qed.

(** φ has the sign of -(u + v): the sigmoid is convex to the left of 0, and concave to the right. *)
Lemma φ_sign u v : exists c, 0 < c /\ φ (exp u) (exp v) = c * (1 - exp (u + v)).
Proof.
  pose proof (exp_pos u). pose proof (exp_pos (u + v)). pose proof (exp_pos (u + v + v)).
  exists (exp u / ((1 + exp u) * (1 + exp (u + v)) * (1 + exp (u + v + v)))). split.
  - apply Rdiv_lt_0_compat; repeat apply Rmult_lt_0_compat; lra.
  - unfold φ. rewrite !exp_plus in *. field. lra.
Qed.

Lemma exp_sign z : z < 0 /\ exp z < 1 \/ z = 0 /\ exp z = 1 \/ 0 < z /\ 1 < exp z.
Proof.
  rewrite <- exp_0. destruct (Rtotal_order z 0) as [H | [-> | H]]; auto using exp_increasing.
Qed.

Lemma sigmoid_concave u v : 0 <= u + v -> second_difference u v <= 0.
Proof.
  intros H. rewrite second_difference_factors. destruct (φ_sign u v) as (c & Hc & ->).
  assert (1 <= exp (u + v)) by (pose proof (exp_sign (u + v)); lra).
  assert (c * (1 - exp (u + v)) <= 0) by nra.
  pose proof (pow2_ge_0 (exp v - 1)). nra.
Qed.

(** A step of the sigmoid, and the ratio of the second step to the first, which is cosh(u/2) / cosh(u/2 + v). *)
Definition rise (u v : R) : R := sigmoid (u + v) - sigmoid u.
Definition ratio (u v : R) : R := exp v * (1 + exp u) / (1 + exp (u + v + v)).

Lemma second_rise u v : rise (u + v) v = ratio u v * rise u v.
Proof.
  unfold rise, ratio. rewrite !sigmoid_exp.
  pose proof (exp_pos u). pose proof (exp_pos (u + v)). pose proof (exp_pos (u + v + v)).
  rewrite !exp_plus in *. field. lra.
Qed.

Lemma ratio_pos u v : 0 < ratio u v.
Proof.
  pose proof (exp_pos u). pose proof (exp_pos v). pose proof (exp_pos (u + v + v)).
  apply Rdiv_lt_0_compat; nra.
Qed.

(** The second step is the smaller one if the middle value u + v has already passed 0. *)
Lemma ratio_at_most_1 u v : 0 <= v * (u + v) -> ratio u v <= 1.
Proof.
  intros H. pose proof (exp_pos (u + v + v)).
  assert (signs : 0 <= (exp v - 1) * (exp (u + v) - 1)).
  { destruct (exp_sign v) as [? | [? | ?]], (exp_sign (u + v)) as [? | [? | ?]]; nra. }
  apply Rmult_le_reg_r with (1 + exp (u + v + v)); [lra |].
  unfold ratio, Rdiv. rewrite Rmult_assoc, Rinv_l by lra. rewrite !exp_plus in *. lra.
Qed.

(** The ratio is monotone in u. So of three evenly spaced u, the middle one has not the largest ratio. *)
Lemma ratio_monotone u t v : ratio (u + t) v <= ratio u v \/ ratio (u + t) v <= ratio (u + t + t) v.
Proof.
  assert (change : forall u, exists c, 0 < c /\ ratio (u + t) v - ratio u v = c * ((exp t - 1) * (1 - exp v ^ 2))).
  { clear u. intros u. pose proof (exp_pos (u + v + v)). pose proof (exp_pos (u + t + v + v)).
    exists (exp (u + v) / ((1 + exp (u + v + v)) * (1 + exp (u + t + v + v)))). split.
    - apply Rdiv_lt_0_compat; [apply exp_pos | nra].
    - unfold ratio. rewrite !exp_plus in *. field. lra. }
  revert change. generalize ((exp t - 1) * (1 - exp v ^ 2)). intros sign change.
  destruct (change u) as (c & Hc & E), (change (u + t)) as (c' & Hc' & E').
  destruct (Rle_dec sign 0); [left | right]; nra.
Qed.

(** A step is unimodal in u, since its reciprocal is convex. So if c times the step is least at the middle one of
    three evenly spaced u, then it is negative, there and everywhere. *)
Lemma rise_unimodal c u t v :
  c * rise (u + t) v < c * rise u v -> c * rise (u + t) v < c * rise (u + t + t) v -> forall x, c * rise x v < 0.
Proof.
  set (K := c * (exp v - 1)). set (spread x := exp (- x) + 1 + exp v + exp (x + v)).
  assert (positive : forall x, 0 < spread x).
  { intros x. pose proof (exp_pos (- x)). pose proof (exp_pos v). pose proof (exp_pos (x + v)). unfold spread. lra. }
  assert (product : forall x, c * rise x v * spread x = K).
  { intros x. pose proof (exp_pos x). pose proof (exp_pos (x + v)). unfold rise, spread, K.
    rewrite !sigmoid_exp, exp_Ropp, exp_plus in *. field. lra. }
  assert (convex : 2 * spread (u + t) <= spread u + spread (u + t + t)).
  { assert (E : spread u + spread (u + t + t) - 2 * spread (u + t)
                = (exp t - 1) ^ 2 * (exp (- (u + t + t)) + exp (u + v))).
    { pose proof (exp_pos u). pose proof (exp_pos t). unfold spread. rewrite !exp_Ropp, !exp_plus. field. lra. }
    enough (0 <= (exp t - 1) ^ 2 * (exp (- (u + t + t)) + exp (u + v))) by lra.
    apply Rmult_le_pos; [apply pow2_ge_0 | left; apply Rplus_lt_0_compat; apply exp_pos]. }
  clearbody K spread. intros before after.
  assert (middle : c * rise (u + t) v < 0).
  { apply (Rmult_lt_compat_r _ _ _ (positive u)) in before.
    apply (Rmult_lt_compat_r _ _ _ (positive (u + t + t))) in after.
    rewrite product, <- (product (u + t)) in before, after. nra. }
  assert (negative : K < 0) by (rewrite <- (product (u + t)); specialize (positive (u + t)); nra).
  intros x. specialize (product x). specialize (positive x). clear - negative product positive. nra.
Qed.
