(** Limits, in one form for the two that the proofs take: as the weights approach a point, and as a number grows
    without bound. The standard library has limits of functions of one real number, but not of weights. *)

From Coq Require Import Reals Lra Lia.
From Sumlab Require Import Statements Sigmoid.
Local Open Scope R_scope.

Section Limits.
  (** [within ε a] says that a has come within ε of where it is heading. *)
  Context {A : Type} (within : R -> A -> Prop).

  (** P holds for every a that has come near enough. Asking this of all smaller ε too lets two such facts be joined. *)
  Definition eventually (P : A -> Prop) : Prop :=
    exists r, 0 < r /\ forall ε a, 0 < ε <= r -> within ε a -> P a.

  Definition tends (f : A -> R) (limit : R) : Prop :=
    forall η, 0 < η -> eventually (fun a => limit - η < f a < limit + η).

  Lemma eventually_always (P : A -> Prop) : (forall a, P a) -> eventually P.
  Proof. exists 1. split; [lra | auto]. Qed.

  Lemma eventually_weaken (P Q : A -> Prop) : eventually P -> (forall a, P a -> Q a) -> eventually Q.
  Proof. intros (r & Hr & H) PQ. exists r. split; eauto. Qed.

  Lemma eventually_and (P Q : A -> Prop) : eventually P -> eventually Q -> eventually (fun a => P a /\ Q a).
  Proof.
    intros (r & Hr & HP) (s & Hs & HQ). exists (Rmin r s). split; [now apply Rmin_pos |].
    pose proof (Rmin_l r s). pose proof (Rmin_r r s).
    intros ε a Hε Ha. split; [apply (HP ε) | apply (HQ ε)]; auto; lra.
  Qed.

  (** Finitely many conditions, each of which holds eventually, eventually hold together. *)
  Lemma eventually_all n (P : nat -> A -> Prop) :
    (forall j, (j < n)%nat -> eventually (P j)) -> eventually (fun a => forall j, (j < n)%nat -> P j a).
  Proof.
    induction n as [| n IH]; intros H; [apply eventually_always; lia |].
    eapply eventually_weaken; [apply eventually_and; [apply IH | apply (H n)]; auto |].
    intros a [earlier last] j Hj. destruct (Nat.eq_dec j n) as [-> |]; [| apply earlier; lia]. exact last.
  Qed.

  Lemma tends_ext f g l : (forall a, f a = g a) -> tends g l -> tends f l.
  Proof. intros E H η Hη. apply (eventually_weaken _ _ (H η Hη)). intros a. now rewrite E. Qed.

  Lemma tends_const c : tends (fun _ => c) c.
  Proof. intros η Hη. apply eventually_always. intros _. lra. Qed.

  Lemma tends_plus f g l m : tends f l -> tends g m -> tends (fun a => f a + g a) (l + m).
  Proof.
    intros F G η Hη. eapply eventually_weaken.
    - apply eventually_and; [apply (F (η / 2)) | apply (G (η / 2))]; lra.
    - cbv beta. intros a. lra.
  Qed.

  Lemma tends_continuous h f l : continuity_pt h l -> tends f l -> tends (fun a => h (f a)) (h l).
  Proof.
    intros C F η Hη. destruct (C η Hη) as (r & Hr & close). apply (eventually_weaken _ _ (F r Hr)).
    intros a Ha. destruct (Req_dec l (f a)) as [<- | differs]; [lra |].
    enough (D : Rabs (h (f a) - h l) < η) by (apply Rabs_def2 in D; lra).
    apply close. repeat split; [exact differs | apply Rabs_def1; lra].
  Qed.

  Lemma tends_minus f g l m : tends f l -> tends g m -> tends (fun a => f a - g a) (l - m).
  Proof.
    intros F G. apply tends_plus, (tends_continuous Ropp); auto.
    apply (continuity_pt_opp id), derivable_continuous_pt, derivable_pt_id.
  Qed.

  Lemma tends_square f l : tends f l -> tends (fun a => f a ^ 2) (l ^ 2).
  Proof. apply (tends_continuous (fun z => z ^ 2)), derivable_continuous_pt, derivable_pt_pow. Qed.

  (** Four times a product is a difference of two squares. *)
  Lemma tends_mult f g l m : tends f l -> tends g m -> tends (fun a => f a * g a) (l * m).
  Proof.
    intros F G η Hη. eapply eventually_weaken.
    - apply (tends_minus _ _ _ _ (tends_square _ _ (tends_plus _ _ _ _ F G))
                                 (tends_square _ _ (tends_minus _ _ _ _ F G)) η Hη).
    - cbv beta. intros a. lra.
  Qed.

  Lemma tends_div f g l m : m <> 0 -> tends f l -> tends g m -> tends (fun a => f a / g a) (l / m).
  Proof.
    intros Hm F G. apply tends_mult, (tends_continuous Rinv); auto.
    apply (continuity_pt_inv id); [apply derivable_continuous_pt, derivable_pt_id | exact Hm].
  Qed.

  Lemma tends_exp f l : tends f l -> tends (fun a => exp (f a)) (exp l).
  Proof. apply tends_continuous, derivable_continuous_pt, derivable_pt_exp. Qed.

  Lemma tends_sigmoid f l : tends f l -> tends (fun a => sigmoid (f a)) (sigmoid l).
  Proof. apply tends_continuous, sigmoid_continuous. Qed.

  Lemma tends_if (b : bool) f g l m :
    tends f l -> tends g m -> tends (fun a => if b then f a else g a) (if b then l else m).
  Proof. now destruct b. Qed.

  Lemma tends_sum n (f : A -> nat -> R) l :
    (forall j, tends (fun a => f a j) (l j)) -> tends (fun a => sum n (f a)) (sum n l).
  Proof. intros H. induction n; cbn; [apply tends_const | now apply tends_plus]. Qed.
End Limits.

(** [limit] takes a formula apart by the rules above, and leaves the parts for which there is no rule. *)
Ltac limit :=
  repeat lazymatch goal with
  | |- tends _ (fun _ => ?c) _ => apply tends_const
  | |- tends _ (fun _ => _ + _) _ => apply tends_plus
  | |- tends _ (fun _ => _ - _) _ => apply tends_minus
  | |- tends _ (fun _ => _ * _) _ => apply tends_mult
  | |- tends _ (fun _ => _ / _) _ => apply tends_div
  | |- tends _ (fun _ => _ ^ 2) _ => apply tends_square
  | |- tends _ (fun _ => exp _) _ => apply tends_exp
  | |- tends _ (fun _ => sigmoid _) (sigmoid _) => apply tends_sigmoid
  | |- tends _ (fun _ => if _ then _ else _) _ => apply tends_if
  | |- tends _ (fun _ => sum _ _) _ => apply tends_sum; intro
  end.

(** * As the weights approach w *)

Definition near (w : weights) (ε : R) (v : weights) : Prop := forall p, Rabs (v p - w p) < ε.

Lemma tends_parameter w p : tends (near w) (fun v => v p) (w p).
Proof.
  intros η Hη. exists η. split; [exact Hη |]. intros ε v Hε H. specialize (H p). apply Rabs_def2 in H. lra.
Qed.

Lemma eventually_local_minimum E w : eventually (near w) (fun v => E w <= E v) -> local_minimum E w.
Proof. intros (r & Hr & H). exists r. split; [exact Hr |]. intros v. apply H. lra. Qed.

(** * As a number k grows *)

Definition large (ε k : R) : Prop := 1 <= ε * k.

Lemma tends_below f l bound : tends large f l -> l < bound -> exists k, f k < bound.
Proof.
  intros F H. destruct (F (bound - l)) as (r & Hr & close); [lra |]. exists (/ r).
  specialize (close r (/ r)). unfold large in close. rewrite Rinv_r in close; lra.
Qed.

(** A sigmoid that is made ever sharper tends to the step, except at 0. *)
Lemma sigmoid_tends_to_step z : z <> 0 -> tends large (fun k => sigmoid (k * z)) (step z).
Proof.
  assert (positive_side : forall z, 0 < z -> tends large (fun k => sigmoid (k * z)) 1).
  { clear z. intros z Hz η Hη. exists (η * z). split; [nra |]. unfold large. intros ε k Hε Hk.
    assert (0 < k) by nra. assert (1 <= η * (k * z)) by nra. clear Hε Hk.
    pose proof (exp_ineq1_le (k * z)). pose proof (exp_pos (k * z)).
    assert (gap : (1 - sigmoid (k * z)) * (1 + exp (k * z)) = 1) by (rewrite sigmoid_exp; field; lra).
    assert (1 < η * (1 + exp (k * z))) by (clear gap; nra). split; nra. }
  intros Hz. unfold step. destruct (Rlt_dec 0 z); [auto |].
  replace 0 with (1 - 1) by lra. apply tends_ext with (fun k => 1 - sigmoid (k * - z)).
  - intros k. rewrite <- sigmoid_opp. f_equal. lra.
  - limit. apply positive_side. lra.
Qed.
