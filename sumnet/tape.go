package sumnet

import (
	"fmt"

	"github.com/sumlab-go/sumlab/internal/tape"
)

func init() { tape.Of = programOf }

// programOf implements [tape.Of]. A user's type that embeds one of ours inherits its methods, but may well
// compute another energy. So this looks for our concrete types, and not for a method.
func programOf(surface any) (*tape.Program, error) {
	if s, ok := surface.(Surface); ok {
		if e, ok := As[*Energy](s); ok {
			return e.total.Exact()
		}
		if f, ok := As[*function](s); ok {
			return f.f.Exact()
		}
		if f, ok := As[squares](s); ok {
			return f.f.Exact()
		}
	}
	return nil, fmt.Errorf("the formula of a surface of type %T is not known; "+
		"NewSurface, NewLeastSquares and NewEnergy make surfaces whose formula is", surface)
}
