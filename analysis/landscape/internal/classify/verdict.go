package classify

import (
	"cmp"
	"fmt"

	"github.com/sumlab-go/sumlab/sumnet"
)

// The kinds. Package landscape exports and explains them.
const (
	NotStationary     = "not-stationary"
	Solution          = "solution"
	StrictMinimum     = "strict-minimum"
	FlatMinimum       = "flat-minimum"
	MinimumAtInfinity = "minimum-at-infinity"
	Channel           = "channel"
	Plateau           = "plateau"
	Saddle            = "saddle"
	Undecided         = "undecided"
)

// A Verdict is the kind of a point, with the evidence for it.
type Verdict struct {
	Kind, Reason string

	// Limit is the energy that the point stands for, if growing weights only approach it.
	Limit *float64

	// Lower is the way down from a saddle or a plateau.
	Lower *sumnet.Point

	// Rest is where the point's valley ends, if that was followed in search of a channel and came to rest instead.
	Rest *sumnet.Point

	// Diverging lists the parameters that run to infinity along a channel,
	// and Rate is the power of them like which the energy approaches its limit.
	Diverging []int
	Rate      float64

	// Resolution is how closely the energy, or its limit, is known. Another point within it is on the same level.
	Resolution float64

	// Sizes holds a typical size for each parameter, unless the point is a solution or its energy is not finite.
	Sizes []float64
}

func verdict(kind, format string, args ...any) *Verdict {
	return &Verdict{Kind: kind, Reason: fmt.Sprintf(format, args...)}
}

func (v *Verdict) withLimit(energy float64) *Verdict {
	v.Limit = &energy
	return v
}

func (v *Verdict) isMinimum() bool {
	return v.Kind == StrictMinimum || v.Kind == FlatMinimum || v.Kind == MinimumAtInfinity
}

// directions counts directions in the words of a reason.
func directions(n int) string {
	if n == 1 {
		return "one direction"
	}
	return fmt.Sprintf("%d directions", n)
}

// worse returns the verdict that speaks more against a minimum: a way down, then a doubt, then none.
func worse(a, b *Verdict) *Verdict {
	if b != nil && b.Lower != nil && (a == nil || a.Lower == nil) {
		return b
	}
	return cmp.Or(a, b)
}
