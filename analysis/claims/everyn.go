package claims

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/proof/basin"
	"github.com/sumlab-go/sumlab/analysis/theorems"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID: "every-n", Says: "The sum problem has local minima for every N > 1.",
		Where: "Conclusions", Notebook: "17_theorems",
		Rule: "Holds by Theorem 2, if this program's energy agrees with it: at each output bit tried, the theorem's " +
			"point is stationary, has no negative eigenvalue, and is higher than other weights.",
		judge: judgeEveryN,
	})
}

// everyNResult counts the output bits at which this program finds what Theorem 2 says, and holds the numbers of
// Theorem 3 for two bits.
type everyNResult struct {
	bits, outputs, agree int
	basin                *basin.Theorem
}

func judgeEveryN(ctx context.Context, _ *experiments) (Finding, error) {
	r := everyNResult{bits: 4}
	for bits := 2; bits <= r.bits && ctx.Err() == nil; bits++ {
		for output := range bits {
			agrees, err := looksLikeMinimum(bits, output, 1)
			if err != nil {
				return Finding{}, err
			}
			if r.outputs++; agrees {
				r.agree++
			}
		}
	}
	var err error
	if r.basin, err = basin.Prove(2, 0.1, sumnet.Patterns); err != nil {
		return Finding{}, err
	}
	return r.finding(), ctx.Err()
}

// looksLikeMinimum builds the point of Theorem 2, at which the output has the weight w on its own hidden unit and
// answers ½ to everything. It tests what derivatives can show of a local minimum that is not global. They cannot
// show that it is one, because the Hessian is singular; that takes the theorem, which has w = 1.
func looksLikeMinimum(bits, output int, w float64) (bool, error) {
	adder, err := sumnet.Adder(bits, sumnet.Tied)
	if err != nil {
		return false, err
	}
	cut, err := adder.Cut(output)
	if err != nil {
		return false, err
	}
	energy, err := sumnet.NewEnergy(cut)
	if err != nil {
		return false, err
	}
	x := make([]float64, len(cut.Params()))
	x[slices.Index(cut.Params(), fmt.Sprintf("H%d.h", output))] = 1
	x[slices.Index(cut.Params(), fmt.Sprintf("S%d.H%[1]d", output))] = w
	x[slices.Index(cut.Params(), fmt.Sprintf("S%d.h", output))] = w / (1 + math.E)
	here, err := sumnet.At(energy, x)
	if err != nil {
		return false, err
	}
	spectrum, err := landscape.SpectrumAt(energy, x)
	if err != nil {
		return false, err
	}
	designed, err := cut.Designed()
	if err != nil {
		return false, err
	}
	sharp, err := cut.Sharpen(designed, 20, 4)
	if err != nil {
		return false, err
	}
	lower, err := sumnet.At(energy, sharp)
	if err != nil {
		return false, err
	}
	negative, _, _ := spectrum.Inertia()
	return floats.Norm(here.Gradient, 2) < 1e-12*here.Energy && negative == 0 && lower.Energy < here.Energy, nil
}

func (r everyNResult) finding() Finding {
	floor, point, wall := r.basin.Floor.Round(2).Lo, r.basin.Inside.Energy.Round(4).Hi, r.basin.Wall.Round(4).Lo
	f := Finding{
		Verdict: Fails, Strength: Computed, CheckedBy: Measurement,
		Evidence: fmt.Sprintf("This program's derivatives agree with Theorem 2 at %d of %d output bits, up to N = %d.",
			r.agree, r.outputs, r.bits),
		Numbers: map[string]float64{
			"outputs": float64(r.outputs), "agree": float64(r.agree),
			"floor_at_2": floor, "point_at_2": point, "wall_at_2": wall,
		},
	}
	if r.agree < r.outputs {
		return f
	}
	f.Verdict, f.Strength, f.CheckedBy = Holds, Proved, Coq
	f.Evidence = fmt.Sprintf("Summed over patterns, the energy of each output bit below the top has Figure 4's local "+
		"minimum, for every N and δ. %s %s The whole adder's counterpart is the bad basin of Theorem 3, which need hold "+
		"no minimum: at N = 2, no path from a point with E ≤ %g gets below %g without climbing to %g.",
		theorems.LocalMinimumAtEveryBit.Citation(), f.Evidence, point, floor, wall)
	return f
}
