package machine

import "github.com/sumlab-go/sumlab/internal/tape"

// A loop computes some results for every row of a table, at one point. It has registers of its own, whose lanes
// hold a block of consecutive rows.
type loop struct {
	rows      int
	registers int
	code      []instruction
	columns   []column
	shared    []link // values that are the same in every row
	results   []link
}

type column struct {
	register int32
	values   []float64
}

// A link is a result of the tape, with its registers inside and outside of a loop.
type link struct {
	result          tape.Ref
	inside, outside int32
}

// loop compiles a loop. Its results are either sums over the rows, or values that are wanted for each row.
func (c *compiler) loop(rows int, results []tape.Ref, sums bool) *loop {
	needed, computed := make([]bool, len(c.Code)), make([]bool, len(c.Code))
	for _, r := range results {
		needed[r], computed[r] = true, sums
	}
	for r := len(c.Code) - 1; r >= 0; r-- {
		if needed[r] && c.varies[r] && c.Code[r].Op != tape.Column {
			computed[r] = true
		}
		if computed[r] {
			for _, operand := range c.Code[r].Operands() {
				needed[operand] = true
			}
		}
	}
	var given, work []tape.Ref
	for r := range tape.Ref(len(c.Code)) {
		if computed[r] {
			work = append(work, r)
		} else if needed[r] {
			given = append(given, r)
		}
	}

	as := newAssembler(c.Code, given, work, results)
	l := &loop{rows: rows, code: as.assemble(work)}
	l.registers = int(as.size)
	for _, r := range given {
		if in := c.Code[r]; in.Op == tape.Column {
			l.columns = append(l.columns, column{as.register[r], c.Columns[in.A]})
		} else {
			l.shared, c.kept = append(l.shared, link{result: r, inside: as.register[r]}), append(c.kept, r)
		}
	}
	for _, r := range results {
		l.results = append(l.results, link{result: r, inside: as.register[r]})
	}
	c.loops = append(c.loops, l)
	return l
}

// connect fills in the registers outside of the loop, once they are known.
func (l *loop) connect(outside *assembler) {
	for _, links := range [][]link{l.shared, l.results} {
		for i := range links {
			links[i].outside = outside.register[links[i].result]
		}
	}
}

// enter gives the loop the values that it reads from outside, at one of the frame's points.
func (l *loop) enter(f *Frame, point int) {
	for _, s := range l.shared {
		f.rows[s.inside].fill(*f.at(s.outside, point))
	}
}

// block runs the loop's code on count rows, of which the first is given.
func (l *loop) block(f *Frame, first, count int) {
	for _, c := range l.columns {
		copy(f.rows[c.register][:], c.values[first:first+count])
	}
	runLanes(l.code, f.rows, count)
}

// sum adds up the results over all rows. Each lane keeps a sum of its own until the end.
func (l *loop) sum(f *Frame, point int) {
	l.enter(f, point)
	for _, r := range l.results {
		f.rows[r.inside] = vector{}
	}
	// The rows that do not fill a block go first, since it is then easy to undo what the spare lanes have added.
	odd := l.rows % Lanes
	if odd > 0 {
		l.block(f, 0, odd)
		for _, r := range l.results {
			clear(f.rows[r.inside][odd:])
		}
	}
	for first := odd; first < l.rows; first += Lanes {
		l.block(f, first, Lanes)
	}
	for _, r := range l.results {
		*f.at(r.outside, point) = f.rows[r.inside].sum()
	}
}

// list writes the results of each row in turn.
func (l *loop) list(f *Frame, point int, dst []float64) {
	l.enter(f, point)
	for first := 0; first < l.rows; first += Lanes {
		count := min(Lanes, l.rows-first)
		l.block(f, first, count)
		for lane := range count {
			for i, r := range l.results {
				dst[i] = f.rows[r.inside][lane]
			}
			dst = dst[len(l.results):]
		}
	}
}
