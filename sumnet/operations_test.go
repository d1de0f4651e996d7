package sumnet_test

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/backends/simplego"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph" //nolint:staticcheck // GoMLX is meant to be read without its prefix
	"github.com/gomlx/gomlx/pkg/core/shapes"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/sumnet"
)

type formula = func(p []*Node) *Node

func vector(p []*Node) *Node { return Stack(p, 0) }

// matrix is 3 × 2, and has no symmetry that could hide a wrong index.
func matrix(p []*Node) *Node { return Stack([]*Node{vector(p), Sin(MulScalar(vector(p), 3))}, 1) }

func onVector(f func(*Node) *Node) formula { return func(p []*Node) *Node { return f(vector(p)) } }
func onMatrix(f func(*Node) *Node) formula { return func(p []*Node) *Node { return f(matrix(p)) } }

// onPair gives a binary operation a scalar on either side, and two tensors of which one must be repeated.
func onPair(f func(a, b *Node) *Node) formula {
	return func(p []*Node) *Node {
		x := AddScalar(matrix(p), 1.1)
		return Concatenate([]*Node{f(x, p[1]), f(p[2], x), f(x, Reshape(vector(p), 3, 1))}, 0)
	}
}

func onComparison(f func(a, b *Node) *Node) formula {
	return onMatrix(func(x *Node) *Node {
		holds := f(Floor(MulScalar(x, 2)), OnesLike(x))
		return Add(Where(holds, Sin(x), Square(x)), Mul(x, ConvertDType(holds, x.DType())))
	})
}

func onTruths(f func(a, b *Node) *Node) formula {
	return onComparison(func(a, b *Node) *Node { return f(GreaterOrEqual(a, b), LessOrEqual(a, b)) })
}

func alongAxes(f func(x *Node, axes ...int) *Node) formula {
	return onMatrix(func(x *Node) *Node { return Concatenate([]*Node{f(x, 0), f(x, 1), Reshape(f(x), 1)}, 0) })
}

func whole(x *Node) *Node { return ConvertDType(x, dtypes.Int32) }

// operations holds a use of each operation that docs/surfaces.md lists.
var operations = map[string]formula{
	"Neg": onMatrix(Neg), "Abs": onMatrix(Abs), "Sign": onMatrix(Sign), "Square": onMatrix(Square),
	"Reciprocal": onMatrix(Reciprocal), "Sqrt": onVector(Sqrt), "Rsqrt": onVector(Rsqrt), "Exp": onMatrix(Exp),
	"Expm1": onMatrix(Expm1), "Log": onVector(Log), "Log1p": onVector(Log1p), "Sin": onMatrix(Sin),
	"Cos": onMatrix(Cos), "Tanh": onMatrix(Tanh), "Erf": onMatrix(Erf), "Sigmoid": onMatrix(Sigmoid),
	"Softplus": onMatrix(Softplus), "Floor": onMatrix(Floor), "Ceil": onMatrix(Ceil), "Round": onMatrix(Round),
	"Identity": onMatrix(Identity), "OneMinus": onMatrix(OneMinus),

	"Add": onPair(Add), "Sub": onPair(Sub), "Mul": onPair(Mul), "Div": onPair(Div), "Pow": onPair(Pow),
	"Mod": onPair(Mod), "Min": onPair(Min), "Max": onPair(Max), "Atan2": onPair(Atan2),
	"LogAddExp":  func(p []*Node) *Node { return LogAddExp(p[0], p[1]) },
	"PowScalar":  onMatrix(func(x *Node) *Node { return Add(PowScalar(x, 5), PowScalar(x, -2)) }),
	"Clamp":      func(p []*Node) *Node { return Clamp(p[0], matrix(p), MulScalar(p[1], 1.1)) },
	"Clip":       func(p []*Node) *Node { return Clip(p[1], p[0], p[2]) },
	"ClipScalar": onMatrix(func(x *Node) *Node { return ClipScalar(x, 0, 0.8) }),

	"Equal": onComparison(Equal), "NotEqual": onComparison(NotEqual), "LessThan": onComparison(LessThan),
	"LessOrEqual": onComparison(LessOrEqual), "GreaterThan": onComparison(GreaterThan),
	"GreaterOrEqual": onComparison(GreaterOrEqual), "LogicalAnd": onTruths(LogicalAnd),
	"LogicalOr": onTruths(LogicalOr), "LogicalXor": onTruths(LogicalXor),
	"LogicalNot": onComparison(func(a, b *Node) *Node { return LogicalNot(LessThan(a, b)) }),
	"IsFinite":   onComparison(func(a, _ *Node) *Node { return IsFinite(Log(a)) }),
	"IsNaN":      onComparison(func(a, _ *Node) *Node { return IsNaN(Log(a)) }),

	"ReduceSum": alongAxes(ReduceSum), "ReduceMean": alongAxes(ReduceMean), "ReduceMax": alongAxes(ReduceMax),
	"ReduceMin": alongAxes(ReduceMin), "ReduceMultiply": alongAxes(ReduceMultiply),
	"ReduceVariance": alongAxes(ReduceVariance),
	"L1Norm":         onMatrix(func(x *Node) *Node { return L1Norm(x) }),
	"L2Norm":         onMatrix(func(x *Node) *Node { return L2Norm(x, 1) }),
	"L2NormSquare":   onMatrix(func(x *Node) *Node { return L2NormSquare(x) }),
	"L2Normalize":    onMatrix(func(x *Node) *Node { return L2Normalize(x, 0) }),
	"Softmax":        onMatrix(func(x *Node) *Node { return Softmax(x, 0) }),
	"LogSoftmax":     onMatrix(func(x *Node) *Node { return LogSoftmax(x) }),
	"CumSum":         onMatrix(func(x *Node) *Node { return CumSum(x, 0) }),

	"MatMul":     func(p []*Node) *Node { return MatMul(Transpose(matrix(p), 0, 1), vector(p)) },
	"DotProduct": onVector(func(x *Node) *Node { return DotProduct(x, Sin(x)) }),
	"Einsum":     onMatrix(func(x *Node) *Node { return Einsum("ib,jb->bji", x, Exp(x)) }),

	"Slice":   onMatrix(func(x *Node) *Node { return Slice(x, AxisRange().Stride(2), AxisElem(1)) }),
	"Split":   onMatrix(func(x *Node) *Node { return Split(x, 0, 3)[1] }),
	"Reverse": onMatrix(func(x *Node) *Node { return Reverse(x, 0) }),
	"Pad": func(p []*Node) *Node {
		return Pad(matrix(p), p[1], PadAxis{Start: 1, Interior: 2}, PadAxis{End: 2})
	},
	"TransposeAllAxes": onMatrix(func(x *Node) *Node { return TransposeAllAxes(Stack([]*Node{x, Exp(x)}, 0), 1, 2, 0) }),
	"BroadcastToDims":  onVector(func(x *Node) *Node { return BroadcastToDims(Reshape(x, 1, 3), 2, 3) }),
	"Iota":             onMatrix(func(x *Node) *Node { return Mul(x, Iota(x.Graph(), x.Shape(), 0)) }),
	"Gather":           onMatrix(func(x *Node) *Node { return Gather(x, Const(x.Graph(), [][]int{{2}, {0}, {2}})) }),
	"GatherSlices": onMatrix(func(x *Node) *Node {
		return GatherSlices(x, []int{0}, Const(x.Graph(), [][]int{{1}, {0}}), []int{2}, false)
	}),
	"ScatterSum": onMatrix(func(x *Node) *Node {
		return ScatterSum(Exp(x), Const(x.Graph(), [][]int{{2}, {0}, {2}}), x, false, false)
	}),
	"OneHot":                onVector(func(x *Node) *Node { return Mul(x, OneHot(Const(x.Graph(), 1), 3, x.DType())) }),
	"TakeLowerTriangular":   onMatrix(func(x *Node) *Node { return TakeLowerTriangular(x, 0) }),
	"ShiftWithScalar":       onMatrix(func(x *Node) *Node { return ShiftWithScalar(x, 0, ShiftDirLeft, 1, 2) }),
	"ConsecutiveDifference": onMatrix(func(x *Node) *Node { return ConsecutiveDifference(x, 0, false) }),
	"ArgMin":                onMatrix(func(x *Node) *Node { return Mul(OneHot(ArgMin(x, 1), 2, x.DType()), x) }),
	"ConvertDType": onMatrix(func(x *Node) *Node {
		return Mul(x, ConvertDType(DivScalar(whole(MulScalar(x, 9)), 2), x.DType()))
	}),
	"ScatterSum, by a parameter": onMatrix(func(x *Node) *Node {
		return ScatterSum(Exp(x), Reshape(ArgMax(x, 1), 3, 1), x, false, false)
	}),
	"Gather, by two indices": onMatrix(func(x *Node) *Node {
		return Gather(x, Stack([]*Node{ArgMax(x, 0), ArgMin(Slice(x, AxisRange(0, 2)), 1)}, 1))
	}),
	"ArgMax": onVector(func(x *Node) *Node { return Gather(x, Reshape(ArgMax(x, 0), 1, 1)) }),
}

// blend turns any tensor into a scalar in which every entry has its own weight and curvature.
func blend(f formula) formula {
	return func(p []*Node) *Node {
		x := f(p)
		weights := AddScalar(IotaFull(x.Graph(), x.Shape()), 1)
		return Mul(p[0], ReduceAllSum(Sin(Add(Mul(x, DivScalar(weights, 7)), weights))))
	}
}

func TestTheManualListsTheOperations(t *testing.T) {
	page := string(must(os.ReadFile("../docs/surfaces.md")))
	for name := range operations {
		if name, _, _ = strings.Cut(name, ","); !strings.Contains(page, "`"+name+"`") {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestEveryListedOperationHasTwoDerivatives(t *testing.T) {
	for name, f := range operations {
		t.Run(name, func(t *testing.T) { checkOperation(t, f) })
	}
}

// Along an axis of more than 32 entries, one instruction stands for every row. That is right only while the rows
// are summed or kept apart. Each of these mixes them in another way, which the compiler has to notice.
func TestOperationsThatMixTheRowsOfALongAxis(t *testing.T) {
	const rows = 36
	for name, f := range map[string]func(x *Node) *Node{
		"ReduceMax":      func(x *Node) *Node { return ReduceMax(x, 0) },
		"ReduceMultiply": func(x *Node) *Node { return ReduceMultiply(OnePlus(DivScalar(x, 9)), 0) },
		"ReduceVariance": func(x *Node) *Node { return ReduceVariance(x, 0) },
		"Softmax":        func(x *Node) *Node { return Softmax(x, 0) },
		"CumSum":         func(x *Node) *Node { return CumSum(DivScalar(x, 9), 0) },
		"Reverse":        func(x *Node) *Node { return Reverse(x, 0) },
		"Slice":          func(x *Node) *Node { return Slice(x, AxisRange(2), AxisRange()) },
		"Shift":          func(x *Node) *Node { return ShiftWithScalar(x, 0, ShiftDirLeft, 1, 2) },
		"Concatenate":    func(x *Node) *Node { return Concatenate([]*Node{x, Sin(x)}, 0) },
		"Gather":         func(x *Node) *Node { return Gather(x, Const(x.Graph(), [][]int{{35}, {4}})) },
		"Gather by a parameter": func(x *Node) *Node {
			return Gather(Slice(x, AxisRange(0, 5), AxisRange()), whole(MulScalar(Abs(Slice(x, AxisRange(), AxisElem(0))), 4.3)))
		},
		"GatherSlices by a parameter": func(x *Node) *Node {
			return GatherSlices(x, []int{0}, whole(MulScalar(Abs(Slice(x, AxisRange(3, 6), AxisElem(0))), 20)), []int{3}, false)
		},
		"Transpose":       func(x *Node) *Node { return Transpose(x, 0, 1) },
		"Reshape, flat":   func(x *Node) *Node { return Reshape(x, 2*rows) },
		"Reshape, across": func(x *Node) *Node { return Reshape(x, 2, rows) },
		"every pair":      func(x *Node) *Node { return DivScalar(Einsum("ib,jb->ij", x, Cos(x)), 200) },
	} {
		t.Run(name, func(t *testing.T) {
			checkOperation(t, func(p []*Node) *Node {
				times := DivScalar(Iota(p[0].Graph(), shapes.Make(dtypes.Float64, rows), 0), rows)
				return f(Stack([]*Node{Sin(Mul(p[0], MulScalar(times, 7))), Mul(p[1], Exp(Neg(Mul(p[2], times))))}, 1))
			})
		})
	}
}

// checkOperation compares the value with GoMLX's own, and the derivatives with finite differences, which know none
// of the rules.
func checkOperation(t *testing.T, f formula) {
	x := []float64{0.35, 0.83, 1.27}
	s, err := sumnet.NewSurface([]string{"a", "b", "c"}, blend(f))
	if err != nil {
		t.Fatal(err)
	}
	p := must(sumnet.At(s, x))
	want := MustExecOnce(must(simplego.New("")), blend(f), x[0], x[1], x[2]).Value().(float64)
	agree(t, "energy", []float64{p.Energy}, []float64{want})
	agree(t, "the program for proofs", must(sumnet.Program(s)).Run(x), []float64{want})

	differences := mat.NewDense(4, 3, nil)
	fd.Jacobian(differences, func(y, x []float64) {
		q := must(sumnet.At(s, x))
		y[0] = q.Energy
		copy(y[1:], q.Gradient)
	}, x, &fd.JacobianSettings{Formula: fd.Central, Step: 1e-6})
	if got := slices.Concat(p.Gradient, p.Hessian); !floats.EqualApprox(got, differences.RawMatrix().Data, 1e-6) {
		t.Errorf("the gradient and the Hessian are\n%v, but differences give\n%v", got, differences.RawMatrix().Data)
	}
}

func TestAnOperationWithoutDerivativesIsRefusedAtOnceByName(t *testing.T) {
	for name, f := range map[string]formula{
		"operation Sort": onVector(func(x *Node) *Node { return Sort(x, 0, true) }),
		"ReduceWindow":   onVector(func(x *Node) *Node { return MaxPool(x).FullShape().Window(2).Done() }),
		"operation DynamicSlice": onVector(func(x *Node) *Node {
			return DynamicSlice(x, []*Node{Const(x.Graph(), 1)}, []int{1})
		}),
		"type Float32": onVector(func(x *Node) *Node {
			return ConvertDType(Square(ConvertDType(x, dtypes.Float32)), dtypes.Float64)
		}),
		"operation FFT":          onVector(func(x *Node) *Node { return Abs(RealFFT(x)) }),
		"Gather has the index 3": onVector(func(x *Node) *Node { return Gather(x, Const(x.Graph(), [][]int{{3}})) }),
	} {
		_, err := sumnet.NewSurface([]string{"a", "b", "c"}, blend(f))
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gives the error %v", name, err)
		}
	}
}

// of1 evaluates a function of one parameter to second order.
func of1(f func(x *Node) *Node, x float64) *sumnet.Point {
	p := &sumnet.Point{X: []float64{x}}
	s := must(sumnet.NewSurface([]string{"x"}, func(p []*Node) *Node { return f(p[0]) }))
	return must(p, s.Evaluate([]*sumnet.Point{p}, sumnet.Hessian))
}

func TestOverflowIsRightOrVisible(t *testing.T) {
	// Far to the right, each of these is a straight line to within 1e-20.
	for name, c := range map[string]struct {
		f            func(x *Node) *Node
		slope, level float64
	}{
		"log(1 + eˣ)":       {func(x *Node) *Node { return Log(OnePlus(Exp(x))) }, 1, 0},
		"log1p(eˣ)":         {func(x *Node) *Node { return Log1p(Exp(x)) }, 1, 0},
		"log(eˣ + e⁻ˣ)":     {func(x *Node) *Node { return Log(Add(Exp(x), Exp(Neg(x)))) }, 1, 0},
		"log(e⁻ˣ)":          {func(x *Node) *Node { return Log(Exp(Neg(x))) }, -1, 0},
		"log √(1 + eˣ)":     {func(x *Node) *Node { return Log(Sqrt(OnePlus(Exp(x)))) }, 0.5, 0},
		"log rsqrt(1 + eˣ)": {func(x *Node) *Node { return Log(Rsqrt(OnePlus(Exp(x)))) }, -0.5, 0},
		"log(1/(1 + eˣ))":   {func(x *Node) *Node { return Log(Reciprocal(OnePlus(Exp(x)))) }, -1, 0},
		"log((1 + eˣ)^−1)":  {func(x *Node) *Node { return Log(PowScalar(OnePlus(Exp(x)), -1)) }, -1, 0},
		"log((1 + eˣ)^0.3)": {func(x *Node) *Node { return Log(PowScalar(OnePlus(Exp(x)), 0.3)) }, 0.3, 0},
		"log σ(−x)":         {func(x *Node) *Node { return Log(sumnet.Sigmoid(Neg(x))) }, -1, 0},
		"eˣ/(1 + eˣ)":       {func(x *Node) *Node { return Div(Exp(x), OnePlus(Exp(x))) }, 0, 1},
		"atan2(eˣ, eˣ)":     {func(x *Node) *Node { return Atan2(Exp(x), Exp(x)) }, 0, math.Pi / 4},
		"softplus":          {Softplus, 1, 0},
	} {
		for _, x := range []float64{50, 200, 250, 360, 372, 400, 500, 700, 709, 710, 740, 800, 1e5} {
			p := of1(c.f, x)
			got, want := []float64{p.Energy, p.Gradient[0], p.Hessian[0]}, []float64{c.level + c.slope*x, c.slope, 0}
			if (p.Finite() || x <= 700) && !floats.EqualApprox(got, want, 1e-12) {
				t.Errorf("%s at %v has the value and derivatives %v, want %v", name, x, got, want)
			}
		}
	}
}

func TestSimplifyingKeepsANaN(t *testing.T) {
	for name, f := range map[string]func(nan *Node) *Node{
		"0·x":    func(x *Node) *Node { return MulScalar(x, 0) },
		"x − x":  func(x *Node) *Node { return Sub(x, x) },
		"−x + x": func(x *Node) *Node { return Add(Neg(x), x) },
		"0/x":    func(x *Node) *Node { return Div(ZerosLike(x), x) },
		"sign":   Sign,
		"max":    func(x *Node) *Node { return MaxScalar(x, 0) },
		"σ":      sumnet.Sigmoid,
		"a column of zeros": func(x *Node) *Node {
			return ReduceAllSum(Mul(x, Zeros(x.Graph(), shapes.Make(dtypes.Float64, 100))))
		},
	} {
		if p := of1(func(x *Node) *Node { return f(Log(x)) }, -1); !math.IsNaN(p.Energy) {
			t.Errorf("%s of a NaN is %v", name, p.Energy)
		}
	}
}

func TestDerivativesAtZero(t *testing.T) {
	for name, c := range map[string]struct {
		f    func(x *Node) *Node
		want []float64
	}{
		"x¹":       {func(x *Node) *Node { return PowScalar(x, 1) }, []float64{0, 1, 0}},
		"x²":       {func(x *Node) *Node { return PowScalar(x, 2) }, []float64{0, 0, 2}},
		"0^(x+2)":  {func(x *Node) *Node { return Pow(ZerosLike(x), AddScalar(x, 2)) }, []float64{0, 0, 0}},
		"softplus": {Softplus, []float64{math.Ln2, 0.5, 0.25}},

		"max of equals": {func(x *Node) *Node { return ReduceAllMax(vector([]*Node{Exp(x), x, Exp(x)})) },
			[]float64{1, 1, 1}},
		"min of equals": {func(x *Node) *Node { return ReduceAllMin(vector([]*Node{x, x, x})) }, []float64{0, 1, 0}},
		"x·x·(x+3)": {func(x *Node) *Node { return ReduceAllMultiply(vector([]*Node{x, x, AddScalar(x, 3)})) },
			[]float64{0, 0, 6}},
	} {
		p := of1(c.f, 0)
		agree(t, name, []float64{p.Energy, p.Gradient[0], p.Hessian[0]}, c.want)
	}
}

// A surface may hold derivatives of its own, as |∇E|² does. Its Hessian then needs the third derivative of σ.
func TestASurfaceMayDifferentiate(t *testing.T) {
	p := of1(func(x *Node) *Node { return Gradient(sumnet.Sigmoid(x), x)[0] }, 0.7)
	s := 1 / (1 + math.Exp(-0.7))
	slope := s * (1 - s)
	agree(t, "σ′, σ″ and σ‴", []float64{p.Energy, p.Gradient[0], p.Hessian[0]},
		[]float64{slope, slope * (1 - 2*s), slope * (1 - 6*slope)})
}

func TestDataThatChangeUnderASurfaceAreNoticed(t *testing.T) {
	k := 1.0
	s := must(sumnet.NewSurface([]string{"x"}, func(p []*Node) *Node { return MulScalar(p[0], k) }))
	k = 2 // The surface has not been used yet, so this still counts.
	p := []*sumnet.Point{{X: []float64{3}}}
	if err := s.Evaluate(p, sumnet.Value); err != nil || p[0].Energy != 6 {
		t.Fatalf("the energy is %v, and the error %v", p[0].Energy, err)
	}
	k = 5
	if err := s.Evaluate(p, sumnet.Gradient); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("the gradient is %v, and the error %v", p[0].Gradient, err)
	}
}

func TestOtherGraphsKeepTheirRules(t *testing.T) {
	slope := func(f func(*Node) *Node) float64 {
		derivative := func(x *Node) *Node { return Gradient(f(x), x)[0] }
		return MustExecOnce(must(simplego.New("")), derivative, 40.0).Value().(float64)
	}
	if got := slope(Sigmoid); got != 0 {
		t.Errorf("GoMLX's own σ′(40) has changed from 0 to %v", got)
	}
	agree(t, "our σ′(40) over e⁻⁴⁰", []float64{slope(sumnet.Sigmoid) / math.Exp(-40)}, []float64{1})
}
