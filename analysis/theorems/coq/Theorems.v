(** The theorems of Statements.v, each with the proof that Coq checks against its statement. *)

From Sumlab Require Import Statements.
From Sumlab Require Adds Probes.

Theorem theorem_1 : designed_adds.
Proof. exact Adds.designed_adds_proof. Qed.

Theorem theorem_6 : probes_suffice.
Proof. exact Probes.probes_suffice_proof. Qed.
