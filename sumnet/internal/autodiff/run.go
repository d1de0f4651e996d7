package autodiff

import (
	"github.com/sumlab-go/sumlab/internal/tape"
	"github.com/sumlab-go/sumlab/sumnet/internal/machine"
)

// The outputs of a compiled mode, which match the fields of a Result.
const (
	energyOutput = iota
	gradientOutput
	hessianOutput
	residualsOutput
	jacobianOutput
	outputs
)

// compiled is a mode that runs on the machine.
type compiled struct {
	machine *machine.Machine
	lengths [outputs]int // 0 for what the mode does not compute
}

func newCompiled(mode Mode, c *compiler) *compiled {
	list := func(values ...tape.Ref) []machine.Table { return []machine.Table{{Rows: 1, Values: values}} }
	tables := [outputs][]machine.Table{
		energyOutput: list(c.value), residualsOutput: c.residuals, jacobianOutput: c.jacobian,
	}
	if mode != Value && mode != Rows {
		tables[gradientOutput] = list(c.gradient...)
	}
	if mode == Hessian || mode == GaussNewton {
		tables[hessianOutput] = list(c.hessian...)
	}
	e := &compiled{machine: machine.Compile(&c.Builder, tables[:])}
	for output := range e.lengths {
		e.lengths[output] = e.machine.Len(output)
	}
	return e
}

func (e *compiled) evaluate(n int, result func(i int) *Result) error {
	frame := e.machine.Frame()
	defer frame.Release()
	var points [machine.Lanes][]float64
	for first := 0; first < n; first += machine.Lanes {
		count := min(machine.Lanes, n-first)
		for i := range count {
			points[i] = result(first + i).X
		}
		frame.Run(points[:count])
		for i := range count {
			e.read(frame, i, result(first+i))
		}
	}
	return nil
}

func (e *compiled) read(frame *machine.Frame, point int, r *Result) {
	var energy [1]float64
	frame.Read(energyOutput, point, energy[:])
	r.Energy = energy[0]
	for output, field := range [outputs]*[]float64{nil, &r.Gradient, &r.Hessian, &r.Residuals, &r.Jacobian} {
		if field != nil && e.lengths[output] > 0 {
			frame.Read(output, point, resize(field, e.lengths[output]))
		}
	}
}
