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
	terms   *compiler    // in the modes that keep a tape, which have no machine
}

func newCompiled(mode Mode, c *compiler) *compiled {
	list := func(values ...tape.Ref) []machine.Table { return []machine.Table{{Rows: 1, Values: values}} }
	tables := [outputs][]machine.Table{
		energyOutput: list(c.value), residualsOutput: c.residuals, jacobianOutput: c.jacobian,
	}
	if Gradient <= mode && mode <= Jacobian {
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

func (e *compiled) evaluate(n int, result func(i int) *Result) {
	frame := e.machine.Frame()
	defer frame.Release()
	var results [machine.Lanes]*Result
	var points [machine.Lanes][]float64
	for first := 0; first < n; first += machine.Lanes {
		count := min(machine.Lanes, n-first)
		for i := range count {
			results[i] = result(first + i)
			points[i] = results[i].X
		}
		frame.Run(points[:count])
		e.read(frame, results[:count])
	}
}

// read copies what a frame has computed into the results.
func (e *compiled) read(frame *machine.Frame, results []*Result) {
	var energies [machine.Lanes]float64
	var dst [machine.Lanes][]float64
	for output, length := range e.lengths {
		if length == 0 {
			continue
		}
		for i, r := range results {
			switch output {
			case energyOutput:
				dst[i] = energies[i : i+1]
			case gradientOutput:
				dst[i] = resize(&r.Gradient, length)
			case hessianOutput:
				dst[i] = resize(&r.Hessian, length)
			case residualsOutput:
				dst[i] = resize(&r.Residuals, length)
			case jacobianOutput:
				dst[i] = resize(&r.Jacobian, length)
			}
		}
		frame.Read(output, dst[:len(results)])
	}
	for i, r := range results {
		r.Energy = energies[i]
	}
}
