package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Pieces have the same bowl if they agree, in a few directions, where the bowl is this many roundings high.
// There a difference of the second order shows, and one of the third mostly does not.
const (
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
	rng, typed, free := newRand(), s.digits(), make([]float64, len(s.X))
	for _, i := range s.reduced.Free {
		free[i] = 1
	}
	rim, bowl := displaced(s.X, 1, normal(rng, typed)), make([][]float64, bowlDirections)
	radius := math.Sqrt(2 * bowlHeight * s.lastDigits(s.Energy))
	for k := range bowl {
		z := normal(rng, free) // In these coordinates the bowl is ½·zᵀz.
		bowl[k] = displaced(s.X, radius/floats.Norm(z, 2), s.reduced.Backward(nil, z))
	}
	if s.agree(rim, displaced(s.X, evidence, normal(rng, s.sizes))) || len(s.null) == 0 && s.agree(rim, bowl...) {
		return nil
	}
	return verdict(Undecided, "different pieces of the formula meet here, as at a kink, and one of them may fall")
}

// agree reports whether all the pieces between the site and the rim give the same energy at each probe.
func (s *site) agree(rim []float64, probes ...[]float64) bool {
	pieces, err := s.pieces(s.X, rim, probes...)
	same := func(a, b float64) bool { return math.Abs(a-b) <= s.lastDigits(a) }
	differs := func(energies []float64) bool { return !slices.EqualFunc(pieces[0], energies, same) }
	return err == nil && !slices.ContainsFunc(pieces, differs)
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
