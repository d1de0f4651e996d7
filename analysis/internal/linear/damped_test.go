package linear

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestDampedStepSolvesItsEquationAndPredictsTheModel(t *testing.T) {
	rng, d := rand.New(rand.NewPCG(1, 2)), NewDamped(8)
	for range 300 {
		n := 1 + rng.IntN(8)
		c, g := mat.NewSymDense(n, nil), make([]float64, n)
		d.Sizes, d.MaxStep = make([]float64, n), float64(rng.IntN(2))
		for i := range n {
			g[i], d.Sizes[i] = rng.NormFloat64(), math.Exp(rng.NormFloat64())
			for j := range i + 1 {
				c.SetSym(i, j, rng.NormFloat64())
			}
		}
		d.Reset(0)
		predicted, ok := d.Solve(mat.DenseCopyOf(c).RawMatrix().Data, g)
		s := mat.NewVecDense(n, d.Step)
		model := -floats.Dot(g, d.Step) - mat.Inner(s, c, s)/2
		if !ok || !(predicted > 0) || math.Abs(predicted-model) > 1e-9*model {
			t.Fatalf("predicted %v (%v), and the model gives %v", predicted, ok, model)
		}
		for i, size := range d.Sizes {
			c.SetSym(i, i, c.At(i, i)+d.Damping/size/size)
		}
		var want mat.VecDense
		if err := want.SolveVec(c, mat.NewVecDense(n, g)); err != nil {
			t.Fatal(err)
		}
		share := 1.0
		if d.MaxStep > 0 {
			share = min(1, 1/Largest(floats.DivTo(g, want.RawVector().Data, d.Sizes)))
		}
		if want.ScaleVec(-share, &want); !mat.EqualApprox(s, &want, 1e-8) {
			t.Fatalf("the step is %v, want %v", d.Step, want.RawVector().Data)
		}
	}
}

func TestDampedGivesUpOnNaNAndNeverAllocates(t *testing.T) {
	d, c, g := NewDamped(2), []float64{2, 0, 0, -1}, []float64{4, 1}
	if n := testing.AllocsPerRun(10, func() { d.Solve(c, g); d.Update(1) }); n > 0 {
		t.Errorf("a step made %v allocations", n)
	}
	if _, ok := d.Solve([]float64{math.NaN(), 0, 0, 1}, g); ok {
		t.Error("a matrix with a NaN gave a step")
	}
}
