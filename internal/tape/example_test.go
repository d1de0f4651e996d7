package tape_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// The builder drops the product with 1, and writes x·y only once.
func ExampleBuilder() {
	var b tape.Builder
	x, y := b.Input(0), b.Input(1)
	sum := b.Apply(tape.Add, b.Apply(tape.Mul, x, y), b.Apply(tape.Mul, y, b.Apply(tape.Mul, x, b.Const(1))))
	program := b.Program(2, []tape.Ref{sum})
	for _, instruction := range program.Code {
		fmt.Print(instruction.Op, " ")
	}
	fmt.Println(program.Run([]float64{3, 4}))
	// Output: input input mul add [24]
}
