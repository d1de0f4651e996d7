package landscape

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Spectrum is the eigen-decomposition of a Hessian: its principal curvatures and their directions.
type Spectrum struct {
	Params  []string
	Values  []float64   // ascending
	Vectors [][]float64 // Vectors[k] belongs to Values[k]; its length is 1 and its largest entry positive
}

// SpectrumAt returns the spectrum of the Hessian at x.
func SpectrumAt(s sumnet.Surface, x []float64) (Spectrum, error) {
	p, err := sumnet.At(s, x)
	if err != nil {
		return Spectrum{}, err
	}
	spectrum, ok := spectrumOf(p)
	if !ok {
		return Spectrum{}, errors.New("the eigen-decomposition of the Hessian did not converge")
	}
	spectrum.Params = s.Params()
	return spectrum, nil
}

// spectrumOf decomposes the Hessian with its rows in the order of their diagonal entries. Parameters in very different
// units make a graded matrix, whose small eigenvalues can be lost in the rounding of its large ones, sign and all.
// LAPACK nearly always keeps them if it meets the large entries first, and it starts from the last row.
// The other users of [spectral.Decompose] need no such digits, and sorting there would change where descents end.
func spectrumOf(p *sumnet.Point) (Spectrum, bool) {
	if !p.Finite() {
		return Spectrum{}, false
	}
	n := len(p.X)
	order, diagonal, graded := make([]int, n), make([]float64, n), make([]float64, 0, n*n)
	for i := range diagonal {
		diagonal[i] = math.Abs(p.Hessian[i*n+i])
	}
	floats.ArgsortStable(diagonal, order)
	for _, i := range order {
		for _, j := range order {
			graded = append(graded, p.Hessian[i*n+j])
		}
	}
	values, vectors, ok := spectral.Decompose(graded, n)
	for _, v := range vectors {
		for row, entry := range slices.Clone(v) {
			v[order[row]] = entry
		}
	}
	return Spectrum{Values: values, Vectors: vectors}, ok
}

// Inertia counts the negative, zero and positive eigenvalues. Zero means smaller
// than 1e-8 times the largest eigenvalue in magnitude.
func (s Spectrum) Inertia() (negative, zero, positive int) {
	return spectral.Inertia(s.Values)
}

// Moves names the parameters that eigenvector k moves most, such as "+0.81 w5 −0.55 h0":
// the fewest that make up 90% of its squared length. It is empty if there is no such vector.
func (s Spectrum) Moves(k int) string {
	if k < 0 || k >= len(s.Vectors) {
		return ""
	}
	v := s.Vectors[k]
	order := make([]int, len(v))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(math.Abs(v[j]), math.Abs(v[i])) })
	var parts []string
	for i, covered := 0, 0.0; i < len(v) && covered < 0.9; i++ {
		entry := v[order[i]]
		parts = append(parts, strings.Replace(fmt.Sprintf("%+.2f ", entry), "-", "−", 1)+s.Params[order[i]])
		covered += entry * entry
	}
	return strings.Join(parts, " ")
}
