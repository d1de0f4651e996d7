package sumnet

import (
	"fmt"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// Program returns the energy of a surface as a list of elementary operations, in which nothing has been rounded.
// Its inputs are the parameters, and its one output is the energy. It is what analysis/proof works on.
//
// Only the surfaces that this package makes have one. A type that embeds one of them inherits its methods,
// but may well compute another energy. So Program looks for the concrete types, and not for a method.
func Program(s Surface) (*tape.Program, error) {
	if e, ok := As[*Energy](s); ok {
		return e.total.Exact()
	}
	if f, ok := As[*function](s); ok {
		return f.f.Exact()
	}
	if f, ok := As[squares](s); ok {
		return f.f.Exact()
	}
	return nil, fmt.Errorf("the formula of a surface of type %T is not known; "+
		"NewSurface, NewLeastSquares and NewEnergy make surfaces whose formula is", s)
}
