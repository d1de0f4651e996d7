(** Theorem 4, second half: N + 5 examples are enough. Any set that meets the local condition teaches,
    and the core with four windows of ...10221022... meets it. *)

From Coq Require Import Arith Bool Lia List.
From Sumlab Require Import Statements Columns Units.
Import ListNotations.

(** The local condition on the classes that are shown: the core, and four examples in each column above the lowest. *)
Record local_condition (N : nat) (shown : class -> Prop) : Prop := {
  shown_digits : forall s, shown s -> digits s;
  shows_ones : shown ones;
  shows_edge : forall j, j < N -> shown (edge j);
  shows_0_carried : forall i, S i < N -> exists s, shown s /\ s (S i) = 0 /\ carry s (S i) = true;
  shows_22 : forall i, S i < N -> exists s, shown s /\ s (S i) = 2 /\ s i = 2;
  shows_21 : forall i, S i < N -> exists s, shown s /\ s (S i) = 2 /\ s i = 1 /\ carry s (S i) = false;
  shows_10 : forall i, S (S i) < N -> exists s, shown s /\ s (S i) = 1 /\ s i = 0;
  shows_0_on_top : exists s, shown s /\ s (N - 1) = 0 /\ carry s (N - 1) = false
}.

Section Induction.
  Variables (N : nat) (shown : class -> Prop) (w : weights).
  Hypothesis Local : local_condition N shown.
  Hypothesis Right : forall s i, shown s -> i < N -> out_right w i s.
  Hypothesis TopRight : forall s, shown s -> top_right w N s.

  Let Digits := shown_digits _ _ Local.
  Let Ones := shows_ones _ _ Local.
  Let Edge := shows_edge _ _ Local.

  (** Hidden unit i - 1 is the carry into column i, or its negation. *)
  Definition g_is_carry (i : nat) : Prop := exists r, forall s, digits s -> below w i s = xorb r (carry s i).

  (** Hidden unit i is the carry out, or the mirrored one if p is true, or the negation of that. *)
  Definition h_is_carry (i : nat) (p : bool) : Prop :=
    exists q, forall s, digits s -> own w i s = xorb q (carry_out (mirror p (s i)) (carry s i)).

  (** The top output shows that the last hidden unit is the carry. *)
  Lemma last_unit_is_carry : g_is_carry N.
  Proof. exists (below w N ones). intros. apply top_output_by_core; auto. Qed.

  (** Every case (s_i, c_i) is shown in every column. Column 0 has three. Below the top the core shows four cases,
      but in the top column only three: there (0, 0) needs an example of its own. *)
  Lemma every_case_is_shown i d c :
    i < N -> d <= 2 -> (c = true -> 0 < i) -> exists s, shown s /\ s i = d /\ carry s i = c.
  Proof.
    intros Hi Hd Hc. destruct c.
    - destruct i; [lia |]. destruct d as [| [| []]]; [now apply Local | | | lia].
      + exists (edge 0). rewrite edge_above, carry_edge by lia. split; [apply Edge; lia | easy].
      + destruct (shows_22 _ _ Local i Hi) as (s & ? & ? & E). exists s. simpl. now rewrite E.
    - destruct d as [| [| []]]; [| | | lia].
      + destruct (Nat.eq_dec i (N - 1)) as [-> |]; [apply Local |]. exists (edge (S i)).
        rewrite edge_below, (carry_agree i _ zeros), carry_zeros; [split; [apply Edge; lia | easy] | | lia].
        intros k Hk. apply edge_below. lia.
      + exists ones. auto using carry_ones.
      + exists (edge i). auto using edge_here, carry_edge_here.
  Qed.

  (** If the target falls between two examples that share g, while s does not, then h has fallen. *)
  Lemma target_falls i p q s t :
    i < N -> falls_by_own w i p q -> shown s -> shown t ->
    below w i s = below w i t -> mirror p (s i) <= mirror p (t i) ->
    sum_bit s i = true -> sum_bit t i = false -> own w i s = q /\ own w i t = negb q.
  Proof. intros Hi Falls Ss St G L On Off. apply Falls; auto; now rewrite Right. Qed.

  (** Step 1. If g is the carry in, then h is the carry out or the mirrored one. The target falls from
      the case (1, 0) to (2, 0), and from (0, 1) to (1, 1), and those cover K_(i+1). *)
  Lemma step_1 i : S i < N -> g_is_carry i -> exists p, h_is_carry i p.
  Proof.
    intros Hi [r G]. destruct (output_falls w i) as (p & q & Falls). exists p, (own w i ones).
    assert (exists t, shown t /\ agree (S i) (put zeros i (mirror p 2)) t) as (t & St & A).
    { exists (edge (if p then S i else i)). split; [apply Edge; destruct p; lia |].
      intros k Hk. unfold put, edge, zeros. destruct p; simpl mirror; compare_columns. }
    assert (Ti : t i = mirror p 2) by now rewrite <- A, put_here by lia.
    assert (Tc : carry t i = false).
    { rewrite <- (carry_agree i _ _ (agree_le _ _ _ _ A (Nat.le_succ_diag_r i))), carry_put. apply carry_zeros. }
    assert (own w i ones = q /\ own w i t = negb q) as [Q T].
    { apply (target_falls i p); unfold sum_bit; rewrite ?G, ?Ti, ?Tc, ?carry_ones; auto; try lia; destruct p; simpl; auto. }
    apply mirrored_core_decides; [apply threshold_own | | now rewrite Q, (own_agree w i _ t)].
    intros j Hj. rewrite Q. destruct (every_case_is_shown i (mirror p 0) true) as (u & Su & Ui & Uc); auto; try lia.
    apply (target_falls i p q u); unfold sum_bit; rewrite ?G, ?Ui, ?Uc, ?carry_edge, ?edge_above;
      auto; try apply Edge; try lia; destruct p; simpl; auto.
  Qed.

  (** Either way the output depends on the case alone, and every case is shown. *)
  Lemma output_right_everywhere i : i < N -> g_is_carry i -> g_is_carry (S i) -> forall s, digits s -> out_right w i s.
  Proof.
    intros Hi [r G] [q H] s D.
    destruct (every_case_is_shown i (s i) (carry s i)) as (t & St & E & C); auto; [destruct i; [easy | lia] |].
    apply (right_by_cases w i false q r G H s t); auto.
  Qed.

  (** Step 2. Hidden unit i is not the mirrored carry, as column i + 1 shows. *)
  Lemma step_2 i : S i < N -> ~ h_is_carry i true.
  Proof.
    intros Hi [r G]. change (own w i) with (below w (S i)) in G.
    destruct (output_falls w (S i)) as (p & q & Falls).
    assert (Differ : forall s t, shown s -> shown t -> s (S i) = t (S i) ->
      carry_out (2 - s i) (carry s i) = carry_out (2 - t i) (carry t i) ->
      sum_bit s (S i) = true -> sum_bit t (S i) = false -> own w (S i) s = q /\ own w (S i) t = negb q).
    { intros s t Ss St E C. apply (target_falls _ p); auto; [| now rewrite E].
      rewrite !G by auto. unfold mirror. now rewrite C. }
    (* The examples with 22 and 21 would share s and g, so h would be on at 22 and off at 21. *)
    destruct (shows_22 _ _ Local i Hi) as (a & Sa & A1 & A0), (shows_21 _ _ Local i Hi) as (b & Sb & B1 & B0 & Bc).
    assert (Ac : carry a (S i) = true) by (simpl; now rewrite A0).
    destruct (Differ a b) as [Ha Hb]; unfold sum_bit; rewrite ?A1, ?B1, ?Ac, ?Bc; auto.
    { simpl in Bc. rewrite A0, B0 in *. now symmetry. }
    destruct (Nat.eq_dec (S (S i)) N) as [Top |].
    - (* In the top column that cannot be, since both carry out. *)
      destruct last_unit_is_carry as [r' H]. rewrite <- Top in H. change (below w (S (S i))) with (own w (S i)) in H.
      rewrite H in Ha, Hb by auto. cbn [carry] in Ha, Hb. rewrite A1 in Ha. rewrite B1 in Hb. now destruct q, r'.
    - (* Below it, with s held at 1, h is the negated carry on the core, and so everywhere. *)
      destruct (shows_10 _ _ Local i ltac:(lia)) as (c & Sc & C1 & C0).
      assert (own w (S i) ones = q /\ own w (S i) (edge i) = negb q) as [Q Last].
      { apply Differ; unfold sum_bit; rewrite ?edge_here, ?edge_above, ?carry_ones, ?(carry_edge i (S i)); auto. apply Edge. lia. }
      assert (Edges : forall j, j < S i -> own w (S i) (edge j) = negb q).
      { intros j Hj. destruct (Nat.eq_dec j i) as [-> |]; [easy |].
        apply (Differ c); unfold sum_bit; rewrite ?edge_above, ?carry_edge by lia; simpl carry; rewrite ?C1, ?C0; auto.
        apply Edge. lia. }
      set (h s := xorb (negb q) (own w (S i) s)).
      assert (T : threshold (S (S i)) h) by apply threshold_negated, threshold_own.
      assert (Held : forall s, s (S i) = 1 -> h (put s (S i) 1) = h s).
      { intros s E. unfold h. f_equal. apply own_agree, agree_S; [apply put_below | now rewrite put_here]. }
      assert (H : forall s, digits s -> h (put s (S i) 1) = negb (carry s (S i))).
      { intros s D. rewrite (core_decides _ _ (threshold_held _ h 1 ltac:(lia) T)); auto.
        - rewrite Held by easy. unfold h. rewrite Q. now destruct q.
        - intros j Hj. rewrite !Held by auto using edge_above. unfold h. rewrite Q, Edges by easy. now destruct q. }
      (* So the lower columns give h less at 22, which carries, than at 21, which does not. *)
      assert (Cross : h a = true -> h b = true).
      { apply (no_crossing (S i) h a b 1); rewrite ?H, ?Ac, ?Bc; auto. congruence. }
      unfold h in Cross. rewrite Ha, Hb in Cross. destruct q; now discriminate Cross.
  Qed.

  (** Step 1 leaves each hidden unit two possibilities, and step 2 rules out the mirrored one. *)
  Lemma every_unit_is_carry i : i <= N -> g_is_carry i.
  Proof.
    induction i; intros Hi; [now exists false |].
    destruct (Nat.eq_dec (S i) N) as [-> |]; [apply last_unit_is_carry |].
    destruct (step_1 i) as [[] H]; [lia | apply IHi; lia | destruct (step_2 i); [lia | easy] | exact H].
  Qed.

  Lemma network_adds : adds Tied N w.
  Proof.
    intros e Fit i Hi. destruct (Nat.eq_dec i N) as [-> |].
    - apply output_right_top, top_output_by_core; auto.
    - apply output_right_out, output_right_everywhere; auto; try apply every_unit_is_carry; lia.
  Qed.
End Induction.

(** A set of examples shows a class if one of them has those column sums. *)
Definition shows (N : nat) (set : list example) (s : class) : Prop :=
  digits s /\ exists e, In e set /\ agree N (column_sum e) s.

Theorem local_condition_teaches N set :
  (forall e, In e set -> fits N e) -> local_condition N (shows N set) -> teaches Tied N set.
Proof.
  intros Fit Local. split; [easy |]. intros w Right. apply (network_adds N _ w Local).
  - intros s i (_ & e & He & A) Hi. apply (out_right_agree w i (column_sum e)); [eauto using agree_le |].
    apply (output_right_out w N), Right; auto; lia.
  - intros s (_ & e & He & A). apply (top_right_agree w N _ s A), output_right_top, Right; auto.
Qed.

(** * The set *)

(** The string ...10221022..., read from its low end. *)
Fixpoint periodic (j : nat) : nat :=
  match j with 0 | 1 => 2 | 2 => 0 | 3 => 1 | S (S (S (S k))) => periodic k end.

(** Its stretch of length N from place r, with a leading 1 made 0. *)
Definition window (N r : nat) : class := fun j =>
  match periodic (r + j) with 1 => if S j =? N then 0 else 1 | 0 => 0 | _ => 2 end.

Definition least_classes (N : nat) : list class := ones :: map edge (seq 0 N) ++ map (window N) (seq 0 4).
Definition least_set (N : nat) : list example := map (example_of N) (least_classes N).

Lemma digits_window N r : digits (window N r).
Proof. intros j. unfold window. destruct (periodic _) as [| []]; compare_columns; lia. Qed.

(** In each column the four windows show the four phases of the string. *)
Lemma every_phase i phase : exists r, r < 4 /\ forall k, periodic (r + (k + i)) = periodic (k + phase).
Proof.
  revert phase. induction i; intros phase.
  - induction phase as [| phase (r & Hr & H)]; [exists 0; split; [lia | easy] |].
    exists (if r =? 3 then 0 else S r). split; [compare_columns |]. intros k.
    rewrite Nat.add_succ_r, <- Nat.add_succ_l, <- H. compare_columns; [now subst | f_equal; lia].
  - destruct (IHi (3 + phase)) as (r & Hr & H). exists r. split; [easy |]. intros k.
    rewrite Nat.add_succ_r, <- Nat.add_succ_l, H. now replace (S k + (3 + phase)) with (4 + (k + phase)) by lia.
Qed.

Lemma least_set_is_local N : 2 <= N -> local_condition N (shows N (least_set N)).
Proof.
  intros HN.
  assert (Shows : forall s, digits s -> In s (least_classes N) -> shows N (least_set N) s).
  { intros s D H. split; [easy |]. exists (example_of N s). split; [now apply in_map | now apply class_example_of]. }
  assert (Phase : forall i phase, exists s, shows N (least_set N) s /\ forall k,
    s (k + i) = match periodic (k + phase) with 1 => if S (k + i) =? N then 0 else 1 | 0 => 0 | _ => 2 end).
  { intros i phase. destruct (every_phase i phase) as (r & Hr & H). exists (window N r). split.
    - apply Shows; [apply digits_window |]. right. apply in_or_app. right. apply in_map, in_seq. lia.
    - intros k. unfold window. now rewrite H. }
  (* [take phase] picks the window that has that phase in column i, and reads off three of its digits. *)
  Ltac take Phase i phase :=
    destruct (Phase i phase) as (s & Shown & H); exists s; split; [exact Shown |];
    pose proof (H 0) as H0; pose proof (H 1) as H1; pose proof (H 2) as H2;
    cbn [Nat.add periodic] in H0, H1, H2; cbn [carry]; rewrite ?H0, ?H1, ?H2; compare_columns; try easy.
  split.
  - now intros s [].
  - apply Shows; [easy | now left].
  - intros j Hj. apply Shows; [easy |]. right. apply in_or_app. left. apply in_map, in_seq. lia.
  - intros i Hi. take Phase i 1.
  - intros i Hi. take Phase i 0.
  - intros [| i] Hi; [take Phase 0 3 | take Phase i 2].
  - intros i Hi. take Phase i 2.
  - replace (N - 1) with (S (N - 2)) by lia. take Phase (N - 2) 2.
Qed.

Theorem enough N : 2 <= N -> teaches Tied N (least_set N) /\ length (least_set N) = N + 5.
Proof.
  intros HN. split.
  - apply local_condition_teaches; [| now apply least_set_is_local].
    intros e (s & <- & _)%in_map_iff. apply fits_example_of.
  - unfold least_set, least_classes. cbn [map length]. rewrite map_length, app_length, !map_length, !seq_length. lia.
Qed.
