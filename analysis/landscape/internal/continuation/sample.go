package continuation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A path is a polynomial curve along a stride, at the shares of the way where it is sampled.
type path struct {
	nodes, shares []float64   // the shares begin with the nodes, and go on at equal steps
	moves         [][]float64 // for each coordinate, how far it is from its start at each share
}

// pathThrough returns the path that is at the given places at the nodes, and whose samples cut it into count parts.
func pathThrough(nodes []float64, places [][]float64, count int) path {
	p := path{nodes: nodes, shares: slices.Concat(nodes, floats.Span(make([]float64, count+1), 0, 1)[1:count])}
	values := make([]float64, len(nodes))
	for i, start := range places[0] {
		for k, x := range places {
			values[k] = x[i] - start
		}
		p.moves = append(p.moves, interpolate(nodes, values, p.shares))
	}
	return p
}

// at returns the place of sample k, if the path begins at start. It reuses the memory of dst.
func (p path) at(dst, start []float64, k int) []float64 {
	dst = append(dst[:0], start...)
	for i, move := range p.moves {
		dst[i] += move[k]
	}
	return dst
}

// energies returns the energy at each sample of a path that begins at start.
func (s *Solver) energies(p path, start []float64) []float64 {
	for len(s.samples) < len(p.shares) {
		s.samples = append(s.samples, new(sumnet.Point))
	}
	samples, energies := s.samples[:len(p.shares)], make([]float64, len(p.shares))
	for k, sample := range samples {
		sample.X = p.at(sample.X, start, k)
	}
	s.evaluate(sumnet.Value, samples...)
	for k, sample := range samples {
		energies[k] = sample.Energy
	}
	return energies
}

// outliers returns the samples whose values are furthest above and below the polynomial through those at the nodes,
// which is where a narrow feature lies. If a sample's value is not finite, it returns that sample alone.
func (p path) outliers(values []float64) []int {
	n, excess := len(p.nodes), slices.Clone(values)
	if k := slices.IndexFunc(values[n:], func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); k >= 0 {
		return []int{n + k}
	}
	floats.AddConst(-values[0], excess)
	floats.Sub(excess, interpolate(p.nodes, excess[:n], p.shares))
	return []int{n + floats.MaxIdx(excess[n:]), n + floats.MinIdx(excess[n:])}
}

// chebyshev returns the Chebyshev points of a degree, from 0 to 1. A polynomial through them is nearly the best
// approximation of its degree (Trefethen, "Approximation Theory and Approximation Practice", 2013, chapter 15).
func chebyshev(degree int) []float64 {
	nodes := make([]float64, degree+1)
	for k := range nodes {
		nodes[k] = (1 - math.Cos(float64(k)*math.Pi/float64(degree))) / 2
	}
	return nodes
}

// interpolate returns the polynomial that takes the values at the nodes, at each of the shares.
// It finds Newton's divided differences, and sums them by Horner's rule.
func interpolate(nodes, values, shares []float64) []float64 {
	differences, sums := slices.Clone(values), make([]float64, len(shares))
	for k := range differences {
		for j, lower := range differences[:k] {
			differences[k] = (differences[k] - lower) / (nodes[k] - nodes[j])
		}
	}
	for k, d := range slices.Backward(differences) {
		node := nodes[k]
		for j, u := range shares {
			sums[j] = d + (u-node)*sums[j]
		}
	}
	return sums
}
