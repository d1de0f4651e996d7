package autodiff

import (
	"slices"
	"sync"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

type field int

const (
	energyField field = iota
	gradientField
	hessianField
	residualsField
	jacobianField
	fields
)

// An entry says where one stretch of a program's output goes: lane l is added at index at + l·stride of the field.
type entry struct {
	field             field
	at, stride, lanes int

	// squares marks a residual that is followed by its derivatives by these parameters.
	// Together they are added to the gradient 2Jᵀr and to 2JᵀJ, which is quicker outside the graph.
	squares []int
}

// A program is a compiled graph for one mode and one batch size.
type program struct {
	graph      *graph.Graph
	mode       Mode
	dim, batch int
	rows       int
	input      shapes.Shape
	entries    []entry
	inputs     sync.Pool // of *inputs

	// hessianAt locates each entry of the Hessian in the output, if nothing has to be added up.
	hessianAt []int
}

// inputs are buffers that the backend shares with us.
type inputs struct {
	buffers []backends.Buffer
	data    [][]float64
	donate  []bool
	scratch []slope
}

func (p *program) takeInputs() (*inputs, error) {
	if in, ok := p.inputs.Get().(*inputs); ok {
		return in, nil
	}
	in := &inputs{donate: make([]bool, p.dim), scratch: make([]slope, p.dim)}
	for range p.dim {
		buffer, flat, err := backend().NewSharedBuffer(0, p.input)
		if err != nil {
			return nil, err
		}
		in.buffers, in.data = append(in.buffers, buffer), append(in.data, flat.([]float64))
	}
	return in, nil
}

// run evaluates count points, at most one batch.
func (p *program) run(count int, result func(i int) *Result) error {
	in, err := p.takeInputs()
	if err != nil {
		return err
	}
	defer p.inputs.Put(in)
	for i := range count {
		for j, v := range result(i).X {
			in.data[j][i] = v
		}
	}
	for _, column := range in.data {
		clear(column[count:])
	}
	out := p.graph.RunWithBuffers(in.buffers, in.donate, 0)[0]
	buffer, err := out.DonateBuffer(backend(), 0)
	if err != nil {
		return err
	}
	flat, err := backend().BufferData(buffer)
	if err != nil {
		return err
	}
	for i := range count {
		if p.hessianAt != nil {
			p.gather(result(i), flat.([]float64)[i:])
		} else {
			p.unpack(result(i), flat.([]float64)[i:], in.scratch)
		}
	}
	return backend().BufferFinalize(buffer)
}

// gather is unpack for a program that has hessianAt. Its output begins with the energy and the gradient.
func (p *program) gather(r *Result, flat []float64) {
	r.Energy = flat[0]
	gradient, hessian := resized(&r.Gradient, p.dim), resized(&r.Hessian, len(p.hessianAt))
	for i := range gradient {
		gradient[i] = flat[(i+1)*p.batch]
	}
	for i, at := range p.hessianAt {
		hessian[i] = flat[at]
	}
}

// unpack reads one point's results, which lie a batch apart.
func (p *program) unpack(r *Result, flat []float64, scratch []slope) {
	var energy [1]float64
	into := [fields][]float64{energyField: energy[:]}
	if p.mode != Value && p.mode != Rows {
		into[gradientField] = zeroed(&r.Gradient, p.dim)
	}
	switch p.mode {
	case Hessian, GaussNewton:
		into[hessianField] = zeroed(&r.Hessian, p.dim*p.dim)
	case Jacobian:
		into[jacobianField] = zeroed(&r.Jacobian, p.rows*p.dim)
		fallthrough
	case Rows:
		into[residualsField] = zeroed(&r.Residuals, p.rows)
	}
	next := 0
	for k := 0; k < len(p.entries); k++ {
		e := &p.entries[k]
		if e.squares != nil {
			for lane := range e.lanes {
				addSquare(r, e.squares, flat[next+lane*p.batch:], e.lanes*p.batch, scratch)
			}
			k, next = k+len(e.squares), next+(1+len(e.squares))*e.lanes*p.batch
			continue
		}
		dst := into[e.field]
		for lane := range e.lanes {
			dst[e.at+lane*e.stride] += flat[next]
			next += p.batch
		}
	}
	r.Energy = energy[0]
	if h := into[hessianField]; h != nil {
		for i := range p.dim {
			for j, v := range h[i*p.dim : i*p.dim+i] {
				h[j*p.dim+i] = v
			}
		}
	}
}

// A slope is a residual's derivative by one parameter.
type slope struct {
	param int
	value float64
}

// addSquare adds one squared residual to the gradient and the lower triangle.
// The residual is flat[0], and its derivatives follow a stride apart.
func addSquare(r *Result, params []int, flat []float64, stride int, row []slope) {
	dim, n := len(r.Gradient), 0
	for i, param := range params {
		value := flat[(i+1)*stride]
		if value == 0 {
			continue
		}
		row[n] = slope{param, value}
		n++
		value *= 2
		r.Gradient[param] += value * flat[0]
		h := r.Hessian[param*dim : (param+1)*dim]
		for _, s := range row[:n] {
			h[s.param] += value * s.value
		}
	}
}

func resized(s *[]float64, n int) []float64 {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}

func zeroed(s *[]float64, n int) []float64 {
	clear(resized(s, n))
	return *s
}
