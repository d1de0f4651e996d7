(** Theorem 3. The whole tied adder has a bad basin.

    Hidden unit 0 should be the carry, AND. The basin is the region in which it is nearer OR.

    1. The wall: on the region's boundary, output 0 cannot be low, high, low.
    2. The floor: inside the region, output 1 misses some target by a margin.
    3. Some point of the region is below the wall, and some point is below the floor.
    4. A continuous path from the one to the other must cross the boundary. *)

From Coq Require Import Reals Lra Lia.
From Sumlab Require Import Statements Sums Columns Adds Sigmoid Limits Patterns Sharpening.
Local Open Scope R_scope.

(** * Outputs 0 and 1, on the class ab *)

Section LowestOutputs.
  (** The hidden units apply f, which is the sigmoid or, in the limit of sharp units, the step. *)
  Variables (f : R -> R) (w : weights).

  (** The names are those of Figure 1, and a and b are the sums of columns 1 and 0. *)
  Definition w1 := w (Weight (Output 1) (Column 1)).
  Definition w2 := w (Weight (Output 1) (Hidden 1)).
  Definition w3 := w (Weight (Hidden 1) (Column 1)).
  Definition w4 := w (Weight (Hidden 1) (Column 0)).
  Definition w5 := w (Weight (Output 1) (Hidden 0)).
  Definition w6 := w (Weight (Hidden 0) (Column 0)).
  Definition h0 := w (Threshold (Output 1)).
  Definition h1 := w (Threshold (Hidden 1)).
  Definition h2 := w (Threshold (Hidden 0)).

  Definition H0 (b : nat) : R := f (- h2 + w6 * INR b).
  Definition H1 (a b : nat) : R := f (- h1 + w3 * INR a + w4 * INR b).

  (** The net inputs of the two outputs. *)
  Definition z0 (b : nat) : R :=
    w (Weight (Output 0) (Column 0)) * INR b + w (Weight (Output 0) (Hidden 0)) * H0 b - w (Threshold (Output 0)).
  Definition z1 (a b : nat) : R := w1 * INR a + w2 * H1 a b + w5 * H0 b - h0.

  (** Output 0 should be on if b is 1, and output 1 if a is 1 or b is 2, but not both. *)
  Definition bit1 (a b : nat) : bool := xorb (a =? 1) (carry_out b false).
  Definition error (δ z : R) (on : bool) : R := (sigmoid z - if on then 1 - δ else δ) ^ 2.

  Lemma hidden_0 e : hidden f Tied w e 0 = H0 (column_sum e 0).
  Proof. unfold hidden, H0, w6, h2. cbn [Nat.add sum from_column]. f_equal. ring. Qed.

  Lemma hidden_1 e : hidden f Tied w e 1 = H1 (column_sum e 1) (column_sum e 0).
  Proof. unfold hidden, H1, w3, w4, h1. cbn [Nat.add sum from_column]. f_equal. ring. Qed.

  Lemma energy_0 N δ : (2 <= N)%nat ->
    energy_with f N δ 0 w = 4 ^ (N - 2) * over_classes (fun _ b => error δ (z0 b) (b =? 1)).
  Proof.
    intros HN. apply patterns_by_class; [exact HN |]. intros e. unfold output_input.
    rewrite target_sum_bit, hidden_0, (proj2 (Nat.ltb_lt 0 N)), Nat.ltb_irrefl, Rplus_0_r by lia.
    unfold sum_bit. now rewrite Bool.xorb_false_r.
  Qed.

  Lemma energy_1 N δ : (2 <= N)%nat ->
    energy_with f N δ 1 w = 4 ^ (N - 2) * over_classes (fun a b => error δ (z1 a b) (bit1 a b)).
  Proof.
    intros HN. apply patterns_by_class; [exact HN |]. intros e. unfold output_input.
    now rewrite target_sum_bit, hidden_0, hidden_1, (proj2 (Nat.ltb_lt 1 N)) by lia.
  Qed.
End LowestOutputs.

Lemma one_bit_at_most_all N δ i w : (i <= N)%nat -> energy_with sigmoid N δ i w <= energy N δ w.
Proof.
  intros Hi. rewrite <- (sum_single (N + 1) i (fun j => energy_with sigmoid N δ j w)) by lia.
  apply sum_le. intros j _. destruct (j =? i); [apply Rle_refl |].
  rewrite bit_energy_unfold. apply patterns_nonneg. intros. apply pow2_ge_0.
Qed.

(** The region is where [side] is at least 0, and its boundary is where [side] is 0. *)
Definition side (w : weights) : R := w6 w * (w6 w - h2 w).

(** * 1. The wall *)

(** Either H0 is constant, or its middle net input is 0 and the other two are opposite. *)
Lemma boundary_affine w : side w = 0 -> H0 sigmoid w 0 + H0 sigmoid w 2 = 2 * H0 sigmoid w 1.
Proof.
  unfold side, H0. intros [E | E]%Rmult_integral; [rewrite E, !Rmult_0_l; lra |]. cbn [INR].
  replace (- h2 w + w6 w * 0) with (- w6 w) by lra. replace (- h2 w + w6 w * 1) with 0 by lra.
  replace (- h2 w + w6 w * (1 + 1)) with (w6 w) by lra. rewrite sigmoid_opp, sigmoid_0. lra.
Qed.

(** So output 0 is monotone in b, and is no higher at b = 1 than at one of its neighbours. *)
Lemma boundary_out_of_order w : side w = 0 ->
  let S b := sigmoid (z0 sigmoid w b) in S 1%nat <= S 0%nat \/ S 1%nat <= S 2%nat.
Proof.
  intros affine%boundary_affine.
  assert (z0 sigmoid w 0 + z0 sigmoid w 2 = 2 * z0 sigmoid w 1) by (unfold z0; cbn [INR]; nra).
  destruct (Rle_dec (z0 sigmoid w 1) (z0 sigmoid w 0)); [left | right]; apply sigmoid_monotone; lra.
Qed.

(** Two answers that are out of order do best at the mean of their targets, weighted by the counts 1 and 2. *)
Lemma cost_of_pooling δ off on : δ < 1 / 2 -> on <= off ->
  2 / 3 * (1 - 2 * δ) ^ 2 <= (off - δ) ^ 2 + 2 * (on - (1 - δ)) ^ 2.
Proof.
  intros Hδ order. pose proof (pow2_ge_0 ((off - δ) + 2 * (on - (1 - δ)))).
  assert ((1 - 2 * δ) ^ 2 <= (1 - 2 * δ + (off - on)) ^ 2) by (apply pow_incr; lra). lra.
Qed.

Lemma wall_on_boundary N δ w : (2 <= N)%nat -> 0 < δ < 1 / 2 -> side w = 0 -> wall N δ <= energy N δ w.
Proof.
  intros HN Hδ boundary. eapply Rle_trans; [| apply (one_bit_at_most_all N δ 0); lia].
  unfold wall. rewrite energy_0, Rmult_comm by exact HN. apply Rmult_le_compat_l; [apply pow_le; lra |].
  unfold over_classes, error. cbn [Nat.eqb].
  pose proof (pow2_ge_0 (sigmoid (z0 sigmoid w 0) - δ)). pose proof (pow2_ge_0 (sigmoid (z0 sigmoid w 2) - δ)).
  destruct (boundary_out_of_order w boundary) as [cost | cost]; apply (cost_of_pooling δ) in cost; lra.
Qed.

(** * 2. The floor *)

Section Floor.
  Variables (δ : R) (w : weights).
  Hypotheses (small_δ : 0 < δ < 1 / 2) (inside : 0 <= side w).
  Let L := logit δ.

  (** As b goes from 0 to 1 and from 1 to 2, H1 adds f and g to the net input of output 1, and H0 adds D0 and D1. *)
  Let u (a : nat) : R := - h1 w + w3 w * INR a.
  Let f (a : nat) : R := w2 w * rise (u a) (w4 w).
  Let g (a : nat) : R := w2 w * rise (u a + w4 w) (w4 w).
  Let D0 : R := w5 w * rise (- h2 w) (w6 w).
  Let D1 : R := w5 w * rise (- h2 w + w6 w) (w6 w).

  Lemma steps_in_b a :
    z1 sigmoid w a 1 - z1 sigmoid w a 0 = f a + D0 /\ z1 sigmoid w a 2 - z1 sigmoid w a 1 = g a + D1.
  Proof.
    unfold z1, H0, H1, f, g, D0, D1, rise. fold (u a). cbn [INR].
    rewrite !Rmult_plus_distr_l, !Rmult_0_r, !Rmult_1_r, !Rplus_0_r, <- !Rplus_assoc. lra.
  Qed.

  Lemma steps_in_a : u 1 = u 0 + w3 w /\ u 2 = u 0 + w3 w + w3 w.
  Proof. unfold u. cbn [INR]. lra. Qed.

  (** In the region, the first step of H0 is the larger. *)
  Lemma nearer_or : 0 < D1 -> D1 <= D0.
  Proof.
    assert (ratio (- h2 w) (w6 w) <= 1) by (apply ratio_at_most_1; unfold side in inside; lra).
    pose proof (ratio_pos (- h2 w) (w6 w)).
    replace D1 with (ratio (- h2 w) (w6 w) * D0) by (unfold D0, D1; rewrite second_rise; ring).
    intros positive. assert (0 < D0) by nra. nra.
  Qed.

  Definition close (a b : nat) : Prop := - L / 2 < z1 sigmoid w a b - ideal_input δ (bit1 a b) < L / 2.

  (** Suppose that every net input were within L/2 of its ideal. *)
  Section AllClose.
    Hypothesis all_close : forall a b, (a <= 2)%nat -> (b <= 2)%nat -> close a b.

    (** The targets stay as they are in the first step, and all flip in the second. *)
    Lemma steps_close a : (a <= 2)%nat ->
      - L < f a + D0 < L /\ - L < g a + D1 - (if a =? 1 then -2 * L else 2 * L) < L.
    Proof.
      intros Ha. destruct (steps_in_b a) as [<- <-].
      generalize (all_close a 0 Ha ltac:(lia)) (all_close a 1 Ha ltac:(lia)) (all_close a 2 Ha ltac:(lia)).
      unfold close, bit1. destruct (a =? 1); cbn [xorb carry_out ideal_input]; fold L; lra.
    Qed.

    (** So g(1) is below both g(0) and g(2), which a step of a sigmoid can be only if it is negative. *)
    Lemma g_negative a : g a < 0.
    Proof.
      generalize (steps_close 0 ltac:(lia)) (steps_close 1 ltac:(lia)) (steps_close 2 ltac:(lia)). cbn [Nat.eqb].
      intros. destruct steps_in_a as [E1 E2]. apply (rise_unimodal _ (u 0 + w4 w) (w3 w)).
      - replace (u 0 + w4 w + w3 w) with (u 1 + w4 w) by lra. fold (g 0) (g 1). lra.
      - replace (u 0 + w4 w + w3 w) with (u 1 + w4 w) by lra.
        replace (u 1 + w4 w + w3 w) with (u 2 + w4 w) by lra. fold (g 1) (g 2). lra.
    Qed.

    Lemma D_large : L < D1 <= D0.
    Proof.
      pose proof (steps_close 0 ltac:(lia)) as steps. cbn [Nat.eqb] in steps. pose proof (g_negative 0).
      split; [| apply nearer_or]; lra.
    Qed.

    (** Then g/f is above (D1 + L)/(D0 + L) at a = 1, and below it at a = 0 and 2. But it is monotone in a. *)
    Let r (a : nat) : R := ratio (u a) (w4 w).

    Lemma g_over_f a : 0 < r a /\ g a = r a * f a.
    Proof. split; [apply ratio_pos |]. unfold g, f, r. rewrite second_rise. ring. Qed.

    Lemma ratio_in_middle : D1 + L < r 1 * (D0 + L).
    Proof.
      destruct (steps_close 1 ltac:(lia)) as [[first _] [_ second]], (g_over_f 1) as [positive E].
      cbn [Nat.eqb] in second. clear - first second positive E. nra.
    Qed.

    Lemma ratio_at_ends a : a = 0%nat \/ a = 2%nat -> r a * (D0 + L) < D1 + L.
    Proof.
      intros Ha. destruct (steps_close a ltac:(lia)) as [[_ first] [second _]], (g_over_f a) as [positive E].
      rewrite (proj2 (Nat.eqb_neq a 1)) in second by lia.
      assert (bound : r a * (D0 - L) < D1 - L) by (clear - first second positive E; nra).
      pose proof D_large as D. pose proof (logit_pos δ small_δ : 0 < L) as HL.
      clear - bound D HL. assert (r a < 1) by nra. nra.
    Qed.

    Lemma not_all_close : False.
    Proof.
      pose proof ratio_in_middle as middle. pose proof (ratio_at_ends 0 ltac:(lia)) as first.
      pose proof (ratio_at_ends 2 ltac:(lia)) as last.
      assert (positive : 0 < D0 + L) by (pose proof D_large; pose proof (logit_pos δ small_δ : 0 < L); lra).
      assert (monotone : r 1 <= r 0 \/ r 1 <= r 2).
      { unfold r. destruct steps_in_a as [-> ->]. apply ratio_monotone. }
      clear - middle first last positive monotone. destruct monotone; nra.
    Qed.
  End AllClose.

  (** The cheapest miss by L/2 is an overshoot, because the sigmoid is concave beyond 0. *)
  Lemma cost_of_miss z on :
    error δ z on < (sigmoid (3 * L / 2) - sigmoid L) ^ 2 -> - L / 2 < z - ideal_input δ on < L / 2.
  Proof.
    pose proof (logit_pos δ small_δ : 0 < L) as HL.
    assert (high : forall z,
      (sigmoid z - sigmoid L) ^ 2 < (sigmoid (3 * L / 2) - sigmoid L) ^ 2 -> L / 2 < z < 3 * L / 2).
    { clear z. intros z small. pose proof (sigmoid_concave (L / 2) (L / 2) ltac:(lra)) as concave.
      unfold second_difference in concave. replace (L / 2 + L / 2) with L in concave by lra.
      replace (L + L / 2) with (3 * L / 2) in concave by lra.
      pose proof (sigmoid_increasing L (3 * L / 2) ltac:(lra)) as gap.
      split; apply Rnot_le_lt; intros far%sigmoid_monotone; clear - small concave gap far; nra. }
    pose proof (sigmoid_logit δ small_δ : sigmoid L = _) as E.
    unfold error, ideal_input. fold L. destruct on; intros small.
    - rewrite <- E in small. apply high in small. lra.
    - enough (L / 2 < - z < 3 * L / 2) by lra. apply high. rewrite sigmoid_opp, E in *. lra.
  Qed.

  Lemma one_class_at_most_all G a b :
    (forall a b, 0 <= G a b) -> (a <= 2)%nat -> (b <= 2)%nat -> G a b <= over_classes G.
  Proof.
    intros P Ha Hb. assert (row : forall a, 0 <= G a 0%nat /\ 0 <= G a 1%nat /\ 0 <= G a 2%nat) by auto.
    generalize (row 0%nat) (row 1%nat) (row 2%nat).
    unfold over_classes. destruct a as [| [| []]], b as [| [| []]]; try lia; lra.
  Qed.

  Lemma floor_in_region N : (2 <= N)%nat -> floor N δ <= energy N δ w.
  Proof.
    intros HN. eapply Rle_trans; [| apply (one_bit_at_most_all N δ 1); lia].
    unfold floor. rewrite energy_1, Rmult_comm by exact HN. apply Rmult_le_compat_l; [apply pow_le; lra |].
    apply Rnot_lt_le. intros low. apply not_all_close. intros a b Ha Hb. apply cost_of_miss.
    eapply Rle_lt_trans; [| exact low].
    apply (one_class_at_most_all (fun a b => error δ (z1 sigmoid w a b) (bit1 a b))); auto. intros. apply pow2_ge_0.
  Qed.
End Floor.

(** * 3. The two points *)

Lemma point_below_floor N δ : (2 <= N)%nat -> 0 < δ < 1 / 2 -> exists w, energy N δ w < floor N δ.
Proof.
  intros HN Hδ. destruct (energy_sharpened N δ (fitted δ) (floor N δ) (fitted_no_ties δ)); [| eauto].
  rewrite (sum_ext _ _ (fun _ => 0)), sum_const, Rmult_0_r by (intros; apply fitted_energy; lia || assumption).
  pose proof (logit_pos δ Hδ). pose proof (sigmoid_increasing (logit δ) (3 * logit δ / 2)).
  unfold floor. fold (logit δ). apply Rmult_lt_0_compat; apply pow_lt; lra.
Qed.

(** Make H0 OR. Give output 0 the net input L * (4 H0 - 2b - 1), and output 1 the net input L * (a - 2 H1 + H0 - 1). *)
Definition trapped (δ : R) : weights := fun p =>
  let L := logit δ in
  match p with
  | Threshold (Hidden 0) => 1 / 2
  | Weight (Output 0) (Hidden _) => 4 * L
  | Weight (Output 0) _ => -2 * L
  | Weight (Output 1) _ => L * designed p
  | Threshold (Output (0 | 1)) => L
  | _ => fitted δ p
  end.

Lemma trapped_no_ties δ : no_ties (trapped δ).
Proof.
  intros e [| i]; [| exact (fitted_no_ties δ e (S i))]. unfold hidden_input. cbn [Nat.add sum].
  destruct (digit_cases _ 0 (digits_column_sum e)) as [-> | [-> | ->]]; cbn; lra.
Qed.

(** [sharp_units] works out binary units whose net inputs are known. *)
Ltac sharp_units := repeat first [rewrite step_on by lra | rewrite step_off by lra].

Lemma trapped_output_0 δ b : (b <= 2)%nat -> z0 step (trapped δ) b = ideal_input δ (b =? 1).
Proof. intros Hb. unfold z0, H0, w6, h2. destruct b as [| [| []]]; try lia; cbn; sharp_units; lra. Qed.

(** Output 1 is exact on the classes 00, 11, 12 and 20, and answers 1/2 on the other five. *)
Lemma trapped_output_1 δ a b : (a <= 2)%nat -> (b <= 2)%nat ->
  z1 step (trapped δ) a b = match a, b with 0, 0 | 1, (1 | 2) | 2, 0 => ideal_input δ (bit1 a b) | _, _ => 0%R end%nat.
Proof.
  intros Ha Hb. unfold z1, H0, H1, w1, w2, w3, w4, w5, w6, h0, h1, h2.
  destruct a as [| [| []]], b as [| [| []]]; try lia; cbn; sharp_units; lra.
Qed.

(** Those five classes hold 8 of every 16 patterns, and no other output has any error. *)
Lemma trapped_energy N δ : (2 <= N)%nat -> 0 < δ < 1 / 2 ->
  Σ i < N + 1, energy_with step N δ i (trapped δ) = 2 * (1 - 2 * δ) ^ 2 * 4 ^ (N - 2).
Proof.
  intros HN Hδ. rewrite <- (sum_single (N + 1) 1 (fun _ => 2 * _ * _)) by lia.
  apply sum_ext. intros [| [| i]] Hi; cbn [Nat.eqb].
  - rewrite energy_0 by exact HN. unfold over_classes, error.
    rewrite !trapped_output_0, !sigmoid_ideal by (lia || assumption). ring.
  - rewrite energy_1 by exact HN. unfold over_classes, error.
    rewrite !trapped_output_1, !sigmoid_ideal, sigmoid_0 by (lia || assumption). cbn [bit1 Nat.eqb carry_out xorb]. field.
  - rewrite <- (fitted_energy N δ (S (S i))) by (lia || assumption). reflexivity.
Qed.

Lemma point_below_wall N δ : (2 <= N)%nat -> 0 < δ < 1 / 2 -> exists w, 0 <= side w /\ energy N δ w < wall N δ.
Proof.
  intros HN Hδ. destruct (energy_sharpened N δ (trapped δ) (wall N δ) (trapped_no_ties δ)) as [k below].
  - rewrite trapped_energy by assumption. apply Rmult_lt_compat_r; [apply pow_lt; lra | nra].
  - exists (sharpen k (trapped δ)). split; [| exact below]. unfold side, w6, h2. cbn. clear. nra.
Qed.

(** * 4. Every way out crosses the boundary *)

Lemma path_crosses path : continuous_path path -> 0 <= side (path 0) -> side (path 1) < 0 ->
  exists time, 0 <= time <= 1 /\ side (path time) = 0.
Proof.
  intros C start finish. destruct (IVT_cor (fun time => side (path time)) 0 1) as [time H]; [| lra | nra | eauto].
  apply continuity_mult; [| apply continuity_minus]; apply C.
Qed.

Theorem bad_basin_proof : bad_basin.
Proof.
  intros N δ HN Hδ. split; [now apply point_below_floor |].
  destruct (point_below_wall N δ HN Hδ) as (start & inside & below). exists start. split; [exact below |].
  intros path C <- low. destruct (path_crosses path C inside) as (time & between & boundary).
  - apply Rnot_le_lt. intros still_inside. pose proof (floor_in_region δ _ Hδ still_inside N HN). lra.
  - exists time. auto using wall_on_boundary.
Qed.
