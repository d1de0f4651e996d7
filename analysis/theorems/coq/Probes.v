(** Theorem 6: an output that is right on its probes is right everywhere. *)

From Coq Require Import Arith Bool Lia List.
From Sumlab Require Import Statements Columns Units.

(** What lies under column i in a probe: 0...0 or a member of K_i. *)
Definition under_probe (i : nat) (k : class) : Prop := k = zeros \/ k = ones \/ exists j, j < i /\ k = edge j.

Lemma digits_under_probe i k : under_probe i k -> digits k.
Proof. intros [-> | [-> | (j & _ & ->)]]; auto. Qed.

Section BelowTheTop.
  Variables (w : weights) (i : nat) (p q : bool).
  Hypothesis Falls : falls_by_own w i p q.
  Hypothesis Right : forall k d, under_probe i k -> d <= 2 -> out_right w i (put k i d).

  Let Zeros : under_probe i zeros. Proof. now left. Qed.
  Let Ones : under_probe i ones. Proof. now right; left. Qed.
  Let Edge j : j < i -> under_probe i (edge j). Proof. right; right. now exists j. Qed.

  Lemma out_on_probe k d : under_probe i k -> d <= 2 -> out w i (put k i d) = xorb (d =? 1) (carry k i).
  Proof. intros K D. rewrite (Right k d K D). unfold sum_bit. now rewrite put_here, carry_put. Qed.

  Lemma below_put k d : below w i (put k i d) = below w i k.
  Proof. apply below_agree, put_below. Qed.

  Lemma own_put k : k i = 1 -> own w i (put k i 1) = own w i k.
  Proof. intros. apply own_agree, agree_S; [apply put_below | now rewrite put_here]. Qed.

  (** Over one k the output falls from s = 1 to 2 if k does not carry, and from 0 to 1 if it does. Only h can cause that. *)
  Lemma fall_on_probe k d :
    under_probe i k -> d = (if carry k i then 0 else 1) ->
    own w i (put k i (mirror p d)) = q /\ own w i (put k i (mirror p (S d))) = negb q.
  Proof.
    intros K E. pose proof (digits_under_probe i k K). assert (d <= 1) by (destruct (carry k i); lia).
    apply Falls; rewrite ?below_put, ?put_here, ?mirror_twice, ?out_on_probe; auto with arith;
      subst d; now destruct (carry k i), p.
  Qed.

  (** Step 1. Those falls fix h on K_(i+1), so it is the carry out, up to negation and mirroring. *)
  Lemma own_is_carry_out s : digits s -> own w i s = xorb q (carry_out (mirror p (s i)) (carry s i)).
  Proof.
    assert (Q : own w i ones = q).
    { destruct (fall_on_probe ones 1 Ones) as [H _]; [now rewrite carry_ones |]. now rewrite mirror_1, own_put in H. }
    rewrite <- Q. apply mirrored_core_decides; [apply threshold_own | |]; rewrite Q.
    - intros j Hj. destruct (fall_on_probe (edge j) 0 (Edge j Hj)) as [_ H]; [now rewrite carry_edge |].
      now rewrite mirror_1, own_put in H by now apply edge_above.
    - apply (fall_on_probe zeros 1 Zeros). now rewrite carry_zeros.
  Qed.

  (** Step 2. With 0 in column i, h is constant, so the output can follow the carry in only through g.
      That fixes g on K_i, so it is the carry in, up to negation. *)
  Lemma below_is_carry_in s : digits s -> below w i s = xorb (below w i ones) (carry s i).
  Proof.
    apply core_decides; [apply threshold_below |]. intros j Hj.
    pose proof (output_same w i (put (edge j) i 0) (put ones i 0)) as Same.
    rewrite !own_is_carry_out, !out_on_probe, !below_put, !put_here, !carry_put, carry_edge, carry_ones in Same by auto.
    destruct (below w i (edge j)), (below w i ones); auto; discriminate Same; now destruct p.
  Qed.

  (** Step 3. So the output depends on s_i and c_i alone, and the probes hold every case. *)
  Lemma right_everywhere s : digits s -> out_right w i s.
  Proof.
    intros D. assert (exists k, under_probe i k /\ carry k i = carry s i) as (k & K & C).
    { destruct (carry s i) eqn:C; [exists (edge 0) | exists ones; auto using carry_ones].
      assert (0 < i) by (destruct i; [easy | lia]). auto using carry_edge. }
    pose proof (digits_under_probe i k K).
    apply (right_by_cases w i p q _ below_is_carry_in own_is_carry_out s (put k i (s i)));
      rewrite ?put_here, ?carry_put; auto.
  Qed.
End BelowTheTop.

(** The list [probes] holds an example of each of those classes. *)
Lemma probe_listed N i k d : i < N -> under_probe i k -> In (example_of (S i) (put k i d)) (probes N i).
Proof.
  intros Hi K. unfold probes. compare_columns. apply in_flat_map. exists (example_of i k). split.
  - destruct K as [-> | [-> | (j & Hj & ->)]]; [left | right | right];
      auto using ones_in_core, edge_in_core, eq_sym, example_of_zeros.
  - simpl. rewrite put_here, (example_of_agree i _ k (put_below k i d)).
    destruct (example_of i k), d as [| []]; simpl; auto.
Qed.

Theorem probes_suffice_proof : probes_suffice.
Proof.
  intros N w i _ Hi Right e Fit. destruct (Nat.eq_dec i N) as [-> |].
  - unfold probes in Right. rewrite Nat.eqb_refl in Right.
    assert (Core : forall k, digits k -> In (example_of N k) (core N) -> top_right w N k).
    { intros k D H. apply (top_right_agree w N _ k (class_example_of N k D)), output_right_top; auto using fits_example_of. }
    apply output_right_top, top_output_by_core; auto using ones_in_core, edge_in_core.
  - destruct (output_falls w i) as (p & q & Falls).
    apply output_right_out, (right_everywhere w i p q Falls); auto; [lia |].
    intros k d K Hd. pose proof (digits_under_probe i k K).
    apply (out_right_agree w i (column_sum (example_of (S i) (put k i d)))); [apply class_example_of; auto |].
    apply (output_right_out w N), Right, probe_listed; auto; lia.
Qed.
