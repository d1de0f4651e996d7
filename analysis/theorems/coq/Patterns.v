(** Sums over the 4^n patterns of n columns, of which the energy is one. *)

From Coq Require Import Reals Lra Lia.
From Sumlab Require Import Statements Sums Columns.
Local Open Scope R_scope.

Lemma sum_split n m f : sum (n + m) f = sum n f + Σ j < m, f (n + j)%nat.
Proof. induction m; [rewrite Nat.add_0_r | rewrite Nat.add_succ_r]; cbn; lra. Qed.

(** * Sums over patterns *)

Definition over_patterns (n : nat) (F : example -> R) : R := Σ x < 2 ^ n, Σ y < 2 ^ n, F (x, y).

Lemma patterns_le n F G : (forall e, fits n e -> F e <= G e) -> over_patterns n F <= over_patterns n G.
Proof. intros H. do 2 (apply sum_le; intros). now apply H. Qed.

Lemma patterns_ext n F G : (forall e, fits n e -> F e = G e) -> over_patterns n F = over_patterns n G.
Proof. intros H. do 2 (apply sum_ext; intros). now apply H. Qed.

Lemma patterns_plus n F G : over_patterns n (fun e => F e + G e) = over_patterns n F + over_patterns n G.
Proof. unfold over_patterns. rewrite <- sum_plus. apply sum_ext. intros. apply sum_plus. Qed.

Lemma patterns_scale n c F : over_patterns n (fun e => c * F e) = c * over_patterns n F.
Proof. unfold over_patterns. rewrite <- sum_scale. apply sum_ext. intros. apply sum_scale. Qed.

Lemma patterns_nonneg n F : (forall e, 0 <= F e) -> 0 <= over_patterns n F.
Proof. intros H. do 2 (apply sum_nonneg; intros). apply H. Qed.

Lemma patterns_const n c : over_patterns n (fun _ => c) = 4 ^ n * c.
Proof.
  unfold over_patterns. rewrite !sum_const, pow_INR, <- Rmult_assoc, <- Rpow_mult_distr.
  now replace (INR 2 * INR 2) with 4 by (cbn; lra).
Qed.

(** * One more column *)

(** [on_top n a b e] puts the bits a and b in column n, over an example e of n columns. *)
Definition on_top (n : nat) (a b : bool) (e : example) : example :=
  (if a then 2 ^ n + fst e else fst e, if b then 2 ^ n + snd e else snd e)%nat.

Lemma patterns_succ n F :
  over_patterns (S n) F = over_patterns n (fun e =>
    F (on_top n false false e) + F (on_top n false true e) + (F (on_top n true false e) + F (on_top n true true e))).
Proof.
  unfold over_patterns. replace (2 ^ S n)%nat with (2 ^ n + 2 ^ n)%nat by (cbn; lia).
  rewrite sum_split, <- sum_plus. apply sum_ext. intros x _. now rewrite !sum_split, <- !sum_plus.
Qed.

Lemma on_top_below n a b e : agree n (column_sum (on_top n a b e)) (column_sum e).
Proof. intros j Hj. unfold column_sum. destruct a, b; cbn [on_top fst snd]; now rewrite ?bit_add_below. Qed.

Lemma on_top_column n a b e : fits n e -> column_sum (on_top n a b e) n = (Nat.b2n a + Nat.b2n b)%nat.
Proof.
  intros [Hx Hy]. unfold column_sum. destruct a, b; cbn [on_top fst snd]; now rewrite ?bit_add_here, ?bit_small.
Qed.

(** Let G depend on the sum s of column n, and otherwise on the lower columns alone. Then s = 0, 1, 2 count
    1, 2 and 1 times over each pattern of the lower columns, and each higher column multiplies the sum by 4. *)
Lemma patterns_by_column N n (G : nat -> example -> R) :
  (n < N)%nat -> (forall s e e', agree n (column_sum e) (column_sum e') -> G s e = G s e') ->
  over_patterns N (fun e => G (column_sum e n) e) =
  4 ^ (N - S n) * over_patterns n (fun e => G 0%nat e + 2 * G 1%nat e + G 2%nat e).
Proof.
  intros HN low. induction HN as [| N HN IH]; rewrite patterns_succ.
  - rewrite Nat.sub_diag, Rmult_1_l. apply patterns_ext. intros e He.
    rewrite !on_top_column, !(low _ _ _ (on_top_below n _ _ e)) by exact He. cbn. lra.
  - rewrite (Nat.sub_succ_l _ _ HN). cbn [pow]. rewrite Rmult_assoc, <- IH, <- patterns_scale.
    apply patterns_ext. intros e _.
    assert (H : forall a b, agree n (column_sum (on_top N a b e)) (column_sum e))
      by (intros a b j Hj; apply on_top_below; lia).
    rewrite !(on_top_below N _ _ e n HN), !(low _ _ _ (H _ _)). lra.
Qed.

(** So a sum that depends on columns 1 and 0 alone is a sum over the nine classes ab. *)
Definition over_classes (G : nat -> nat -> R) : R :=
  let row a := G a 0%nat + 2 * G a 1%nat + G a 2%nat in row 0%nat + 2 * row 1%nat + row 2%nat.

Lemma patterns_by_class N F G :
  (2 <= N)%nat -> (forall e, F e = G (column_sum e 1) (column_sum e 0)) ->
  over_patterns N F = 4 ^ (N - 2) * over_classes G.
Proof.
  intros HN H. rewrite (patterns_ext _ _ _ (fun e _ => H e)).
  rewrite (patterns_by_column N 1 (fun a e => G a (column_sum e 0))); [| exact HN |].
  - unfold over_classes. f_equal. cbn. lra.
  - intros a e e' low. now rewrite (low 0%nat) by lia.
Qed.
