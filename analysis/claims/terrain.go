package claims

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID: "terrain", Says: "The landscape has flat minima, plateaus and high barriers.",
		Where: "The Energy Landscape; Figure 2", Notebook: "05_the_landscape",
		Rule: "Holds if all three are found on all patterns; a barrier is high if the lowest way found from the commonest " +
			"local minimum to a solution climbs by more than the energy of one wholly wrong example. " +
			"Needs a correction if only some are.",
		judge: judgeTerrain,
	}, Claim{
		ID: "delta", Says: "Any small positive δ will do.",
		Where: "Existence of Local minima", Notebook: "05_the_landscape",
		Rule: "Holds if at every δ tried descent finds both solutions and local minima, " +
			"and Figure 4's minimum is proved. Needs a correction if only at some.",
		judge: judgeDelta,
	}, Claim{
		ID: "optimisers", Says: "The terrain slows learning and lowers the chance of reaching a solution.",
		Where: "The Energy Landscape", Notebook: "08_optimisers",
		Rule: "Compares with untied XOR, which has no local minima. A run reaches a solution when its energy falls " +
			"below 0.001 for each pattern. Holds if most optimisers reach one less often, with 95% intervals apart, " +
			"and most spend over twice as much for each, failed runs included. Needs a correction if only one is so.",
		judge: judgeOptimisers,
	})
}

// terrainResult holds one measurement for each feature that the paper names.
type terrainResult struct {
	flat            int     // descents that end on a flat minimum
	runs, plateaus  int     // of BFGS
	way, line       float64 // how far the lowest way found and the straight line climb from the commonest trap
	byClasses       float64 // how far that way climbs when each class counts once
	oneWrongExample float64
	path            *proof.Certificate // of the way
}

func judgeTerrain(ctx context.Context, shared *experiments) (Finding, error) {
	s, err := shared.figure1(ctx, sumnet.Patterns)
	if err != nil {
		return Finding{}, err
	}
	r := terrainResult{flat: s.count(landscape.FlatMinimum), runs: 60, oneWrongExample: math.Pow(1-2*s.energy.Delta(), 2)}

	// The census takes short steps so as to stay off plateaus. BFGS does not.
	rules := descent.Rules{Starts: descent.Starts{N: r.runs, Seed: shared.seed, Scales: []float64{5}}, Budget: 2000,
		Target: nearlySolved}
	records, err := descent.Race(ctx, s.energy, rules, descent.BFGS{})
	if err != nil {
		return Finding{}, err
	}
	for _, trial := range records[0].Trials {
		if trial.Status != descent.Stalled {
			continue
		}
		point, err := landscape.Classify(ctx, s.energy, trial.X)
		if err != nil {
			return Finding{}, err
		}
		if point.Kind == landscape.Plateau {
			r.plateaus++
		}
	}

	way, err := s.wayOut(ctx, shared.seed)
	if err != nil {
		return Finding{}, err
	}
	line, err := landscape.Along(ctx, s.energy, way.Corners[0], way.Corners[len(way.Corners)-1])
	if err != nil {
		return Finding{}, err
	}
	r.way, r.line = way.Climb(), line.Peak()-line.Energies[0]
	if r.path, err = proof.Joined(s.energy, way.Corners); err != nil {
		return Finding{}, err
	}
	if s, err = shared.figure1(ctx, sumnet.Classes); err != nil {
		return Finding{}, err
	}
	if way, err = s.wayOut(ctx, shared.seed); err != nil {
		return Finding{}, err
	}
	r.byClasses = way.Climb()
	return r.finding(), nil
}

// wayOut returns the lowest way found from the commonest local minimum to a solution.
func (s survey) wayOut(ctx context.Context, seed uint64) (landscape.Way, error) {
	minima := s.minima()
	if len(minima) == 0 {
		return landscape.Way{}, errors.New("the census has no local minimum to find a way out of")
	}
	return landscape.LowestWay(ctx, s.energy, minima[0].X, landscape.ExploreSettings{Starts: descent.Starts{Seed: seed}})
}

func (r terrainResult) finding() Finding {
	found := []bool{r.flat > 0, r.plateaus > 0, r.way > r.oneWrongExample}
	f := Finding{
		Verdict: verdict(!slices.Contains(found, false), slices.Contains(found, true)), Strength: Measured,
		Evidence: fmt.Sprintf("%d descents end on a flat minimum, and %d of %d BFGS runs stall on a plateau. "+
			"The lowest way found from the commonest local minimum to a solution climbs by %.2f, and the straight line by "+
			"%.2f; a wholly wrong example costs %.2f. With each class counted once, the way climbs by %.2f. "+
			"A path only bounds a barrier from above.", r.flat, r.plateaus, r.runs, r.way, r.line, r.oneWrongExample,
			r.byClasses),
		Numbers: map[string]float64{
			"flat": float64(r.flat), "runs": float64(r.runs), "plateaus": float64(r.plateaus),
			"line_climb": r.line, "path_climb": r.way, "path_climb_classes": r.byClasses,
		},
	}
	if r.path != nil {
		f.Certificates = map[string]*proof.Certificate{"way-out": r.path}
	}
	return f
}

// A deltaRow is the landscape at one δ.
type deltaRow struct {
	delta                   float64
	starts, solved, trapped int
	proved                  bool // Figure 4's minimum
}

type deltaResult []deltaRow

func judgeDelta(ctx context.Context, shared *experiments) (Finding, error) {
	const starts = 200
	var r deltaResult
	for _, delta := range []float64{0.2, 0.1, 0.01, 0.001} {
		s, err := shared.survey(ctx, sumnet.Figure1(), starts, sumnet.Delta(delta))
		if err != nil {
			return Finding{}, err
		}
		_, certificate, err := certify(proof.Flat, s.energy, figure4())
		if err != nil {
			return Finding{}, err
		}
		r = append(r, deltaRow{delta, starts, s.count(landscape.Solution), s.trapped(), certificate != nil})
	}
	return r.finding(), nil
}

func (r deltaResult) finding() Finding {
	f := Finding{Strength: Measured, Numbers: map[string]float64{}}
	var deltas, solved, trapped []any
	same, proved := 0, 0
	for _, row := range r {
		if row.proved {
			proved++
		}
		if row.solved > 0 && row.trapped > 0 && row.proved {
			same++
		}
		deltas, solved, trapped = append(deltas, row.delta), append(solved, row.solved), append(trapped, row.trapped)
		f.Numbers["starts"] = float64(row.starts)
		f.Numbers[fmt.Sprint("solved_at_", row.delta)] = float64(row.solved)
		f.Numbers[fmt.Sprint("trapped_at_", row.delta)] = float64(row.trapped)
	}
	f.Verdict = verdict(same == len(r), same > 0)
	f.Evidence = fmt.Sprintf("At δ = %s, of %g descents each, %s reach a solution and %s a local minimum; "+
		"any others are not classed as either. Figure 4's minimum is proved at %d of these %d values.",
		commas(deltas), f.Numbers["starts"], commas(solved), commas(trapped), proved, len(r))
	return f
}

func commas(values []any) (text string) {
	for i, v := range values {
		if i > 0 {
			text += ", "
		}
		text += fmt.Sprint(v)
	}
	return text
}

// raceResult holds the records of the same optimisers on Figure 1's network and on untied XOR.
type raceResult struct{ sum, xor []descent.Record }

func judgeOptimisers(ctx context.Context, shared *experiments) (Finding, error) {
	xor, err := oneBit(sumnet.Untied)
	if err != nil {
		return Finding{}, err
	}
	var records [2][]descent.Record
	for i, network := range []*sumnet.Network{sumnet.Figure1(), xor} {
		energy, err := sumnet.NewEnergy(network)
		if err != nil {
			return Finding{}, err
		}
		// The target is the same error for each pattern, of which there are 4^N.
		target := 1e-3 * math.Pow(4, float64(network.Bits()))
		rules := descent.Rules{Starts: descent.Starts{N: 200, Seed: shared.seed}, Budget: 4000, Target: target}
		// None of these uses a matrix, whose price would depend on the size of the network.
		records[i], err = descent.Race(ctx, energy, rules,
			descent.Momentum{}, descent.Adam{}, descent.ConjugateGradient{}, descent.BFGS{})
		if err != nil {
			return Finding{}, err
		}
	}
	return raceResult{records[0], records[1]}.finding(), nil
}

func (r raceResult) finding() Finding {
	f := Finding{Strength: Measured, Numbers: map[string]float64{}}
	var rarer, dearer, slower int
	var shares []any
	for i, sum := range r.sum {
		xor := r.xor[i]
		if sum.Success().High < xor.Success().Low {
			rarer++
		}
		if sum.CostPerSuccess() > 2*xor.CostPerSuccess() {
			dearer++
		}
		// The runs that reach a solution are the lucky ones, so their cost is reported but decides nothing.
		if sum.MedianCost() > xor.MedianCost() {
			slower++
		}
		shares = append(shares, fmt.Sprintf("%s %.0f%% against %.0f%%", sum.Name, 100*sum.Success().Value,
			100*xor.Success().Value))
		f.Numbers["starts"] = float64(len(sum.Trials))
	}
	f.Numbers["optimisers"], f.Numbers["rarer"], f.Numbers["slower"] = float64(len(r.sum)), float64(rarer), float64(slower)
	f.Numbers["dearer"] = float64(dearer)
	lowers, slows := 2*rarer > len(r.sum), 2*dearer > len(r.sum)
	f.Verdict = verdict(lowers && slows, lowers || slows)
	f.Evidence = fmt.Sprintf("The share of %g starts that reach a solution on two bits, "+
		"against untied XOR on the same budget: %s. "+
		"Of these %d, %d reach one clearly less often and %d pay over twice as much for each; "+
		"counting only the runs that reach one, %d are slower.",
		f.Numbers["starts"], commas(shares), len(r.sum), rarer, dearer, slower)
	return f
}
