(** No theorem rests on this file. It helps the Go test that ties Statements.v to the program: Go writes out
    its own network and terms as claims about the definitions, and these lemmas and tactics check them. *)

From Coq Require Import Reals Bool Lia Lra List.
From Sumlab Require Import Statements Sums Columns.
Import ListNotations.
Local Open Scope R_scope.

(** Go's energy has one term for each class: an example, a count, and whether each output's target is high. *)
Definition term : Type := example * nat * list bool.

Fixpoint total {A} (f : A -> R) (l : list A) : R := match l with [] => 0 | a :: l => f a + total f l end.

Definition energy_of_terms (N : nat) (δ : R) (w : weights) : list term -> R :=
  total (fun '(e, count, high) => INR count *
    (Σ i < length high, (output sigmoid Tied N w e i - (if nth i high false then 1 - δ else δ)) ^ 2)).

Lemma total_app {A} (f : A -> R) l m : total f (l ++ m) = total f l + total f m.
Proof. induction l; simpl; lra. Qed.

Lemma total_flat_map {A} (f : A -> R) g n : total f (flat_map g (seq 0 n)) = Σ j < n, total f (g j).
Proof. induction n; [easy |]. rewrite seq_S, flat_map_app, total_app, IHn. simpl. now rewrite app_nil_r. Qed.

(** Two lists hold the same examples, each as often. *)
Fixpoint take_out (e : example) (l : list example) : option (list example) :=
  match l with
  | [] => None
  | a :: l => if (fst a =? fst e) && (snd a =? snd e) then Some l else option_map (cons a) (take_out e l)
  end.
Fixpoint same_examples (l m : list example) : bool :=
  match l, m with
  | [], [] => true
  | [], _ => false
  | e :: l, _ => match take_out e m with Some m => same_examples l m | None => false end
  end.

(** A list without its repeats. The probes of output 0 have some, since 0...0 and K_0 are both the empty class. *)
Definition distinct : list example -> list example.
Proof. apply nodup. repeat decide equality. Defined.

Lemma total_take_out f e l m : take_out e l = Some m -> total f l = f e + total f m.
Proof.
  revert m. induction l as [| a l IH]; intros m; simpl; [easy |]. destruct (_ && _) eqn:E.
  - apply andb_prop in E as [?%Nat.eqb_eq ?%Nat.eqb_eq]. intros [= ->]. now rewrite (injective_projections a e).
  - destruct (take_out e l); [| easy]. intros [= <-]. rewrite (IH _ eq_refl). simpl. lra.
Qed.

Lemma total_same f l m : same_examples l m = true -> total f l = total f m.
Proof.
  revert m. induction l as [| e l IH]; intros m; simpl; [now destruct m |].
  destruct (take_out e m) eqn:E; [| easy]. intros H. now rewrite (total_take_out f _ _ _ E), (IH _ H).
Qed.

(** Every pattern costs what the example that stands for its class does. *)
Definition cost N δ w (e : example) : R := Σ i < N + 1, (output sigmoid Tied N w e i - target δ e i) ^ 2.

Lemma cost_of_class N δ w e : fits N e -> cost N δ w e = cost N δ w (example_of N (column_sum e)).
Proof.
  intros Fit. pose proof (class_example_of N _ (digits_column_sum e)) as A.
  pose proof (fits_example_of N (column_sum e)) as Fit'. set (e' := example_of _ _) in *.
  assert (H : forall k, (k < N)%nat -> hidden sigmoid Tied w e' k = hidden sigmoid Tied w e k).
  { intros k Hk. unfold hidden. do 2 f_equal. apply sum_ext. intros j Hj. simpl. now rewrite A by lia. }
  apply sum_ext. intros i Hi. unfold target, answer.
  rewrite <- (value_column_sum N e'), (value_agree _ _ _ A), value_column_sum by easy.
  unfold output, from_column. destruct (Nat.ltb_spec i N), (Nat.ltb_spec 0 i); now rewrite ?H, ?A by lia.
Qed.

(** The terms have the right targets, and count each class as often as it occurs among the 4^N patterns. *)
Definition terms_are_right (N : nat) (terms : list term) : bool :=
  forallb (fun '(e, _, high) =>
    (length high =? N + 1) && forallb (fun i => eqb (nth i high false) (answer e i =? 1)) (seq 0 (N + 1))) terms
  && same_examples
       (flat_map (fun x => flat_map (fun y => [example_of N (column_sum (x, y))]) (seq 0 (2 ^ N))) (seq 0 (2 ^ N)))
       (flat_map (fun '(e, count, _) => repeat e count) terms).

Lemma energy_by_terms N terms :
  terms_are_right N terms = true -> forall δ w, energy N δ w = energy_of_terms N δ w terms.
Proof.
  intros [Targets Counts]%andb_prop δ w. apply (total_same (cost N δ w)) in Counts.
  etransitivity; [| etransitivity; [exact Counts | clear Counts]].
  - unfold energy, bit_energy. rewrite total_flat_map, sum_swap. apply sum_ext. intros x Hx.
    rewrite total_flat_map, sum_swap. apply sum_ext. intros y Hy. cbn [total].
    rewrite <- cost_of_class by easy. now rewrite Rplus_0_r.
  - unfold energy_of_terms. induction terms as [| [[e count] high] terms IH]; [easy |].
    apply andb_prop in Targets as [[Length%Nat.eqb_eq High]%andb_prop Rest].
    cbn [flat_map total]. rewrite total_app, IH, Length by easy. f_equal.
    rewrite (sum_ext _ _ (fun i => (output sigmoid Tied N w e i - target δ e i) ^ 2)).
    + fold (cost N δ w e). clear. induction count; [| rewrite S_INR]; simpl; lra.
    + intros i Hi. rewrite forallb_forall in High. rewrite (eqb_prop _ _ (High i ltac:(apply in_seq; lia))). easy.
Qed.

(** [same_wiring] proves that a unit is f of a given net input, for every f, all weights and every example. *)
Ltac same_wiring unfolded :=
  intros f w e; unfold unfolded at 1; cbn [sum from_column Nat.add Nat.sub Nat.ltb Nat.leb];
  unfold column_sum; rewrite ?plus_INR; apply (f_equal f); ring.
