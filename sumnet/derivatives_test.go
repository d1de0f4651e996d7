package sumnet_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph" //nolint:staticcheck // GoMLX is meant to be read without its prefix
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/num/hyperdual"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// wantDigits compares each number with its own size, however small that is.
func wantDigits(t *testing.T, name string, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-11*math.Abs(b) }) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func like(x *Node, value any) *Node { return Const(x.Graph(), value) }

func entry(x *Node, i int) *Node { return Reshape(Slice(x, AxisElem(i))) }

// beside returns the vector (x, 0).
func beside(x *Node) *Node { return vector([]*Node{x, ZerosLike(x)}) }

func TestTailsKeepTheirDigits(t *testing.T) {
	for _, x := range []float64{-300, -38, -20, -1, 0.3, 1, 20, 38, 300} {
		on, off := 1/(1+math.Exp(-x)), 1/(1+math.Exp(x))
		softplus := func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }
		sech2 := 1 / (math.Cosh(x) * math.Cosh(x))
		logistic := []float64{on, on * off, on * off * (off - on)}
		for name, c := range map[string]struct {
			f    func(x *Node) *Node
			want []float64
		}{
			"tanh":     {Tanh, []float64{math.Tanh(x), sech2, -2 * math.Tanh(x) * sech2}},
			"sigmoid":  {Sigmoid, logistic},
			"softplus": {Softplus, []float64{softplus(x), on, on * off}},
			"softmax":  {func(x *Node) *Node { return entry(Softmax(beside(x)), 0) }, logistic},
			"softmax of a matrix": {func(x *Node) *Node {
				return entry(Reshape(Softmax(Stack([]*Node{beside(x), beside(Sin(x))}, 1), 0), 4), 0)
			}, logistic},
			"log softmax": {func(x *Node) *Node { return entry(LogSoftmax(beside(x)), 0) },
				[]float64{-softplus(-x), off, -on * off}},
			"log softmax, other entry": {func(x *Node) *Node { return entry(LogSoftmax(beside(x)), 1) },
				[]float64{-softplus(x), -on, -on * off}},
			"log softmax, masked": {func(x *Node) *Node {
				return entry(LogSoftmax(vector([]*Node{x, ZerosLike(x), like(x, math.Inf(-1))})), 0)
			}, []float64{-softplus(-x), off, -on * off}},
			"log(eˣ + 0)": {func(x *Node) *Node { return LogAddExp(x, like(x, math.Inf(-1))) }, []float64{x, 1, 0}},
			"log(0 + eˣ)": {func(x *Node) *Node { return LogAddExp(like(x, math.Inf(-1)), x) }, []float64{x, 1, 0}},
			"max(x, −∞)":  {func(x *Node) *Node { return MaxScalar(x, math.Inf(-1)) }, []float64{x, 1, 0}},
			"expm1":       {Expm1, []float64{math.Expm1(x), math.Exp(x), math.Exp(x)}},
			"erf": {Erf, []float64{math.Erf(x),
				2 * math.Exp(-x*x) / math.SqrtPi, -4 * x * math.Exp(-x*x) / math.SqrtPi}},
			"atan2": {func(x *Node) *Node { return Atan2(x, OnesLike(x)) },
				[]float64{math.Atan(x), 1 / (1 + x*x), -2 * x / ((1 + x*x) * (1 + x*x))}},
		} {
			p := of1(c.f, x)
			wantDigits(t, fmt.Sprint(name, " at ", x), []float64{p.Energy, p.Gradient[0], p.Hessian[0]}, c.want)
		}
	}
}

func TestPowersKeepTheirDigitsNearZero(t *testing.T) {
	for _, x := range []float64{0, 1e-200, 1e-17, -1e-17, 3} {
		p := of1(func(x *Node) *Node { return ReduceAllSum(Pow(x, like(x, []float64{0, 1, 2, 3}))) }, x)
		wantDigits(t, fmt.Sprint("a cubic at ", x), []float64{p.Energy, p.Gradient[0], p.Hessian[0]},
			[]float64{1 + x + x*x + x*x*x, 1 + 2*x + 3*x*x, 2 + 6*x})
	}
	s := must(sumnet.NewSurface([]string{"a", "b"}, func(p []*Node) *Node { return Pow(p[0], p[1]) }))
	for _, a := range []float64{1e-17, 0.3, 1e17} {
		for _, b := range []float64{-2, 0, 1e-9, 0.49, 0.5, 1, 1 + 1e-9, 2} {
			p, y, log := must(sumnet.At(s, []float64{a, b})), math.Pow(a, b), math.Log(a)
			mixed := y / a * (1 + b*log)
			wantDigits(t, fmt.Sprint(a, "^", b), slices.Concat(p.Gradient, p.Hessian),
				[]float64{b * y / a, y * log, b * (b - 1) * y / a / a, mixed, mixed, y * log * log})
		}
	}
}

func TestABranchThatIsNotTakenMayBeUndefined(t *testing.T) {
	zero := ZerosLike
	for name, c := range map[string]struct {
		f    func(x *Node) *Node
		x    float64
		want []float64
	}{
		"a root, taken": {func(x *Node) *Node { return Where(IsPositive(x), Sqrt(x), zero(x)) },
			4, []float64{2, 0.25, -1.0 / 32}},
		"a root":  {func(x *Node) *Node { return Where(IsPositive(x), Sqrt(x), Square(x)) }, -3, []float64{9, -6, 2}},
		"x log x": {func(x *Node) *Node { return Where(IsPositive(x), Mul(x, Log(x)), x) }, -3, []float64{-3, 1, 0}},
		"an overflow": {func(x *Node) *Node { return Square(Where(LessThan(x, like(x, 40.0)), Log1p(Exp(x)), x)) },
			800, []float64{640000, 1600, 2}},
		"a sum over rows": {func(x *Node) *Node {
			return Where(IsPositive(x), ReduceAllSum(Mul(Sqrt(x), like(x, ramp(50)))), Square(x))
		}, -3, []float64{9, -6, 2}},
		"every row": {func(x *Node) *Node {
			rows := like(x, ramp(50))
			return ReduceAllSum(Where(LessThan(rows, x), Mul(Sqrt(x), rows), x))
		}, -3, []float64{-150, 50, 0}},
		"√max(x, 0)":  {func(x *Node) *Node { return Sqrt(MaxScalar(x, 0)) }, -3, []float64{0, 0, 0}},
		"min(eˣ, 5)":  {func(x *Node) *Node { return MinScalar(Exp(x), 5) }, 800, []float64{5, 0, 0}},
		"clamped eˣ":  {func(x *Node) *Node { return Clamp(zero(x), Exp(x), OnesLike(x)) }, 800, []float64{1, 0, 0}},
		"least of eˣ": {func(x *Node) *Node { return ReduceAllMin(vector([]*Node{Exp(x), x})) }, 800, []float64{800, 1, 0}},
		"a direction of nothing": {func(x *Node) *Node { return entry(L2Normalize(MaxScalar(beside(x), 0), 0), 0) },
			-3, []float64{0, 0, 0}},
		"distances with their diagonal": {func(x *Node) *Node {
			return ReduceAllSum(Sqrt(Square(Sub(Reshape(beside(x), 2, 1), Reshape(beside(x), 1, 2)))))
		}, 4, []float64{8, 2, 0}},
		"a straight-through slope": {func(x *Node) *Node { return Sqrt(Add(Round(x), Sub(x, StopGradient(x)))) },
			4.2, []float64{2, 0.25, -1.0 / 32}},
	} {
		p := of1(c.f, c.x)
		wantDigits(t, name, []float64{p.Energy, p.Gradient[0], p.Hessian[0]}, c.want)
	}
}

func TestWhereThereIsNoDerivativeNoneIsGiven(t *testing.T) {
	direction := func(x *Node) *Node { return entry(L2Normalize(beside(x), 0), 0) }
	for name, c := range map[string]struct {
		f func(x *Node) *Node
		x float64
	}{
		"a direction at 0":           {direction, 0},
		"a direction that overflows": {direction, 1e200},
		"a direction that is lost":   {direction, 1e-200},
		"a norm at 0":                {func(x *Node) *Node { return L2Norm(beside(x)) }, 0},
		"cos √x":                     {func(x *Node) *Node { return Cos(Sqrt(x)) }, 0},
		"x to the power 1.5":         {func(x *Node) *Node { return PowScalar(x, 1.5) }, 0},
		"an angle at 0":              {func(x *Node) *Node { return Atan2(x, Sin(x)) }, 0},
		"a patched hole":             {func(x *Node) *Node { return Where(IsZero(x), OnesLike(x), Div(Sin(x), x)) }, 0},
		"a hole in two conditions": {func(x *Node) *Node {
			return Where(LogicalAnd(NotEqual(x, ZerosLike(x)), IsFinite(x)), Div(Sin(x), x), OnesLike(x))
		}, 0},
		"x/√(1 + x²)":       {func(x *Node) *Node { return Div(x, Sqrt(OnePlus(Square(x)))) }, 1e155},
		"x·rsqrt(1 + x²)":   {func(x *Node) *Node { return Mul(x, Rsqrt(OnePlus(Square(x)))) }, 1e155},
		"1/log(1 + x²)":     {func(x *Node) *Node { return Reciprocal(Log1p(Square(x))) }, 1e155},
		"too large for int": {func(x *Node) *Node { return ConvertDType(whole(x), x.DType()) }, 3e9},
	} {
		if p := of1(c.f, c.x); p.Finite() || c.x > 1 && !math.IsNaN(p.Energy) {
			t.Errorf("%s: got %+v", name, p)
		}
	}
}

// ramp returns 0, 0.25, 0.5 and so on.
func ramp(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i) / 4
	}
	return values
}

// secondOrder returns the value, the gradient and the Hessian of f by hyperdual numbers.
func secondOrder(f func([]hyperdual.Number) hyperdual.Number, x []float64) []float64 {
	n := len(x)
	all := make([]float64, 1+n+n*n)
	for i := range n {
		for j := range n {
			p := make([]hyperdual.Number, n)
			for k := range p {
				p[k].Real = x[k]
			}
			p[i].E1mag, p[j].E2mag = 1, 1
			y := f(p)
			all[0], all[1+i], all[1+n+i*n+j] = y.Real, y.E1mag, y.E1E2mag
		}
	}
	return all
}

func TestAHillCurveFitsDosesThatInclude0(t *testing.T) {
	saturating := func(u *Node) *Node { return Div(u, OnePlus(u)) }
	logOdds := func(x, k, n *Node) *Node { return Mul(n, Sub(Log(x), Log(k))) }
	for name, share := range map[string]func(x, k, n *Node) *Node{
		"(x/K)ⁿ":       func(x, k, n *Node) *Node { return saturating(Pow(Div(x, k), n)) },
		"xⁿ/(Kⁿ + xⁿ)": func(x, k, n *Node) *Node { return Div(Pow(x, n), Add(Pow(k, n), Pow(x, n))) },
		"(K/x)ⁿ":       func(x, k, n *Node) *Node { return Reciprocal(OnePlus(Pow(Div(k, x), n))) },
		"exp log":      func(x, k, n *Node) *Node { return saturating(Exp(Mul(n, Log(Div(x, k))))) },
		"a root":       func(x, k, n *Node) *Node { return saturating(Pow(Sqrt(Div(x, k)), MulScalar(n, 2))) },
		"sigmoid":      func(x, k, n *Node) *Node { return Sigmoid(logOdds(x, k, n)) },
		"tanh":         func(x, k, n *Node) *Node { return DivScalar(OnePlus(Tanh(DivScalar(logOdds(x, k, n), 2))), 2) },
		"softplus":     func(x, k, n *Node) *Node { return OneMinus(Exp(Neg(Softplus(logOdds(x, k, n))))) },
	} {
		for _, rows := range []int{12, 50} { // unrolled, and a loop
			doses, responses := ramp(rows), make([]float64, rows)
			for i, x := range doses {
				responses[i] = 3 / (1 + math.Pow(1.2/x, 0.8))
			}
			fit := must(sumnet.NewLeastSquares([]string{"a", "K", "n"}, func(p []*Node) []*Node {
				return []*Node{Sub(Mul(p[0], share(like(p[0], doses), p[1], p[2])), like(p[0], responses))}
			}))
			for _, n := range []float64{0.3, 0.7, 1, 1.5, 2} {
				x := []float64{2, 0.9, n}
				want := secondOrder(func(p []hyperdual.Number) (sum hyperdual.Number) {
					for i := 1; i < rows; i++ { // the residual at the dose 0 is 0 for all parameters
						u := hyperdual.Exp(hyperdual.Mul(p[2], hyperdual.Log(hyperdual.Scale(1/doses[i], p[1]))))
						u.Real++
						r := hyperdual.Mul(p[0], hyperdual.Inv(u))
						r.Real -= responses[i]
						sum = hyperdual.Add(sum, hyperdual.Mul(r, r))
					}
					return sum
				}, x)
				p := &sumnet.Point{X: x}
				must(p, fit.Evaluate([]*sumnet.Point{p}, sumnet.Hessian))
				wantDigits(t, fmt.Sprint(name, rows, x), slices.Concat([]float64{p.Energy}, p.Gradient, p.Hessian), want)
			}
			end := must(descent.Descend(t.Context(), fit, []float64{1, 1, 1}))[0]
			if !floats.EqualApprox(end.X, []float64{3, 1.2, 0.8}, 1e-8) {
				t.Errorf("%s, %d rows: the fit ends at %+v", name, rows, end)
			}
		}
	}
}

func TestARowThatSpoilsADerivativeIsNamed(t *testing.T) {
	for _, rows := range []int{12, 50} {
		for name, f := range map[string]func(*Node) *Node{
			"value": Reciprocal, "slope": func(x *Node) *Node { return Sqrt(Abs(x)) },
			"curvature": func(x *Node) *Node { return OnePlus(PowScalar(Abs(x), 1.5)) },
		} {
			fit := must(sumnet.NewLeastSquares([]string{"c"}, func(p []*Node) []*Node {
				return []*Node{p[0], f(Sub(like(p[0], ramp(rows)), p[0]))}
			}))
			if _, err := sumnet.At(fit, []float64{1.75}); err == nil || !strings.Contains(err.Error(), "row 8 ") {
				t.Errorf("a bad %s among %d rows gives the error %v", name, rows, err)
			}
		}
	}
}

// interpolate reads a table at fractional positions.
func interpolate(table, position *Node) *Node {
	below := whole(position)
	at := func(index *Node) *Node { return Gather(table, InsertAxes(index, -1)) }
	share := Sub(position, ConvertDType(below, dtypes.Float64))
	return Add(at(below), Mul(share, Sub(at(AddScalar(below, 1)), at(below))))
}

func TestInterpolatingInATable(t *testing.T) {
	squares := make([]float64, 200)
	for i := range squares {
		squares[i] = float64(i * i)
	}
	lookUp := func(x *Node) *Node { return interpolate(like(x, squares), x) }
	p := of1(lookUp, 70.25)
	wantDigits(t, "one entry", []float64{p.Energy, p.Gradient[0], p.Hessian[0]}, []float64{4900 + 141.0/4, 141, 0})
	for _, outside := range []float64{-1.5, 199.5, math.NaN()} {
		if p := of1(lookUp, outside); !math.IsNaN(p.Energy) {
			t.Errorf("at %v, outside the table, the energy is %v", outside, p.Energy)
		}
	}

	// Both the table and the positions depend on parameters, and there are too many rows to spell out.
	const rows, height, shift = 30_000, 2.0, 0.3
	times := ramp(rows)
	for i := range times {
		times[i] /= 50
	}
	fit := must(sumnet.NewLeastSquares([]string{"height", "shift"}, func(p []*Node) []*Node {
		return []*Node{interpolate(Mul(p[0], like(p[0], squares)), Add(like(p[0], times), p[1]))}
	}))
	p = &sumnet.Point{X: []float64{height, shift}}
	must(p, fit.Evaluate([]*sumnet.Point{p}, sumnet.Jacobian))
	for i := 0; i < rows; i += 997 {
		k, share := math.Modf(times[i] + shift)
		wantDigits(t, fmt.Sprint("row ", i), p.Jacobian[2*i:2*i+2], []float64{k*k + share*(2*k+1), height * (2*k + 1)})
	}
}

func TestAnUnlistedOperationMayPrepareData(t *testing.T) {
	for name, prepare := range map[string]func(g *Graph) *Node{
		"Sort":    func(g *Graph) *Node { return Sort(Const(g, []float64{9, 1, 4}), 0, true) },
		"float32": func(g *Graph) *Node { return Square(Const(g, []float32{1, 2, 3})) },
		"bytes":   func(g *Graph) *Node { return Const(g, []uint8{1, 4, 9}) },
		"MaxPool": func(g *Graph) *Node {
			return MaxPool(Const(g, []float64{0, 1, 4, 2, 9, 3})).FullShape().Window(2).Done()
		},
	} {
		p := of1(func(x *Node) *Node {
			data := ConvertDType(prepare(x.Graph()), dtypes.Float64)
			return DotProduct(data, Pow(x, like(x, []float64{0, 1, 2})))
		}, 2)
		wantDigits(t, name, []float64{p.Energy, p.Gradient[0], p.Hessian[0]}, []float64{45, 40, 18})
	}
}
