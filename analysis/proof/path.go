package proof

import (
	"fmt"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/formula"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// pathAccuracy is how closely the top of a path is enclosed, as a share of the largest energy at a corner.
	pathAccuracy = 1e-7

	// These limits keep the file within the size that can be read back, and its check to about half a minute.
	maxPathNumbers = 50_000
	maxPathWork    = 1e8 // operations × enclosures
)

// Joined proves that the first and the last of the corners are joined below a height. The path is the broken line
// through them all, such as a landscape.Way's, and the certificate's Energy holds the highest energy on it.
//
// That bounds the barrier between the two points from above. It says nothing of other paths, which may be lower.
//
// On each straight piece the energy is a function of one variable t. Over a stretch with the middle m it is at most
// E(m) + E′(m)·(t − m) + ½·E″·(t − m)², with E″ enclosed over the whole stretch; across a kink the plain enclosure
// serves. A stretch is halved until its bound exceeds the highest energy seen at any point by less than 10⁻⁷ of the
// energies at the corners.
func Joined(surface sumnet.Surface, corners [][]float64) (*Certificate, error) {
	o, err := objectiveOf(surface)
	if err != nil {
		return nil, err
	}
	box, err := hullOf(o.params, corners)
	if err != nil {
		return nil, err
	}
	theorem, err := o.provePath(corners)
	if err != nil {
		return nil, err
	}
	c := o.certificate(Path, o.params, box, theorem.Energy)
	for _, corner := range corners {
		c.Corners = append(c.Corners, slices.Clone(corner))
	}
	if _, err := c.Verify(); err != nil {
		return nil, err
	}
	return c, nil
}

// hullOf returns the smallest box that holds the corners of a path, or says what is wrong with them.
func hullOf(names []string, corners [][]float64) (interval.Box, error) {
	if most := maxPathNumbers / max(len(names), 1); len(corners) < 2 || len(corners) > most {
		return nil, fmt.Errorf("a path in %d parameters must have from 2 to %d corners, not %d",
			len(names), most, len(corners))
	}
	var hull interval.Box
	for k, corner := range corners {
		point := interval.Around(corner, 0)
		if err := checkBox(names, point); err != nil {
			return nil, fmt.Errorf("corner %d: %w", k, err)
		}
		for i := range hull {
			point[i] = point[i].Hull(hull[i])
		}
		hull = point
	}
	return hull, nil
}

// verifyPath checks a certificate of a path. Its corners list their coordinates in the order of the box's sides.
func (c *Certificate) verifyPath(o *objective) (*Theorem, error) {
	box, err := c.sides(o.params)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, side := range c.Box {
		names = append(names, side.Name)
	}
	hull, err := hullOf(names, c.Corners)
	if err != nil {
		return nil, err
	}
	order, _ := places(names, o.params) // The box has just these names.
	for i, side := range pick(hull, order) {
		if !box[i].Contains(side) {
			return nil, notProved("the path leaves the box in %s", o.params[i])
		}
	}
	corners := make([][]float64, len(c.Corners))
	for k, corner := range c.Corners {
		corners[k] = pick(corner, order)
	}
	return o.provePath(corners)
}

// provePath encloses the highest energy on a broken line.
func (o *objective) provePath(corners [][]float64) (*Theorem, error) {
	s := summit{top: interval.Interval{Lo: math.Inf(-1), Hi: math.Inf(-1)}}
	energies := make([]interval.Interval, len(corners))
	for k, corner := range corners {
		if s.work += float64(o.energy.Operations() * len(corner)); s.work > maxPathWork {
			return nil, notProved("the path has too many corners for so long a formula")
		}
		if energies[k] = o.energy.Over(interval.Around(corner, 0), 1).Range(); !energies[k].Bounded() {
			return nil, notProved("the energy cannot be bounded at corner %d", k)
		}
		s.top.Lo = max(s.top.Lo, energies[k].Lo)
		s.accuracy = max(s.accuracy, pathAccuracy*energies[k].Abs().Hi, 1e3*energies[k].Width())
	}
	for k := 1; k < len(corners); k++ {
		line := o.energy.Along(corners[k-1], corners[k])
		if !s.cover(line.Workspace(), float64(line.Operations()), interval.Interval{Lo: 0, Hi: 1}) {
			return nil, notProved("the energy cannot be bounded closely between corners %d and %d", k-1, k)
		}
	}
	return &Theorem{
		Energy: s.top,
		Statement: fmt.Sprintf("The first corner, with E in %v, and the last, with E in %v, are joined by a path in the box "+
			"on which E never exceeds %v. Another path may be lower: nothing here bounds the barrier from below.",
			energies[0], energies[len(corners)-1], s.top.Round(8).Hi),
		Steps: []string{
			fmt.Sprintf("The path is the broken line through %d corners, each of which lies in the box.", len(corners)),
			fmt.Sprintf("On each of %d stretches, intervals and Taylor's theorem bound E from above.", s.stretches),
			fmt.Sprintf("At one of its points E is at least %v.", s.top.Round(8).Lo),
		},
	}, nil
}

// A summit is a search, by branch and bound, for the highest energy on a path.
type summit struct {
	top       interval.Interval // from the highest energy seen at a point, to the highest bound on a stretch
	accuracy  float64
	work      float64
	stretches int
}

// cover bounds the energy on a stretch of a line, halving it until no part can be noticeably higher than a point
// already seen. It reports false if that takes too long, as it does at a pole.
func (s *summit) cover(line *formula.Workspace, operations float64, stretch interval.Interval) bool {
	const shortest = 0x1p-45
	if s.work += 2 * operations; s.work > maxPathWork || stretch.Width() < shortest {
		return false
	}
	middle := interval.Point(stretch.Mid())
	at := line.Over(interval.Box{middle}, 1)
	value, slope := at.Range(), at.Gradient(1)[0]
	if !value.Bounded() {
		return false
	}
	s.top.Lo = max(s.top.Lo, value.Lo)

	over := line.Over(interval.Box{stretch}, 2)
	bound := over.Range().Hi
	if curvature := over.Hessian(1)[0][0]; curvature.Bounded() && slope.Bounded() { // They are not, across a kink.
		offset := stretch.Sub(middle)
		bound = min(bound, value.Add(slope.Mul(offset)).Add(curvature.Mul(offset.Square()).Mul(interval.Point(0.5))).Hi)
	}
	if bound <= s.top.Lo+s.accuracy {
		s.top.Hi = max(s.top.Hi, bound)
		s.stretches++
		return true
	}
	return s.cover(line, operations, interval.Interval{Lo: stretch.Lo, Hi: middle.Lo}) &&
		s.cover(line, operations, interval.Interval{Lo: middle.Lo, Hi: stretch.Hi})
}
