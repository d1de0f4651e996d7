package landscape

import (
	"fmt"
	"strings"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A Kind says what a point is. A minimum here is a point with nothing lower nearby.
type Kind string

// The kinds.
const (
	NotStationary     Kind = "not-stationary"      // the gradient is not zero
	Solution          Kind = "solution"            // a network's error is zero, to within [sumnet.Energy.Tolerance]
	StrictMinimum     Kind = "strict-minimum"      // every eigenvalue is positive
	FlatMinimum       Kind = "flat-minimum"        // one of a level set of stationary points, which curves up all round
	MinimumAtInfinity Kind = "minimum-at-infinity" // a limit of growing weights, from which easing back only raises the energy
	Plateau           Kind = "plateau"             // level to rounding, yet the energy can fall with no climb
	Saddle            Kind = "saddle"              // stationary, with a way down
	Undecided         Kind = "undecided"           // the evidence settles nothing
)

// IsLocalMinimum reports whether the kind is a strict minimum, a flat one or one at infinity.
func (k Kind) IsLocalMinimum() bool {
	return k == StrictMinimum || k == FlatMinimum || k == MinimumAtInfinity
}

// Neural is a surface that is the error of a network, as [sumnet.Energy] is. Only
// on such a surface can a point be a solution, or a minimum at infinity.
type Neural interface {
	sumnet.Surface
	Network() *sumnet.Network
	Terms() []sumnet.Term
	Tolerance() float64 // 0 if the weights are held finite, as by a decay
	States(weights []float64) ([]sumnet.UnitState, error)
}

// A Classification is the kind of a point, with the evidence for it.
type Classification struct {
	Kind   Kind   `json:"kind"`
	Reason string `json:"reason"`

	// Energy is the energy at the point or, for a minimum at infinity, in the limit that it stands for.
	Energy float64 `json:"energy"`

	Slope       float64   `json:"slope"` // the largest entry of the gradient, in magnitude
	Eigenvalues []float64 `json:"eigenvalues"`

	// Saturated names the units that are saturated, and on which examples.
	// For a minimum at infinity that is the limit: there they are exactly on or off.
	Saturated []Saturation `json:"saturated"`

	// WayDown is given for a saddle or a plateau.
	WayDown *WayDown `json:"way_down,omitempty"`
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
