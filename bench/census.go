//go:build linux

package main

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	sharedStarts = 1000
	sameLevel    = 1e-5

	// A start has converged if no part of its gradient is above flatEnough, or if its
	// energy is within lowEnough of 0, which is approached and never reached.
	flatEnough = 1e-6
	lowEnough  = 1e-8
)

func (b *bench) census() error {
	j := job{Points: thePoints(sharedStarts, 9), Starts: sharedStarts}
	rate := func(r result) float64 { return sharedStarts / b.each(r) }
	tolerances := []float64{1e-8, 1e-12} // SciPy's default, and one nearer to ours
	measurements := []measurement{b.ours("descend", 1, j), b.ours("census", 1, j)}
	for _, j.Tolerance = range tolerances {
		measurements = append(measurements, b.peer("census", j))
	}
	results, err := inTurns(3, b.each, measurements...)
	if err != nil {
		return err
	}
	descents, census := results[0], results[1]
	ours, err := countConverged(descents.Points)
	if err != nil {
		return err
	}
	line("sumlab, descent alone", "%.0f starts/s, %d of %d converged", rate(descents), ours, sharedStarts)
	line("sumlab, census with classification", "%.0f starts/s", rate(census))
	for i, scipy := range results[2:] {
		theirs, err := countConverged(scipy.Points)
		if err := errors.Join(err, checkLevels(descents.Points, scipy.Points)); err != nil {
			return err
		}
		line(fmt.Sprintf("SciPy lm, tolerances %g", tolerances[i]), "%.0f starts/s, %d of %d converged",
			rate(scipy), theirs, sharedStarts)
		aim := "60×"
		if ours < theirs {
			aim += "; void, since fewer of ours converged"
		}
		ratio("descent alone against that", rate(descents)/rate(scipy), aim)
		ratio("census with classification against that", rate(census)/rate(scipy), aim)
	}
	return nil
}

// countConverged judges the end points of either side by one rule, and checks the
// energies that were reported for them.
func countConverged(ends []sumnet.Point) (int, error) {
	energy, err := energyOf(0)
	if err != nil {
		return 0, err
	}
	points := make([]*sumnet.Point, len(ends))
	for i, end := range ends {
		points[i] = &sumnet.Point{X: end.X}
	}
	if err := energy.Evaluate(points, sumnet.Gradient); err != nil {
		return 0, err
	}
	converged := 0
	for i, p := range points {
		// SciPy's steps are not capped, and at huge weights rounding shows.
		if !(math.Abs(p.Energy-ends[i].Energy) <= 1e-12*max(1, floats.Norm(p.X, 1))) {
			return 0, fmt.Errorf("the energy at %v is %v, and was reported as %v", p.X, p.Energy, ends[i].Energy)
		}
		if floats.Norm(p.Gradient, math.Inf(1)) <= flatEnough || p.Energy <= lowEnough {
			converged++
		}
	}
	return converged, nil
}

// checkLevels checks that each side finds every level on which a tenth of the other's
// starts end. Single starts may part ways, because the two take different steps.
func checkLevels(ours, theirs []sumnet.Point) error {
	for _, sides := range [][2][]sumnet.Point{{ours, theirs}, {theirs, ours}} {
		for _, p := range sides[0] {
			near := func(q sumnet.Point) bool { return math.Abs(p.Energy-q.Energy) <= sameLevel }
			count := 0
			for _, q := range sides[0] {
				if near(q) {
					count++
				}
			}
			if 10*count >= len(sides[0]) && !slices.ContainsFunc(sides[1], near) {
				return fmt.Errorf("only one side finds the common level E = %v", p.Energy)
			}
		}
	}
	return nil
}

func (b *bench) cores() error {
	const starts = 10_000
	results, err := inTurns(3, func(r result) float64 { return r.Wall },
		b.ours("census", 1, job{Starts: starts}), b.ours("census", 2, job{Starts: starts}))
	if err != nil {
		return err
	}
	for i, label := range []string{"one core", "two cores"} {
		line(fmt.Sprintf("census of %d starts, %s", starts, label), "%.2f s", results[i].Wall)
	}
	if !reflect.DeepEqual(results[0].Points, results[1].Points) {
		return errors.New("one core and two find different groups")
	}
	ratio("two cores against one", results[0].Wall/results[1].Wall, "1.7×")
	return nil
}

func (b *bench) scale() error {
	starts := []int{10_000, 100_000}
	results, err := inTurns(3, b.each,
		b.ours("census", 2, job{Starts: starts[0]}), b.ours("census", 2, job{Starts: starts[1]}))
	if err != nil {
		return err
	}
	for i, r := range results {
		line(fmt.Sprintf("census of %d starts, two cores", starts[i]), "%.2f s, %.0f MB at most", b.each(r), r.megabytes)
	}
	ratio("time for ten times the starts", b.each(results[1])/b.each(results[0]), "at most 11×, within 200 MB")
	return nil
}
