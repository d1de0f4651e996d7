(** The theorems of Statements.v, each with the proof that Coq checks against its statement. *)

From Sumlab Require Import Statements.
From Sumlab Require Adds LocalMinimum BadBasin NoFewer Enough Untied Probes.

Theorem theorem_1 : designed_adds.
Proof. exact Adds.designed_adds_proof. Qed.

Theorem theorem_2 : local_minimum_at_every_bit.
Proof. exact LocalMinimum.local_minimum_at_every_bit_proof. Qed.

Theorem theorem_3 : bad_basin.
Proof. exact BadBasin.bad_basin_proof. Qed.

Theorem theorem_4 : least_teaching_set.
Proof.
  intros N HN. split.
  - exists (Enough.least_set N). apply Enough.enough. auto with arith.
  - intros set. now apply NoFewer.no_fewer.
Qed.

Theorem theorem_5 : untied_needs_exponentially_many.
Proof. exact Untied.untied_needs_exponentially_many_proof. Qed.

Theorem theorem_6 : probes_suffice.
Proof. exact Probes.probes_suffice_proof. Qed.
