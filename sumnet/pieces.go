package sumnet

import (
	"slices"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// A Continuation returns, for each place, the energy at x by the piece of a formula that holds at that place.
// For |x| that is x if the place is positive, and −x if it is negative.
// It also reports whether x is nearer to a seam between pieces than it is to some place.
type Continuation func(x []float64, places ...[]float64) (energies []float64, nearSeam bool, err error)

// Pieces returns the continuation of a surface whose formula has several pieces, because it uses an operation such as
// Abs, Max, Floor or Where. Two pieces that give the same energy at a random x are one analytic function, as those of
// |x|² and of softplus are. The continuation is nil if there is only one piece.
//
// The formula is known only for a surface that this package made, and for one that embeds an [Energy].
func Pieces(s Surface) (c Continuation, known bool) {
	owner, known := As[interface {
		Surface
		formula() *function
	}](s)
	if known && owner.formula().f.Piecewise() {
		c = owner.formula().continued
	}
	return c, known
}

func (s *function) formula() *function { return s }
func (e *Energy) formula() *function   { return &function{names: e.network.params, f: e.total} }

func (s *function) continued(x []float64, places ...[]float64) (energies []float64, nearSeam bool, err error) {
	if err := checkPoint(s.names, x); err != nil {
		return nil, false, err
	}
	results := make([]autodiff.Result, len(places))
	for i, place := range places {
		if err := checkPoint(s.names, place); err != nil {
			return nil, false, err
		}
		results[i].X = slices.Concat(place, x)
	}
	if err := s.f.Evaluate(autodiff.Piece, len(results), func(i int) *autodiff.Result { return &results[i] }); err != nil {
		return nil, false, err
	}
	for _, r := range results {
		energies, nearSeam = append(energies, r.Energy), nearSeam || r.Residuals[0] > 0
	}
	return energies, nearSeam, nil
}
