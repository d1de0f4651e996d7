package sumnet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// A Continuation takes each piece of a formula that holds near a centre, and returns its energies at the probes.
// Near 0, the pieces of |x| give x and −x. A seam between pieces is near if it is nearer than the rim, which is a place
// in no special direction. It returns nothing if the formula shows at once that there is only one piece.
type Continuation func(centre, rim []float64, probes ...[]float64) (energies [][]float64, err error)

// Pieces returns the continuation of a surface whose formula has several pieces, because it uses an operation such as
// Abs, Max, Floor or Where. Two pieces that give the same energy at a random probe are one analytic function, as those
// of |x|² and of softplus are. The continuation is nil if there is only one piece.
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

func (s *function) continued(centre, rim []float64, probes ...[]float64) (energies [][]float64, err error) {
	err = errors.Join(checkPoint(s.names, centre), checkPoint(s.names, rim))
	for _, probe := range probes {
		err = errors.Join(err, checkPoint(s.names, probe))
	}
	if err != nil || len(probes) == 0 {
		return nil, err
	}
	// This test is compiled, and spares most fits a slow pass over their data. It sees an operand that nears a kink.
	if s.f.Smooth(slices.Concat(centre, rim), slices.Concat(rim, centre)) {
		return nil, nil
	}
	if energies = s.f.Pieces(centre, rim, probes); energies == nil {
		return nil, fmt.Errorf("more than %d pieces of the formula meet at the point", tape.MostPieces)
	}
	return energies, nil
}
