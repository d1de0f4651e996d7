package learn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/analysis/teach/learn"
	"github.com/sumlab-go/sumlab/sumnet"
)

func ExampleMeasure() {
	reading := teach.Reading{Outputs: teach.Single, Readout: teach.Fixed}
	m, err := learn.Measure(context.Background(), learn.Experiment{Reading: reading, Bits: 3, Trials: 50, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	guarantee, err := learn.CoreWait(3, sumnet.Patterns)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("A guarantee takes at least %.2f draws on average. Luck is quicker: %v.\n", guarantee,
		m.Mean.High < guarantee)
	// Output: A guarantee takes at least 76.54 draws on average. Luck is quicker: true.
}
