package proof

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

// The formats of a certificate differ in how they spell out the energy. A network's certificate keeps the first, so
// that every version of sumlab can read it.
const (
	problemFormat  = 1
	formulaFormat  = 2
	withheldFormat = 3 // as 2, but with a fingerprint in place of a formula that may hold data
)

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

// Path is the kind of a certificate that two points are joined below a height. See [Joined].
const Path Kind = "path"

// A Certificate is a statement about an energy, with the hints that make it quick
// to check. It proves nothing until [Certificate.Verify] has accepted it.
//
// In a file, each bound and each constant of a formula stands for the nearest float64. The stated Energy must contain
// the checker's own enclosure.
type Certificate struct {
	Format int               `json:"format"`
	Kind   Kind              `json:"kind"`
	Energy interval.Interval `json:"energy"` // holds the energy of the minimum or saddle, or a path's highest

	Index  int      `json:"index,omitempty"`  // of a saddle: its number of negative eigenvalues
	Zero   []string `json:"zero,omitempty"`   // of a flat minimum: the weights that are zero on it
	Solved []string `json:"solved,omitempty"` // of a flat minimum: the parameters that the rest determine
	Depth  int      `json:"depth,omitempty"`  // of a minimum at infinity: the least |net input| of H1

	// Box has a side for each parameter or, for a minimum at infinity, for w1 G0 G1 G2 w2; see [AtInfinity].
	Box []Side `json:"box"`

	// Corners are those of a path. Each has its coordinates in the order of the box's sides.
	Corners [][]float64 `json:"corners,omitempty"`

	// Problem is the energy in format 1, which is for networks of sigmoid units that read two numbers.
	Problem Problem `json:"problem,omitzero"`
	// Formula is the energy in format 2, which is for any other surface. Each line is one operation, such as
	// "v5 = mul v0 v4". The parameters v0, v1, … are the sides of the box, and the last line is the energy.
	//
	// The operations are const; neg abs sign floor round sqrt exp expm1 log log1p sin cos tanh erf logistic finite of
	// one operand; add sub mul div pow atan2 mod min max less less-equal equal of two; and select of three. Truth is 1
	// and falsehood 0. Formats 2 and 3 are for strict minima, saddles and paths only.
	Formula []string `json:"formula,omitempty"`

	// A formula that may hold data is left out of format 3, until [Certificate.WithData] puts it in. Fingerprint
	// stands for it, and if it is a network on a table, Recipe says how to build it again from the rows.
	//
	// The fingerprint is the first 16 bytes of the SHA-256 digest of the parameters' names and the formula.
	Fingerprint string         `json:"fingerprint,omitempty"`
	Recipe      *sumnet.Recipe `json:"recipe,omitempty"`
	withheld    []string       // the formula, for as long as the certificate is in the program that made it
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
// a step of the proof fails; any other error but [ErrWithheld] means that the certificate is malformed.
func (c *Certificate) Verify() (*Theorem, error) {
	if err := c.checkFields(); err != nil {
		return nil, err
	}
	theorem, err := c.prove()
	if err != nil {
		return nil, err
	}
	if !c.Energy.Contains(theorem.Energy) {
		return nil, notProved("the certificate puts the energy in %v, but the check puts it in %v",
			c.Energy, theorem.Energy)
	}
	theorem.Kind = c.Kind
	return theorem, nil
}

// checkFields refuses any field that the proof would not look at, because a reader might take every field of
// a verified certificate for proved.
func (c *Certificate) checkFields() error {
	if err := checkFormat(c.Format); err != nil {
		return err
	}
	switch {
	case !slices.Contains([]Kind{StrictMinimum, Saddle, FlatMinimum, MinimumAtInfinity, Path}, c.Kind):
		return fmt.Errorf("the kind must be %s, %s, %s, %s or %s, not %.40q",
			StrictMinimum, Saddle, FlatMinimum, MinimumAtInfinity, Path, c.Kind)
	case c.Format != formulaFormat && len(c.Formula) > 0:
		return fmt.Errorf("a certificate of format %d has no formula", c.Format)
	case c.Format != problemFormat && !reflect.ValueOf(c.Problem).IsZero():
		return fmt.Errorf("a certificate of format %d has no problem", c.Format)
	case c.Format != withheldFormat && (c.Fingerprint != "" || c.Recipe != nil):
		return fmt.Errorf("a certificate of format %d has no fingerprint and no recipe", c.Format)
	case c.Format != problemFormat && (c.Kind == FlatMinimum || c.Kind == MinimumAtInfinity):
		return fmt.Errorf("a certificate of format %d is of a %s, a %s or a %s, not of a %s",
			c.Format, StrictMinimum, Saddle, Path, c.Kind)
	case c.Index != 0 && c.Kind != Saddle,
		len(c.Corners) > 0 && c.Kind != Path,
		c.Depth != 0 && c.Kind != MinimumAtInfinity,
		len(c.Zero)+len(c.Solved) > 0 && c.Kind != FlatMinimum:
		return notProved("the certificate offers a %s, but has the corners, index, depth, zero or solved of another kind",
			c.Kind)
	case !c.Energy.Bounded():
		return errors.New("the energy must be a finite interval with lo ≤ hi")
	}
	return nil
}

func checkFormat(found int) error {
	if found < problemFormat || found > withheldFormat {
		return fmt.Errorf("the certificate has format %d, but this version of sumlab reads formats %d to %d",
			found, problemFormat, withheldFormat)
	}
	return nil
}

// prove rebuilds the energy from the certificate, and runs the argument for its kind.
func (c *Certificate) prove() (theorem *Theorem, err error) {
	if c.Format != problemFormat {
		o, err := c.objective()
		if err != nil {
			return nil, err
		}
		if theorem, err = c.verifyOn(o); err == nil {
			theorem.Subject = o.formulaSubject()
		}
		return theorem, err
	}
	m, err := c.Problem.model(nil)
	if err != nil {
		return nil, err
	}
	switch c.Kind {
	case FlatMinimum:
		theorem, err = c.verifyFlat(m)
	case MinimumAtInfinity:
		theorem, err = c.verifyAtInfinity(m)
	default:
		theorem, err = c.verifyOn(&m.objective)
	}
	if err == nil {
		theorem.Subject = m.subject()
	}
	return theorem, err
}

// verifyOn runs the argument for a kind that needs no network.
func (c *Certificate) verifyOn(o *objective) (*Theorem, error) {
	if c.Kind == Path {
		return c.verifyPath(o)
	}
	return c.verifyIsolated(o)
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
func (o *objective) certificate(kind Kind, names []string, box interval.Box, energy interval.Interval) *Certificate {
	room := energy.Width() + 1e-15*math.Abs(energy.Hi)
	c := &Certificate{Kind: kind, Energy: energy.Add(interval.Interval{Lo: -room, Hi: room})}
	switch {
	case o.problem != nil:
		c.Format, c.Problem = problemFormat, *o.problem
	case o.mayHoldData():
		o.withhold(c)
	default:
		c.Format, c.Formula = formulaFormat, o.energy.Lines()
	}
	for i, name := range names {
		c.Box = append(c.Box, Side{name, box[i]})
	}
	return c
}

// widest tries ever smaller boxes, and returns the first certificate that passes
// the checker with its energy known to ten digits.
func widest(attempt func(radius float64) (*Certificate, error)) (*Certificate, error) {
	const informative = -8 // The error for this size is reported, since a smaller box may fail from rounding alone.
	var reason error
	for exponent := -3; exponent >= -11; exponent-- {
		c, err := attempt(math.Pow10(exponent))
		if err == nil && c.Energy.Width() > 1e-10*max(1, c.Energy.Abs().Hi) {
			err = notProved("the energy cannot be enclosed to ten digits")
		}
		if err == nil {
			if _, err = c.Verify(); err == nil {
				return c, nil
			}
		}
		if exponent == informative {
			reason = err
		}
	}
	return nil, reason
}
