package learn

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

// tangle returns a random network of any depth, in which outputs feed other units, a synapse mixes inputs and units,
// and one name may be a weight here and a threshold there. Its task is what it does at some random weights.
func tangle(rng *rand.Rand) teach.Problem {
	n := 1 + rng.IntN(3)
	var sources []string
	for j := range n {
		sources = append(sources, fmt.Sprint("x", j), fmt.Sprint("y", j))
	}
	param := func() string { return fmt.Sprint("p", rng.IntN(20)) }
	units := make([]sumnet.Unit, 1+rng.IntN(7))
	for i := range units {
		u := sumnet.Unit{Name: fmt.Sprint("u", i), Threshold: param(), Output: i == len(units)-1 || rng.IntN(3) == 0, Bit: i}
		for range rng.IntN(5) {
			synapse := sumnet.Synapse{Weight: param()}
			for range 1 + rng.IntN(2) {
				synapse.From = append(synapse.From, sources[rng.IntN(len(sources))])
			}
			u.Synapses = append(u.Synapses, synapse)
		}
		units[i], sources = u, append(sources, u.Name)
	}
	p := teach.Problem{Network: must(sumnet.NewNetwork(n, units...)), Fixed: map[string]int{}}
	var teacher []float64
	for _, name := range p.Network.Params() {
		w := rng.IntN(7) - 3
		if teacher = append(teacher, float64(w)); rng.IntN(5) == 0 {
			p.Fixed[name] = w
		} else if w > 0 && rng.IntN(2) == 0 {
			p.Positive = append(p.Positive, name)
		}
	}
	p.Task = func(a, b int) int { return must(p.Network.Binary(teacher, sumnet.Example{Bits: n, A: a, B: b})) }
	return p
}

// The packed, incremental energy must be what sumnet counts, wherever a run stops.
func TestTheEnergyIsTheNumberOfWrongBits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		rng := rand.New(rand.NewPCG(seed, 1))
		p := tangle(rng)
		if rng.IntN(2) == 0 {
			a, n := sumnet.Architectures()[rng.IntN(4)], 1+rng.IntN(5)
			if a == sumnet.TiedAdder {
				n = 1 + rng.IntN(maxBits)
			}
			p = must(teach.Readings()[rng.IntN(9)].Problem(a, n))
		}
		inputs := must(p.Inputs())
		rng.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
		inputs = inputs[:min(len(inputs), rng.IntN(200))]
		twice := slices.Concat(inputs, inputs)
		a := must(AnnealProblem(context.Background(), p, twice, Schedule{Sweeps: 2, Attempts: 1}, seed))
		wrong := 0
		for _, e := range inputs {
			wrong += bits.OnesCount(uint(must(p.Network.Binary(a.Weights, e)) ^ p.Target(e)))
		}
		if a.Wrong != wrong {
			t.Fatalf("the energy is %d, and sumnet counts %d", a.Wrong, wrong)
		}
		for i, name := range p.Network.Params() {
			value, fixed := p.Fixed[name]
			if fixed && a.Weights[i] != float64(value) || slices.Contains(p.Positive, name) && a.Weights[i] <= 0 {
				t.Fatalf("%s = %v", name, a.Weights[i])
			}
		}
	})
}

func TestAnnealingFitsWhatANetworkCanDo(t *testing.T) {
	problems := []teach.Problem{{Network: sumnet.Figure1()}}
	for _, a := range sumnet.Architectures() {
		problems = append(problems, must(teach.Reading{}.Problem(a, 3)))
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		problems = append(problems, tangle(rng))
	}
	for _, p := range problems {
		a := must(AnnealProblem(t.Context(), p, must(sumnet.AllPatterns(p.Network.Bits())), Schedule{}, 1))
		if mistakes := must(p.Mistakes(a.Weights)); a.Wrong > 0 || len(mistakes) > 0 {
			t.Errorf("%v has the energy %d, and is wrong on %v", p.Network.Units(), a.Wrong, mistakes)
		}
	}
}

// The carry of ten bits needs the finest weights that annealing is asked for.
func TestSixteenBitsAreEnoughForTheLongestCarry(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var examples []sumnet.Example
	for range 2000 {
		examples = append(examples, Draw(maxBits, sumnet.Patterns, rng))
	}
	if a := must(Anneal(t.Context(), singleFixed, maxBits, examples, Schedule{}, 1)); a.Wrong > 0 {
		t.Errorf("%d bits are wrong", a.Wrong)
	}
}

func TestTheChancesOfTheInputsAddUpToOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 50 {
		s := must(newSearchSpace(tangle(rng)))
		chances, sum := must(s.chances(sumnet.Patterns)), 0.0
		for _, e := range must(s.problem.Inputs()) {
			sum += chances[s.seen(e)]
		}
		if sum != 1 {
			t.Errorf("%v: they add up to %v", s.problem.Network.Units(), sum)
		}
	}
}

func TestAnImpossibleTaskIsRefused(t *testing.T) {
	unit := sumnet.Unit{Name: "S", Threshold: "h", Output: true,
		Synapses: []sumnet.Synapse{{Weight: "w", From: []string{"x0", "y0"}}}}
	xor := teach.Problem{Network: must(sumnet.NewNetwork(1, unit))}
	_, once := AnnealProblem(t.Context(), xor, nil, Schedule{}, 1)
	x := Experiment{Bits: 1, Problem: func(int) (teach.Problem, error) { return xor, nil }}
	_, often := MeasureSizes(t.Context(), x, 2)
	if !errors.Is(once, teach.ErrCannot) || !errors.Is(often, teach.ErrCannot) {
		t.Errorf("got %v and %v", once, often)
	}
}
