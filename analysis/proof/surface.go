package proof

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/formula"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

// An Enclosure holds the energy, gradient and Hessian of every point of a box.
// A bound is the whole line if the box may hold a point at which there is nothing to bound, such as a kink.
type Enclosure struct {
	Energy   interval.Interval
	Gradient []interval.Interval
	Hessian  interval.Matrix
}

// Enclose bounds a network's energy and its derivatives over a box of weights. It is [EncloseOn] for a network.
func Enclose(energy *sumnet.Energy, box interval.Box) (Enclosure, error) {
	return EncloseOn(energy, box)
}

// EncloseOn bounds the energy of any surface that package sumnet has made, and its derivatives, over a box.
//
// Softplus and LogAddExp count as smooth, although GoMLX writes them with kinks.
func EncloseOn(surface sumnet.Surface, box interval.Box) (Enclosure, error) {
	o, err := objectiveOn(surface, box)
	if err != nil {
		return Enclosure{}, err
	}
	bounds := o.energy.Over(box, 2)
	return Enclosure{bounds.Range(), bounds.Gradient(len(box)), bounds.Hessian(len(box))}, nil
}

// An objective is an energy in the form that proofs work on.
type objective struct {
	params []string
	energy *formula.Formula

	// problem describes an adder-like network of sigmoid units, from which the formula was written without GoMLX.
	// It is nil for any other surface, whose formula is what GoMLX emitted.
	problem *Problem
	surface sumnet.Surface // that other surface
}

// objectiveOn returns the objective of a surface, and checks that the box belongs to it.
func objectiveOn(surface sumnet.Surface, box interval.Box) (*objective, error) {
	o, err := objectiveOf(surface)
	if err != nil {
		return nil, err
	}
	return o, checkBox(o.params, box)
}

func objectiveOf(surface sumnet.Surface) (*objective, error) {
	energy, isNetwork := sumnet.As[*sumnet.Energy](surface)
	if surface == nil || isNetwork && (energy == nil || energy.Network() == nil) {
		return nil, errors.New("there is no energy")
	}
	if isNetwork && describable(energy) {
		m, err := modelOf(energy)
		if err != nil {
			return nil, err
		}
		return &m.objective, nil
	}
	if err := checkNames(surface.Params()); err != nil {
		return nil, err
	}
	program, err := sumnet.Program(surface)
	if err != nil {
		return nil, fmt.Errorf("a proof needs the energy's formula: %w", err)
	}
	f, err := formula.FromProgram(program)
	return &objective{params: surface.Params(), energy: f, surface: surface}, err
}

func checkBox(names []string, box interval.Box) error {
	if len(box) != len(names) {
		return fmt.Errorf("got %d values for the %d parameters %s", len(box), len(names), strings.Join(names, " "))
	}
	for i, side := range box {
		if !side.Bounded() {
			return fmt.Errorf("%s must lie between finite ends with lo ≤ hi, not in %v", names[i], side)
		}
	}
	return nil
}

// checkNames makes sure that no name, once it is printed in a theorem, can pass for a line of it.
func checkNames(names []string) error {
	for _, name := range names {
		if len(name) > 64 || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return fmt.Errorf("a parameter's name must be printable and at most 64 bytes long, and %.64q is not", name)
		}
	}
	return nil
}

// objective reads the formula of a certificate. Its parameters are the sides of the box, in their order.
func (c *Certificate) objective() (*objective, error) {
	if len(c.Box) > sumnet.MaxParams {
		return nil, fmt.Errorf("the box has %d sides, and the limit is %d", len(c.Box), sumnet.MaxParams)
	}
	o, lines := &objective{}, c.Formula
	if c.Format == withheldFormat {
		if lines = c.withheld; lines == nil {
			return nil, fmt.Errorf("%w; give it the energy with WithData, and verify the result", ErrWithheld)
		}
	}
	for _, side := range c.Box {
		o.params = append(o.params, side.Name)
	}
	err := checkNames(o.params)
	if err == nil {
		o.energy, err = formula.Parse(len(o.params), lines)
	}
	return o, err
}

// readable is the length of the longest formula that a theorem prints.
const readable = 400

// formulaSubject says which function a theorem is about. One that is too long to read gets
// a fingerprint, by which two certificates can be seen to be about the same one.
func (o *objective) formulaSubject() string {
	if text, ok := o.energy.Expression(o.params, readable); ok {
		return fmt.Sprintf("E(%s) = %s", strings.Join(o.params, ", "), text)
	}
	return fmt.Sprintf("the certificate's own formula of %d operations, whose fingerprint is %s",
		o.energy.Operations(), o.fingerprint())
}

func (o *objective) fingerprint() string {
	digest := sha256.Sum256([]byte(strings.Join(slices.Concat(o.params, o.energy.Lines()), "\n")))
	return fmt.Sprintf("%x", digest[:16])
}

// About reports whether the certificate spells out exactly the energy of the given surface. A certificate that
// verifies is a true theorem about the energy in it, and that may not be the energy that you care about.
func (c *Certificate) About(surface sumnet.Surface) (bool, error) {
	o, err := objectiveOf(surface)
	if err != nil {
		return false, err
	}
	if o.problem != nil {
		return len(c.Formula) == 0 && reflect.DeepEqual(c.Problem, *o.problem), nil
	}
	sameName := func(side Side, name string) bool { return side.Name == name }
	same := c.Format == withheldFormat && o.matches(c) || slices.Equal(c.Formula, o.energy.Lines())
	return same && slices.EqualFunc(c.Box, o.params, sameName), nil
}
