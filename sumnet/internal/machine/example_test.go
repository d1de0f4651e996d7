package machine_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/internal/tape"
	"github.com/sumlab-go/sumlab/sumnet/internal/machine"
)

// The tape computes Σ x·t over a column t of three rows, and the machine runs it at two points at once.
func ExampleCompile() {
	var b tape.Builder
	sum := b.Sum(b.Apply(tape.Mul, b.Input(0), b.Column([]float64{1, 2, 3})), 3)
	frame := machine.Compile(&b, [][]machine.Table{{{Rows: 1, Values: []tape.Ref{sum}}}}).Frame()
	defer frame.Release()
	frame.Run([][]float64{{1}, {10}})
	results := [][]float64{{0}, {0}}
	frame.Read(0, results)
	fmt.Println(results)
	// Output: [[6] [60]]
}
