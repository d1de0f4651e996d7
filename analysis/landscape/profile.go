package landscape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Path is a sequence of points with their energies. An energy that is not finite is left as it is.
type Path struct {
	Name     string
	Points   [][]float64
	Energies []float64
}

// PathOf evaluates the energy at each of the points.
func PathOf(ctx context.Context, s sumnet.Surface, name string, points [][]float64) (Path, error) {
	if err := checkPlaces(s, points...); err != nil {
		return Path{}, err
	}
	path := Path{Name: name}
	for chunk := range slices.Chunk(points, 512) {
		if err := ctx.Err(); err != nil {
			return Path{}, err
		}
		batch := pointsAt(chunk)
		if err := s.Evaluate(batch, sumnet.Value); err != nil {
			return Path{}, err
		}
		for _, p := range batch {
			path.Points, path.Energies = append(path.Points, p.X), append(path.Energies, p.Energy)
		}
		progress.Report(ctx, len(path.Points), len(points))
	}
	return path, nil
}

// Distances returns how far along the path each point lies.
func (p Path) Distances() []float64 {
	distances := make([]float64, len(p.Points))
	for i := 1; i < len(distances); i++ {
		distances[i] = distances[i-1] + floats.Distance(p.Points[i-1], p.Points[i], 2)
	}
	return distances
}

// Peak returns the highest energy on the path: NaN if any is, and −Inf for no points.
func (p Path) Peak() float64 { return slices.Max(append([]float64{math.Inf(-1)}, p.Energies...)) }

// peaks returns the indices of the inner points that are above their neighbours, the highest first.
func (p Path) peaks() (peaks []int) {
	for i := 1; i < len(p.Energies)-1; i++ {
		if p.Energies[i] > p.Energies[i-1] && p.Energies[i] >= p.Energies[i+1] {
			peaks = append(peaks, i)
		}
	}
	slices.SortStableFunc(peaks, func(i, j int) int { return cmp.Compare(p.Energies[j], p.Energies[i]) })
	return peaks
}

// A Profile is the energy along a line or a curve, whose parameter is T.
type Profile struct {
	Path
	T []float64

	// PerExample[k][i] is the energy of one example of Terms[k] at point i. Both are
	// nil unless the surface has examples, as a [sumnet.Energy] does.
	Terms      []sumnet.Term
	PerExample [][]float64
}

// profileSteps is how finely a profile is sampled.
const profileSteps = 240

// Along returns the energy on the straight line between two points, or on the broken line through more.
// T is the share of its length, from 0 to 1. Samples are closer together at the highest peaks.
//
// A profile has about 240 samples, so a ridge narrower than their spacing can be missed.
func Along(ctx context.Context, s sumnet.Surface, corners ...[]float64) (Profile, error) {
	profile, err := brokenLine(ctx, s, corners)
	if err != nil {
		return Profile{}, err
	}
	return profile.byExample(ctx, s)
}

// AlongCurve returns the energy at curve(t) as t goes from one value to another.
func AlongCurve(
	ctx context.Context, s sumnet.Surface, from, to float64, curve func(t float64) []float64,
) (Profile, error) {
	if curve == nil {
		return Profile{}, errors.New("there is no curve")
	}
	if length := math.Abs(to - from); !(length > 0) || math.IsInf(length, 0) {
		return Profile{}, fmt.Errorf("a curve must run between two different finite values of t, not from %v to %v", from, to)
	}
	ts := floats.Span(make([]float64, profileSteps+1), from, to)
	points := make([][]float64, len(ts))
	for i, t := range ts {
		points[i] = slices.Clone(curve(t))
	}
	path, err := PathOf(ctx, s, "", points)
	if err != nil {
		return Profile{}, err
	}
	return Profile{Path: path, T: ts}.byExample(ctx, s)
}

// brokenLine samples the straight pieces between the corners, and then their peaks more finely.
func brokenLine(ctx context.Context, s sumnet.Surface, corners [][]float64) (Profile, error) {
	if err := checkPlaces(s, corners...); err != nil {
		return Profile{}, err
	}
	along := Path{Points: corners}.Distances()
	length := along[len(along)-1]
	if length == 0 || math.IsInf(length, 0) {
		return Profile{}, errors.New("a line needs two different points, a finite distance apart")
	}
	points, ts := [][]float64{corners[0]}, []float64{0}
	for i := 1; i < len(corners); i++ {
		steps := math.Ceil((along[i] - along[i-1]) / length * profileSteps)
		for k := 1.0; k <= steps; k++ {
			points = append(points, partWay(corners[i-1], corners[i], k/steps))
			ts = append(ts, ((1-k/steps)*along[i-1]+k/steps*along[i])/length)
		}
	}
	path, err := PathOf(ctx, s, "", points)
	profile := Profile{Path: path, T: ts}
	for round := 0; round < 2 && err == nil; round++ {
		err = profile.sharpenPeaks(ctx, s)
	}
	return profile, err
}

// sharpenPeaks samples a broken line more finely on both sides of its three highest
// peaks. A barrier is read off them, and samples alone would put it too low.
func (p *Profile) sharpenPeaks(ctx context.Context, s sumnet.Surface) error {
	const extra = 7
	var gaps []int // gap i lies before sample i
	peaks := p.peaks()
	for _, i := range peaks[:min(len(peaks), 3)] {
		gaps = append(gaps, i, i+1)
	}
	if gaps == nil {
		return nil
	}
	slices.Sort(gaps)
	var points [][]float64
	var ts []float64
	for _, i := range gaps {
		for k := 1.0; k <= extra; k++ {
			share := k / (extra + 1)
			points, ts = append(points, partWay(p.Points[i-1], p.Points[i], share)), append(ts, (1-share)*p.T[i-1]+share*p.T[i])
		}
	}
	path, err := PathOf(ctx, s, "", points)
	if err != nil {
		return err
	}
	for k, i := range slices.Backward(gaps) {
		from, to := k*extra, (k+1)*extra
		p.T = slices.Insert(p.T, i, ts[from:to]...)
		p.Points = slices.Insert(p.Points, i, points[from:to]...)
		p.Energies = slices.Insert(p.Energies, i, path.Energies[from:to]...)
	}
	return nil
}

// byExample adds the energy of each example at every point, if the surface has examples.
func (p Profile) byExample(ctx context.Context, s sumnet.Surface) (Profile, error) {
	examples, ok := sumnet.As[sumnet.Neural](s)
	if !ok {
		return p, nil
	}
	p.Terms = examples.Terms()
	p.PerExample = make([][]float64, len(p.Terms))
	for i, x := range p.Points {
		energies, err := examples.PerExample(x)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return Profile{}, err
		}
		for k, e := range energies {
			p.PerExample[k] = append(p.PerExample[k], e)
		}
		progress.Report(ctx, i+1, len(p.Points))
	}
	return p, nil
}
