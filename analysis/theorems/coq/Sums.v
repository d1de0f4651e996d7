(** Finite sums of real numbers. *)

From Coq Require Import Reals Lia Lra.
From Sumlab Require Import Statements.
Local Open Scope R_scope.

Lemma sum_le n f g : (forall j, (j < n)%nat -> f j <= g j) -> sum n f <= sum n g.
Proof. induction n; intros H; simpl; [lra | apply Rplus_le_compat; auto]. Qed.

Lemma sum_ext n f g : (forall j, (j < n)%nat -> f j = g j) -> sum n f = sum n g.
Proof. induction n; intros H; simpl; [| rewrite IHn, H]; auto. Qed.

Lemma sum_const n c : Σ j < n, c = INR n * c.
Proof. induction n; [simpl; lra | rewrite S_INR; simpl; lra]. Qed.

Lemma sum_plus n f g : Σ j < n, (f j + g j) = sum n f + sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_scale n c f : Σ j < n, c * f j = c * sum n f.
Proof. induction n; simpl; [| rewrite IHn]; lra. Qed.

Lemma sum_nonneg n f : (forall j, (j < n)%nat -> 0 <= f j) -> 0 <= sum n f.
Proof. intros H. apply (sum_le n (fun _ => 0)) in H. rewrite sum_const in H. lra. Qed.

Lemma sum_swap n m (f : nat -> nat -> R) : Σ i < n, Σ j < m, f i j = Σ j < m, Σ i < n, f i j.
Proof. induction n; simpl; [rewrite sum_const; lra | now rewrite sum_plus, IHn]. Qed.

(** A sum in which only term k may differ from 0. *)
Lemma sum_single n k c : (k < n)%nat -> Σ j < n, (if j =? k then c j else 0) = c k.
Proof.
  induction n; intros H; [lia |]. simpl. destruct (Nat.eqb_spec n k) as [-> |].
  - rewrite (sum_ext _ _ (fun _ => 0)), sum_const; [lra |].
    intros j Hj. destruct (Nat.eqb_spec j k); [lia | easy].
  - rewrite IHn by lia. lra.
Qed.
