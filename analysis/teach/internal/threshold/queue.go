package threshold

import "slices"

// A queue orders the variables by their last conflict, latest first: the
// move-to-front heuristic. Entries that a promotion has left behind are skipped.
type queue struct {
	line   []int // variables, with the front at the end
	place  []int // of each variable in the line
	cursor int   // no open variable stands at or beyond it
}

func (q *queue) add() {
	q.place = append(q.place, len(q.line))
	q.line = append(q.line, len(q.place)-1)
	q.cursor = len(q.line)
}

func (q *queue) reopen(i int) { q.cursor = max(q.cursor, q.place[i]+1) }

// promote moves assigned variables to the front, in the order that they had.
func (q *queue) promote(variables []int) {
	slices.SortFunc(variables, func(i, j int) int { return q.place[i] - q.place[j] })
	for _, i := range variables {
		q.place[i], q.line = len(q.line), append(q.line, i)
	}
	if len(q.line) < 2*len(q.place) {
		return
	}
	kept := q.line[:0]
	for at, i := range q.line {
		if q.place[i] == at {
			q.place[i], kept = len(kept), append(kept, i)
		}
	}
	q.line, q.cursor = kept, len(kept)
}

func (q *queue) first(open func(i int) bool) (int, bool) {
	for ; q.cursor > 0; q.cursor-- {
		if i := q.line[q.cursor-1]; open(i) {
			return i, true
		}
	}
	return 0, false
}
