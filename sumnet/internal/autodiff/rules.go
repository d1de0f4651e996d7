package autodiff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// A rule is one step of the chain rule. It gets a node n with its inputs, and the derivative v of the final result by
// that node. It returns the derivative by each input, or nil where that is zero.
type rule func(n, v *graph.Node, in []*graph.Node) []*graph.Node

// GoMLX keeps its rules in one public table for the whole process. The entries that are added here pass every graph
// that is not this package's on to GoMLX's own rule, so a program's other graphs are differentiated as before.
func init() {
	rules := map[graph.NodeType]rule{
		// GoMLX has rules for these, but they fail on ordinary inputs.
		graph.NodeTypeDiv:          quotientRule,
		graph.NodeTypePow:          powerRule,
		graph.NodeTypeLogistic:     logisticRule,
		graph.NodeTypeTanh:         tanhRule,
		graph.NodeTypeMax:          choiceRule,
		graph.NodeTypeMin:          choiceRule,
		graph.NodeTypeWhere:        whereRule,
		graph.NodeTypeConvertDType: conversionRule,
		graph.NodeTypeReduceWindow: windowRule,
		graph.NodeTypeScatterSum:   scatterRule,
		graph.NodeTypeReduceMax:    extremeRule,
		graph.NodeTypeReduceMin:    extremeRule,

		// It has none for these.
		graph.NodeTypeIdentity:      identityRule,
		graph.NodeTypeExpm1:         expm1Rule,
		graph.NodeTypeRsqrt:         rsqrtRule,
		graph.NodeTypeAtan2:         atan2Rule,
		graph.NodeTypeRem:           remainderRule,
		graph.NodeTypeClamp:         clampRule,
		graph.NodeTypeReduceProduct: productRule,
		graph.NodeTypePad:           padRule,
		graph.NodeTypeReverse:       reverseRule,
	}
	for _, steps := range []graph.NodeType{
		graph.NodeTypeFloor, graph.NodeTypeCeil, graph.NodeTypeRound, graph.NodeTypeIsFinite, graph.NodeTypeIsNaN,
		graph.NodeTypeEqual, graph.NodeTypeNotEqual, graph.NodeTypeLessThan, graph.NodeTypeLessOrEqual,
		graph.NodeTypeGreaterThan, graph.NodeTypeGreaterOrEqual, graph.NodeTypeArgMinMax,
	} {
		rules[steps] = stepRule
	}
	for _, operation := range slices.Concat(gatedOperations, idiomOperations) {
		if _, listed := rules[operation]; !listed {
			rules[operation] = nil // GoMLX's rule serves, where no gate or idiom comes first.
		}
	}
	for operation, ours := range rules {
		theirs := graph.VJPRegistration[operation]
		graph.VJPRegistration[operation] = func(n *graph.Node, v []*graph.Node, shape shapes.Shape) []*graph.Node {
			if Owns(n.Graph()) {
				if slices.Contains(gatedOperations, operation) {
					v = []*graph.Node{gate{pinned, n}.on(v[0])}
				}
				if special := idiomRule(n); special != nil {
					return special(n, v[0], n.Inputs())
				}
				if ours != nil {
					return ours(n, v[0], n.Inputs())
				}
			}
			if theirs == nil {
				panic(fmt.Errorf("GoMLX defines no gradient for %s", operation))
			}
			return theirs(n, v, shape)
		}
	}
}

// unbroadcast gives each derivative the shape of its input, by summing over the axes along which that was repeated.
func unbroadcast(in []*graph.Node, derivatives ...*graph.Node) []*graph.Node {
	for i, d := range derivatives {
		if d.Shape().Equal(in[i].Shape()) {
			continue
		}
		var axes []int
		for axis, size := range d.Shape().Dimensions {
			if in[i].IsScalar() || in[i].Shape().Dimensions[axis] != size {
				axes = append(axes, axis)
			}
		}
		derivatives[i] = graph.ReshapeWithShape(graph.ReduceSum(d, axes...), in[i].Shape())
	}
	return derivatives
}

// quotientRule takes the derivative of a/b by b as −(v/b)·(a/b). GoMLX takes −v·(a/b²), where b² overflows long before
// the result does and leaves a plausible 0: log(1 + eˣ) then has the second derivative 1 at x = 360.
func quotientRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	byA := graph.Mul(v, graph.Reciprocal(in[1]))
	return unbroadcast(in, byA, graph.Neg(graph.Mul(byA, n)))
}

// powerRule takes the derivative of aᵇ by a in one of two forms. The usual b·aᵇ⁻¹ underflows too early if b is small,
// like GoMLX's quotient. And b·aᵇ/a fails at a = 0, and its own derivative cancels if b is near 1.
// The derivative by b is aᵇ·log a, which tends to 0 with a.
func powerRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	a, b := graph.BroadcastToShape(in[0], n.Shape()), graph.BroadcastToShape(in[1], n.Shape())
	lowered := graph.Mul(v, graph.Mul(b, graph.Pow(a, graph.AddScalar(b, -1))))
	divided := graph.Mul(graph.Mul(graph.Mul(v, n), b), graph.Reciprocal(a))
	byA := graph.Where(graph.LessThan(b, graph.Scalar(n.Graph(), n.DType(), 0.5)), divided, lowered)
	nonzero := graph.Where(graph.IsPositive(graph.Abs(a)), a, graph.OnesLike(a))
	return unbroadcast(in, byA, graph.Mul(graph.Mul(v, n), graph.Log(nonzero)))
}

// logisticRule takes σ′ as σ(x)·σ(−x). GoMLX takes σ·(1 − σ), which is 0.1% off at x = 30 and zero at x = 40.
func logisticRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	return bySlope(n, v, func() (slope, logSlope *graph.Node) {
		on, off := n, graph.Logistic(graph.Neg(in[0]))
		return graph.Mul(on, off), graph.Sub(off, on)
	})
}

// tanhRule takes tanh′ as 4·σ(2x)·σ(−2x). GoMLX takes 1 − tanh², which is zero at x = 20.
func tanhRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	return bySlope(n, v, func() (slope, logSlope *graph.Node) {
		twice := graph.MulScalar(in[0], 2)
		return graph.MulScalar(graph.Mul(graph.Logistic(twice), graph.Logistic(graph.Neg(twice))), 4), graph.MulScalar(n, -2)
	})
}

// bySlope applies the chain rule to a function f of one input, given f′ and the derivative of log f′. The slope is
// built once, and is given the derivative f′·(log f′)′, which all columns of a Hessian can share.
func bySlope(n, v *graph.Node, build func() (slope, logSlope *graph.Node)) []*graph.Node {
	slopes := recorderOf(n).slopes
	if slopes[n] == nil {
		slope, logSlope := build()
		// A node takes a rule of its own only by way of an identity, so one is added and taken away again.
		carrier := graph.IdentityWithCustomGradient(n.Inputs()[0], func(_, v *graph.Node) *graph.Node {
			return graph.Mul(v, graph.Mul(slopes[n], logSlope))
		})
		slopes[n] = graph.Add(graph.StopGradient(slope), graph.Sub(carrier, graph.StopGradient(carrier)))
	}
	return []*graph.Node{graph.Mul(v, slopes[n])}
}

// split gives the derivative to one side where the condition holds, and to the other elsewhere. The side that does
// not get it is cut off by a choice and not by a factor of 0, so it may be undefined.
func split(condition, v *graph.Node) (yes, no *graph.Node) {
	zero := graph.ZerosLike(v)
	return graph.Where(condition, v, zero), graph.Where(condition, zero, v)
}

func whereRule(_, v *graph.Node, in []*graph.Node) []*graph.Node {
	yes, no := split(in[0], v)
	g := gate{isolated, in[0]}
	return append([]*graph.Node{nil}, unbroadcast(in[1:], g.on(yes), g.on(no))...)
}

// choiceRule serves Max and Min. In a tie it takes the side on which the first input is the larger.
func choiceRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	first, second := split(graph.GreaterOrEqual(in[0], in[1]), v)
	if n.Type() == graph.NodeTypeMin {
		first, second = second, first
	}
	return unbroadcast(in, first, second)
}

// conversionRule knows that a whole number is constant between its jumps. GoMLX converts the derivative too,
// and so gives x − float(int(x)) the slope 0.
func conversionRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	if !n.DType().IsFloat() || !in[0].DType().IsFloat() {
		return stepRule(n, v, in)
	}
	return []*graph.Node{graph.ConvertDType(v, in[0].DType())}
}

func identityRule(_, v *graph.Node, _ []*graph.Node) []*graph.Node { return []*graph.Node{v} }

// stepRule serves the functions that are constant between their jumps.
func stepRule(_, _ *graph.Node, in []*graph.Node) []*graph.Node { return make([]*graph.Node, len(in)) }

func expm1Rule(_, v *graph.Node, in []*graph.Node) []*graph.Node {
	return []*graph.Node{graph.Mul(v, graph.Exp(in[0]))}
}

func rsqrtRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	return []*graph.Node{graph.Div(graph.Mul(v, graph.MulScalar(n, -0.5)), in[0])}
}

func atan2Rule(_, v *graph.Node, in []*graph.Node) []*graph.Node {
	// The angle does not change with the scale, so both coordinates are scaled to where their squares cannot overflow.
	scale := graph.StopGradient(graph.Max(graph.Abs(in[0]), graph.Abs(in[1])))
	y, x := graph.Div(in[0], scale), graph.Div(in[1], scale)
	v = graph.Div(graph.Div(v, scale), graph.Add(graph.Square(x), graph.Square(y)))
	return unbroadcast(in, graph.Mul(v, x), graph.Neg(graph.Mul(v, y)))
}

// remainderRule uses that the remainder is a − k·b, for a whole number k that stays the same between the jumps.
func remainderRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	k := graph.Round(graph.Div(graph.Sub(in[0], n), in[1]))
	return unbroadcast(in, v, graph.Neg(graph.Mul(v, k)))
}

// clampRule gives the whole derivative to the input that comes out. At a bound, that is the clamped value.
func clampRule(_, v *graph.Node, in []*graph.Node) []*graph.Node {
	top, rest := split(graph.GreaterThan(graph.Max(in[0], in[1]), in[2]), v)
	bottom, inside := split(graph.BroadcastToDims(graph.LessThan(in[1], in[0]), v.Shape().Dimensions...), rest)
	return unbroadcast(in, bottom, inside, top)
}

// productRule spells out the product as multiplications of halves, and has GoMLX differentiate those.
// The shorter rule, to divide the product by each factor, fails where a factor is 0.
func productRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	x := graph.Identity(in[0]) // v may depend on the input, but not on this copy
	product := x
	for _, axis := range reducedAxes(n) {
		for size := x.Shape().Dimensions[axis]; size > 1; size = (size + 1) / 2 {
			part := func(from, to int) *graph.Node { return graph.SliceAxis(product, axis, graph.AxisRange(from, to)) }
			half := size / 2
			factors := []*graph.Node{graph.Mul(part(0, half), part(half, 2*half))}
			if size%2 == 1 {
				factors = append(factors, part(size-1, size))
			}
			product = graph.Concatenate(factors, axis)
		}
	}
	return graph.Gradient(graph.ReduceAllSum(graph.Mul(graph.ReshapeWithShape(product, n.Shape()), v)), x)
}

// extremeRule shares the derivative of a maximum or a minimum equally among the entries that attain it. GoMLX gives
// all of it to each, so that the larger of x and x would have the slope 2.
func extremeRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	axes, kept := reducedAxes(n), in[0].Shape().Clone()
	for _, axis := range axes {
		kept.Dimensions[axis] = 1
	}
	spread := func(x *graph.Node) *graph.Node {
		return graph.BroadcastToShape(graph.ReshapeWithShape(x, kept), in[0].Shape())
	}
	attains := graph.GreaterOrEqual(in[0], spread(n))
	if n.Type() == graph.NodeTypeReduceMin {
		attains = graph.LessOrEqual(in[0], spread(n))
	}
	share, _ := split(attains, spread(graph.Div(v, graph.ReduceSum(graph.ConvertDType(attains, n.DType()), axes...))))
	return []*graph.Node{share}
}

// padRule cuts the padding off again. Padding is the derivative of Slice, and so of every use of one entry of a vector.
func padRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	pads := settingsOf[[]backends.PadAxis](n)
	var ranges []graph.SliceAxisSpec
	for axis, size := range n.Shape().Dimensions {
		pad := padOf(pads, axis)
		if pad.Start < 0 || pad.End < 0 {
			panic(Mistake{errors.New("the operation Pad has no derivative in a surface if it is negative; use Slice")})
		}
		ranges = append(ranges, graph.AxisRange(pad.Start, size-pad.End).Stride(pad.Interior+1))
	}
	filled := graph.Pad(graph.ZerosLike(in[0]), graph.OnesLike(in[1]), pads...)
	return []*graph.Node{graph.Slice(v, ranges...), graph.ReduceAllSum(graph.Mul(v, filled))}
}

func reverseRule(n, v *graph.Node, _ []*graph.Node) []*graph.Node {
	return []*graph.Node{graph.Reverse(v, settingsOf[[]int](n)...)}
}

// scatterRule gathers from where the updates went. GoMLX's rule assumes that each update is a whole row,
// which is not so in the derivative of GatherSlices.
func scatterRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	k, sizes := settingsOf[lookup](n), slices.Repeat([]int{1}, n.Rank())
	place(sizes, otherAxes(n.Rank(), k.collapsed), pick(in[2].Shape().Dimensions, k.windowAxes))
	byUpdates := graph.BackendGather(v, in[1], k.vectorAxis, k.windowAxes, k.collapsed, k.indexed, sizes, false)
	return []*graph.Node{v, nil, byUpdates}
}

// windowRule differentiates sums over a sliding window, such as CumSum, by the same sum with mirrored padding.
// GoMLX's rule uses a convolution, which has no place on a tape.
func windowRule(n, v *graph.Node, _ []*graph.Node) []*graph.Node {
	w := settingsOf[window](n)
	if !w.slidingSum() {
		panic(Mistake{errors.New("the operation ReduceWindow (pooling) has a derivative in a surface " +
			"only for sums with stride 1")})
	}
	mirrored := make([][2]int, len(w.sizes))
	for axis, size := range w.sizes {
		pad := w.padding(axis)
		mirrored[axis] = [2]int{size - 1 - pad[0], size - 1 - pad[1]}
	}
	return []*graph.Node{graph.SumPool(v).FullShape().WindowPerAxis(w.sizes...).PaddingPerDim(mirrored).Strides(1).Done()}
}

// slidingSum reports whether the window adds up, and moves by one entry at a time.
func (w window) slidingSum() bool {
	return w.reduction == backends.ReduceOpSum && !w.dilated && len(w.strides) == len(w.sizes) &&
		!slices.ContainsFunc(w.strides, func(stride int) bool { return stride != 1 })
}

func (w window) padding(axis int) [2]int {
	if axis < len(w.paddings) {
		return w.paddings[axis]
	}
	return [2]int{}
}

func padOf(pads []backends.PadAxis, axis int) backends.PadAxis {
	if axis < len(pads) {
		return pads[axis]
	}
	return backends.PadAxis{}
}

// reducedAxes returns the axes that a reduction runs over. Naming none means all.
func reducedAxes(n *graph.Node) []int {
	if axes := settingsOf[[]int](n); len(axes) > 0 {
		return axes
	}
	return All(n.Inputs()[0].Rank())
}
