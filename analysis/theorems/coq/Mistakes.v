(** The idea behind both lower bounds: a teaching set holds a mistake of every wrong network. So if m wrong
    networks have no mistake in common, it has at least m examples. *)

From Coq Require Import Reals Lia Lra List.
From Sumlab Require Import Statements Columns Adds.

(** Some network does not add, and all its mistakes lie in the family. *)
Definition witnessed (t : tying) (N : nat) (family : example -> Prop) : Prop :=
  exists w, ~ adds t N w /\ forall e, fits N e -> right_on t N w e \/ family e.

Lemma teaching_set_meets t N set family :
  teaches t N set -> witnessed t N family -> exists e, In e set /\ family e.
Proof.
  intros [Fit Teach] (w & Wrong & Mistakes).
  assert (H : Forall (right_on t N w) set \/ Exists family set).
  { clear Teach. induction set as [| e set IH]; [auto |].
    destruct IH; auto with datatypes. destruct (Mistakes e); auto with datatypes. }
  destruct H as [H | H]; [| now apply Exists_exists]. now destruct Wrong; apply Teach, Forall_forall.
Qed.

Lemma disjoint_families t N set m (family : nat -> example -> Prop) :
  teaches t N set -> (forall k, k < m -> witnessed t N (family k)) ->
  (forall j k e, j < k < m -> family j e -> family k e -> False) -> length set >= m.
Proof.
  intros Teach Witness.
  assert (Meets : forall k, k < m -> exists e, In e set /\ family k e) by eauto using teaching_set_meets.
  clear Teach Witness. revert set Meets. induction m; intros set Meets Disjoint; [lia |].
  destruct (Meets m) as (e & He & Fe); [lia |]. apply in_split in He as (l & r & ->).
  enough (length (l ++ r) >= m) by (rewrite app_length in *; simpl; lia).
  apply IHm; [| intros j k x ?; apply Disjoint; lia].
  intros k Hk. destruct (Meets k) as (x & Hx & Fx); [lia |]. exists x. split; [| easy].
  apply in_elt_inv in Hx as [-> | ?]; [| easy]. destruct (Disjoint k m e); auto.
Qed.

(** * Networks that differ from the designed one in the last hidden unit alone *)

Definition with_hidden (n : nat) (weight : node -> R) (threshold : R) : weights := fun p =>
  match p with
  | Weight (Hidden i) from => if i =? n then weight from else designed p
  | Threshold (Hidden i) => if i =? n then threshold else designed p
  | _ => designed p
  end.

(** If that unit is the carry except on one family, where it is the opposite, the family holds all the mistakes. *)
Lemma witnessed_by_last_unit t n weight threshold (family : example -> Prop) :
  let unit e := hidden step t (with_hidden n weight threshold) e n in
  let carries e := carry (column_sum e) (S n) in
  (forall e, fits (S n) e -> unit e = indicator (carries e) \/ family e) ->
  (exists e, fits (S n) e /\ unit e = indicator (negb (carries e))) ->
  witnessed t (S n) family.
Proof.
  intros unit carries Elsewhere (e & Fit & Opposite). exists (with_hidden n weight threshold). split.
  - intros Adds. specialize (Adds e Fit (S n) (le_n _)). revert Adds. unfold output_right, output.
    replace (S n - 1) with n by lia. fold (unit e). rewrite Opposite, answer_top by easy. fold (carries e).
    unfold with_hidden, designed. compare_columns.
    destruct (carries e); simpl; [rewrite step_off | rewrite step_on]; lra.
  - intros x Fx. destruct (Elsewhere x Fx); [left | now right].
    intros i Hi. apply designed_output_right; try easy; [lia |].
    intros k _ _. destruct (Nat.eq_dec k n) as [-> |]; [easy |].
    apply designed_hidden_is_carry. unfold designed_unit, with_hidden. now compare_columns.
Qed.
