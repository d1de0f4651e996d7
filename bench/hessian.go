//go:build linux

package main

import (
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
	ours, jax := b.hessianSides()
	var jobs [2]job
	for i, s := range []side{ours, jax} {
		var err error
		if jobs[i], err = b.bestBatch(s, job{Points: thePoints(64, 9), Seconds: 0.7}, 64, 128, 256, 512, 1024, 4096); err != nil {
			return err
		}
	}
	results, err := inTurns(7, b.each, ours(jobs[0]), jax(jobs[1]))
	if err != nil {
		return err
	}
	for i, r := range results {
		line(sideNames[i]+", energy, gradient and Hessian", "%.2f µs a point, in batches of %d", 1e6*b.each(r), jobs[i].Batch)
	}
	if err := checkDerivatives(results[0].Points, results[1].Points); err != nil {
		return err
	}
	ratio("speed against JAX", b.each(results[1])/b.each(results[0]), "1×")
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
	ratio("sooner than JAX", whole(results[1])/whole(results[0]), "20×")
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
		line(fmt.Sprintf("whole adder, N = %d: %d parameters, %d classes", bits, len(energy.Params()), len(energy.Terms())),
			"%.1f µs a point, the first after %.0f ms", 1e6*b.each(results[0]), 1e3*b.seconds(first.process))
	}
	return nil
}
