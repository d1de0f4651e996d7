package claims

import (
	"context"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/theorems"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID: "adder", Says: "The architecture adds two N-bit numbers.",
		Where: "The Structure of the Network", Notebook: "02_the_network",
		Rule:  "Holds by Theorem 1, if this program's designed network also gets every sum right up to N = 8.",
		judge: judgeAdder,
	}, Claim{
		ID: "nine-classes", Says: "Only 9 of the 16 two-bit examples are independent.",
		Where: "Existence of Local minima", Notebook: "02_the_network",
		Rule:  "Holds if 16 patterns give 9 terms of the energy, and 9 different outputs at generic weights.",
		judge: judgeClasses,
	}, Claim{
		ID: "synapses", Says: "The network has (N² + 5N − 2)/2 synapses, so that examples per synapse fall like 1/N.",
		Where: "Improving Generalization", Notebook: "02_the_network",
		Rule: "Holds if the formula gives every count of our reconstruction of the network. " +
			"Needs a correction if only its N² term is right, which is all that the ratio needs.",
		judge: judgeSynapses,
	})
}

// sums is the result of running the designed adders on every input.
type sums struct{ bits, inputs, wrong int }

func judgeAdder(ctx context.Context, _ *experiments) (Finding, error) {
	s := sums{bits: 8}
	for bits := 1; bits <= s.bits && ctx.Err() == nil; bits++ {
		network, err := sumnet.Adder(bits, sumnet.Tied)
		if err != nil {
			return Finding{}, err
		}
		weights, err := network.Designed()
		if err != nil {
			return Finding{}, err
		}
		if err := s.try(network, weights); err != nil {
			return Finding{}, err
		}
	}
	return s.finding(), ctx.Err()
}

// try runs a network with binary neurons on every input, and counts its wrong sums.
func (s *sums) try(network *sumnet.Network, weights []float64) error {
	patterns, err := sumnet.AllPatterns(network.Bits())
	if err != nil {
		return err
	}
	for _, p := range patterns {
		answer, err := network.Binary(weights, p)
		if err != nil {
			return err
		}
		if s.inputs++; answer != p.Sum() {
			s.wrong++
		}
	}
	return nil
}

func (s sums) finding() Finding {
	f := Finding{
		Verdict: Fails, Strength: Computed, CheckedBy: ExactSearch,
		Evidence: fmt.Sprintf("Of all %d sums from N = 1 to %d, the designed weights get %d wrong.", s.inputs, s.bits,
			s.wrong),
		Numbers: map[string]float64{"bits": float64(s.bits), "inputs": float64(s.inputs), "wrong": float64(s.wrong)},
	}
	if s.wrong == 0 {
		f.Verdict, f.Strength, f.CheckedBy = Holds, Proved, Coq
		f.Evidence += " They add for every N: " + theorems.DesignedAdds.Citation()
	}
	return f
}

// classCount is how many of Figure 1's patterns can be told apart: at most terms, and at least outputs.
type classCount struct{ patterns, terms, outputs int }

func judgeClasses(context.Context, *experiments) (Finding, error) {
	energy, err := sumnet.NewEnergy(sumnet.Figure1())
	if err != nil {
		return Finding{}, err
	}
	patterns, err := sumnet.AllPatterns(2)
	if err != nil {
		return Finding{}, err
	}
	generic := descent.Starts{Scales: []float64{1}}.At(0, len(energy.Params()))
	outputs := map[float64]bool{}
	for _, p := range patterns {
		output, err := energy.Network().Sigmoid(generic, p)
		if err != nil {
			return Finding{}, err
		}
		outputs[output[0]] = true
	}
	return classCount{len(patterns), len(energy.Terms()), len(outputs)}.finding(), nil
}

func (c classCount) finding() Finding {
	return Finding{
		Verdict: verdict(c == classCount{16, 9, 9}, c.terms < c.patterns), Strength: Computed, CheckedBy: ExactSearch,
		Evidence: fmt.Sprintf("The %d patterns give %d terms of the energy, and %d different outputs at generic weights.",
			c.patterns, c.terms, c.outputs),
		Numbers: map[string]float64{
			"patterns": float64(c.patterns), "terms": float64(c.terms),
			"outputs": float64(c.outputs),
		},
	}
}

// synapseCounts holds the number of weights of the tied adder for N = 1, 2, …, and has at least three.
type synapseCounts []int

func judgeSynapses(context.Context, *experiments) (Finding, error) {
	var counts synapseCounts
	for bits := 1; bits <= sumnet.MaxBits; bits++ {
		network, err := sumnet.Adder(bits, sumnet.Tied)
		if err != nil {
			return Finding{}, err
		}
		counts = append(counts, network.Synapses())
	}
	return counts.finding(), nil
}

func (c synapseCounts) finding() Finding {
	formula := func(n int) int { return (n*n + 5*n - 2) / 2 }
	missing := func(n int) int { return c[n-1] - formula(n) }
	slope := missing(2) - missing(1)
	offset := missing(1) - slope
	linear := true
	for n := 1; n <= len(c); n++ {
		linear = linear && missing(n) == slope*n+offset
	}
	exact := linear && slope == 0 && offset == 0
	evidence := fmt.Sprintf("At N = 3 the tied network, as we reconstruct it, has %d weights and the formula gives %d. "+
		"From N = 1 to %d ", c[2], formula(3), len(c))
	switch {
	case exact:
		evidence += "the two agree."
	case linear:
		evidence += fmt.Sprintf("it is off by %d, %d, %d, …, which is linear in N, so its N² term and the ratio 1/N stand.",
			missing(1), missing(2), missing(3))
	default:
		evidence += "the difference is not linear in N."
	}
	if !exact {
		evidence += " The paper does not give the wiring in full, so the difference may be ours."
	}
	return Finding{
		Verdict: verdict(exact, linear), Strength: Computed, CheckedBy: ExactSearch, Evidence: evidence,
		Numbers: map[string]float64{
			"bits": float64(len(c)), "synapses_at_3": float64(c[2]),
			"formula_at_3": float64(formula(3)), "missing_at_largest": float64(missing(len(c))),
		},
	}
}
