package landscape

import (
	"context"
	"math"
	"reflect"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/classify"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Classify says what kind of point x is, and why.
//
// A minimum or a channel is reported only on evidence for it, and a saddle or a plateau only with a lower point.
// Everything else is [Undecided]. The kind does not depend on the units of the energy, on a constant
// added to it or on the orientation of the axes, except that rounding may hide the answer.
func Classify(ctx context.Context, s sumnet.Surface, x []float64) (Classification, error) {
	if _, err := sumnet.At(s, x); err != nil {
		return Classification{}, err
	}
	var verdict classify.Verdict
	classifier := classify.New(s)
	err := descent.Each(ctx, s, 1, func(_ int, p *descent.Probe) error {
		verdict = classifier.Classify(p, x)
		return nil
	})
	if err != nil {
		return Classification{}, err
	}
	return describe(s, x, verdict)
}

// describe adds to a verdict what a reader wants to know about the point itself.
func describe(s sumnet.Surface, x []float64, v classify.Verdict) (Classification, error) {
	c := Classification{Kind: Kind(v.Kind), Reason: v.Reason, Rate: v.Rate}
	if (c.Kind == Undecided || c.Kind == NotStationary) && hidesNetwork(s) {
		c.Reason += "; the surface embeds a network but hides it, so give it an Unwrap method (see sumnet.Wrapper)"
	}
	p := &sumnet.Point{X: x}
	if err := s.Evaluate([]*sumnet.Point{p}, sumnet.Hessian); err != nil {
		return Classification{}, err
	}
	spectrum, finite := spectrumOf(p)
	if !finite {
		return c, nil // the verdict says so, and a number that is not finite could not be saved
	}
	c.Energy, c.Slope, c.Eigenvalues = p.Energy, floats.Norm(p.Gradient, math.Inf(1)), spectrum.Values
	if v.Limit != nil {
		c.Energy = *v.Limit
	}
	if v.Lower != nil {
		c.WayDown = &WayDown{X: v.Lower.X, Energy: v.Lower.Energy}
	}
	for _, i := range v.Diverging {
		c.Diverging = append(c.Diverging, s.Params()[i])
	}
	var err error
	if n, ok := sumnet.As[sumnet.Neural](s); ok {
		c.Saturated, err = saturations(n, x)
	}
	return c, err
}

// hidesNetwork reports whether s is a struct around a network's energy that does not unwrap. Its author probably
// meant it to. But it may also change the energy, so the classifier must not look inside unasked.
func hidesNetwork(s sumnet.Surface) bool {
	value := reflect.Indirect(reflect.ValueOf(s))
	if _, shown := sumnet.As[sumnet.Neural](s); shown || value.Kind() != reflect.Struct {
		return false
	}
	for _, field := range value.Fields() {
		if !field.CanInterface() {
			continue
		}
		if inner, ok := field.Interface().(sumnet.Surface); ok {
			if _, ok := sumnet.As[sumnet.Neural](inner); ok {
				return true
			}
		}
	}
	return false
}

func saturations(n sumnet.Neural, x []float64) ([]Saturation, error) {
	states, err := n.States(x)
	if err != nil {
		return nil, err
	}
	var all []Saturation
	units, terms := n.Network().Units(), n.Terms()
	for u, state := range states {
		s := Saturation{Unit: units[u].Name}
		for t, net := range state.Net {
			switch {
			case !classify.Saturated(state, t):
			case net > 0:
				s.On = append(s.On, terms[t].Name)
			default:
				s.Off = append(s.Off, terms[t].Name)
			}
		}
		if len(s.On)+len(s.Off) > 0 {
			all = append(all, s)
		}
	}
	return all, nil
}
