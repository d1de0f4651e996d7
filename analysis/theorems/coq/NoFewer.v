(** Theorem 4, first half: no fewer than N + 5 examples will do. There are N + 5 wrong networks of which
    no two share a mistake: one for each member of the core, and four with a fault in the lowest units. *)

From Coq Require Import Reals Lia Lra List.
From Sumlab Require Import Statements Sums Columns Adds Mistakes.

(** * The core *)

(** The core is the classes on either side of the carry: 1...1 alone stands for 2^n - 1, and the rest for 2^n. *)
Lemma value_zero s n : value s n = 0 -> agree n s zeros.
Proof.
  induction n; simpl; intros H; [easy |]. pose proof (pow2_pos n).
  apply agree_S; [apply IHn | unfold zeros]; nia.
Qed.

Lemma value_is_ones s n : digits s -> value s n + 1 = 2 ^ n -> agree n s ones.
Proof.
  intros D. induction n; simpl; intros H; [easy |]. pose proof (value_bound s n D).
  destruct (digit_cases s n D) as [E | [E | E]]; rewrite E in H; try lia. apply agree_S; [apply IHn; lia | easy].
Qed.

Lemma value_is_edge s n j : digits s -> value s n = 2 ^ n -> j < n -> s j = 2 -> agree n s (edge j).
Proof.
  intros D. induction n; simpl; intros H Hj Two; [easy |]. pose proof (value_bound s n D).
  destruct (Nat.eq_dec j n) as [-> |].
  - rewrite Two in H. apply agree_S; [| now rewrite edge_here].
    intros k Hk. rewrite edge_below by easy. apply (value_zero s n); lia.
  - destruct (digit_cases s n D) as [E | [E | E]]; rewrite E in H; [lia | |].
    + apply agree_S; [apply IHn | rewrite edge_above]; lia.
    + rewrite (value_zero s n) in Two by lia. discriminate.
Qed.

Lemma value_ones n : value ones n + 1 = 2 ^ n.
Proof. induction n; simpl; [| change (ones n) with 1]; lia. Qed.

Lemma value_edge j n : j < n -> value (edge j) n = 2 ^ n.
Proof.
  induction 1; simpl; [| rewrite edge_above; lia]. rewrite edge_here, (value_agree j _ zeros (edge_below j)).
  enough (value zeros j = 0) by lia. induction j; simpl; [| change (zeros j) with 0]; lia.
Qed.

(** The designed last hidden unit, with its weight on column j lowered by c and its threshold by d. *)
Definition lowered_weight (j : nat) (c : R) (from : node) : R :=
  match from with Column k => (2 ^ k - (if k =? j then c else 0))%R | _ => 0%R end.

Lemma lowered_unit n j c d e :
  j < S n ->
  hidden step Tied (with_hidden n (lowered_weight j c) (INR (2 ^ S n) - 1 / 2 - d)) e n
  = step (INR (value (column_sum e) (S n)) - INR (2 ^ S n) + 1 / 2 + d - c * INR (column_sum e j)).
Proof.
  intros Hj. unfold hidden, from_column, with_hidden, lowered_weight. rewrite Nat.eqb_refl, Nat.add_1_r. f_equal.
  rewrite INR_value, <- (sum_single (S n) j (fun k => c * INR (column_sum e k))%R Hj).
  generalize (2 ^ S n), (S n). intros M m. induction m; simpl; [| destruct (m =? j)]; lra.
Qed.

(** With the threshold lowered by 1, the unit fires on 1...1 too. *)
Lemma ones_is_needed n : witnessed Tied (S n) (fun e => agree (S n) (column_sum e) ones).
Proof.
  apply (witnessed_by_last_unit _ _ (lowered_weight 0 0) (INR (2 ^ S n) - 1 / 2 - 1)).
  - intros e _. rewrite lowered_unit by lia. pose proof (carry_value _ (S n) (digits_column_sum e)) as C.
    destruct (Nat.eq_dec (value (column_sum e) (S n) + 1) (2 ^ S n)); [right; now apply value_is_ones | left].
    destruct (carry _ _); [apply le_INR in C; apply step_on; lra |].
    assert (L : S (value (column_sum e) (S n)) < 2 ^ S n) by lia. apply INR_gap in L. rewrite S_INR in L.
    apply step_off. lra.
  - exists (example_of (S n) ones). split; [apply fits_example_of |].
    pose proof (class_example_of (S n) ones digits_ones) as A.
    rewrite lowered_unit, (value_agree _ _ _ A), (carry_agree _ _ _ A), carry_ones, <- value_ones, plus_INR by lia.
    apply step_on. change (INR 1) with 1%R. lra.
Qed.

(** With the weight on column j lowered by 1/3, it misses the one member of the core that has a 2 there. *)
Lemma edge_is_needed n j : j < S n -> witnessed Tied (S n) (fun e => agree (S n) (column_sum e) (edge j)).
Proof.
  intros Hj. apply (witnessed_by_last_unit _ _ (lowered_weight j (1 / 3)) (INR (2 ^ S n) - 1 / 2 - 0)).
  - intros e _. rewrite lowered_unit by easy. pose proof (digits_column_sum e) as D.
    pose proof (carry_value _ (S n) D) as C. pose proof (pos_INR (column_sum e j)).
    destruct (carry _ _); [| left; apply INR_gap in C; apply step_off; lra].
    apply Nat.lt_eq_cases in C as [C | C].
    + left. apply INR_gap in C. pose proof (le_INR _ _ (D j)) as Two. simpl in Two. apply step_on. lra.
    + rewrite <- C. destruct (digit_cases _ j D) as [E | [E | E]]; [left | left | right; now apply value_is_edge];
        rewrite E; apply step_on; change (INR 0) with 0%R; change (INR 1) with 1%R; lra.
  - exists (example_of (S n) (edge j)). split; [apply fits_example_of |].
    pose proof (class_example_of (S n) _ (digits_edge j)) as A.
    rewrite lowered_unit, (value_agree _ _ _ A), (carry_agree _ _ _ A), carry_edge, value_edge, A, edge_here by easy.
    apply step_off. change (INR 2) with (1 + 1)%R. lra.
Qed.

(** * The four faults *)

Definition fault_family (k : nat) (s : class) : Prop :=
  match k with
  | 0 => s 1 = 0 /\ s 0 = 2
  | 1 => s 1 = 2 /\ s 0 = 2
  | 2 => s 0 = 1 /\ s 1 <> 1
  | _ => s 1 = 1 /\ s 2 <> 1
  end.

Definition fault (k : nat) : weights := fun p =>
  match k, p with
  (* S1 = [2 s1 + H0 - 3 H1 > 3/2]: a carry alone cannot turn output 1 on. *)
  | 0, Weight (Output 1) (Column 1) => 2 | 0, Weight (Output 1) (Hidden 1) => -3 | 0, Threshold (Output 1) => 3 / 2
  (* S1 = [s1 + H0 - 3 H1 > 1/2]: output 1 is always off when its column carries out. *)
  | 1, Weight (Output 1) (Hidden 1) => -3
  (* H0 = [s0 > 1/2] is the negated mirrored carry, and S0 = [2 H0 - s0 > 1/2] makes up for it. *)
  | 2, Threshold (Hidden 0) => 1 / 2 | 2, Weight (Output 0) (Hidden 0) => 2 | 2, Weight (Output 0) (Column 0) => -1
  (* The same one column higher: H1 = [2 s1 - s0 > 1/2] and S1 = [2 H1 - s1 + H0 > 1/2]. *)
  | 3, Weight (Hidden 1) (Column 0) => -1 | 3, Threshold (Hidden 1) => 1 / 2
  | 3, Weight (Output 1) (Hidden 1) => 2 | 3, Weight (Output 1) (Column 1) => -1
  | _, _ => designed p
  end%R.

(** [run_units] evaluates binary units with known inputs, from the innermost out. *)
Ltac run_units :=
  simpl;
  repeat match goal with
  | |- context [step ?z] =>
      lazymatch z with context [step _] => fail | _ => first [rewrite (step_on z) by lra | rewrite (step_off z) by lra] end
  end.

(** A fault shows only in the three lowest outputs, which see the three lowest columns. So 27 classes decide. *)
Lemma fault_is_confined k N e : k < 4 -> 3 <= N -> fits N e -> right_on Tied N (fault k) e \/ fault_family k (column_sum e).
Proof.
  intros Hk HN Fit.
  assert (fault_family k (column_sum e) \/ ~ fault_family k (column_sum e)) as [| Outside]
    by (destruct k as [| [| []]]; simpl; lia); [now right | left].
  intros i Hi. destruct (le_lt_dec 3 i) as [High | Low].
  - apply designed_output_right; try easy; [lia | | intros j _ Hj; apply designed_hidden_is_carry].
    + destruct i as [| []]; try lia. now destruct k as [| [| [| []]]].
    + destruct j as [| []]; try lia. now destruct k as [| [| [| []]]].
  - unfold output_right, output, hidden, from_column. rewrite answer_sum_bit, (proj2 (Nat.ltb_lt i N)) by lia.
    pose proof (digits_column_sum e) as D. revert Outside. generalize dependent (column_sum e). intros s D.
    unfold sum_bit. clear Hi HN Fit.
    destruct k as [| [| [| []]]], i as [| [| []]]; try lia; simpl; intros Outside;
      repeat match goal with |- context [s ?j] => destruct (digit_cases s j D) as [E | [E | E]]; rewrite E in *; clear E end;
      try lia; now run_units.
Qed.

(** Each does make a mistake: on 002, 022, 001 and 010. *)
Lemma fault_is_wrong k N : k < 4 -> 3 <= N -> ~ adds Tied N (fault k).
Proof.
  intros Hk HN Adds. pose proof (Nat.pow_le_mono_r 2 3 N ltac:(easy) HN) as Room. simpl in Room.
  assert (Right : forall x y i, x < 8 -> y < 8 -> i < 3 -> output step Tied 3 (fault k) (x, y) i = INR (answer (x, y) i)).
  { intros x y i ? ? ?. rewrite <- (Adds (x, y)) by (unfold fits; simpl; lia). unfold output. now compare_columns. }
  destruct k as [| [| [| []]]];
    [specialize (Right 1 1 1) | specialize (Right 3 3 1) | specialize (Right 1 0 1) | specialize (Right 2 0 2) | lia];
    do 3 specialize (Right ltac:(lia)); revert Right; unfold output, hidden; run_units; lra.
Qed.

(** * The count *)

Definition family (N k : nat) (e : example) : Prop :=
  if k <? N then agree N (column_sum e) (edge k)
  else if k =? N then agree N (column_sum e) ones
  else fault_family (k - S N) (column_sum e).

(** The members of the core end in 111, 112, 120, 200 or 000, so no fault's family meets it. *)
Lemma families_are_disjoint N j k e : 3 <= N -> j < k < N + 5 -> family N j e -> family N k e -> False.
Proof.
  intros HN H. unfold family. generalize (column_sum e). intros s.
  destruct (Nat.ltb_spec j N), (Nat.ltb_spec k N); compare_columns; intros A B.
  - specialize (A j ltac:(lia)). rewrite B, edge_here, edge_below in A by lia. discriminate.
  - specialize (A j ltac:(lia)). rewrite B, edge_here in A by lia. discriminate.
  - revert B. unfold fault_family. rewrite !A by lia. now destruct (k - S N) as [| [| []]], j as [| [| []]].
  - revert B. unfold fault_family. rewrite !A by lia. now destruct (k - S N) as [| [| []]].
  - destruct (j - S N) as [| [| []]] eqn:J, (k - S N) as [| [| []]] eqn:K; simpl in *; lia.
Qed.

Theorem no_fewer N set : 3 <= N -> teaches Tied N set -> length set >= N + 5.
Proof.
  intros HN Teach. apply (disjoint_families _ _ _ _ (family N) Teach); [| eauto using families_are_disjoint].
  intros k Hk. unfold family. destruct N as [| n]; [lia |]. destruct (Nat.ltb_spec k (S n)); compare_columns.
  - now apply edge_is_needed.
  - apply ones_is_needed.
  - exists (fault (k - S (S n))). split; [apply fault_is_wrong | intros; apply fault_is_confined]; auto; lia.
Qed.
