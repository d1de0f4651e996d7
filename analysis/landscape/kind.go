package landscape

import (
	"fmt"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/classify"
)

// A Kind says what a point is. A minimum here is a point with nothing lower nearby.
type Kind string

// The kinds. The manual's page on the landscape gives the evidence that each rests on.
const (
	// NotStationary is a point on a slope. Its gradient is not zero and, if it is on a kink, some step leads downhill.
	NotStationary Kind = classify.NotStationary
	// Solution is a point at which a network's error is zero, to within [sumnet.Energy.Tolerance].
	Solution Kind = classify.Solution
	// StrictMinimum is a stationary point at which every eigenvalue of the Hessian is positive.
	StrictMinimum Kind = classify.StrictMinimum
	// FlatMinimum is one of a level set of stationary points, which curves up in every direction across it.
	FlatMinimum Kind = classify.FlatMinimum
	// MinimumAtInfinity is a limit in which units saturate, and from which easing them back only raises the energy.
	MinimumAtInfinity Kind = classify.MinimumAtInfinity
	// Channel is a point in a valley along which some parameters run to infinity while a combination of them stays
	// finite. The energy falls to a limit like a power of those parameters, and curves up across the valley.
	Channel Kind = classify.Channel
	// Plateau is a point that is level, or very nearly, but from which the energy can fall with no climb.
	Plateau Kind = classify.Plateau
	// Saddle is a stationary point with a way down.
	Saddle Kind = classify.Saddle
	// Undecided is a point on which the evidence settles nothing.
	Undecided Kind = classify.Undecided
)

// IsLocalMinimum reports whether the kind is a strict minimum, a flat one or one at infinity.
// A [Channel] nearly always traps descent too, but is not one: each of its points has lower ones next to it.
func (k Kind) IsLocalMinimum() bool {
	return k == StrictMinimum || k == FlatMinimum || k == MinimumAtInfinity
}

// A Classification is the kind of a point, with the evidence for it.
type Classification struct {
	Kind   Kind   `json:"kind"`
	Reason string `json:"reason"`

	// Energy is the energy at the point or, for a minimum at infinity or a channel, in the limit that it stands for.
	Energy float64 `json:"energy"`

	Slope       float64   `json:"slope"` // the largest entry of the gradient, in magnitude
	Eigenvalues []float64 `json:"eigenvalues"`

	// Saturated names the units that are saturated, and on which examples.
	// For a minimum at infinity that is the limit: there they are exactly on or off.
	Saturated []Saturation `json:"saturated"`

	// WayDown is given for a saddle or a plateau.
	WayDown *WayDown `json:"way_down,omitempty"`

	// Diverging names the parameters that a channel carries to infinity, like a power or a logarithm. A unit that would
	// saturate without the channel is left out. The energy exceeds its limit by a constant times
	// the power −Rate of the parameter that grows fastest for its size, where the channel was followed.
	Diverging []string `json:"diverging,omitempty"`
	Rate      float64  `json:"rate,omitempty"`
}

// A WayDown is a place that can be reached from a point with no climb worth the name, and is lower.
type WayDown struct {
	X      []float64 `json:"weights"`
	Energy float64   `json:"energy"`
}

// A Saturation lists the examples on which a unit is within e^−9 of being fully on or off.
type Saturation struct {
	Unit string   `json:"unit"`
	On   []string `json:"on"`
	Off  []string `json:"off"`
}

// String returns, for example, "H1 on for 12 22, off for 00".
func (s Saturation) String() string {
	var parts []string
	if len(s.On) > 0 {
		parts = append(parts, "on for "+strings.Join(s.On, " "))
	}
	if len(s.Off) > 0 {
		parts = append(parts, "off for "+strings.Join(s.Off, " "))
	}
	return fmt.Sprint(s.Unit, " ", strings.Join(parts, ", "))
}

// endsDescent reports whether the kind is a destination of descent: a solution, a minimum or a channel.
func (k Kind) endsDescent() bool { return k == Solution || k == Channel || k.IsLocalMinimum() }
