package landscape

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// lead returns the change of parameters that gives tail c the target margin while the others
// cost as little as they can, and all the margins then. That is a geometric programme: the log
// of the others' cost is convex. Newton's method minimises it, smoothed by a falling temperature.
func lead(tails []tail, c int, target float64) (v, margins []float64) {
	own := tails[c].direction
	n, length := len(own), floats.Dot(own, own)
	v = floats.ScaleTo(make([]float64, n), (target-tails[c].margin)/length, own)

	// Tail k costs exp(offset − slope·v) times what c does. Every tail gets some cost, to keep it saturated.
	var offsets []float64
	var slopes [][]float64
	size, temperature := max(math.Abs(tails[c].cost), 1e-3), 1.0
	for k, t := range tails {
		slope := displaced(t.direction, -floats.Dot(t.direction, own)/length, own)
		if k != c && floats.Norm(slope, 2) > 1e-6 {
			offset := math.Log(max(t.cost/size, 0)+1e-3) + target - t.margin - floats.Dot(t.direction, v)
			offsets, slopes, temperature = append(offsets, offset), append(slopes, slope), max(temperature, offset/4)
		}
	}
	floats.Add(v, minimiseSoftMax(n, offsets, slopes, temperature))
	for _, t := range tails {
		margins = append(margins, t.margin+floats.Dot(t.direction, v))
	}
	return v, margins
}

// minimiseSoftMax minimises log(e^enough + Σ exp(offset − slope·v)) over v, from the given temperature down to 1.
func minimiseSoftMax(n int, offsets []float64, slopes [][]float64, temperature float64) []float64 {
	const enough = -25
	v, trial, mean, step := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	shares := make([]float64, len(offsets))
	value := func(v []float64) float64 {
		top := float64(enough)
		for k, slope := range slopes {
			shares[k] = offsets[k] - floats.Dot(slope, v)
			top = max(top, shares[k])
		}
		sum := math.Exp((enough - top) / temperature)
		for k := range shares {
			shares[k] = math.Exp((shares[k] - top) / temperature)
			sum += shares[k]
		}
		floats.Scale(1/sum, shares)
		return top + temperature*math.Log(sum)
	}
	curvature, work := make([]float64, n*n), make([]float64, n*n+n)
	for ; ; temperature = max(1, temperature/4) {
		damping, here := 0.03, value(v)
		for range 40 {
			clear(mean)
			clear(curvature)
			for k, slope := range slopes {
				for i, s := range slope {
					mean[i] -= shares[k] * s
					for j := range i + 1 {
						curvature[i*n+j] += shares[k] * s * slope[j]
					}
				}
			}
			for i := range n {
				for j := range i + 1 {
					curvature[i*n+j] -= mean[i] * mean[j]
				}
			}
			if !linear.SolveShifted(step, curvature, mean, work, damping) || -floats.Dot(step, mean) < 1e-4 {
				break
			}
			if there := value(floats.AddScaledTo(trial, v, temperature, step)); there < here {
				v, trial, here, damping = trial, v, there, damping/3
			} else {
				here, damping = value(v), damping*8
			}
		}
		if temperature == 1 || math.IsNaN(temperature) || math.IsInf(temperature, 0) {
			return v
		}
	}
}
