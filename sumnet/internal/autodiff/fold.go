package autodiff

import (
	"math"
	"sync"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/simplego"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// backend is GoMLX's pure-Go backend behind a constant folder. Callers bring the
// goroutines, so each call runs its operations in sequence.
var backend = sync.OnceValue(func() backends.Backend {
	b, err := simplego.New("ops_sequential")
	if err != nil {
		panic(err) // the configuration is a constant
	}
	return foldingBackend{b}
})

type foldingBackend struct{ backends.Backend }

func (b foldingBackend) Builder(name string) backends.Builder {
	inner := b.Backend.Builder(name)
	return foldingBuilder{inner, &folder{Function: inner.Main(), builder: inner, multiples: map[backends.Value]multiple{}, ranks: map[backends.Value]int{}}}
}

type foldingBuilder struct {
	backends.Builder
	main *folder
}

func (b foldingBuilder) Main() backends.Function { return b.main }

// A folder simplifies arithmetic on its way to the backend. Autodiff leaves a graph
// full of ones, zeros, negations and broadcast constants, and the pure-Go backend
// would run each as a pass over a vector. The folder knows nothing of derivatives:
// it remembers which values are a constant times another, and merges the constants.
// Whatever is no longer needed stays in the graph, where it never runs.
type folder struct {
	backends.Function
	builder   backends.Builder
	multiples map[backends.Value]multiple
	ranks     map[backends.Value]int
}

// A multiple is factor·base, or with no base the constant factor in every entry.
type multiple struct {
	factor float64
	base   backends.Value
}

func (f *folder) read(v backends.Value) multiple {
	if m, ok := f.multiples[v]; ok {
		return m
	}
	return multiple{1, v}
}

// ordered puts two operands in one fixed order, so that the backend sees that x·y is y·x.
func (f *folder) ordered(x, y backends.Value) (backends.Value, backends.Value) {
	for _, v := range []backends.Value{x, y} {
		if f.ranks[v] == 0 {
			f.ranks[v] = len(f.ranks) + 1
		}
	}
	if f.ranks[x] > f.ranks[y] {
		return y, x
	}
	return x, y
}

// emit returns a value of the given shape that equals m.
func (f *folder) emit(m multiple, shape shapes.Shape) (backends.Value, error) {
	if m.factor == 0 {
		m.base = nil
	}
	v, err := m.base, error(nil)
	if m.factor != 1 || m.base == nil {
		v, err = f.Function.Constant([]float64{m.factor})
		if err == nil && m.base != nil {
			v, err = f.Function.Mul(m.base, v)
		}
	}
	if err != nil {
		return nil, err
	}
	if has, _ := f.builder.OpShape(v); has.Rank() < shape.Rank() {
		if v, err = f.Function.BroadcastInDim(v, shape, nil); err != nil || m.base != nil {
			return v, err
		}
	}
	if v != m.base {
		f.multiples[v] = m
	}
	return v, nil
}

// shape returns the shape of a binary operation, and whether it is one that the folder handles.
func (f *folder) shape(x, y backends.Value) (shapes.Shape, bool) {
	a, errA := f.builder.OpShape(x)
	b, errB := f.builder.OpShape(y)
	if a.IsScalar() {
		a, b = b, a
	}
	return a, errA == nil && errB == nil && a.DType == dtypes.Float64 && b.DType == a.DType && (b.IsScalar() || a.Equal(b))
}

func (f *folder) Constant(flat any, dims ...int) (backends.Value, error) {
	if values, ok := flat.([]float64); ok && len(dims) == 0 && len(values) == 1 && !math.IsNaN(values[0]) && !math.IsInf(values[0], 0) {
		return f.emit(multiple{factor: values[0]}, shapes.Make(dtypes.Float64))
	}
	return f.Function.Constant(flat, dims...)
}

func (f *folder) Identity(x backends.Value) (backends.Value, error) { return x, nil }

func (f *folder) Reshape(x backends.Value, dims ...int) (backends.Value, error) {
	v, err := f.Function.Reshape(x, dims...)
	if m := f.read(x); err == nil && m.base == nil {
		f.multiples[v] = m
	}
	return v, err
}

func (f *folder) BroadcastInDim(x backends.Value, shape shapes.Shape, axes []int) (backends.Value, error) {
	if m := f.read(x); m.base == nil {
		return f.emit(m, shape)
	}
	return f.Function.BroadcastInDim(x, shape, axes)
}

func (f *folder) Neg(x backends.Value) (backends.Value, error) {
	shape, ok := f.shape(x, x)
	if !ok {
		return f.Function.Neg(x)
	}
	m := f.read(x)
	return f.emit(multiple{-m.factor, m.base}, shape)
}

func (f *folder) Mul(x, y backends.Value) (v backends.Value, err error) {
	shape, ok := f.shape(x, y)
	if !ok {
		return f.Function.Mul(x, y)
	}
	a, b := f.read(x), f.read(y)
	product := multiple{a.factor * b.factor, a.base}
	if a.base == nil {
		product.base = b.base
	} else if b.base != nil {
		if product.base, err = f.Function.Mul(f.ordered(a.base, b.base)); err != nil {
			return nil, err
		}
	}
	return f.emit(product, shape)
}

func (f *folder) Add(x, y backends.Value) (backends.Value, error) {
	return f.combine(x, y, 1, f.Function.Add)
}

func (f *folder) Sub(x, y backends.Value) (backends.Value, error) {
	return f.combine(x, y, -1, f.Function.Sub)
}

// combine returns x + sign·y, which plain computes without folding.
func (f *folder) combine(x, y backends.Value, sign float64, plain func(x, y backends.Value) (backends.Value, error)) (v backends.Value, err error) {
	shape, ok := f.shape(x, y)
	if !ok {
		return plain(x, y)
	}
	a, b := f.read(x), f.read(y)
	b.factor *= sign
	switch {
	case b.factor == 0:
		return f.emit(a, shape)
	case a.factor == 0:
		return f.emit(b, shape)
	case a.base == b.base:
		return f.emit(multiple{a.factor + b.factor, a.base}, shape)
	case a.base == nil || b.base == nil:
		return plain(x, y)
	}
	// Take out one factor, so that at most one side is scaled, but only if that is exact.
	if math.Abs(b.factor) < math.Abs(a.factor) {
		a, b = b, a
	}
	ratio := b.factor / a.factor
	if fraction, _ := math.Frexp(ratio); math.Abs(fraction) != 0.5 {
		return plain(x, y)
	}
	if v, err = f.emit(multiple{math.Abs(ratio), b.base}, shape); err != nil {
		return nil, err
	}
	if ratio > 0 {
		v, err = f.Function.Add(f.ordered(a.base, v))
	} else {
		v, err = f.Function.Sub(a.base, v)
	}
	if err != nil {
		return nil, err
	}
	return f.emit(multiple{a.factor, v}, shape)
}
