package landscape_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Each surface is a level valley in two coordinates, a double well in a third, and perhaps a parameter that is unused.
// So it has two valleys of minima and one of passes, however the valley bends and the axes are turned.
func TestAValleyThatBendsIsMappedOnce(t *testing.T) {
	for name, valley := range map[string]expression{
		"a thin ellipse": func(p []node) node { return offBy(add(square(p[0]), times(square(p[1]), 1e3)), 1) },
		"a wave":         func(p []node) node { return square(sub(p[1], graph.Sin(times(p[0], 4)))) },
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(6) {
				d := randomDisguise(rand.New(rand.NewPCG(seed, 1)), 3+int(seed%2))
				d.scale, d.constant = 1, 0
				s := d.of(func(p []node) node { return add(valley(p), offBy(square(p[2]), 1)) })
				settings := landscape.ExploreSettings{Starts: descent.Starts{N: 30, Seed: seed}, Minima: 8}
				wantTerrain(t, ok(landscape.Explore(t.Context(), s, settings)), []float64{0, 0}, []float64{1}, 1e-9)
			}
		})
	}
}

// With u = |x| − 3, the stationary points of u³/3 − a·u are the spheres u = ±√a, which merge at a = 0.
// Turning x is a symmetry, and so is moving the unused parameters.
func TestABranchWithZeroModesGoesRoundItsFold(t *testing.T) {
	for seed := range uint64(4) {
		rng := rand.New(rand.NewPCG(seed, 2))
		turning, index := 2+rng.IntN(2), int(seed%2)
		d := randomDisguise(rng, turning+1+rng.IntN(2))
		ctx, lost := context.WithCancel(t.Context())
		surfaces := 0
		family := landscape.Family{At: func(a float64) (sumnet.Surface, error) {
			if surfaces++; surfaces > 3000 { // A branch that crawls would take minutes to run out of points.
				lost()
			}
			return d.of(func(p []node) node {
				r2 := square(p[0])
				for _, x := range p[1:turning] {
					r2 = add(r2, square(x))
				}
				u := plus(graph.Sqrt(r2), -3)
				return sub(times(power(u, 3), 1.0/3), times(u, a))
			}), nil
		}}
		start := make([]float64, len(d.centre))
		start[0] = 4 - 2*float64(index)
		b, err := landscape.FollowBranch(ctx, family, d.place(start), 1, -1)
		if lost(); err != nil || b.Status != descent.Converged || len(b.Events) != 1 || b.Events[0].Kind != landscape.Fold {
			t.Fatalf("seed %d: the branch is %s, with the events %+v and the error %v", seed, b.Status, b.Events, err)
		}
		wantClose(t, "the setting at the fold", b.Events[0].Value, 0, 3e-5)
		last := b.Points[len(b.Points)-1]
		if b.Points[0].Index != index || last.Index != 1-index {
			t.Errorf("seed %d: the index goes from %d to %d", seed, b.Points[0].Index, last.Index)
		}
		wantClose(t, "the last energy", (last.Energy-d.constant)/d.scale, math.Copysign(2.0/3, 0.5-float64(index)), 1e-9)
	}
}

// Every pair of atoms in a tetrahedron is at the bottom of its well, so under a decay λ the cluster shrinks but keeps
// its shape. With the edge r, its energy is 24·(r⁻¹² − r⁻⁶) + 1.5·λ·r², and it is still free to turn.
func TestABranchOfAtomsKeepsItsShape(t *testing.T) {
	atoms := lennardJones(4, 3, func(i, k int) int { return 3*i + k })
	corners := []float64{0.41, 0.4, 0.4, 0.4, -0.4, -0.42, -0.4, 0.4, -0.4, -0.4, -0.39, 0.4}
	start := ok(descent.Descend(t.Context(), ok(landscape.Decays(atoms).At(0.1)), corners))[0]
	b := ok(landscape.FollowBranch(t.Context(), landscape.Decays(atoms), start.X, 0.1, 10))
	if b.Status != descent.Converged || len(b.Events) > 0 {
		t.Fatalf("the branch is %s, with the events %+v", b.Status, b.Events)
	}
	for _, p := range b.Points {
		r := math.Hypot(p.X[0]-p.X[3], math.Hypot(p.X[1]-p.X[4], p.X[2]-p.X[5]))
		wantClose(t, "the slope by r", 144*(math.Pow(r, -7)-2*math.Pow(r, -13))+3*p.Value*r, 0, 1e-8)
	}
}

// A search along a mode, and one in the opposite sense, find passes exactly across the ring from each other.
func TestOppositePointsOfARingAreOnePass(t *testing.T) {
	s := surfaceOf(3, func(p []node) node { return add(times(offBy(radiusSquared(p), 1), 1e-4), offBy(square(p[2]), 1)) })
	for seed := range uint64(10) {
		settings := landscape.ExploreSettings{Starts: descent.Starts{N: 40, Seed: seed}}
		wantTerrain(t, ok(landscape.Explore(t.Context(), s, settings)), []float64{0, 0}, []float64{1}, 1e-9)
	}
}

// The ring of minima of (x² + y² − a)² shrinks to the origin at a = 0, which is a pitchfork in the radius.
func TestARingThatShrinksToAPointSplitsOnce(t *testing.T) {
	ring := landscape.Family{At: func(a float64) (sumnet.Surface, error) {
		return surfaceOf(2, func(p []node) node { return offBy(radiusSquared(p), a) }), nil
	}}
	b := ok(landscape.FollowBranch(t.Context(), ring, []float64{0.6, 0.8}, 1, -1))
	last := b.Points[len(b.Points)-1]
	wantEvent(t, b, landscape.Split, landscape.BranchPoint{Value: 1, X: last.X}) // Any point of the ring will do.
	wantClose(t, "the last radius", math.Hypot(last.X[0], last.X[1]), 1, 1e-9)
}

// With one parameter, nothing lies across a valley.
func TestAPowerOfOneParameterIsAChannel(t *testing.T) {
	for _, rate := range []float64{0.5, 1, 2, 3} {
		for _, limit := range []float64{-2, 0, 1} {
			s := surfaceOf(1, func(p []node) node { return plus(graph.PowScalar(p[0], -rate), limit) })
			c := kindAt(t, s, []float64{10})
			if c.Kind != landscape.Channel || math.Abs(c.Energy-limit) > 1e-9 || math.Abs(c.Rate-rate) > 0.01 {
				t.Errorf("%v + x^−%v: %s", limit, rate, c.Reason)
			}
		}
	}
}
