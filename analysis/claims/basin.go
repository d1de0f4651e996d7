package claims

import (
	"context"
	"errors"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/basin"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID: "every-n", Says: "The sum problem has local minima for every N > 1.",
		Where: "Conclusions", Notebook: "13_whole_adder",
		Rule: "Holds if, at every N, δ and weighting checked, intervals put a point of the proof's region below the " +
			"wall round it, and other weights below the region's floor. Otherwise the proof, and so the claim, fails.",
		judge: judgeEveryN,
	})
}

// basinResult counts the settings in which the computable steps of the proof were checked.
type basinResult struct {
	settings, proved int
	paper            *basin.Theorem // at N = 2 with the paper's δ and weighting; nil if that was not proved
}

func judgeEveryN(ctx context.Context, _ *experiments) (Finding, error) {
	var r basinResult
	for bits := 2; bits <= sumnet.MaxBits && ctx.Err() == nil; bits++ {
		for _, weighting := range weightings {
			for _, delta := range []float64{0.001, 0.01, 0.1, 0.2, 0.4} {
				theorem, err := basin.Prove(bits, delta, weighting)
				if r.settings++; errors.Is(err, proof.ErrNotProved) {
					continue
				} else if err != nil {
					return Finding{}, err
				}
				if r.proved++; bits == 2 && weighting == sumnet.Patterns && delta == 0.1 {
					r.paper = theorem
				}
			}
		}
	}
	return r.finding(), ctx.Err()
}

func (r basinResult) finding() Finding {
	f := Finding{
		Verdict: Fails, Strength: Computed,
		Evidence: fmt.Sprintf("Interval arithmetic confirms the proof's bounds and witnesses in %d of %d settings "+
			"of N, δ and the weighting, up to N = %d.", r.proved, r.settings, sumnet.MaxBits),
		Numbers: map[string]float64{"settings": float64(r.settings), "proved": float64(r.proved)},
	}
	if r.proved < r.settings || r.paper == nil {
		return f
	}
	floor, point, wall := r.paper.Floor.Lo, r.paper.Inside.Energy.Hi, r.paper.Wall.Lo
	f.Verdict, f.Strength = Holds, Proved
	f.Numbers["floor_at_2"], f.Numbers["point_at_2"], f.Numbers["wall_at_2"] = floor, point, wall
	f.Evidence = fmt.Sprintf("By a pencil proof the whole tied adder has a bad basin at every N, whose lowest energy "+
		"may lie at infinity. At N = 2, no path from a point with E = %.3g gets below %.2g without climbing to %.2g. ",
		point, floor, wall) + f.Evidence
	return f
}
