package landscape

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A symmetry maps each stationary point to copies of itself. Seven atoms can be numbered in 5,040 ways,
// so a search that took every copy for a new point would never get past the first minimum.

// An invariant returns numbers that are the same for a point and its copies, and differ for other points.
type invariant func(x []float64) ([]float64, error)

// invariantOf returns the invariant for the symmetry that the surface is seen to have, or nil if there is none.
// It looks for the symmetry near the given minimum.
func invariantOf(p *descent.Probe, s sumnet.Surface, minimum Stop) invariant {
	if n, ok := sumnet.As[sumnet.Neural](s); ok {
		return answersOf(n)
	}
	for _, c := range []cluster{{3, false}, {3, true}, {2, false}, {2, true}} {
		if c.describes(p, minimum) {
			return c.distances
		}
	}
	return nil
}

// answersOf returns a network's outputs on every example. Permuting or negating hidden units changes none of them.
func answersOf(n sumnet.Neural) invariant {
	outputs := n.Network().Outputs()
	return func(x []float64) (answers []float64, err error) {
		states, err := n.States(x)
		if err != nil {
			return nil, err
		}
		for _, unit := range outputs {
			answers = append(answers, states[unit].Activity...)
		}
		return answers, nil
	}
}

// A cluster is a way to read a point as the places of atoms.
type cluster struct {
	axes   int  // 3 for atoms in space, and 2 for atoms in a plane
	byAxis bool // the order is x1 x2 … y1 y2 …, and not x1 y1 … x2 y2 …
}

// at returns the index, in a point of the given length, of one coordinate of one atom.
func (c cluster) at(length, atom, axis int) int {
	if c.byAxis {
		return axis*length/c.axes + atom
	}
	return atom*c.axes + axis
}

// describes reports whether the energy stays the same when these atoms are turned together. At the minimum
// itself that could be chance, so the atoms are shaken first, and the change that this makes sets the scale.
func (c cluster) describes(p *descent.Probe, minimum Stop) bool {
	n := len(minimum.X)
	if minimum.Flat == 0 || n%c.axes != 0 || n < 3*c.axes {
		return false
	}
	shaken := displaced(minimum.X, 0.01*floats.Norm(minimum.X, 2), randomHeading(rand.New(rand.NewPCG(0, 0)), n))
	turned := slices.Clone(shaken)
	for axis := range c.axes - 1 {
		sin, cos := math.Sincos(float64(1 + axis))
		for atom := range n / c.axes {
			i, j := c.at(n, atom, axis), c.at(n, atom, axis+1)
			turned[i], turned[j] = cos*turned[i]-sin*turned[j], sin*turned[i]+cos*turned[j]
		}
	}
	before, after := &sumnet.Point{X: shaken}, &sumnet.Point{X: turned}
	p.Evaluate(sumnet.Value, before, after)
	return math.Abs(after.Energy-before.Energy) < 1e-6*math.Abs(before.Energy-minimum.Energy)
}

// distances returns the distances between atoms in ascending order. Moving, turning, mirroring or
// renumbering the atoms changes none of them.
func (c cluster) distances(x []float64) (distances []float64, _ error) {
	for a := range len(x) / c.axes {
		for b := range a {
			distance := 0.0
			for axis := range c.axes {
				distance = math.Hypot(distance, x[c.at(len(x), a, axis)]-x[c.at(len(x), b, axis)])
			}
			distances = append(distances, distance)
		}
	}
	slices.Sort(distances)
	return distances, nil
}

// A catalogue holds stationary points, one for each set of copies. Copies have the same energy,
// so it keeps them in order of energy, and few need comparing.
type catalogue struct {
	same      func(a, b []float64) bool // the caller's rule, or nil
	invariant invariant                 // the default rule, or nil
	noise     float64                   // the difference of energies that may be rounding, even near E = 0
	entries   []*entry
}

type entry struct {
	Stop
	invariants []float64
	number     int // for the catalogue's owner to set
}

// maxSlides limits how many valleys of one energy a point is tried against. A periodic surface has thousands.
const maxSlides = 8

// add returns the entry of the stop, and makes one if the catalogue has no copy of it yet.
func (c *catalogue) add(p *descent.Probe, stop Stop) (e *entry, isNew bool, err error) {
	e = &entry{Stop: stop}
	from := func(energy float64) int {
		i, _ := slices.BinarySearchFunc(c.entries, energy, func(e *entry, energy float64) int {
			return cmp.Compare(e.Energy, energy)
		})
		return i
	}
	noise, near := c.noise+1e-10*math.Abs(stop.Energy), samePlaceWithin(stop.X)
	level := c.entries[from(stop.Energy-noise):from(math.Nextafter(stop.Energy+noise, math.Inf(1)))]
	for _, old := range level {
		if floats.Distance(old.X, stop.X, 2) < near {
			return old, false, nil
		}
	}
	if c.invariant != nil {
		if e.invariants, err = c.invariant(stop.X); err != nil {
			return nil, false, err
		}
	}
	level = slices.DeleteFunc(slices.Clone(level), func(old *entry) bool { return old.Flat != stop.Flat })
	for _, old := range level {
		if c.same != nil && c.same(slices.Clone(old.X), slices.Clone(stop.X)) ||
			c.invariant != nil && floats.EqualApprox(old.invariants, e.invariants, 1e-5) {
			return old, false, nil
		}
	}
	if old := inOneValley(p, stop, level); old != nil {
		return old, false, nil
	}
	c.entries = slices.Insert(c.entries, from(stop.Energy), e)
	return e, true, nil
}

// inOneValley returns the candidate that the stop can slide to along its zero modes, or nil if there is none.
func inOneValley(p *descent.Probe, stop Stop, candidates []*entry) *entry {
	if stop.Flat == 0 || len(candidates) == 0 {
		return nil
	}
	v, across := valleyAt(continuation.Fixed(p.Evaluate), stop.X, stop.Flat), map[*entry]float64{}
	if len(v.start.ZeroModes) == 0 {
		return nil
	}
	for _, e := range candidates {
		way := displaced(e.X, -1, stop.X)
		across[e] = floats.Distance(way, v.start.Along(way), 2)
	}
	slices.SortStableFunc(candidates, func(a, b *entry) int { return cmp.Compare(across[a], across[b]) })
	for _, e := range candidates[:min(len(candidates), maxSlides)] {
		if v.reaches(e.X) {
			return e
		}
	}
	return nil
}
