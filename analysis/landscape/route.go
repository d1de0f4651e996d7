package landscape

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
)

// A Basin is a set of minima that can reach each other without rising above its
// energy. It is a single minimum, or the two smaller basins that a pass joins.
type Basin struct {
	Energy float64
	Lowest int     // its lowest minimum, as an index in Terrain.Minima
	Parts  []Basin // none or two, that with the lowest minimum first
	Pass   int     // the pass that joins the parts, as an index in Terrain.Passes
}

// Basins returns the disconnectivity graph (Becker and Karplus, 1997): the tree in
// which minima join as the energy rises. There is one tree if the passes found
// connect all the minima, and otherwise one for each connected part, lowest first.
func (t Terrain) Basins() ([]Basin, error) {
	basins, root := make([]Basin, len(t.Minima)), make([]int, len(t.Minima))
	for i, m := range t.Minima {
		basins[i], root[i] = Basin{Energy: m.Energy, Lowest: i}, i
	}
	find := func(i int) int {
		for ; root[i] != i; i = root[i] {
			root[i] = root[root[i]]
		}
		return i
	}
	if !slices.IsSortedFunc(t.Passes, func(a, b Pass) int { return cmp.Compare(a.Energy, b.Energy) }) {
		return nil, errors.New("the terrain's passes are not sorted by energy")
	}
	for k, p := range t.Passes {
		if err := t.checkMinima(p.From, p.To); err != nil {
			return nil, fmt.Errorf("pass %d: %w", k, err)
		}
		if a, b := min(find(p.From), find(p.To)), max(find(p.From), find(p.To)); a != b {
			basins[a], root[b] = Basin{Energy: p.Energy, Lowest: a, Parts: []Basin{basins[a], basins[b]}, Pass: k}, a
		}
	}
	return slices.DeleteFunc(basins, func(b Basin) bool { return root[b.Lowest] != b.Lowest }), nil
}

func (t Terrain) checkMinima(i, j int) error {
	if min(i, j) < 0 || max(i, j) >= len(t.Minima) {
		return fmt.Errorf("the terrain has %d minima, counted from 0, so it cannot join %d and %d", len(t.Minima), i, j)
	}
	return nil
}

// Route returns the passes on a way between two minima, in order. Its highest pass
// is as low as the terrain allows, and of such ways it crosses the fewest.
//
// The passes join up only as far as copies are the same: their coordinates are not aligned with each other.
func (t Terrain) Route(from, to int) ([]Pass, error) {
	if _, err := t.Basins(); err != nil {
		return nil, err
	}
	if err := t.checkMinima(from, to); err != nil {
		return nil, err
	}
	n := sort.Search(len(t.Passes)+1, func(n int) bool { return t.walk(t.Passes[:n], from, to) != nil })
	if n > len(t.Passes) {
		return nil, fmt.Errorf("the passes found do not connect minima %d and %d", from, to)
	}
	return t.walk(t.Passes[:n], from, to), nil
}

// walk returns the fewest of the given passes that lead from one minimum to another, or nil if none do.
func (t Terrain) walk(passes []Pass, from, to int) []Pass {
	exits := make([][]Pass, len(t.Minima))
	for _, p := range passes {
		exits[p.From], exits[p.To] = append(exits[p.From], p), append(exits[p.To], p)
	}
	onward := map[int]Pass{to: {}}
	for queue := []int{to}; len(queue) > 0; queue = queue[1:] {
		for _, p := range exits[queue[0]] {
			if _, seen := onward[p.beyond(queue[0])]; !seen {
				onward[p.beyond(queue[0])], queue = p, append(queue, p.beyond(queue[0]))
			}
		}
	}
	if _, reached := onward[from]; !reached {
		return nil
	}
	route := []Pass{}
	for ; from != to; from = onward[from].beyond(from) {
		route = append(route, onward[from])
	}
	return route
}

// beyond returns the minimum on the other side of the pass.
func (p Pass) beyond(minimum int) int { return p.From + p.To - minimum }
