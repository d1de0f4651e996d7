package tape

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// applyExactly computes one of the four arithmetic operations, or Neg, in rational numbers.
func applyExactly(op Op, a, b *big.Rat) *big.Rat {
	r := new(big.Rat)
	if op == Neg {
		return r.Neg(a)
	}
	return map[Op]func(a, b *big.Rat) *big.Rat{Add: r.Add, Sub: r.Sub, Mul: r.Mul, Div: r.Quo}[op](a, b)
}

func TestAnExactTapeComputesTheSameRationalNumber(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	constants := []float64{0, 1, -1, 2, 3, 0.5, 0.1, -0.3, 1e17, 1e-200, 1e200, 5e-324}
	for range 2000 {
		b := &Builder{Exact: true}
		refs, values := []Ref{b.Input(0)}, []*big.Rat{big.NewRat(5, 7)}
		for range 3 {
			v := constants[rng.IntN(len(constants))]
			refs, values = append(refs, b.Const(v)), append(values, new(big.Rat).SetFloat64(v))
		}
		for range 6 {
			op, i, j := []Op{Neg, Add, Sub, Mul, Div}[rng.IntN(5)], rng.IntN(len(refs)), rng.IntN(len(refs))
			if op != Div || values[j].Sign() != 0 {
				refs = append(refs, b.Apply(op, []Ref{refs[i], refs[j]}[:op.Arity()]...))
				values = append(values, applyExactly(op, values[i], values[j]))
			}
		}
		p := b.Program(1, refs)
		results := make([]*big.Rat, len(p.Code))
		for i, in := range p.Code {
			switch in.Op {
			case Input:
				results[i] = values[0]
			case Const:
				results[i] = new(big.Rat).SetFloat64(in.Value)
			default:
				results[i] = applyExactly(in.Op, results[in.A], results[in.B])
			}
		}
		for i, r := range p.Outputs {
			if results[r] == nil || results[r].Cmp(values[i]) != 0 {
				t.Fatalf("output %d of %v is %v, want %v", i, p, results[r], values[i])
			}
		}
	}
}

func TestEqualFormulasShareOneInstruction(t *testing.T) {
	var b Builder
	x, y := b.Input(0), b.Input(1)
	minus := func(r Ref) Ref { return b.Apply(Neg, r) }
	for name, pair := range map[string][2]Ref{
		"y·x":       {b.Apply(Mul, y, x), b.Apply(Mul, x, y)},
		"(−x)·(−y)": {b.Apply(Mul, minus(x), minus(y)), b.Apply(Mul, x, y)},
		"−x + y":    {b.Apply(Add, minus(x), y), b.Apply(Sub, y, x)},
		"x·(3 − 2)": {b.Apply(Mul, x, b.Apply(Sub, b.Const(3), b.Const(2))), x},
		"x²":        {b.Apply(Pow, x, b.Const(2)), b.Apply(Mul, x, x)},
		"NaN":       {b.Const(math.NaN()), b.Const(math.NaN())},
		"a column":  {b.Column([]float64{1, 2}), b.Column([]float64{1, 2})},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s is not simplified", name)
		}
	}
}
