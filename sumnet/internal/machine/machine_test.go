package machine

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// eachKernel runs a test with the plain Go kernel, and again with the assembly if the processor has it.
func eachKernel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	had := hasAVX2
	defer func() { hasAVX2 = had }()
	hasAVX2 = false
	t.Run("go", test)
	if hasAVX2 = had; had {
		t.Run("avx2", test)
	}
}

// same reports whether two numbers are equal or both NaN.
func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

var awkward = []float64{0, 1, -1, 5e-324, 1e-300, -1e300, 709.78, 709.79, -708.5, -745.1, -745.2,
	math.Inf(1), math.Inf(-1), math.NaN()}

func number(rng *rand.Rand) float64 {
	if rng.IntN(20) == 0 {
		return awkward[rng.IntN(len(awkward))]
	}
	return 3 * rng.NormFloat64()
}

// grow adds random instructions to a tape. It leaves out Exp and Logistic, where the machine has its own last bit.
func grow(rng *rand.Rand, b *tape.Builder, refs []tape.Ref, n int) []tape.Ref {
	for len(refs) < n {
		op := []tape.Op{tape.Add, tape.Sub, tape.Mul, tape.Mul, tape.Neg}[rng.IntN(5)]
		if rng.IntN(5) == 0 {
			op = tape.Neg + tape.Op(rng.IntN(int(tape.Select-tape.Neg)+1))
		}
		// The sign of a zero is not kept, and dividing by a zero would show it.
		if op == tape.Exp || op == tape.Logistic || op == tape.Pow {
			continue
		}
		operands := make([]tape.Ref, op.Arity())
		for i := range operands {
			operands[i] = refs[rng.IntN(len(refs))]
		}
		if op == tape.Div {
			operands[1] = b.Apply(tape.Add, b.Apply(tape.Abs, operands[1]), b.Const(0.5))
		}
		refs = append(refs, b.Apply(op, operands...))
	}
	return refs
}

// read returns the first output at each of n points. It fails if the frame writes past the end of one.
func read(t *testing.T, f *Frame, n int) [][]float64 {
	t.Helper()
	const untouched = 12345.678
	length, dst := f.machine.Len(0), make([][]float64, n)
	for i := range dst {
		dst[i] = slices.Repeat([]float64{untouched}, length+1)[:length]
	}
	f.Read(0, dst)
	for i, values := range dst {
		if values[:length+1][length] != untouched {
			t.Fatalf("point %d of %d was written past its %d values", i, n, length)
		}
	}
	return dst
}

func TestRandomTapesGiveTheBitsOfThePlainInterpreter(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for round := range 300 {
			var b tape.Builder
			// Some tapes are long enough to be reordered in several stretches.
			size := []int{80, 80, 3000}[round%3]
			refs := grow(rng, &b, []tape.Ref{b.Input(0), b.Input(1), b.Input(2), b.Const(0.3)}, size)
			outputs := refs[size*5/6:]
			cut := rng.IntN(len(outputs)) // tables of every length, which start anywhere
			program := b.Program(3, outputs)
			frame := Compile(&b, [][]Table{{{1, outputs[:cut]}, {1, outputs[cut:]}}}).Frame()
			for _, n := range []int{Lanes, 1, 2 + rng.IntN(Lanes-2)} {
				points := make([][]float64, n)
				for i := range points {
					points[i] = []float64{number(rng), number(rng), number(rng)}
				}
				frame.Run(points)
				for i, got := range read(t, frame, n) {
					x := points[i]
					for k, want := range program.Run(x) {
						if !same(got[k], want) {
							t.Fatalf("output %d at %v, in a batch of %d, is %v, want %v", k, x, n, got[k], want)
						}
					}
				}
			}
		}
	})
}

// The data are small whole numbers, so that every sum is exact in whatever order it is taken.
func TestLoopsSumAndListEveryRowOnce(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, rows := range []int{2, 15, 16, 17, 48, 101} {
			data := make([]float64, rows)
			for i := range data {
				data[i] = float64(i*i%7 - 2)
			}
			var b tape.Builder
			y := b.Apply(tape.Mul, b.Input(0), b.Column(data))
			centred := b.Apply(tape.Sub, y, b.Sum(y, rows))
			squares := b.Sum(b.Apply(tape.Mul, centred, centred), rows)
			m := Compile(&b, [][]Table{{{1, []tape.Ref{squares, b.Sum(b.Input(0), 3)}}, {rows, []tape.Ref{centred, squares}}}})
			for _, points := range [][][]float64{{{2}}, {{-1}, {3}, {5}, {4}, {-2}}} {
				frame := m.Frame()
				frame.Run(points)
				for i, got := range read(t, frame, len(points)) {
					x := points[i]
					var sum, wantSquares float64
					for _, v := range data {
						sum += x[0] * v
					}
					for _, v := range data {
						wantSquares += (x[0]*v - sum) * (x[0]*v - sum)
					}
					want := []float64{wantSquares, 3 * x[0]}
					for _, v := range data {
						want = append(want, x[0]*v-sum, wantSquares)
					}
					if !slices.Equal(got, want) {
						t.Fatalf("%d rows at %v give\n%v, want\n%v", rows, x, got, want)
					}
				}
				frame.Release()
			}
		}
	})
}

func TestExpHasTheSameBitsInEveryKernel(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 2))
		code, r := []instruction{{op: tape.Exp}}, make([]vector, 1) // in place, which is the harder case
		for round := range 20_000 {
			for i := range r[0] {
				r[0][i] = number(rng) * float64(1+round%3*100)
			}
			x := r[0]
			runLanes(code, r, Lanes)
			for i, got := range r[0] {
				if !same(got, exp(x[i])) {
					t.Fatalf("exp(%v) is %v in a batch, and %v alone", x[i], got, exp(x[i]))
				}
			}
		}
	})
}

// preciseExp returns (1 + x/2¹⁰⁰) to the power 2¹⁰⁰, which is eˣ to some 80 bits.
func preciseExp(x float64) *big.Float {
	y := new(big.Float).SetPrec(256).SetFloat64(x * 0x1p-100)
	y.Add(y, big.NewFloat(1))
	for range 100 {
		y.Mul(y, y)
	}
	return y
}

func TestExpIsWithinAUnitInTheLastPlace(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for i := range 4000 {
		x := []float64{-745, 709.7, 3, -3}[i%4] * rng.Float64()
		want := preciseExp(x)
		nearest, _ := want.Float64()
		off, _ := want.Sub(want, big.NewFloat(exp(x))).Float64()
		if math.Abs(off) > math.Nextafter(nearest, math.Inf(1))-nearest {
			t.Fatalf("exp(%v) = %v, want %v", x, exp(x), nearest)
		}
	}
	for x, want := range map[float64]float64{0: 1, 709.79: math.Inf(1), math.Inf(1): math.Inf(1), -745.1: 5e-324,
		-745.2: 0, math.Inf(-1): 0, math.NaN(): math.NaN()} {
		if !same(exp(x), want) {
			t.Errorf("exp(%v) = %v, want %v", x, exp(x), want)
		}
	}
}
