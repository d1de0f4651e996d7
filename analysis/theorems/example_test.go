package theorems_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/theorems"
)

func ExampleTheorem_Statement() {
	fmt.Println(theorems.DesignedAdds.Statement())
	// Output:
	// (** Theorem 1. The designed network adds, tied or untied. *)
	// Definition designed_adds : Prop :=
	//   forall t N, (1 <= N)%nat -> adds t N designed.
}

func ExampleTheorem_Citation() {
	fmt.Println(theorems.BadBasin.Citation())
	// Output:
	// Theorem 3 (bad_basin) has a proof in Coq. This run did not check it; `go test ./analysis/theorems -coq` does.
}

func ExampleDefinitions() {
	text, err := theorems.Definitions("step", "sigmoid")
	if err != nil {
		panic(err)
	}
	fmt.Println(text)
	// Output:
	// (** A neuron applies a function f to its net input: [step] if it is binary, and [sigmoid] if it is smooth. *)
	// Definition step (z : R) : R := if Rlt_dec 0 z then 1 else 0.
	// Definition sigmoid (z : R) : R := 1 / (1 + exp (- z)).
}
