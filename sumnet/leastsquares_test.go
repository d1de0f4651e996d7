package sumnet_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

func TestLeastSquaresMatchesDerivativesByPencil(t *testing.T) {
	// The residuals are a·exp(b·t) − 1 at two times, then a·b, b and the constant 3. None reads c.
	s, err := sumnet.NewLeastSquares([]string{"a", "b", "c"}, func(p []*graph.Node) []*graph.Node {
		g := p[0].Graph()
		curve := graph.Mul(p[0], graph.Exp(graph.Mul(p[1], graph.Const(g, []float64{1, 2}))))
		return []*graph.Node{graph.AddScalar(curve, -1), graph.Mul(p[0], p[1]), p[1], graph.Const(g, 3.0)}
	})
	if err != nil {
		t.Fatal(err)
	}
	a, b := 2.0, 0.5
	e1, e2 := math.Exp(b), math.Exp(2*b)
	residuals := []float64{a*e1 - 1, a*e2 - 1, a * b, b, 3}
	jacobian := []float64{e1, a * e1, 0, e2, 2 * a * e2, 0, b, a, 0, 0, 1, 0, 0, 0, 0}
	gradient, gaussNewton := make([]float64, 3), make([]float64, 9)
	for k, r := range residuals {
		row := jacobian[3*k : 3*k+3]
		floats.AddScaled(gradient, 2*r, row)
		for i, v := range row {
			floats.AddScaled(gaussNewton[3*i:3*i+3], 2*v, row)
		}
	}
	for order := sumnet.Gradient; order <= sumnet.Jacobian; order++ {
		p := &sumnet.Point{X: []float64{a, b, 7}}
		if err := s.Evaluate([]*sumnet.Point{p}, order); err != nil {
			t.Fatal(err)
		}
		same := func(name string, got, want []float64) {
			if !floats.EqualApprox(got, want, 1e-13) {
				t.Errorf("order %d: the %s is %v, want %v", order, name, got, want)
			}
		}
		same("energy", []float64{p.Energy}, []float64{floats.Dot(residuals, residuals)})
		same("gradient", p.Gradient, gradient)
		switch order {
		case sumnet.GaussNewton:
			same("Gauss–Newton matrix", p.Hessian, gaussNewton)
		case sumnet.Jacobian:
			same("list of residuals", p.Residuals, residuals)
			same("Jacobian", p.Jacobian, jacobian)
		}
	}
}

func TestMistakesInResiduals(t *testing.T) {
	type nodes = []*graph.Node
	for want, f := range map[string]func(p nodes) nodes{
		"no residual function": nil,
		"returns no residuals": func(nodes) nodes { return nil },
		"residual 1 is nil":    func(p nodes) nodes { return nodes{p[0], nil} },
		"scalar or vector":     func(p nodes) nodes { return nodes{graph.BroadcastToDims(p[0], 2, 2)} },
		"out of range":         func(p nodes) nodes { return nodes{p[1]} },
	} {
		if _, err := sumnet.NewLeastSquares([]string{"a"}, f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
