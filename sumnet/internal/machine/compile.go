package machine

import (
	"maps"
	"slices"
	"sync"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// A Table is a stretch of output: the Values for the first of its Rows, then for the second, and so on.
// If there is only one row, the values must not depend on a column, except through a sum.
type Table struct {
	Rows   int
	Values []tape.Ref
}

// A Machine is a compiled tape. It is safe for concurrent use.
type Machine struct {
	registers     int // for results that have one value at a point
	loopRegisters int // for results that have a value in each row
	inputs        []input
	constants     []constant
	stages        []stage
	outputs       [][]table
	frames        sync.Pool
}

type input struct {
	register int32
	index    int
}

type constant struct {
	register int32
	value    float64
}

// A stage computes all that it can without another sum over rows, and then those sums.
type stage struct {
	code []instruction
	sums []*loop
}

// A table is a compiled Table. It has a loop if it has several rows, and otherwise lists the registers to be read.
type table struct {
	registers []int32
	loop      *loop
}

func (t table) len() int {
	if t.loop != nil {
		return t.loop.rows * len(t.loop.results)
	}
	return len(t.registers)
}

// A compiler sorts the instructions of a tape by when they can run.
type compiler struct {
	*tape.Builder
	varies []bool     // whether each result differs from row to row
	kept   []tape.Ref // the results that an output or a loop reads
	loops  []*loop
}

// Compile prepares to compute some outputs of a tape. Each output is a list of tables, laid end to end.
func Compile(t *tape.Builder, outputs [][]Table) *Machine {
	var results []tape.Ref
	for _, output := range slices.Concat(outputs...) {
		results = append(results, output.Values...)
	}
	c := &compiler{Builder: t, varies: make([]bool, len(t.Code))}
	given, work, sums := c.schedule(results)

	m := &Machine{stages: make([]stage, len(work)), outputs: make([][]table, len(outputs))}
	for s, byRows := range sums {
		for _, rows := range slices.Sorted(maps.Keys(byRows)) {
			m.stages[s].sums = append(m.stages[s].sums, c.loop(rows, byRows[rows], true))
		}
	}
	for i, tables := range outputs {
		m.outputs[i] = make([]table, len(tables))
		for j, output := range tables {
			if output.Rows > 1 {
				m.outputs[i][j].loop = c.loop(output.Rows, output.Values, false)
			} else {
				c.kept = append(c.kept, output.Values...)
			}
		}
	}

	as := newAssembler(t.Code, given, slices.Concat(work...), c.kept)
	for s := range work {
		m.stages[s].code = as.assemble(work[s])
	}
	m.registers = int(as.size)
	for _, r := range given {
		switch in := t.Code[r]; in.Op {
		case tape.Input:
			m.inputs = append(m.inputs, input{as.register[r], int(in.A)})
		case tape.Const:
			m.constants = append(m.constants, constant{as.register[r], in.Value})
		}
	}
	for _, l := range c.loops {
		l.connect(as)
		m.loopRegisters = max(m.loopRegisters, l.registers)
	}
	for i, tables := range outputs {
		for j, output := range tables {
			if output.Rows <= 1 {
				m.outputs[i][j].registers = as.registers(output.Values)
			}
		}
	}
	return m
}

// schedule finds what the results need outside of loops. It returns the inputs, constants and sums, which no
// instruction there computes; the instructions of each stage; and the sums of each stage, by their number of rows.
func (c *compiler) schedule(results []tape.Ref) (given []tape.Ref, work [][]tape.Ref, sums []map[int][]tape.Ref) {
	ready := make([]int32, len(c.Code)) // the first stage that may read each result
	for i, needed := range tape.Needed(c.Code, results) {
		if !needed {
			continue
		}
		r, in := tape.Ref(i), c.Code[i]
		c.varies[r] = in.Op == tape.Column
		for _, operand := range in.Operands() {
			ready[r] = max(ready[r], ready[operand])
			c.varies[r] = c.varies[r] || c.varies[operand] && in.Op != tape.Sum
		}
		s := ready[r]
		if int(s) == len(work) {
			work, sums = append(work, nil), append(sums, map[int][]tape.Ref{})
		}
		switch {
		case in.Op == tape.Sum:
			sums[s][int(in.B)] = append(sums[s][int(in.B)], r)
			ready[r]++
			given = append(given, r)
		case in.Op == tape.Input || in.Op == tape.Const:
			given = append(given, r)
		case !c.varies[r]:
			work[s] = append(work[s], r)
		}
	}
	return given, work, sums
}

// Len returns the length of an output.
func (m *Machine) Len(output int) int {
	n := 0
	for _, t := range m.outputs[output] {
		n += t.len()
	}
	return n
}
