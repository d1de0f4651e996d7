package machine

// A Frame holds the registers in which one goroutine runs a machine.
type Frame struct {
	machine *Machine
	alone   bool      // whether the last run was of one point
	single  []float64 // the registers for one point
	batch   []vector  // the registers for several points
	rows    []vector  // the registers of the loops
}

// Frame returns a frame, which the caller should release after use.
func (m *Machine) Frame() *Frame {
	if f, ok := m.frames.Get().(*Frame); ok {
		return f
	}
	f := &Frame{machine: m, single: make([]float64, m.registers), rows: make([]vector, max(reserved, m.loopRegisters))}
	f.single[one] = 1
	f.rows[one].fill(1)
	for _, c := range m.constants {
		f.single[c.register] = c.value
	}
	return f
}

// Release hands the frame back to its machine.
func (f *Frame) Release() { f.machine.frames.Put(f) }

// at returns the place of a register's value at one of the points.
func (f *Frame) at(register int32, point int) *float64 {
	if f.alone {
		return &f.single[register]
	}
	return &f.batch[register][point]
}

// Run runs the machine at up to [Lanes] points. [Frame.Read] then gives the outputs.
func (f *Frame) Run(points [][]float64) {
	m := f.machine
	f.alone = len(points) == 1
	if !f.alone && f.batch == nil {
		f.batch = make([]vector, m.registers)
		for r, v := range f.single {
			f.batch[r].fill(v)
		}
	}
	for _, in := range m.inputs {
		if f.alone {
			f.single[in.register] = points[0][in.index]
			continue
		}
		lanes := f.batch[in.register][:len(points)]
		for point, x := range points {
			lanes[point] = x[in.index]
		}
	}
	for _, s := range m.stages {
		if f.alone {
			runOne(s.code, f.single)
		} else {
			runLanes(s.code, f.batch, len(points))
		}
		for _, l := range s.sums {
			for point := range points {
				l.sum(f, point)
			}
		}
	}
}

// Read writes an output at each point of the last run to its slice of dst, whose length [Machine.Len] gives.
func (f *Frame) Read(output int, dst [][]float64) {
	at := 0
	for _, t := range f.machine.outputs[output] {
		switch {
		case t.loop != nil:
			for point, into := range dst {
				t.loop.list(f, point, into[at:])
			}
		case f.alone:
			into, single := dst[0][at:][:len(t.registers)], f.single
			for i, r := range t.registers {
				into[i] = single[r]
			}
		default:
			readLanes(t.registers, f.batch, dst, at)
		}
		at += t.len()
	}
}
