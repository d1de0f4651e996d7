package landscape_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/sumnet"
)

// refuteWayDown returns what is wrong with the claim that a lower point is reached from x without climbing, or "".
//
// The claim stands only if a way is built: a polygon from x to the lower point, no sample of which is 1e-8 above x.
// The hints say where to look for its corners, in the order of the way. Nothing about them is trusted.
func refuteWayDown(e *sumnet.Energy, x, lower []float64, hints [][]float64) string {
	if preciseEnergy(e, lower).Cmp(preciseEnergy(e, x)) >= 0 {
		return "it is not lower"
	}
	if _, err := proof.Flat(e, x); err == nil {
		return "intervals prove a flat minimum there"
	}
	b := &basin{energy: e, work: 50_000, tried: map[int]bool{}}
	b.height = b.at(x, sumnet.Value).Energy + 1e-8
	for _, place := range slices.Concat([][]float64{x}, hints) {
		if p := b.at(place, sumnet.Value); p.Energy <= b.height {
			b.stops = append(b.stops, p)
		}
	}
	b.stops = append(b.stops, b.at(lower, sumnet.Value))
	if !b.reaches(len(b.stops) - 1) {
		return "every way that was tried climbs"
	}
	return ""
}

// watched is an energy that notes where it is asked for a Hessian, by one job.
type watched struct {
	*sumnet.Energy
	seen [][]float64
}

func (w *watched) Evaluate(points []*sumnet.Point, order sumnet.Order) error {
	for _, p := range points {
		if order == sumnet.Hessian {
			w.seen = append(w.seen, slices.Clone(p.X))
		}
	}
	return w.Energy.Evaluate(points, order)
}

// A basin is the ground below a height, in which a way is sought from the first stop to the last.
type basin struct {
	energy *sumnet.Energy
	height float64
	stops  []*sumnet.Point
	tried  map[int]bool
	work   int // how many more points may be relaxed
}

func (b *basin) at(x []float64, order sumnet.Order) *sumnet.Point {
	p := &sumnet.Point{X: x}
	if b.energy.Evaluate([]*sumnet.Point{p}, order) != nil || math.IsNaN(p.Energy) {
		p.Energy = math.Inf(1)
	}
	return p
}

// reaches searches depth first for a way to stop k, from the nearest earlier stop, then from ever further ones.
func (b *basin) reaches(k int) bool {
	if k == 0 {
		return true
	}
	b.tried[k] = true
	earlier := make([]int, k)
	for i := range earlier {
		earlier[i] = i
	}
	distance := func(i int) float64 { return floats.Distance(b.stops[i].X, b.stops[k].X, 2) }
	slices.SortFunc(earlier, func(i, j int) int { return cmp.Compare(distance(i), distance(j)) })
	var from []int
	for rank := 1; rank <= k; rank *= 2 {
		from = append(from, earlier[rank-1])
	}
	return slices.ContainsFunc(from, func(i int) bool {
		return !b.tried[i] && b.joins(b.stops[i], b.stops[k], 14) && b.reaches(i)
	})
}

// joins reports whether the straight line from p to q stays in the basin, or does once it is bent at enough midpoints.
func (b *basin) joins(p, q *sumnet.Point, bends int) bool {
	line, straight := floats.SubTo(make([]float64, len(p.X)), q.X, p.X), true
	for share := 1.0 / 32; share < 1 && straight; share += 1.0 / 32 {
		straight = b.at(floats.AddScaledTo(make([]float64, len(line)), p.X, share, line), sumnet.Value).Energy <= b.height
	}
	if straight || bends == 0 {
		return straight
	}
	// The middle of the line may be high on a saturated wall, so the valley's midpoint is approached along secants.
	middle, heading := p, line
	for left, stride := 0.5, 0.5; left > 0; b.work-- {
		if stride < 1e-7 || b.work < 0 {
			return false
		}
		stride = min(stride, left)
		guess := floats.AddScaledTo(make([]float64, len(line)), middle.X, stride, heading)
		if next := b.relaxed(guess, line, max(p.Energy, q.Energy)+1e-11); next.Energy <= b.height {
			heading = floats.SubTo(guess, next.X, middle.X)
			floats.Scale(1/stride, heading)
			middle, left, stride = next, left-stride, 2*stride
		} else {
			stride /= 4
		}
	}
	return b.joins(p, middle, bends-1) && b.joins(middle, q, bends-1)
}

// relaxed moves a copy of x across a line by Levenberg–Marquardt steps, until its energy is low enough.
func (b *basin) relaxed(x, line []float64, enough float64) *sumnet.Point {
	n, length, p := len(x), floats.Norm(line, 2), b.at(slices.Clone(x), sumnet.GaussNewton)
	for damping, k := 1.0, 0; k < 80 && p.Energy > enough && p.Finite(); k++ {
		h := mat.NewSymDense(n, slices.Clone(p.Hessian))
		h.SymRankOne(h, 1e3*(1+damping)/(length*length), mat.NewVecDense(n, line))
		for i := range n {
			h.SetSym(i, i, h.At(i, i)*(1+1e-14)+damping)
		}
		var factor mat.Cholesky
		var step mat.VecDense
		if damping *= 4; !factor.Factorize(h) {
			continue
		}
		_ = factor.SolveVecTo(&step, mat.NewVecDense(n, p.Gradient)) // It only warns of stiffness, and the energy decides.
		next := b.at(floats.SubTo(make([]float64, n), p.X, step.RawVector().Data), sumnet.GaussNewton)
		if next.Energy < p.Energy && floats.Distance(next.X, x, 2) < 0.7*length {
			p, damping = next, damping/40
		}
	}
	return p
}

func TestTheRefuterRefutesFalseWaysDown(t *testing.T) {
	e, l := figure1[sumnet.Patterns], math.Log(9)
	trap, solution := falseMinima(t)["an idle unit"].x[:9], []float64{2 * l, -4 * l, 40, 20, 2 * l, 20, l, 70, 30}
	for want, way := range map[string][2][]float64{
		"climbs": {trap, solution}, "not lower": {solution, trap}, "flat minimum": {{0, 2, 0, 1, -2, 1, 0, 2, 2}, solution},
	} {
		// The hints are as tempting as can be: descents from all along the straight line.
		line, hints := floats.SubTo(make([]float64, 9), way[1], way[0]), [][]float64(nil)
		for share := 0.0; share < 1; share += 0.05 {
			start := floats.AddScaledTo(make([]float64, 9), way[0], share, line)
			hints = append(hints, ok(descent.Descend(t.Context(), e, start))[0].X)
		}
		if got := refuteWayDown(e, way[0], way[1], hints); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
