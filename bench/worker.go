//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

// workers are sumlab's side of each kind of job.
var workers = map[string]func(context.Context, job) (result, error){
	"descend": descend,
	"census":  takeCensus,
	"hessian": differentiate,
	"teaches": decide,
}

// work reads a job from standard input, and writes its result, as the peers do.
func work(ctx context.Context, kind string) error {
	worker, ok := workers[kind]
	if !ok {
		return fmt.Errorf("there is no worker %q", kind)
	}
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	r, err := worker(ctx, j)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(r)
}

// stopwatch returns a function that gives the time since.
func stopwatch() func() times {
	cpu := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on bad arguments
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	wall, used := time.Now(), cpu()
	return func() times { return times{time.Since(wall).Seconds(), (cpu() - used).Seconds()} }
}

// energyOf returns the energy of the whole tied adder, or of Figure 1 if bits is 0.
func energyOf(bits int) (*sumnet.Energy, error) {
	if bits == 0 {
		return sumnet.NewEnergy(sumnet.Figure1())
	}
	adder, err := sumnet.Adder(bits, sumnet.Tied)
	if err != nil {
		return nil, err
	}
	return sumnet.NewEnergy(adder)
}

// theStarts are uniform in ±1.
func theStarts(n int) descent.Starts { return descent.Starts{N: n, Seed: 1, Scales: []float64{1}} }

func thePoints(n, dim int) [][]float64 {
	points := make([][]float64, n)
	for i := range points {
		points[i] = theStarts(n).At(i, dim)
	}
	return points
}

func descend(ctx context.Context, j job) (r result, err error) {
	elapsed := stopwatch()
	energy, err := energyOf(0)
	if err != nil {
		return r, err
	}
	ends, err := descent.Descend(ctx, energy, j.Points...)
	r.times = elapsed()
	for _, end := range ends {
		r.Points = append(r.Points, sumnet.Point{X: end.X, Energy: end.Energy})
	}
	return r, err
}

// takeCensus reports one point for each group.
func takeCensus(ctx context.Context, j job) (r result, err error) {
	elapsed := stopwatch()
	energy, err := energyOf(0)
	if err != nil {
		return r, err
	}
	census, err := landscape.TakeCensus(ctx, energy, theStarts(j.Starts))
	r.times = elapsed()
	for _, group := range census.Groups {
		r.Points = append(r.Points, sumnet.Point{X: group.X, Energy: group.Energy})
	}
	return r, err
}

func differentiate(_ context.Context, j job) (r result, err error) {
	energy, err := energyOf(j.Bits)
	if err != nil {
		return r, err
	}
	batch := make([]*sumnet.Point, j.Batch)
	for i := range batch {
		batch[i] = &sumnet.Point{X: j.Points[i%len(j.Points)]}
	}
	err = energy.Evaluate(batch, sumnet.Hessian) // compiles the graph
	elapsed := stopwatch()
	for ; err == nil && elapsed().Wall < j.Seconds; r.Count += j.Batch {
		err = energy.Evaluate(batch, sumnet.Hessian)
	}
	r.times = elapsed()
	for _, p := range batch[:min(j.Batch, len(j.Points))] {
		r.Points = append(r.Points, *p)
	}
	return r, err
}

// decide times one call in a new process, so that no table is left from an earlier one.
func decide(ctx context.Context, j job) (result, error) {
	elapsed := stopwatch()
	verdict, err := teach.Teaches(ctx, teach.Reading{}, j.Bits, j.Examples)
	return result{times: elapsed(), Teaches: verdict.Teaches}, err
}
