package learn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/analysis/teach/learn"
	"github.com/sumlab-go/sumlab/sumnet"
)

func ExampleMeasureSizes() {
	reading := teach.Reading{Outputs: teach.Single, Readout: teach.Fixed}
	m, err := learn.MeasureSizes(context.Background(), learn.Experiment{Reading: reading, Bits: 3, Seed: 1}, 50)
	if err != nil {
		log.Fatal(err)
	}
	guarantee, err := learn.CoreWait(3, sumnet.Patterns)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("A guarantee takes at least %.2f draws on average. Luck is quicker: %v.\n", guarantee,
		m[0].Mean.High < guarantee)
	// Output: A guarantee takes at least 76.54 draws on average. Luck is quicker: true.
}

// A network and a task of one's own: one neuron learns which of two numbers is the greater.
func ExampleExperiment() {
	comparison := func(bits int) (teach.Problem, error) {
		unit := sumnet.Unit{Name: "greater", Threshold: "h", Output: true}
		for j := range bits {
			for _, input := range []string{fmt.Sprint("x", j), fmt.Sprint("y", j)} {
				unit.Synapses = append(unit.Synapses, sumnet.Synapse{Weight: "w." + input, From: []string{input}})
			}
		}
		network, err := sumnet.NewNetwork(bits, unit)
		return teach.Problem{Network: network, Task: func(a, b int) int { return min(max(a-b, 0), 1) }}, err
	}
	m, err := learn.MeasureSizes(context.Background(), learn.Experiment{Problem: comparison, Bits: 2, Seed: 1}, 30, 30)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Three bits need more examples than two:", m[1].Mean.Low > m[0].Mean.High)
	// Output: Three bits need more examples than two: true
}
