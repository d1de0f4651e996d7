package proof_test

import (
	"math/big"
	"testing"

	g "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/internal/formula"
	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/internal/precise"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestAProofSeesNoKinkInLogAddExp(t *testing.T) {
	// Each argument is k·x + c, in all the spellings that a tape gives to signs, zeros and constants.
	lines := [][2]float64{{1, 0}, {-1, 0}, {0, 0}, {0, 2}, {0, -2}, {2, 1}, {-3, 0}}
	for _, a := range lines {
		for _, b := range lines {
			if a[0] == b[0] {
				continue
			}
			s := must(sumnet.NewSurface([]string{"x"}, func(p []*g.Node) *g.Node {
				line := func(l [2]float64) *g.Node {
					if l[0] == 0 {
						return g.Const(p[0].Graph(), l[1])
					}
					return g.AddScalar(g.MulScalar(p[0], l[0]), l[1])
				}
				return g.LogAddExp(line(a), line(b))
			}))
			tie := (b[1] - a[1]) / (a[0] - b[0])
			for _, x := range []float64{tie, tie + 30, tie - 30} {
				got := must(proof.EncloseOn(s, interval.Around([]float64{x}, 1e-6)))
				exp := func(l [2]float64) *big.Float {
					return precise.Exp(precise.Add(precise.Mul(precise.Float(l[0]), precise.Float(x)), precise.Float(l[1])))
				}
				sum, k := precise.Add(exp(a), exp(b)), precise.Float(a[0]-b[0])
				on, off := precise.Div(exp(a), sum), precise.Div(exp(b), sum)
				want := []*big.Float{precise.Log(sum), precise.Add(precise.Float(b[0]), precise.Mul(k, on)),
					precise.Mul(precise.Mul(k, k), precise.Mul(on, off))}
				exact, slope := must(formula.FromProgram(must(sumnet.Program(s)))).Precisely([]float64{x})
				for i, bound := range []interval.Interval{got.Energy, got.Gradient[0], got.Hessian[0][0], exact, slope[0]} {
					if !precise.Between(bound.Lo, want[i%3], bound.Hi) || bound.Hi-bound.Lo > 1e-4 {
						t.Errorf("%v and %v at %v: bound %d is %v, around %.17g", a, b, x, i, bound, want[i%3])
					}
				}
			}
		}
	}
}

func TestAMinimumOfSoftplusAt0IsCertified(t *testing.T) {
	s := must(sumnet.NewSurface([]string{"x"}, func(p []*g.Node) *g.Node {
		return g.Add(g.Softplus(p[0]), g.Softplus(g.Neg(p[0])))
	}))
	c := must(proof.IsolatedOn(s, []float64{0}))
	must(c.Verify())
	if !must(c.About(s)) {
		t.Error("the certificate is not about its surface")
	}
}

// A formula that only looks like LogAddExp keeps its kink.
func TestALookalikeOfLogAddExpIsNotSmooth(t *testing.T) {
	for difference, want := range map[string]jet.Regularity{
		"sub v0 v1": jet.Smooth, "add v0 v1": jet.Kinked, "mul v0 v1": jet.Kinked, "neg v0": jet.Kinked,
		"sub v0 v0": jet.Kinked, "const 0": jet.Kinked,
	} {
		f := must(formula.Parse(2, []string{
			"v2 = " + difference, "v3 = finite v2", "v4 = select v3 v2 v0", "v5 = abs v4", "v6 = neg v5",
			"v7 = exp v6", "v8 = log1p v7", "v9 = max v0 v1", "v10 = add v8 v9",
		}))
		if got := f.Over(interval.Around([]float64{0, 0}, 0.1), 2).Regularity; got != want {
			t.Errorf("with %s the regularity is %d, want %d", difference, got, want)
		}
	}
}

// The file was written when proofs still took Softplus step by step.
func TestAStoredCertificateIsStillAboutItsSoftplus(t *testing.T) {
	s := must(sumnet.NewSurface([]string{"x", "y"}, func(p []*g.Node) *g.Node {
		v := g.Gather(g.Stack(p, 0), g.Const(p[0].Graph(), [][]int{{0}, {0}}))
		return g.Add(g.ReduceAllSum(g.Sub(g.Softplus(v), g.MulScalar(v, 0.75))), g.Sqrt(g.OnePlus(g.Square(p[1]))))
	}))
	c := must(proof.Load("testdata/format2-softplus.json"))
	must(c.Verify())
	if !must(c.About(s)) {
		t.Error("the certificate is not about its surface")
	}
}
