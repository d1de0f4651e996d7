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

// Regularised is a surface that may have a weight decay. A decay holds the
// weights finite, so no minimum of such a surface is sought at infinity.
type Regularised interface {
	Surface
	// Decay returns the factor λ of the term λ·Σp² in the energy, or 0 if there is none.
	Decay() float64
}

// Itemised is a surface whose energy is a sum over examples.
type Itemised interface {
	Surface
	// Terms returns the summands of the energy.
	Terms() []Term
	// PerExample returns the energy of one example of each term.
	PerExample(weights []float64) ([]float64, error)
}

// Scored is a surface whose points are networks that answer examples rightly or wrongly.
// For [As], an [Energy] whose targets are measurements is not one.
type Scored interface {
	Surface
	// Accuracy returns the share of the examples on which every output is right once it is rounded.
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
	// An energy has the method Accuracy whatever its targets, but measurements are neither right nor wrong.
	if scored, asked := any(&capability).(*Scored); asked && ok {
		if e, isEnergy := (*scored).(interface{ labelled() bool }); isEnergy && !e.labelled() {
			return *new(T), false
		}
	}
	return capability, ok
}
