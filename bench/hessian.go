//go:build linux

package main

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A side does a job on one core.
type side func(job) measurement

var sideNames = [2]string{"sumlab", "JAX"}

func (b *bench) hessianSides() (ours, jax side) {
	return func(j job) measurement { return b.ours("hessian", 1, j) },
		func(j job) measurement { return b.peer("hessian", j) }
}

// bestBatch returns the job with the batch size that suits a side best.
func (b *bench) bestBatch(s side, j job, sizes ...int) (job, error) {
	var seconds []float64
	for _, j.Batch = range sizes {
		r, err := s(j)()
		if err != nil {
			return j, err
		}
		seconds = append(seconds, b.each(r))
	}
	j.Batch = sizes[floats.MinIdx(seconds)]
	return j, nil
}

func (b *bench) hessian() error {
	return b.againstJAX(0, "2×", 7, 64, 128, 256, 512, 1024, 4096)
}

func (b *bench) adders() error {
	return errors.Join(b.againstJAX(3, "1×", 3, 16, 64, 256), b.againstJAX(5, "1×", 3, 16, 64, 256))
}

// againstJAX compares the Hessians of one network, with each side at the batch size that suits it best.
func (b *bench) againstJAX(bits int, aim string, rounds int, sizes ...int) error {
	energy, err := energyOf(bits)
	if err != nil {
		return err
	}
	ours, jax := b.hessianSides()
	j := job{Bits: bits, Points: thePoints(sizes[0], len(energy.Params())), Seconds: 0.7}
	var jobs [2]job
	for i, s := range []side{ours, jax} {
		if jobs[i], err = b.bestBatch(s, j, sizes...); err != nil {
			return err
		}
	}
	results, err := inTurns(rounds, b.each, ours(jobs[0]), jax(jobs[1]))
	if err != nil {
		return err
	}
	network := "Figure 1"
	if bits > 0 {
		network = fmt.Sprint("whole adder, N = ", bits)
	}
	for i, r := range results {
		line(sideNames[i]+", "+network, "%.2f µs a Hessian, in batches of %d", 1e6*b.each(r), jobs[i].Batch)
	}
	if err := checkDerivatives(results[0].Points, results[1].Points); err != nil {
		return err
	}
	ratio("speed against JAX", b.each(results[1])/b.each(results[0]), aim)
	return nil
}

// alone compares one Hessian, with no batch to share its costs, with the least that the energy can cost.
func (b *bench) alone() error {
	j := job{Points: thePoints(1, 9), Batch: 1, Seconds: 0.5}
	results, err := inTurns(7, b.each, b.ours("hessian", 1, j), b.ours("plain", 1, j))
	if err != nil {
		return err
	}
	line("sumlab, energy, gradient and Hessian of one point", "%.2f µs", 1e6*b.each(results[0]))
	line("plain Go, the energy alone", "%.2f µs", 1e6*b.each(results[1]))
	if err := checkDerivatives([]sumnet.Point{{Energy: results[0].Points[0].Energy}}, results[1].Points); err != nil {
		return err
	}
	ratio("time against plain Go", b.each(results[0])/b.each(results[1]), "at most 15×")
	return nil
}

func (b *bench) firstHessian() error {
	ours, jax := b.hessianSides()
	whole := func(r result) float64 { return b.seconds(r.process) }
	j := job{Points: thePoints(1, 9), Batch: 1}
	results, err := inTurns(3, whole, ours(j), jax(j))
	if err != nil {
		return err
	}
	for i, r := range results {
		line(sideNames[i]+", a process that prints one Hessian", "%.0f ms", 1e3*whole(r))
	}
	if err := checkDerivatives(results[0].Points, results[1].Points); err != nil {
		return err
	}
	ratio("sooner than JAX", whole(results[1])/whole(results[0]), "40×")
	return nil
}

func checkDerivatives(ours, theirs []sumnet.Point) error {
	if len(ours) == 0 || len(ours) != len(theirs) {
		return fmt.Errorf("the two sides give %d and %d points", len(ours), len(theirs))
	}
	all := func(p sumnet.Point) []float64 { return slices.Concat([]float64{p.Energy}, p.Gradient, p.Hessian) }
	for i, p := range ours {
		if !floats.EqualApprox(all(p), all(theirs[i]), 1e-12) {
			return fmt.Errorf("the two sides disagree at %v", p.X)
		}
	}
	return nil
}

func (b *bench) hessianGrowth() error {
	ours, _ := b.hessianSides()
	for bits := 2; bits <= 5; bits++ {
		energy, err := energyOf(bits)
		if err != nil {
			return err
		}
		j := job{Bits: bits, Points: thePoints(1, len(energy.Params())), Batch: 1}
		first, err := ours(j)()
		if err != nil {
			return err
		}
		j.Seconds = 0.4
		if j, err = b.bestBatch(ours, j, 16, 256); err != nil {
			return err
		}
		results, err := inTurns(3, b.each, ours(j))
		if err != nil {
			return err
		}
		label := fmt.Sprintf("whole adder, N = %d: %d parameters", bits, len(energy.Params()))
		line(label, "%.1f µs a point, the first after %.0f ms", 1e6*b.each(results[0]), 1e3*b.seconds(first.process))
	}
	return nil
}
