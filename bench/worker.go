//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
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
	"ends":    findEnds,
	"kinds":   findKinds,
	"hessian": differentiate,
	"plain":   plainEnergy,
	"teaches": decide,
	"fewest":  findLeast,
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
	if err != nil {
		return r, err
	}
	r = repeat(j, func() { err = energy.Evaluate(batch, sumnet.Hessian) })
	for _, p := range batch[:min(j.Batch, len(j.Points))] {
		r.Points = append(r.Points, *p)
	}
	return r, err
}

// repeat times a call, which handles one batch, for as long as the job asks. Reading
// the clocks can cost more than the call, so that is done less and less often.
func repeat(j job, call func()) (r result) {
	elapsed := stopwatch()
	for calls := 1; r.Wall < j.Seconds; calls += calls/4 + 1 {
		for range calls {
			call()
		}
		r.times, r.Count = elapsed(), r.Count+calls*j.Batch
	}
	return r
}

func plainEnergy(_ context.Context, j job) (result, error) {
	var energy float64
	r := repeat(j, func() { energy = figure1(j.Points[0]) })
	r.Points = []sumnet.Point{{Energy: energy}}
	return r, nil
}

// figure1 is the energy of Figure 1 as one would write it by hand, over the nine classes of column sums a and b.
func figure1(p []float64) (energy float64) {
	w1, w2, w3, w4, w5, w6, h0, h1, h2 := p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8]
	sigmoid := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	for class := range 9 {
		i, j := class/3, class%3
		a, b := float64(i), float64(j)
		output := sigmoid(w1*a + w2*sigmoid(w3*a+w4*b-h1) + w5*sigmoid(w6*b-h2) - h0)
		miss := output - (0.1 + 0.8*float64((2*i+j)>>1&1))
		energy += float64((1+i%2)*(1+j%2)) * miss * miss
	}
	return energy
}

// decide times one call in a new process, so that no table is left from an earlier one.
func decide(ctx context.Context, j job) (result, error) {
	elapsed := stopwatch()
	verdict, err := teach.Teaches(ctx, teach.Reading{}, j.Bits, j.Examples)
	return result{times: elapsed(), Teaches: verdict.Teaches}, err
}
