package sumnet

import (
	"fmt"
	"math"
	"slices"
)

// A Transfer is the function with which a unit turns its net input into its activity.
type Transfer int

const (
	// Logistic is the sigmoid 1/(1 + e^−x), which runs from 0 to 1. It is the paper's, and the zero value.
	Logistic Transfer = iota
	// Tanh is the hyperbolic tangent, which runs from −1 to 1.
	Tanh
	// Linear passes the net input on as it is. An output needs it for targets that have no bounds.
	Linear
)

var transferNames = []string{"sigmoid", "tanh", "linear"}

func (t Transfer) valid() bool { return t >= Logistic && t <= Linear }

// String returns "sigmoid", "tanh" or "linear".
func (t Transfer) String() string {
	if !t.valid() {
		return fmt.Sprintf("Transfer(%d)", int(t))
	}
	return transferNames[t]
}

// MarshalText writes the transfer function by its name.
func (t Transfer) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (t *Transfer) UnmarshalText(text []byte) error {
	i := slices.Index(transferNames, string(text))
	if i < 0 {
		return fmt.Errorf("the transfer function %q is none of %v", text, transferNames)
	}
	*t = Transfer(i)
	return nil
}

// bounds returns the least and the greatest activity, which a unit approaches but never reaches.
func (t Transfer) bounds() (low, high float64) {
	switch t {
	case Logistic:
		return 0, 1
	case Tanh:
		return -1, 1
	}
	return math.Inf(-1), math.Inf(1)
}

// midpoint returns the activity at a net input of zero. Above it, a unit counts as on.
func (t Transfer) midpoint() float64 {
	if t == Logistic {
		return 0.5
	}
	return 0
}
