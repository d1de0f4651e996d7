package landscape

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// PassAtInfinity is the kind of a [Pass] whose weights grow without bound as the decay vanishes.
const PassAtInfinity Kind = "pass-at-infinity"

// linkAlong follows the branch through x from one decay towards another. If it ends as a pass under the final decay,
// linkAlong returns the link across that pass, and otherwise nothing.
func (h hiker) linkAlong(x []float64, from, to float64) link {
	logRange := math.Log(to / from)
	family := continuation.Family(func(t float64, p *sumnet.Point) []float64 {
		lambda := h.unit * from * math.Exp(t*logRange)
		h.Evaluate(sumnet.Hessian, p)
		addDecay(lambda, sumnet.Hessian, p)
		return floats.ScaleTo(make([]float64, len(x)), 2*lambda*logRange, p.X)
	})
	top, ok := family.Settle(x, 0, 1, 0)
	if !ok {
		return link{}
	}
	stations := 0
	for top = range family.Trace(top) {
		if stations++; stations == maxStations/10 {
			break
		}
	}
	if arrived := top.T == 0 && from == finalDecay || top.T == 1 && to == finalDecay; !arrived || top.Index != 1 {
		return link{}
	}
	// The power that the limit rests on is only local, so a tenth of the extrapolated fall is taken to be in doubt.
	pass := limitOf(top, finalDecay*h.unit, logRange)
	return link{Pass: Pass{Stop: pass}, trail: h.across(top), resolution: (h.energy(top.X, 0) - pass.Energy) / 10}
}

// limitOf returns the pass that a station under the decay λ stands for. The derivative of ln λ by t is logRange.
//
// Along a branch dE/dλ = |x|². If |x|² grows like λ^−p, integrating down to λ = 0 takes λ·|x|²/(1 − p) off the energy.
// That is exact for a channel, in which p is constant. Where weights grow like ln(1/λ), p is small and changes slowly.
func limitOf(top continuation.Station, lambda, logRange float64) Stop {
	n, square := len(top.X), floats.Dot(top.X, top.X)
	power := -2 * floats.Dot(top.X, top.Tangent[:n]) / (top.Tangent[n] * logRange) / (1 + square)
	limit := Stop{X: top.X, Energy: top.Energy - lambda*square, Status: descent.Converged, Index: 1, Kind: Saddle}
	if power > 1e-3 { // A weight that has a limit is within about λ of it, so the power is next to nothing.
		limit.Kind, limit.Energy = PassAtInfinity, top.Energy-lambda*square/(1-min(power, 0.9))
	}
	return limit
}

// across returns a trail between the hollows on the two sides of a pass, or nil if it would rise above the pass.
func (h hiker) across(top continuation.Station) trail {
	m := newModes(len(top.X))
	m.decompose(top.Hessian) // It is finite.
	// The push lowers the energy by a share of the slack, unless the ground is so level that it would go too far.
	push := min(math.Sqrt(h.slack()/math.Abs(m.values[0])), 0.1)
	var sides [2]trail
	for k, sense := range []float64{-1, 1} {
		sides[k] = h.toHollow(trail{top.X, displaced(top.X, sense*push, m.vector(0))})
	}
	return h.keptBelow(slices.Concat(sides[0].reversed(), sides[1]), top.Energy+h.slack())
}
