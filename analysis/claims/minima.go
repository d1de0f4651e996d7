package claims

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID: "xor", Says: "The 1-bit problem has no local minima.",
		Where: "Abstract; Introduction", Notebook: "07_one_bit",
		Rule:  "Holds if no local minimum is found, tied or untied. Needs a correction if only the tied network has one.",
		judge: judgeXOR,
	}, Claim{
		ID: "local-minima", Says: "The 2-bit problem has local minima.",
		Where: "Existence of Local minima", Notebook: "16_proofs",
		Rule: "Holds if a local minimum lies above the energy of other weights: proved if it has a certificate, " +
			"measured if only the census finds it.",
		judge: judgeMinima,
	}, Claim{
		ID:    "hessian-test",
		Says:  "A local minimum should have only positive eigenvalues; numerical problems hindered showing them.",
		Where: "Existence of Local minima", Notebook: "03_energy_and_curvature",
		Rule: "Holds if some minimum of the census passes the test. Needs a correction if none does, and some " +
			"parameters act through fewer numbers than they are, so that none can.",
		judge: judgeHessianTest,
	})
}

// xorResult counts how descents on the 1-bit problem end.
type xorResult struct {
	starts                      int
	untiedSolved, untiedTrapped int
	tiedTrapped                 int
	tiedProof                   *proof.Certificate // nil if none was found
}

func judgeXOR(ctx context.Context, shared *experiments) (Finding, error) {
	var surveys [2]survey
	for _, tying := range []sumnet.Tying{sumnet.Tied, sumnet.Untied} {
		network, err := oneBit(tying)
		if err != nil {
			return Finding{}, err
		}
		if surveys[tying], err = shared.survey(ctx, network, censusStarts); err != nil {
			return Finding{}, err
		}
	}
	tied, untied := surveys[sumnet.Tied], surveys[sumnet.Untied]
	_, certificate, err := certify(proof.Flat, tied.energy, tied.ends(landscape.FlatMinimum)...)
	r := xorResult{censusStarts, untied.count(landscape.Solution), untied.trapped(), tied.trapped(), certificate}
	return r.finding(), err
}

func (r xorResult) finding() Finding {
	f := Finding{
		Verdict:  verdict(r.untiedTrapped == 0 && r.tiedTrapped == 0 && r.tiedProof == nil, r.untiedTrapped == 0),
		Strength: Measured,
		Evidence: fmt.Sprintf("Untied, %d of %d descents reach a solution and %d a local minimum. "+
			"With the paper's tied weights %s end on one",
			r.untiedSolved, r.starts, r.untiedTrapped, stats.Wilson(r.tiedTrapped, r.starts).Percent()),
		Numbers: map[string]float64{
			"starts": float64(r.starts), "untied_solved": float64(r.untiedSolved),
			"untied_trapped": float64(r.untiedTrapped), "tied_trapped": float64(r.tiedTrapped),
		},
	}
	if r.tiedProof != nil {
		f.Evidence += fmt.Sprintf(", and a flat minimum at E = %.6g is proved", r.tiedProof.Energy.Mid())
		f.Numbers["tied_minimum"] = r.tiedProof.Energy.Mid()
		f.Certificates = map[string]*proof.Certificate{"flat-one-bit": r.tiedProof}
	}
	f.Evidence += "."
	return f
}

// minimaResult holds what is known of the local minima under both weightings.
type minimaResult struct {
	certificates    map[string]*proof.Certificate
	lower           float64 // some weights are proved to have at most this energy
	starts, trapped int
}

func judgeMinima(ctx context.Context, shared *experiments) (Finding, error) {
	r := minimaResult{certificates: map[string]*proof.Certificate{}}
	for _, weighting := range weightings {
		s, err := shared.figure1(ctx, weighting)
		if err != nil {
			return Finding{}, err
		}
		r.starts, r.trapped = r.starts+censusStarts, r.trapped+s.trapped()
		_, flat, err := certify(proof.Flat, s.energy, append([][]float64{figure4()}, s.ends(landscape.FlatMinimum)...)...)
		if err != nil {
			return Finding{}, err
		}
		_, limit, err := certify(proof.AtInfinity, s.energy, s.ends(landscape.MinimumAtInfinity)...)
		if err != nil {
			return Finding{}, err
		}
		r.certificates["flat-"+string(weighting)], r.certificates["infinity-"+string(weighting)] = flat, limit

		// The groups ascend, so the first holds the lowest weights that were found.
		lowest, err := proof.Enclose(s.energy, interval.Around(s.census.Groups[0].X, 0))
		if err != nil {
			return Finding{}, err
		}
		r.lower = max(r.lower, lowest.Energy.Hi)
	}
	maps.DeleteFunc(r.certificates, func(_ string, c *proof.Certificate) bool { return c == nil })
	return r.finding(), nil
}

func (r minimaResult) finding() Finding {
	f := Finding{
		Strength: Measured, Certificates: r.certificates,
		Numbers: map[string]float64{"starts": float64(r.starts), "trapped": float64(r.trapped), "lower_energy": r.lower},
	}
	var proved []string
	for _, name := range slices.Sorted(maps.Keys(r.certificates)) {
		if c := r.certificates[name]; c.Energy.Lo > r.lower {
			proved = append(proved, fmt.Sprintf("%.10g (%s)", c.Energy.Mid(), strings.Replace(name, "-", ", ", 1)))
			f.Numbers[strings.ReplaceAll(name, "-", "_")] = c.Energy.Mid()
		}
	}
	f.Verdict = verdict(len(proved) > 0 || r.trapped > 0, false)
	f.Evidence = "No local minimum was proved."
	if len(proved) > 0 {
		f.Strength, f.CheckedBy = Proved, Intervals
		f.Evidence = fmt.Sprintf("Interval arithmetic proves local minima at E = %s, while other weights have E ≤ %g.",
			strings.Join(proved, ", "), interval.Point(r.lower).Round(1).Hi)
	}
	f.Evidence += fmt.Sprintf(" %d of %d descents end on a local minimum.", r.trapped, r.starts)
	return f
}

// hessianResult is a bottleneck of the network, and what the minima of the census look like.
type hessianResult struct {
	params   []string // these act on the energy only through…
	numbers  int      // …so many numbers
	minima   int
	definite int // minima whose Hessian is proved to be positive definite
}

func judgeHessianTest(ctx context.Context, shared *experiments) (Finding, error) {
	var r hessianResult
	for _, weighting := range weightings {
		s, err := shared.figure1(ctx, weighting)
		if err != nil {
			return Finding{}, err
		}
		r.params, r.numbers = bottleneck(s.energy)
		for _, g := range s.minima() {
			_, c, err := certify(proof.Isolated, s.energy, g.X)
			if err != nil {
				return Finding{}, err
			}
			if r.minima++; c != nil && c.Kind == proof.StrictMinimum {
				r.definite++
			}
		}
	}
	return r.finding(), nil
}

// bottleneck examines a network whose last unit is its output, and whose hidden
// units see only inputs. A hidden unit's parameters, its weight on the output and
// the output's threshold act only through one number for each different thing that
// the unit sees. It returns the unit's share that has the most parameters to spare.
func bottleneck(energy *sumnet.Energy) (params []string, numbers int) {
	units, inputs := energy.Network().Units(), energy.Network().Inputs()
	output := units[len(units)-1]
	for _, onOutput := range output.Synapses {
		i := slices.IndexFunc(units, func(u sumnet.Unit) bool { return slices.Equal(onOutput.From, []string{u.Name}) })
		if i < 0 {
			continue
		}
		own := []string{onOutput.Weight}
		for _, s := range units[i].Synapses {
			own = append(own, s.Weight)
		}
		own = append(own, output.Threshold, units[i].Threshold)
		sights := map[string]bool{}
		for _, t := range energy.Terms() {
			sums, bits := make([]float64, len(units[i].Synapses)), t.Inputs
			for k, s := range units[i].Synapses {
				for _, from := range s.From {
					sums[k] += bits[slices.Index(inputs, from)]
				}
			}
			sights[fmt.Sprint(sums)] = true
		}
		if params == nil || len(own)-len(sights) > len(params)-numbers {
			params, numbers = own, len(sights)
		}
	}
	return params, numbers
}

func (r hessianResult) finding() Finding {
	f := Finding{
		Verdict: verdict(r.definite > 0, len(r.params) > r.numbers), Strength: Measured,
		Evidence: fmt.Sprintf("The %d parameters %s act through %d numbers", len(r.params), strings.Join(r.params, ", "),
			r.numbers),
		Numbers: map[string]float64{
			"parameters": float64(len(r.params)), "numbers": float64(r.numbers),
			"minima": float64(r.minima), "positive_definite": float64(r.definite),
		},
	}
	if f.Verdict == HoldsWithCorrection {
		f.Evidence = "The test is sound, and the paper does not say that it passed, but it cannot pass here. " +
			f.Evidence + ", so each minimum has an eigenvalue of exactly 0: the trouble is structural, not numerical"
	}
	f.Evidence += fmt.Sprintf(". Of the %d groups of minima in the census, %d pass the test.", r.minima, r.definite)
	return f
}
