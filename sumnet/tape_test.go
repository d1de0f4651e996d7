package sumnet_test

import (
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestTheProgramOfASurfaceGivesItsEnergy(t *testing.T) {
	quartic := func(output, target *graph.Node) *graph.Node { return graph.PowScalar(graph.Sub(output, target), 4) }
	for name, s := range map[string]sumnet.Surface{
		"a network": must(sumnet.NewEnergy(must(sumnet.Adder(4, sumnet.Tied)), sumnet.Decay(0.01),
			sumnet.Activation(graph.Softplus), sumnet.Loss(quartic))),
		"residuals": must(sumnet.NewLeastSquares([]string{"a", "b"}, func(p []*graph.Node) []*graph.Node {
			return []*graph.Node{p[0], graph.Sin(graph.Mul(p[1], graph.Const(p[0].Graph(), randomPoints(1, 50, 1)[0].X)))}
		})),
	} {
		program, x := must(sumnet.Program(s)), randomPoints(1, len(s.Params()), 1)[0].X
		agree(t, name, program.Run(x), []float64{must(sumnet.At(s, x)).Energy})
	}
}

func TestAProgramKeepsWhatFoldingWouldRound(t *testing.T) {
	program := must(sumnet.Program(must(sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node {
		return graph.Mul(sumnet.Sigmoid(p[0]), graph.Sqrt(graph.Const(p[0].Graph(), 2.0)))
	}))))
	for _, op := range []tape.Op{tape.Sqrt, tape.Logistic} {
		if !slices.ContainsFunc(program.Code, func(in tape.Instruction) bool { return in.Op == op }) {
			t.Errorf("%v is missing from %v", op, program)
		}
	}
}

// A type that embeds an energy may compute something else, so the energy's program would prove nothing about it.
func TestASurfaceOfAnotherTypeHasNoProgram(t *testing.T) {
	if _, err := sumnet.Program(struct{ *sumnet.Energy }{must(sumnet.NewEnergy(sumnet.Figure1()))}); err == nil {
		t.Error("it got the program of what it embeds")
	}
}
