package landscape_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A course is what a parameter does along a valley: offset + factor·y^power, with log y in place of the power 0.
type course struct{ offset, factor, power float64 }

func (c course) at(y float64) float64 {
	if c.power == 0 {
		return c.offset + c.factor*math.Log(y)
	}
	return c.offset + c.factor*math.Pow(y, c.power)
}

func (c course) of(y node) node {
	if c.power == 0 {
		return plus(times(graph.Log(y), c.factor), c.offset)
	}
	return plus(times(graph.PowScalar(y, c.power), c.factor), c.offset)
}

// Whether a parameter diverges depends on its power alone, and not on its origin, its units or its direction.
func TestDivergingParametersOfGeneratedChannels(t *testing.T) {
	rng, channels := rand.New(rand.NewPCG(43, 1)), 0
	pick := func(values ...float64) float64 { return values[rng.IntN(len(values))] }
	for range 100 {
		rate, limit, y := pick(1, 2, 3), pick(0, 1), pick(5, 20, 100)
		x, want, courses := []float64{y}, []string{"x0"}, make([]course, 2)
		for k := range courses {
			c := course{pick(0, 2, -100), pick(1, -1) * pick(0, 1e-4, 0.01, 1, 3), pick(-1, -0.5, -0.05, 0, 0.25, 0.5, 1)}
			if courses[k], x = c, append(x, c.at(y)); c.factor != 0 && c.power >= 0 {
				want = append(want, fmt.Sprint("x", k+1))
			}
		}
		s := surfaceOf(3, func(p []node) node {
			a, b := sub(p[1], courses[0].of(p[0])), sub(p[2], courses[1].of(p[0]))
			return total(plus(graph.PowScalar(p[0], -rate), limit), square(a), square(add(a, b)))
		})
		if c := kindAt(t, s, x); c.Kind == landscape.Channel {
			if channels++; !slices.Equal(c.Diverging, want) {
				t.Errorf("on the courses %+v from y = %v, got %v, want %v", courses, y, c.Diverging, want)
			}
		}
	}
	if channels < 90 {
		t.Errorf("only %d of 100 channels were recognised", channels)
	}
}

// A parameter may be tied to a channel by a curvature that is slight beside the others, and fades along the valley.
func TestAWeaklyHeldParameterDiverges(t *testing.T) {
	const y = 1e6
	for name, c := range map[string]struct {
		tie expression
		at  float64
	}{
		"a logarithm": {func(p []node) node { return sub(graph.Exp(p[2]), p[0]) }, -math.Log(y)},
		"a root":      {func(p []node) node { return times(plus(graph.Div(square(p[2]), p[1]), -1), 1e-6) }, math.Sqrt(y)},
	} {
		s := surfaceOf(3, func(p []node) node { return add(runaway(p), square(c.tie(p))) })
		if got := kindAt(t, s, append(onRunaway(y), c.at)); !slices.Equal(got.Diverging, []string{"x1", "x2"}) {
			t.Errorf("with %s, got %+v", name, got)
		}
	}
}

// In the two lowest channels of the adder H0 tends to a straight line, and S0 magnifies what is left of its bend.
// S0 does not read H1, so how deeply that unit happens to be saturated is nothing to the channel.
func TestASaturatingUnitIsNoPartOfAChannel(t *testing.T) {
	e := ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied))))
	census, seen := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 60, Seed: 2})), 0
	for _, end := range census.Ends {
		if g := census.Groups[end.Group]; g.Kind != landscape.Channel || g.Energy > 0.07 {
			continue
		}
		// S0's threshold stays finite if H0 is off for the input 0.
		got := slices.DeleteFunc(kindAt(t, e, end.X).Diverging, func(p string) bool { return p == "S0.h" })
		if seen++; !slices.Equal(got, []string{"S0.s0", "S0.H0"}) {
			t.Errorf("from %v, got %v", end.X, got)
		}
	}
	if seen < 20 {
		t.Errorf("only %d ends are in those channels", seen)
	}
}
