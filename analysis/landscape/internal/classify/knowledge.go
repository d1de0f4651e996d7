package classify

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// knowledge is all that differs between surfaces. Distances and slopes are measured in the sizes that the scale gives
// to the parameters. A tolerance of 0 leaves only rounding, which is measured at each point.
type knowledge struct {
	continuation.Scale
	orderOne bool // the surface is a network whose inputs and weights are of order 1, as easing assumes

	stationary   float64 // a point with less slope is taken for stationary
	approaching  float64 // with less than this, it may stand for a limit at infinity
	approachFall float64 // provided that the limit is no further below it than this
	nearSaddle   float64 // within this distance of a saddle, a point is taken for the saddle
	slight       float64 // a profile with less slope is level

	probes             int     // in how many directions the neighbourhood of a point is sampled
	lines              int     // along how many lines a floor is walked
	firstStride, reach float64 // of such a walk

	mayHaveRunAway func(i int, x float64) bool // whether parameter i may be so large at x that rounding hides a slope

	valleyHeight float64 // how far above the floor of a channel a point may be, and still be in it
	steepWalls   float64 // a valley whose walls rise this many times faster than it falls is no hillside
	rungs        int     // how many sections of a channel are enough, if rounding would allow more
	unsteady     int     // from how many sections on each fall must be less than the last

	budget int // of corrector steps, for following a valley and again for judging where it leads

	sameLevel, sameLimit float64 // closer energies are one level, and closer limits of channels are one limit
}

// anySurface assumes nothing. A kink may show in few directions, and a dam or a well may be
// narrow and far off, so the samples are many and the walks are long.
var anySurface = knowledge{
	Scale:      continuation.Scale{Large: 0.1, Samples: 256},
	nearSaddle: 1e-5, probes: 24, lines: 4, firstStride: 1e-4, reach: 1e4,
	steepWalls: 1e4, rungs: mostRungs, unsteady: 3, budget: 20_000,
	mayHaveRunAway: func(int, float64) bool { return true },
}

// Where the formula is known its kinks are read from it, and samples have only to measure rounding and the bowl.
const formulaProbes = 8

// networkOf returns what is known of a network whose energies are of the given order. Its weights are of order 1,
// except for those that may grow along a channel.
func networkOf(energy float64, n *network) knowledge {
	k := anySurface
	k.orderOne = true
	k.Energy, k.Resolution, k.MaxStep, k.Relative, k.Large = energy, 1e-12*energy, 2, n.runaways, 20
	k.sameLevel, k.sameLimit = 1e-8*energy, 1e-6*energy

	// Beyond this size of a weight, a channel's slope may be too slight to count.
	k.mayHaveRunAway = func(i int, x float64) bool { return math.Abs(x) > 300 && slices.Contains(n.runaways, i) }

	// A descent stops at a slope of 1e-8, and nobody types weights that have quite arrived at a limit.
	k.stationary, k.approaching, k.approachFall, k.nearSaddle = 1e-5*energy, 1e-2*energy, 1e-4*energy, 1e-2

	// Where all weights are small, curvatures of 1e-9 are common. They are too weak to follow in floating point.
	k.slight = 1e-10 * energy
	if decay := n.surface.Decay(); decay > 0 { // But a decay is all that shapes saturated ground, so it must count.
		k.slight, k.Resolution = min(k.slight, decay/100), min(k.Resolution, decay/100)
	}

	// A descent that creeps along a channel leaves the other weights unsettled.
	k.valleyHeight = 0.1 * energy

	// The first section of a valley is found by a descent out to large weights, which leaves any hillside behind.
	k.steepWalls = 0

	// An analytic function that is level along a random line is level everywhere, and a network is analytic between the
	// kinks of its activation. It has no bump narrower than a weight of order 1, and a walk of 0.2 shows terms up to the
	// fifteenth order. The budget is twice a descent's, which bounds the cost of a census.
	k.Samples, k.probes, k.lines, k.firstStride, k.reach = 0, 1, 1, 0.025, 0.2
	k.rungs, k.unsteady, k.budget = leastRungs, mostRungs, 1200
	return k
}
