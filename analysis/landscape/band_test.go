package landscape_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph" //nolint:staticcheck // GoMLX is meant to be read without its prefix
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

// bandOn relaxes a band from (−1, 0, 0) to (1, 0, 0).
func bandOn(t *testing.T, f func(x, y, z *Node) *Node, settings landscape.BandSettings) landscape.Band {
	t.Helper()
	s, err := sumnet.NewSurface([]string{"x", "y", "z"}, func(p []*Node) *Node { return f(p[0], p[1], p[2]) })
	if err != nil {
		t.Fatal(err)
	}
	band, err := landscape.ElasticBand(t.Context(), s, []float64{-1, 0, 0}, []float64{1, 0, 0}, settings)
	if err != nil {
		t.Fatal(err)
	}
	return band
}

// hat is (x² + u − 1)² + u/5. Over x = 0 it has a hilltop of height 1 at u = 0, and a pass of height 0.19 at u = 0.9.
func hat(x, u *Node) *Node { return Add(Square(AddScalar(Add(Square(x), u), -1)), DivScalar(u, 5)) }

func TestABandLeavesAHilltop(t *testing.T) {
	for name, c := range map[string]struct {
		f    func(x, y, z *Node) *Node
		pass float64
	}{
		"index 2":           {func(x, y, z *Node) *Node { return Add(hat(x, Square(y)), Square(z)) }, 0.19},
		"with a zero mode":  {func(x, y, _ *Node) *Node { return hat(x, Square(y)) }, 0.19},
		"index 3":           {func(x, y, z *Node) *Node { return hat(x, Add(Square(y), Square(z))) }, 0.19},
		"without curvature": {func(x, y, z *Node) *Node { return Add(hat(x, PowScalar(y, 4)), Square(z)) }, 0.19},
		"in small units":    {func(x, y, _ *Node) *Node { return MulScalar(hat(x, Square(y)), 1e-20) }, 0.19e-20},
	} {
		for _, images := range []int{0, 9, 25} {
			band := bandOn(t, c.f, landscape.BandSettings{Images: images})
			if band.Status != descent.Converged || band.Top.Index != 1 || math.Abs(band.Top.Energy/c.pass-1) > 1e-9 {
				t.Errorf("%s, %d images: %s after %d steps, at %+v", name, images, band.Status, band.Steps, band.Top)
			}
		}
	}
}

func TestABandLeavesAHilltopInAnyUnitsOfLength(t *testing.T) {
	for _, unit := range []float64{1e6, 1e-7, 1e-15} {
		s := surfaceOf(2, func(p []node) node { return hat(times(p[0], 1/unit), square(times(p[1], 1/unit))) })
		band := ok(landscape.ElasticBand(t.Context(), s, []float64{-unit, 0}, []float64{unit, 0}, landscape.BandSettings{}))
		if band.Status != descent.Converged || math.Abs(band.Top.Energy-0.19) > 1e-9 {
			t.Errorf("in units of %g: %s, at %+v", unit, band.Status, band.Top)
		}
	}
}

// A ridge stands across the valley of a double well, above its pass. The energy is a parabola in y,
// so the floor of the valley is known at every x. A tilt moves the ridge's saddle away from the band.
func TestABandFindsARidgeBetweenItsImages(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		const height = 2
		place, width := rapid.Float64Range(-0.8, 0.8).Draw(t, "place"), rapid.Float64Range(0.004, 0.02).Draw(t, "width")
		tilt := rapid.SampledFrom([]float64{0, 1}).Draw(t, "tilt")
		s := surfaceOf(2, func(p []node) node {
			ridge := mul(Exp(times(square(plus(p[0], -place)), -0.5/width/width)), plus(times(p[1], tilt), height))
			return add(add(square(plus(square(p[0]), -1)), square(p[1])), ridge)
		})
		pass := 0.0
		for z := -1.0; z < 1; z += 1e-3 {
			x, g := place+z*width, math.Exp(-z*z/2)
			pass = max(pass, (x*x-1)*(x*x-1)+height*g-g*g*tilt*tilt/4)
		}
		settings := landscape.BandSettings{Images: 15, Steps: 50}
		top := ok(landscape.ElasticBand(t.Context(), s, []float64{-1, 0}, []float64{1, 0}, settings)).Top
		if found := top.Status == descent.Converged; found && math.Abs(top.Energy-pass) > 1e-5 || !found && tilt == 0 {
			t.Fatalf("the top is %+v, and the pass is at %g", top, pass)
		}
	})
}

// The ridge has a kink for its crest, so it has no saddle, and it is higher than the double well's pass.
// A search from its crest may slide down to that pass, above all if the ridge lies at a slant.
func TestABandDoesNotOverlookARidgeWithAKink(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		place, slant := rapid.Float64Range(-0.8, 0.8).Draw(t, "place"), rapid.Float64Range(-1, 1).Draw(t, "slant")
		for name, c := range map[string]struct {
			walls, slant float64
			ridge        func(distance node) node
		}{
			"cusp": {1, 0, func(d node) node { return Exp(times(d, -100)) }},
			"tent": {30, slant, func(d node) node { return MaxScalar(plus(times(d, -50), 1), 0) }},
		} {
			s := surfaceOf(2, func(p []node) node {
				ridge := c.ridge(Abs(plus(add(p[0], times(p[1], c.slant)), -place)))
				return add(add(square(plus(square(p[0]), -1)), times(square(p[1]), c.walls)), times(ridge, 2))
			})
			settings := landscape.BandSettings{Images: 15, Steps: 50}
			top := ok(landscape.ElasticBand(t.Context(), s, []float64{-1, 0}, []float64{1, 0}, settings)).Top
			if top.Energy < 2 {
				t.Fatalf("the top of the %s is %+v", name, top)
			}
		}
	})
}

// A gentle valley bends aside at x = 0, with or without a pass there. Further on stands something up to 1e10 tall.
func TestABandRelaxesBesideFarSteeperGround(t *testing.T) {
	floors := []func(x node) node{
		func(x node) node { return square(plus(x, 1)) },
		func(x node) node { return square(Cos(times(x, math.Pi/2))) },
	}
	obstacles := []func(x node) node{
		func(x node) node { return Exp(times(plus(x, -4), 10)) },          // a wall
		func(x node) node { return Exp(times(square(plus(x, -3)), -8)) },  // a ridge
		func(x node) node { return Neg(Sigmoid(times(plus(x, -3), 12))) }, // a cliff
	}
	property.Check(t, func(t *rapid.T) {
		floor, obstacle := rapid.SampledFrom(floors).Draw(t, "floor"), rapid.SampledFrom(obstacles).Draw(t, "obstacle")
		height := math.Pow(10, rapid.Float64Range(0, 10).Draw(t, "digits"))
		bend := rapid.Float64Range(0.05, 0.3).Draw(t, "bend")
		s := surfaceOf(2, func(p []node) node {
			across := square(sub(p[1], times(Exp(times(square(p[0]), -8)), bend)))
			return add(add(floor(p[0]), times(across, 100)), times(obstacle(p[0]), height))
		})
		band := ok(landscape.ElasticBand(t.Context(), s, []float64{-1, 0}, []float64{4, 0}, landscape.BandSettings{}))
		at := slices.MinFunc(band.Images.Points, func(a, b []float64) int { return cmp.Compare(a[0]*a[0], b[0]*b[0]) })
		if band.Status != descent.Converged || math.Abs(at[1]/bend-1) > 0.2 {
			t.Fatalf("%s after %d steps, through %v", band.Status, band.Steps, at)
		}
	})
}

// The band runs down a valley that bends to y = 0.7, so its peak is always its first end.
func TestAnUnfinishedBandKeepsItsProgress(t *testing.T) {
	band := bandOn(t, func(x, y, _ *Node) *Node {
		return Add(MulScalar(x, -100), MulScalar(Square(Sub(y, MulScalar(Cos(MulScalar(x, math.Pi/2)), 0.7))), 50))
	}, landscape.BandSettings{Images: 21, Steps: 20})
	if middle := band.Images.Points[10]; band.Status != descent.OutOfBudget || middle[1] < 0.1 {
		t.Errorf("%s, through %v", band.Status, middle)
	}
}

// The straight line between the ends crosses a hilltop, and the way round it is level.
func TestABandFindsARoundValley(t *testing.T) {
	band := bandOn(t, func(x, y, _ *Node) *Node { return Square(AddScalar(Add(Square(x), Square(y)), -1)) },
		landscape.BandSettings{})
	if band.Status == descent.Diverged || !(band.Relaxed.Peak() < 1e-5) {
		t.Errorf("%s, with a peak of %g", band.Status, band.Relaxed.Peak())
	}
}

func TestABandRestsOnLevelGround(t *testing.T) {
	bent := [][]float64{{0.1, 0.7, 0}}
	for name, c := range map[string]struct {
		f   func(x, y, z *Node) *Node
		via [][]float64
	}{
		"a plain":            {func(x, _, _ *Node) *Node { return ZerosLike(x) }, nil},
		"a bend on a plain":  {func(x, _, _ *Node) *Node { return ZerosLike(x) }, bent},
		"a U-turn":           {func(x, _, _ *Node) *Node { return ZerosLike(x) }, [][]float64{{3, 0, 0}}},
		"a straight valley":  {func(_, y, _ *Node) *Node { return Square(y) }, nil},
		"a bend in a valley": {func(_, y, _ *Node) *Node { return Square(y) }, bent},
		"a dead rectifier":   {func(x, _, _ *Node) *Node { return Square(MaxScalar(AddScalar(x, -5), 0)) }, nil},
	} {
		for _, images := range []int{0, 25} {
			band := bandOn(t, c.f, landscape.BandSettings{Via: c.via, Images: images})
			if band.Status != descent.Converged || !(band.Top.Energy < 1e-20) {
				t.Errorf("%s, %d images: %s after %d steps, at %+v", name, images, band.Status, band.Steps, band.Top)
			}
		}
	}
}
