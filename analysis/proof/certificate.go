package proof

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// format is the version of the certificate's layout and meaning.
const format = 1

// ErrNotProved is wrapped by the error of every proof that does not go through.
// The statement may be true all the same.
var ErrNotProved = errors.New("not proved")

func notProved(reason string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNotProved, fmt.Sprintf(reason, args...))
}

// A Kind is what a certificate says that its box holds.
type Kind string

// The kinds of point that can be certified.
const (
	StrictMinimum     Kind = "strict-minimum"
	Saddle            Kind = "saddle"
	FlatMinimum       Kind = "flat-minimum"
	MinimumAtInfinity Kind = "minimum-at-infinity"
)

// A Certificate is a statement about an energy, with the hints that make it quick
// to check. It proves nothing until [Certificate.Verify] has accepted it.
type Certificate struct {
	Format int               `json:"format"`
	Kind   Kind              `json:"kind"`
	Energy interval.Interval `json:"energy"` // holds the energy of the minimum or saddle

	Index  int      `json:"index,omitempty"`  // of a saddle: its number of negative eigenvalues
	Zero   []string `json:"zero,omitempty"`   // of a flat minimum: the weights that are zero on it
	Solved []string `json:"solved,omitempty"` // of a flat minimum: the parameters that the rest determine
	Depth  int      `json:"depth,omitempty"`  // of a minimum at infinity: the least |net input| of H1

	Box     []Side  `json:"box"`
	Problem Problem `json:"problem"`
}

// A Side is the range of one coordinate of a box.
type Side struct {
	Name string `json:"name"`
	interval.Interval
}

// String returns the name and the range.
func (s Side) String() string { return s.Name + " in " + s.Interval.String() }

// A Theorem is what a certificate was found to prove. All of it comes from the
// check, and none of its sentences from the certificate.
type Theorem struct {
	Kind      Kind              `json:"kind"`
	Subject   string            `json:"subject"` // the energy that it is about
	Statement string            `json:"statement"`
	Energy    interval.Interval `json:"energy"`
	Steps     []string          `json:"steps"` // what was checked
}

// String returns the theorem and its steps, one to a line.
func (t *Theorem) String() string {
	text := fmt.Sprintf("Proved: %s with E in %v\nFor %s.\n%s", t.Kind, t.Energy, t.Subject, t.Statement)
	for i, step := range t.Steps {
		text += fmt.Sprintf("\n  %d. %s", i+1, step)
	}
	return text
}

// Verify checks the certificate from scratch. The error wraps [ErrNotProved] if
// a step of the proof fails; any other error means that the certificate is malformed.
func (c *Certificate) Verify() (*Theorem, error) {
	if err := checkFormat(c.Format); err != nil {
		return nil, err
	}
	var verify func(*model) (*Theorem, error)
	switch c.Kind {
	case StrictMinimum, Saddle:
		verify = c.verifyIsolated
	case FlatMinimum:
		verify = c.verifyFlat
	case MinimumAtInfinity:
		verify = c.verifyAtInfinity
	default:
		return nil, fmt.Errorf("the kind must be %s, %s, %s or %s, not %.40q", StrictMinimum, Saddle, FlatMinimum, MinimumAtInfinity, c.Kind)
	}
	if c.Index != 0 && c.Kind != Saddle || c.Depth != 0 && c.Kind != MinimumAtInfinity || len(c.Zero)+len(c.Solved) > 0 && c.Kind != FlatMinimum {
		return nil, notProved("the certificate offers a %s, but has the index, depth, zero or solved of another kind", c.Kind)
	}
	if !c.Energy.Bounded() {
		return nil, errors.New("the energy must be a finite interval with lo ≤ hi")
	}
	m, err := c.Problem.model(nil)
	if err != nil {
		return nil, err
	}
	theorem, err := verify(m)
	if err != nil {
		return nil, err
	}
	if !c.Energy.Contains(theorem.Energy) {
		return nil, notProved("the certificate puts the energy in %v, but the check puts it in %v", c.Energy, theorem.Energy)
	}
	theorem.Kind, theorem.Subject = c.Kind, m.subject()
	return theorem, nil
}

func checkFormat(found int) error {
	if found != format {
		return fmt.Errorf("the certificate has format %d, but this version of sumlab reads format %d", found, format)
	}
	return nil
}

// sides returns the box in the order of names. It must have those sides and no others.
func (c *Certificate) sides(names []string) (interval.Box, error) {
	if len(c.Box) != len(names) {
		return nil, fmt.Errorf("the box has %d sides, but needs one for each of %v", len(c.Box), names)
	}
	given, ranges := make([]string, len(c.Box)), make(interval.Box, len(c.Box))
	for i, side := range c.Box {
		given[i], ranges[i] = side.Name, side.Interval
	}
	at, err := places(names, given)
	if err != nil {
		return nil, err
	}
	box := make(interval.Box, len(names))
	put(box, at, ranges)
	return box, checkBox(names, box)
}

// places finds each of the chosen names, which must be known and distinct.
func places(names, chosen []string) ([]int, error) {
	var at []int
	for _, name := range chosen {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("the certificate names %.40q, which is none of %v", name, names)
		}
		if slices.Contains(at, i) {
			return nil, fmt.Errorf("the certificate names %s twice", name)
		}
		at = append(at, i)
	}
	return at, nil
}

// certificate starts a certificate. It states the energy with room to spare,
// since another machine's linear algebra may lead to a slightly different enclosure.
func (m *model) certificate(kind Kind, names []string, box interval.Box, energy interval.Interval) *Certificate {
	room := energy.Width() + 1e-15*math.Abs(energy.Hi)
	c := &Certificate{Format: format, Kind: kind, Energy: energy.Add(interval.Interval{Lo: -room, Hi: room}), Problem: m.problem}
	for i, name := range names {
		c.Box = append(c.Box, Side{name, box[i]})
	}
	return c
}

// widest tries ever smaller boxes, and returns the first certificate that passes
// the checker with its energy known to ten digits.
func widest(attempt func(radius float64) (*Certificate, error)) (*Certificate, error) {
	const telling = -8 // a failure in a smaller box may say no more than that rounding has taken over
	var reason error
	for exponent := -3; exponent >= -11; exponent-- {
		c, err := attempt(math.Pow10(exponent))
		if err == nil && c.Energy.Width() > 1e-10*max(1, c.Energy.Hi) {
			err = notProved("the energy cannot be enclosed to ten digits")
		}
		if err == nil {
			if _, err = c.Verify(); err == nil {
				return c, nil
			}
		}
		if exponent == telling {
			reason = err
		}
	}
	return nil, reason
}
