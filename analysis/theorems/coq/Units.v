(** What Theorems 4 and 6 need to know about binary units with tied weights.

    Past this file those proofs use no real numbers: a hidden unit enters through [core_decides] and
    [no_crossing], and an output through [output_same] and [output_falls]. *)

From Coq Require Import Reals Bool Lia Lra.
From Sumlab Require Import Statements Sums Columns Adds.
Local Open Scope R_scope.

(** * Threshold functions *)

Definition weigh (v : nat -> R) (s : class) (n : nat) : R := Σ j < n, v j * INR (s j).

(** A threshold function of n columns never falls when some weighted sum of them rises. The definition names
    no threshold, so it does not matter which way a tie goes, and the negation of such a function is one too. *)
Definition rises_with (v : nat -> R) (n : nat) (h : class -> bool) : Prop :=
  forall s t, digits s -> digits t -> weigh v s n <= weigh v t n -> h s = true -> h t = true.
Definition threshold (n : nat) (h : class -> bool) : Prop := exists v, rises_with v n h.

Lemma weigh_S v s n : weigh v s (S n) = weigh v s n + v n * INR (s n). Proof. easy. Qed.

Lemma weigh_agree v n s t : agree n s t -> weigh v s n = weigh v t n.
Proof. intros H. apply sum_ext. intros. now rewrite H. Qed.

Lemma weigh_put v s n d : weigh v (put s n d) (S n) = weigh v s n + v n * INR d.
Proof. now rewrite weigh_S, put_here, (weigh_agree _ _ _ _ (put_below s n d)). Qed.

Lemma rises_strictly v n h s t :
  rises_with v n h -> digits s -> digits t -> h s = false -> h t = true -> weigh v s n < weigh v t n.
Proof. intros H Ds Dt Off On. apply Rnot_le_lt. intros L. now rewrite (H t s) in Off. Qed.

Lemma threshold_agree n h s t : threshold n h -> digits s -> digits t -> agree n s t -> h s = h t.
Proof.
  intros [v H] Ds Dt A. apply (weigh_agree v) in A. apply eq_true_iff_eq. split; apply H; auto; lra.
Qed.

Lemma threshold_negated n h q : threshold n h -> threshold n (fun s => xorb q (h s)).
Proof.
  intros [v H]. destruct q; [exists (fun j => - v j) | exists v]; intros s t Ds Dt L.
  - assert (Neg : forall u, weigh (fun j => - v j) u n = - weigh v u n).
    { clear. intros u. induction n; [unfold weigh; simpl | rewrite !weigh_S, IHn]; lra. }
    rewrite !Neg in L. specialize (H t s Dt Ds ltac:(lra)). destruct (h s), (h t); simpl; auto.
  - rewrite !xorb_false_l. now apply H.
Qed.

(** Holding the highest column still leaves a threshold function of the others. *)
Lemma threshold_held n h d : (d <= 2)%nat -> threshold (S n) h -> threshold n (fun s => h (put s n d)).
Proof. intros Hd [v H]. exists v. intros s t Ds Dt L. apply H; auto. rewrite !weigh_put. lra. Qed.

(** The mirror exchanges the sums 0 and 2, if p is true. *)
Definition mirror (p : bool) (d : nat) : nat := if p then 2 - d else d.

Lemma mirror_le p d : (d <= 2 -> mirror p d <= 2)%nat. Proof. destruct p; unfold mirror; lia. Qed.
Lemma mirror_twice p d : (d <= 2)%nat -> mirror p (mirror p d) = d. Proof. destruct p; unfold mirror; lia. Qed.
Lemma mirror_1 p : mirror p 1 = 1%nat. Proof. now destruct p. Qed.
#[export] Hint Resolve mirror_le : core.

Lemma threshold_mirrored n h p : threshold (S n) h -> threshold (S n) (fun s => h (put s n (mirror p (s n)))).
Proof.
  intros [v H]. set (u j := if j =? n then if p then - v n else v n else v j). exists u.
  assert (Low : forall s, weigh u s n = weigh v s n).
  { intros s. apply sum_ext. intros. unfold u. now compare_columns. }
  intros s t Ds Dt L. apply H; auto. rewrite !weigh_S, !Low in L. rewrite !weigh_put.
  unfold u in L. rewrite Nat.eqb_refl in L. destruct p; unfold mirror; [rewrite !minus_INR by auto |]; lra.
Qed.

(** The lower columns put two classes in the same order, whatever the highest column holds. *)
Lemma no_crossing n h s t d :
  threshold (S n) h -> digits s -> digits t -> (d <= 2)%nat -> s n = t n ->
  h (put s n d) = false -> h (put t n d) = true -> h s = true -> h t = true.
Proof.
  intros [v H] Ds Dt Hd E Off On. apply H; auto.
  assert (L : weigh v (put s n d) (S n) < weigh v (put t n d) (S n)) by (apply (rises_strictly _ _ h); auto).
  rewrite !weigh_put in L. rewrite !weigh_S, E. lra.
Qed.

(** * A unit that is the carry on the core is the carry everywhere *)

(** If 1...1 weighs less than the rest of the core, then each weight is above the sum of those below it.
    So 1...1 is the heaviest class that does not carry, and each class that carries weighs at least
    as much as some member of the core that does. *)
Lemma core_is_extreme v n s :
  digits s -> (forall j, (j < n)%nat -> weigh v ones n < weigh v (edge j) n) ->
  0 <= weigh v s n <= 2 * weigh v ones n /\
  if carry s n then exists j, (j < n)%nat /\ weigh v (edge j) n <= weigh v s n else weigh v s n <= weigh v ones n.
Proof.
  intros D. induction n; intros Core; [unfold weigh; simpl; lra |].
  destruct IHn as [Range IH].
  { intros j Hj. specialize (Core j ltac:(lia)). rewrite !weigh_S, edge_above in Core by easy.
    change (ones n) with 1%nat in Core. lra. }
  assert (Edge : weigh v (edge n) (S n) = 2 * v n).
  { rewrite weigh_S, edge_here. unfold weigh. rewrite (sum_ext _ _ (fun _ => 0)), sum_const; [simpl; lra |].
    intros. rewrite edge_below by easy. simpl. lra. }
  specialize (Core n ltac:(lia)). rewrite Edge in Core. rewrite !weigh_S in *.
  change (INR (ones n)) with 1 in *. cbn [carry].
  destruct (digit_cases s n D) as [-> | [-> | ->]]; simpl INR; cbn [carry_out]; (split; [lra |]).
  - lra.
  - destruct (carry s n); [| lra]. destruct IH as (j & Hj & L). exists j.
    rewrite weigh_S, edge_above by easy. simpl. split; [lia | lra].
  - exists n. rewrite weigh_S. split; [lia | lra].
Qed.

(** A threshold function that tells 1...1 from the rest of K_n is the carry, or its negation. *)
Lemma core_decides n h :
  threshold n h -> (forall j, (j < n)%nat -> h (edge j) = negb (h ones)) ->
  forall s, digits s -> h s = xorb (h ones) (carry s n).
Proof.
  intros T Core s D. destruct (threshold_negated n h (h ones) T) as [v H].
  assert (Off : xorb (h ones) (h ones) = false) by now destruct (h ones).
  assert (On : forall j, (j < n)%nat -> xorb (h ones) (h (edge j)) = true).
  { intros j Hj. rewrite Core by easy. now destruct (h ones). }
  destruct (core_is_extreme v n s D) as [_ E]; [intros; apply (rises_strictly _ _ _ _ _ H); auto |].
  destruct (carry s n).
  - destruct E as (j & Hj & L). specialize (H _ _ (digits_edge j) D L (On j Hj)).
    simpl in H. now destruct (h ones), (h s).
  - specialize (H _ _ D digits_ones E). simpl in H. destruct (h ones), (h s); auto. now rewrite <- H.
Qed.

(** The same for a unit that may be the mirrored carry out of column i. *)
Lemma mirrored_core_decides i h p :
  threshold (S i) h -> (forall j, (j < i)%nat -> h (edge j) = negb (h ones)) ->
  h (put zeros i (mirror p 2)) = negb (h ones) ->
  forall s, digits s -> h s = xorb (h ones) (carry_out (mirror p (s i)) (carry s i)).
Proof.
  intros T Edges Last s D. set (m s := put s i (mirror p (s i))).
  assert (Dm : forall s, digits s -> digits (m s)) by (unfold m; auto).
  assert (Same : forall s t, digits s -> digits t -> agree i s t -> mirror p (s i) = t i -> h (m s) = h t).
  { intros a b Da Db A E. apply (threshold_agree _ _ _ _ T); auto. unfold m. apply agree_S.
    - intros j Hj. rewrite put_below; auto.
    - now rewrite put_here. }
  assert (Ones : h (m ones) = h ones) by (apply Same; auto using mirror_1; easy).
  rewrite <- (Same (m s) s), <- Ones; auto; [| apply put_below | unfold m; rewrite put_here; now apply mirror_twice].
  rewrite (core_decides (S i) (fun s => h (m s))); auto.
  - unfold m at 2. cbn [carry]. now rewrite put_here, carry_put.
  - now apply threshold_mirrored.
  - intros j Hj. rewrite Ones. destruct (Nat.eq_dec j i) as [-> |].
    + rewrite <- Last. apply Same; auto; [| now rewrite edge_here, put_here].
      intros k Hk. now rewrite put_below, edge_below.
    + rewrite <- (Edges j) by lia. apply Same; auto; [easy |]. rewrite edge_above by lia. apply mirror_1.
Qed.

(** * The network's units, as functions of a class *)

Definition fires (z : R) : bool := if Rlt_dec 0 z then true else false.

Lemma step_fires z : step z = indicator (fires z). Proof. unfold step, fires. now destruct Rlt_dec. Qed.
Lemma fires_true z : fires z = true <-> 0 < z. Proof. unfold fires. now destruct Rlt_dec. Qed.
Lemma fires_false z : fires z = false <-> z <= 0. Proof. unfold fires. destruct Rlt_dec; split; easy || lra. Qed.

Section Network.
  Variable w : weights.

  (** The book calls these h and g: hidden unit i, and hidden unit i - 1, which is always off if i is 0. *)
  Definition own (i : nat) (s : class) : bool :=
    fires (weigh (fun j => w (Weight (Hidden i) (Column j))) s (S i) - w (Threshold (Hidden i))).
  Definition below (i : nat) (s : class) : bool := match i with O => false | S k => own k s end.

  (** Output i below the top, and the top output N. *)
  Definition out (i : nat) (s : class) : bool :=
    fires (w (Weight (Output i) (Column i)) * INR (s i) + w (Weight (Output i) (Hidden i)) * indicator (own i s)
           + w (Weight (Output i) (Hidden (i - 1))) * indicator (below i s) - w (Threshold (Output i))).
  Definition top (N : nat) (s : class) : bool :=
    fires (w (Weight (Output N) (Hidden (N - 1))) * indicator (below N s) - w (Threshold (Output N))).

  Definition out_right (i : nat) (s : class) : Prop := out i s = sum_bit s i.
  Definition top_right (N : nat) (s : class) : Prop := top N s = carry s N.

  Lemma hidden_own e i : hidden step Tied w e i = indicator (own i (column_sum e)).
  Proof. unfold hidden. now rewrite step_fires, Nat.add_1_r. Qed.

  Lemma from_below e i c :
    (if 0 <? i then c * hidden step Tied w e (i - 1) else 0) = c * indicator (below i (column_sum e)).
  Proof. destruct i; simpl; [lra |]. now rewrite Nat.sub_0_r, hidden_own. Qed.

  Lemma output_right_out N e i : (i < N)%nat -> output_right Tied N w e i <-> out_right i (column_sum e).
  Proof.
    intros H. unfold output_right, output. apply Nat.ltb_lt in H.
    rewrite H, from_below, hidden_own, step_fires, answer_sum_bit, indicator_b2n.
    split; [apply indicator_inj | apply (f_equal indicator)].
  Qed.

  Lemma output_right_top N e : fits N e -> output_right Tied N w e N <-> top_right N (column_sum e).
  Proof.
    intros H. unfold output_right, output.
    rewrite Nat.ltb_irrefl, from_below, Rplus_0_l, step_fires, answer_top, indicator_b2n by easy.
    split; [apply indicator_inj | apply (f_equal indicator)].
  Qed.

  Lemma threshold_own i : threshold (S i) (own i).
  Proof.
    exists (fun j => w (Weight (Hidden i) (Column j))). intros s t _ _ L. unfold own. rewrite !fires_true. lra.
  Qed.

  Lemma threshold_below i : threshold i (below i).
  Proof. destruct i; [now exists (fun _ => 0) | apply threshold_own]. Qed.

  Lemma own_agree i s t : agree (S i) s t -> own i s = own i t.
  Proof. intros A. unfold own. now rewrite (weigh_agree _ _ _ _ A). Qed.

  Lemma below_agree i s t : agree i s t -> below i s = below i t.
  Proof. destruct i; [easy | apply own_agree]. Qed.

  (** An output depends on s, h and g alone. *)
  Lemma output_same i s t : s i = t i -> own i s = own i t -> below i s = below i t -> out i s = out i t.
  Proof. unfold out. now intros -> -> ->. Qed.

  Lemma out_right_agree i s t : agree (S i) s t -> out_right i s -> out_right i t.
  Proof.
    intros A. assert (Low : agree i s t) by eauto using agree_le. unfold out_right, sum_bit.
    rewrite (output_same i s t), (carry_agree i s t), (A i); auto using own_agree, below_agree.
  Qed.

  Lemma top_right_agree N s t : agree N s t -> top_right N s -> top_right N t.
  Proof. intros A. unfold top_right, top. now rewrite (below_agree N s t), (carry_agree N s t). Qed.

  (** Mirror s if need be (p), so that the output rises with it, and let q be the value of h that favours the output.
      If the output falls between two classes that share g, while s does not, then h has fallen. *)
  Definition falls_by_own (i : nat) (p q : bool) : Prop :=
    forall s t, digits s -> digits t -> below i s = below i t -> (mirror p (s i) <= mirror p (t i))%nat ->
      out i s = true -> out i t = false -> own i s = q /\ own i t = negb q.

  Lemma output_falls i : exists p q, falls_by_own i p q.
  Proof.
    set (a := w (Weight (Output i) (Column i))). set (b := w (Weight (Output i) (Hidden i))).
    exists (fires (- a)), (fires b). intros s t Ds Dt G L. unfold out. fold a b.
    rewrite G, fires_true, fires_false.
    assert (a * INR (s i) <= a * INR (t i)).
    { apply le_INR in L. unfold fires, mirror in L. destruct Rlt_dec; [rewrite !minus_INR in L by auto |]; nra. }
    unfold fires. destruct Rlt_dec, (own i s), (own i t); simpl; auto; lra.
  Qed.

  (** If the top output is right on the core, the last hidden unit is the carry or its negation, and
      that output is right everywhere. *)
  Lemma top_output_by_core N :
    top_right N ones -> (forall j, (j < N)%nat -> top_right N (edge j)) ->
    forall s, digits s -> below N s = xorb (below N ones) (carry s N) /\ top_right N s.
  Proof.
    unfold top_right. rewrite carry_ones. intros Ones Edges.
    assert (Same : forall s t, below N s = below N t -> top N s = top N t) by (unfold top; now intros s t ->).
    assert (G : forall s, digits s -> below N s = xorb (below N ones) (carry s N)).
    { apply core_decides; [apply threshold_below |]. intros j Hj. specialize (Same (edge j) ones).
      rewrite Ones, Edges, carry_edge in Same by easy. destruct (below N (edge j)), (below N ones); auto; now discriminate Same. }
    intros s D. split; [auto |]. destruct (carry s N) eqn:C.
    - destruct N; [easy |]. rewrite (Same s (edge 0)), Edges; [apply carry_edge; lia | lia |].
      rewrite (G s), (G (edge 0)), C, carry_edge; auto; lia.
    - rewrite (Same s ones); [easy |]. now rewrite (G s), C, xorb_false_r.
  Qed.

  (** If g is the carry in and h the carry out, up to negation and mirroring, then the output depends only on
      the case (s_i, c_i). So one example of each case settles it. *)
  Lemma right_by_cases i p q r :
    (forall s, digits s -> below i s = xorb r (carry s i)) ->
    (forall s, digits s -> own i s = xorb q (carry_out (mirror p (s i)) (carry s i))) ->
    forall s t, digits s -> digits t -> t i = s i -> carry t i = carry s i -> out_right i t -> out_right i s.
  Proof.
    intros G H s t Ds Dt E C. unfold out_right, sum_bit. rewrite (output_same i t s), E, C; auto.
    - now rewrite !H, E, C.
    - now rewrite !G, C.
  Qed.
End Network.
