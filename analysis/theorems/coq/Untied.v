(** Theorem 5: a set that teaches the untied adder has at least 2^(N+1) - 1 examples.

    For each pair p whose sum is 2^N - 1 or 2^N there is a network that is wrong on p alone. Among the pairs
    with that sum, x picks p out, so the last hidden unit is nudged by the distance from x to p's. *)

From Coq Require Import Reals Lia Lra.
From Sumlab Require Import Statements Sums Columns Adds Mistakes.
Local Open Scope R_scope.

(** Step 1. The number of bits in which x differs from a is affine in the bits of x. It lies between 0 and n,
    and is 0 only if x is a. *)
Definition distance (n a x : nat) : R :=
  Σ j < n, ((1 - 2 * INR (bit a j)) * INR (bit x j) + INR (bit a j)).

Lemma distance_bits n a x :
  distance n a x = 0 /\ agree n (bit a) (bit x) \/ 1 <= distance n a x <= INR n /\ a <> x.
Proof.
  unfold distance. induction n; [now left |]. rewrite S_INR. cbn [sum]. pose proof (pos_INR n).
  pose proof (bit_le a n). pose proof (bit_le x n).
  destruct (bit a n) as [| []] eqn:A, (bit x n) as [| []] eqn:B; try lia; simpl INR;
    destruct IHn as [[? ?] | [? ?]];
    solve [right; split; [lra | congruence] | left; split; [lra | apply agree_S; [easy | congruence]]].
Qed.

Lemma distance_cases n a x :
  (a < 2 ^ n)%nat -> (x < 2 ^ n)%nat -> distance n a x = 0 /\ a = x \/ 1 <= distance n a x <= INR n /\ a <> x.
Proof.
  intros Ha Hx. destruct (distance_bits n a x) as [[? A] |]; [left | now right].
  apply value_agree in A. now rewrite !value_bits in A.
Qed.

(** Step 2. So an untied unit can have the net input x + y - total + c (1/2 - distance). *)
Definition nudged_weight (a : nat) (c : R) (from : node) : R :=
  match from with X j => 2 ^ j - c * (1 - 2 * INR (bit a j)) | Y j => 2 ^ j | _ => 0 end.
Definition nudged_threshold (N a total : nat) (c : R) : R := INR total - c / 2 + c * (Σ j < N, INR (bit a j)).

Lemma nudged_unit n a total c e :
  fits (S n) e ->
  hidden step Untied (with_hidden n (nudged_weight a c) (nudged_threshold (S n) a total c)) e n
  = step (INR (fst e + snd e) - INR total + c * (1 / 2 - distance (S n) a (fst e))).
Proof.
  intros Fit. rewrite <- (value_column_sum _ _ Fit), INR_value.
  unfold hidden, from_column, with_hidden, nudged_weight, nudged_threshold, distance.
  rewrite Nat.eqb_refl, Nat.add_1_r. f_equal. generalize (S n). intros m.
  induction m; simpl; [lra |]. unfold column_sum at 2. rewrite plus_INR. lra.
Qed.

(** Step 3. With c = 1/(2N) for the sum 2^N - 1, and -1/(2N) for 2^N, that unit is the carry except at p. *)
Lemma pair_is_needed n a b :
  fits (S n) (a, b) -> (a + b + 1 = 2 ^ S n \/ a + b = 2 ^ S n)%nat -> witnessed Untied (S n) (eq (a, b)).
Proof.
  intros Fit Total. assert (HN : 1 <= INR (S n)) by (apply (le_INR 1); lia).
  assert (exists ε, 0 < ε <= 1 / 2 /\ ε * INR (S n) = 1 / 2) as (ε & Small & Scale).
  { assert (/ (2 * INR (S n)) * INR (S n) = 1 / 2) by (field; lra). eexists. split; [| eassumption]. nra. }
  set (c := if (a + b =? 2 ^ S n)%nat then - ε else ε).
  assert (Carry : forall e, fits (S n) e ->
    if carry (column_sum e) (S n) then (2 ^ S n <= fst e + snd e)%nat else (fst e + snd e < 2 ^ S n)%nat).
  { intros e Fe. rewrite <- (value_column_sum _ _ Fe). now apply carry_value. }
  apply (witnessed_by_last_unit _ _ (nudged_weight a c) (nudged_threshold (S n) a (a + b) c)).
  - intros [x y] Fe. rewrite nudged_unit by easy. specialize (Carry _ Fe). cbn [fst snd] in *.
    pose proof (distance_cases (S n) a x (proj1 Fit) (proj1 Fe)) as D.
    assert (- 1 < c * (1 / 2 - distance (S n) a x) < 1) by (unfold c; destruct (_ =? _), D as [[] | []]; nra).
    destruct (lt_eq_lt_dec (x + y) (a + b)) as [[L | E] | L].
    + left. destruct (carry _ _); [lia |]. apply INR_gap in L. apply step_off. lra.
    + destruct D as [[_ ->] | [D _]]; [right; f_equal; lia | left]. rewrite E. unfold c.
      destruct (carry _ _); compare_columns; [apply step_on | apply step_off]; nra.
    + left. destruct (carry _ _); [| lia]. apply INR_gap in L. apply step_on. lra.
  - exists (a, b). split; [easy |]. rewrite nudged_unit by easy. specialize (Carry _ Fit). cbn [fst snd] in *.
    destruct (distance_bits (S n) a a) as [[-> _] | []]; [| easy]. unfold c.
    destruct (carry _ _); compare_columns; [apply step_off | apply step_on]; lra.
Qed.

(** Step 4. There are 2^N pairs with the sum 2^N - 1, and 2^N - 1 with the sum 2^N. *)
Theorem untied_needs_exponentially_many_proof : untied_needs_exponentially_many.
Proof.
  intros [| n] set HN Teach; [lia |]. rewrite Nat.add_1_r, Nat.pow_succ_r'. set (M := (2 ^ S n)%nat).
  apply (disjoint_families _ _ _ _ (fun k => eq (if k <? M then (k, M - 1 - k) else (k - M + 1, 2 * M - 1 - k))%nat) Teach).
  - intros k Hk. compare_columns; apply pair_is_needed; unfold fits; fold M; cbn [fst snd]; lia.
  - intros j k e H <-. compare_columns; intros E; apply pair_equal_spec in E; lia.
Qed.
