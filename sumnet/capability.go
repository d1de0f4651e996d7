package sumnet

// A [Surface] only has to give energies and derivatives. Whatever else it can do is a
// capability: an optional interface, which an analysis asks for through [As].

// LeastSquares is a surface that may be a sum of squared residuals.
type LeastSquares interface {
	Surface
	// HasResiduals reports whether the orders GaussNewton and Jacobian are available.
	HasResiduals() bool
}

// Solvable is a surface whose energy is the error of a task, and so is never negative.
// A descent on it stops once the task is learnt, although the energy may go on falling for ever.
type Solvable interface {
	Surface
	// Tolerance returns the energy below which the task counts as learnt, or 0 if no energy does.
	Tolerance() float64
}

// StepLimited is a surface on which long steps do harm. On a network they throw units deep
// into saturation, where descent stalls. Its parameters are also taken to share one scale.
type StepLimited interface {
	Surface
	// MaxStep returns the most that one step of a descent may change any parameter, or 0 if there is no such limit.
	MaxStep() float64
}

// Neural is a surface that is the error of a network on some examples. Its methods are those of [Energy], and a
// type that embeds an energy has them too. Only on such a surface can a point be a minimum at infinity.
type Neural interface {
	Solvable
	Network() *Network
	Decay() float64
	Terms() []Term
	States(weights []float64) ([]UnitState, error)
	PerExample(weights []float64) ([]float64, error)
	Labelled() bool
	Margins(weights []float64) ([]float64, error)
	Accuracy(weights []float64) (float64, error)
}

// Wrapper is a surface that passes its work on to another, for instance to count the calls.
// Go hides the other surface's capabilities behind the wrapper, and Unwrap shows them again.
// A surface that changes the energy or the parameters is a new surface, and must not unwrap.
type Wrapper interface {
	Surface
	// Unwrap returns the surface that does the work.
	Unwrap() Surface
}

// As returns s as the capability T, such as [LeastSquares]. If s itself lacks the capability
// and is a [Wrapper], As looks at what it wraps, and so on, as errors.As does for errors.
// Go on evaluating through s, and use the result only for the capability's own methods.
func As[T any](s Surface) (capability T, ok bool) {
	const maxDepth = 100 // ends the search if a wrapper unwraps to itself
	for range maxDepth {
		if capability, ok = s.(T); ok {
			break
		}
		wrapper, wraps := s.(Wrapper)
		if !wraps {
			break
		}
		s = wrapper.Unwrap()
	}
	return capability, ok
}
