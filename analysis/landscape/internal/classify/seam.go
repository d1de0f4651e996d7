package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

const (
	seamPairs = 128 // of opposite places, at which the pieces around a site are sampled

	// Pieces have the same bowl if they agree, in a few directions, where the bowl is this many roundings high.
	// There a difference of the second order shows, and one of the third mostly does not.
	bowlHeight     = 100
	bowlDirections = 4
)

// checkSeams passes unless different pieces of the formula meet within typing distance of the site. Derivatives
// describe one piece, and a walk meets few. A floor rests on all derivatives, so the pieces must be one analytic
// function, as those of softplus are. For a bowl it is enough that they agree to the second order.
func (s *site) checkSeams() *Verdict {
	if s.pieces == nil {
		return nil
	}
	typed := make([]float64, len(s.X))
	for i := range typed {
		typed[i] = s.typed(i)
	}
	if !s.isNearSeam(typed) {
		return nil
	}
	rng, places := newRand(), [][]float64{s.X}
	for range seamPairs {
		v := normal(rng, typed)
		for i := range v { // Half the entries are smaller still, to find wedges and cusps along the axes.
			v[i] *= math.Pow(continuation.TypedDistance, max(0, rng.NormFloat64()))
		}
		places = append(places, displaced(s.X, 1, v), displaced(s.X, -1, v))
	}
	if s.agree(places, displaced(s.X, evidence, normal(rng, s.sizes))) {
		return nil
	}
	same, free := len(s.null) == 0, make([]float64, len(s.X))
	for _, i := range s.reduced.Free {
		free[i] = 1
	}
	radius := math.Sqrt(2 * bowlHeight * s.lastDigits(s.Energy))
	for k := 0; same && k < bowlDirections; k++ {
		z := normal(rng, free) // In these coordinates the bowl is ½·zᵀz.
		same = s.agree(places, displaced(s.X, radius/floats.Norm(z, 2), s.reduced.Backward(nil, z)))
	}
	if same {
		return nil
	}
	return verdict(Undecided, "different pieces of the formula meet here, as at a kink, and one of them may fall")
}

// isNearSeam reports whether the formula has a seam within typing distance, or not much further. It needs few places,
// since they do not have to lie beyond the seam. That spares most fits hundreds of passes over their data.
func (s *site) isNearSeam(typed []float64) bool {
	rng, places := newRand(), make([][]float64, 4)
	for k := range places {
		places[k] = displaced(s.X, 10, normal(rng, typed))
	}
	_, near, err := s.pieces(s.X, places...)
	return near || err != nil
}

// agree reports whether the pieces that hold at the places give the same energy when they are continued to x.
func (s *site) agree(places [][]float64, x []float64) bool {
	energies, _, err := s.pieces(x, places...)
	return err == nil && slices.Max(energies)-slices.Min(energies) <= s.lastDigits(energies[0])
}

// lastDigits returns the rounding that two spellings of one function may have. The measured noise
// would excuse too much, since a small jump at the site passes for noise.
func (s *site) lastDigits(energy float64) float64 {
	return slopeMargin * epsilon * (math.Abs(energy) + s.unit)
}

// normal returns a vector of independent normal entries, with the given deviations.
func normal(rng *rand.Rand, deviations []float64) []float64 {
	v := slices.Clone(deviations)
	for i := range v {
		v[i] *= rng.NormFloat64()
	}
	return v
}
