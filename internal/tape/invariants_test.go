package tape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// A term is a result on a tape, with methods that keep a formula short.
type term struct {
	*tape.Builder
	tape.Ref
}

func (x term) op(op tape.Op, others ...term) term {
	refs := []tape.Ref{x.Ref}
	for _, other := range others {
		refs = append(refs, other.Ref)
	}
	return term{x.Builder, x.Apply(op, refs...)}
}

func (x term) plus(y term) term      { return x.op(tape.Add, y) }
func (x term) times(y term) term     { return x.op(tape.Mul, y) }
func (x term) number(v float64) term { return term{x.Builder, x.Const(v)} }

// A table gives each column of some data, as a whole or one row of it.
type table func(column func(row int) float64) term

const tableRows = 40

// fitted returns the mean squared error of a model of a, b and c, either as a loop or with its rows spelt out.
func fitted(model func(a, b, c term, data table) term, loop bool) term {
	t := new(tape.Builder)
	sum := term{t, t.Const(0)}
	squared := func(data table) term {
		r := model(term{t, t.Input(0)}, term{t, t.Input(1)}, term{t, t.Input(2)}, data)
		r = r.op(tape.Sub, data(func(row int) float64 { return math.Cos(float64(row)) }))
		return r.times(r)
	}
	for row := 0; !loop && row < tableRows; row++ {
		sum = sum.plus(squared(func(column func(int) float64) term { return sum.number(column(row)) }))
	}
	if loop {
		sum.Ref = t.Sum(squared(func(column func(int) float64) term {
			values := make([]float64, tableRows)
			for row := range values {
				values[row] = column(row)
			}
			return term{t, t.Column(values)}
		}).Ref, tableRows)
		sum = sum.op(tape.Sqrt) // What is done with a loop's sum does not matter.
	}
	return sum.op(tape.Div, sum.number(tableRows))
}

func TestAFitHasAsManyInvariantsAsItCanIdentify(t *testing.T) {
	time := func(row int) float64 { return float64(row+1) / 8 }
	odd := func(row int) float64 { return float64(row % 2) }
	dummies := func(last float64) func(a, b, c term, data table) term {
		return func(a, b, c term, data table) term {
			return a.plus(b.times(data(odd))).plus(c.times(data(func(row int) float64 {
				return []float64{1 - odd(row), last}[row/(tableRows-1)]
			})))
		}
	}
	for name, c := range map[string]struct {
		model func(a, b, c term, data table) term
		want  int
	}{
		"abc·t": {func(a, b, c term, data table) term { return a.times(data(time)).times(b).times(c) }, 1},
		"a·exp(bt + c)": {func(a, b, c term, data table) term {
			return a.times(b.times(data(time)).plus(c).op(tape.Exp))
		}, 2},
		"a·tanh(bt + c)": {func(a, b, c term, data table) term {
			return a.times(b.times(data(time)).plus(c).op(tape.Tanh))
		}, 3},
		"at/(b + ct)": {func(a, b, c term, data table) term {
			return a.times(data(time)).op(tape.Div, b.plus(c.times(data(time))))
		}, 2},
		"a + b·log(ct)": {func(a, b, c term, data table) term {
			return a.plus(b.times(c.times(data(time)).op(tape.Log)))
		}, 2},
		"a·(ct) to the power b": {func(a, b, c term, data table) term {
			return a.times(c.times(data(time)).op(tape.Pow, b))
		}, 2},
		"a·max(c, 1) − b·t": {func(a, b, c term, data table) term {
			return a.times(c.op(tape.Max, a.number(1))).op(tape.Sub, b.times(data(time)))
		}, 2},
		"a·|bt + c|, which scales as a ReLU unit does": {func(a, b, c term, data table) term {
			return a.times(b.times(data(time)).plus(c).op(tape.Abs))
		}, 2},
		"(at + b)/√(a² + b²)": {func(a, b, _ term, data table) term {
			return a.times(data(time)).plus(b).op(tape.Div, a.times(a).plus(b.times(b)).op(tape.Sqrt))
		}, 1},
		"max(at, bt) − ct, and a step where at < ct": {func(a, b, c term, data table) term {
			a, b, c = a.times(data(time)), b.times(data(time)), c.times(data(time))
			return a.op(tape.Max, b).op(tape.Sub, c).plus(a.op(tape.Less, c))
		}, 2},
		"ac + bt, and a step where c < 300": {func(a, b, c term, data table) term {
			return a.times(c).plus(b.times(data(time))).plus(c.op(tape.Less, a.number(300)).times(data(odd)))
		}, 3},
		"ac + bt, and a tail of 1e-300": {func(a, b, c term, data table) term {
			return a.times(c).plus(b.times(data(time))).plus(c.times(data(time)).op(tape.Exp).times(a.number(1e-300)))
		}, 3},
		"(a + b)c/(ac + bc + ct)": {func(a, b, c term, data table) term {
			return a.plus(b).times(c).op(tape.Div, a.times(c).plus(b.times(c)).plus(c.times(data(time))))
		}, 1},
		"a line, and a column that is linear too": {func(a, b, c term, data table) term {
			return a.plus(b.times(data(time))).plus(c.times(data(func(row int) float64 { return 0.25 - 1.5*time(row) })))
		}, 2},
		"an intercept and a dummy for each class": {dummies(0), 2},
		"the same, but for 1e-300 in one row":     {dummies(1e-300), 3},
	} {
		for _, loop := range []bool{false, true} {
			e := fitted(c.model, loop)
			if _, got := e.Invariants(e.Ref, 3); got != c.want {
				t.Errorf("%s, as a loop %v: got the rank %d, want %d", name, loop, got, c.want)
			}
		}
	}
}

// A random formula often leaves some input redundant. Its slope must then add nothing to the rank of its invariants.
func TestAFormulaChangesOnlyWithItsInvariants(t *testing.T) {
	const n = 4
	ops := []tape.Op{tape.Add, tape.Add, tape.Sub, tape.Mul, tape.Mul, tape.Div, tape.Neg, tape.Exp, tape.Log, tape.Pow,
		tape.Sin, tape.Sqrt, tape.Abs, tape.Max, tape.Less}
	rng, checked := rand.New(rand.NewPCG(1, 1)), 0
	for trial := range 3000 {
		b, x := new(tape.Builder), make([]float64, n)
		pool := []tape.Ref{b.Const(0.5), b.Const(3)}
		for i := range x {
			x[i], pool = 1+rng.Float64(), append(pool, b.Input(i))
		}
		for range 10 {
			op := ops[rng.IntN(len(ops))]
			pool = append(pool, b.Apply(op, []tape.Ref{pool[rng.IntN(len(pool))], pool[rng.IntN(len(pool))]}[:op.Arity()]...))
		}
		result := b.Apply(tape.Add, pool[len(pool)-1], b.Apply(tape.Add, pool[len(pool)-2], pool[len(pool)-3]))
		u, rank := b.Invariants(result, n)
		if rank == n || rank == 0 {
			continue
		}
		whole, last := b.Program(n, []tape.Ref{result}), len(u.Outputs)
		jacobian := mat.NewDense(last+1, n, nil)
		fd.Jacobian(jacobian, func(y, x []float64) {
			copy(y, u.Run(x))
			y[last] = whole.Run(x)[0]
		}, x, &fd.JacobianSettings{Formula: fd.Central})
		if !(math.Abs(whole.Run(x)[0])+floats.Norm(u.Run(x), 2)+mat.Norm(jacobian, 2) < 100) {
			continue // It is not defined here, or finite differences would be too coarse.
		}
		var svd mat.SVD
		svd.Factorize(jacobian, mat.SVDNone)
		if checked++; floats.Norm(svd.Values(nil)[rank:], 2) > 1e-5 {
			t.Fatalf("trial %d: the rank is %d, but the singular values are %v", trial, rank, svd.Values(nil))
		}
	}
	if checked < 1000 {
		t.Errorf("only %d formulas were checked", checked)
	}
}

// A square has no slope at its minimum, and would be of no use there.
func TestAnInvariantIsTheEarliestTermThatServes(t *testing.T) {
	e := fitted(func(a, b, c term, data table) term {
		return a.times(c).times(b.times(data(func(row int) float64 { return float64(row) })).op(tape.Exp))
	}, true)
	u, _ := e.Invariants(e.Ref, 3)
	got := u.Run([]float64{2, 5, 7})
	if slices.Sort(got); !slices.Equal(got, []float64{5, 14}) {
		t.Errorf("got %v, want b and a·c", got)
	}
}
