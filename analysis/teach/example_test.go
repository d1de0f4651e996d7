package teach_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

func ExampleTeaches() {
	core, err := teach.Core(3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(teach.Classes(core))
	for _, r := range []teach.Reading{{Readout: teach.Fixed}, {Readout: teach.Free}} {
		verdict, err := teach.Teaches(context.Background(), r, 3, core)
		if err != nil {
			log.Fatal(err)
		}
		if wrong := verdict.Counterexample; wrong != nil {
			fmt.Printf("%v: a network may say that %v = %d\n", r, wrong.Input, wrong.Got)
		} else {
			fmt.Printf("%v: the core teaches\n", r)
		}
	}
	// Output:
	// [111 112 120 200]
	// all, fixed: the core teaches
	// all, free: a network may say that 1+0 = 3
}

func ExampleFewest() {
	least, err := teach.Fewest(context.Background(), teach.Reading{}, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(least.Examples), least.Exact, teach.Bound(3))
	// Output: 8 true 10
}

// One cell, repeated over three columns, compares two numbers. A weight that is named twice is shared.
func ExampleProblem() {
	var units []sumnet.Unit
	for i := range 3 {
		cell := sumnet.Unit{Name: fmt.Sprint("G", i), Threshold: "h", Output: i == 2, Synapses: []sumnet.Synapse{
			{Weight: "u", From: []string{fmt.Sprint("x", i)}},
			{Weight: "v", From: []string{fmt.Sprint("y", i)}},
		}}
		if i > 0 {
			cell.Synapses = append(cell.Synapses, sumnet.Synapse{Weight: "w", From: []string{units[i-1].Name}})
		}
		units = append(units, cell)
	}
	network, err := sumnet.NewNetwork(3, units...)
	if err != nil {
		log.Fatal(err)
	}
	greater := teach.Problem{Network: network, Task: func(a, b int) int {
		if a > b {
			return 1
		}
		return 0
	}}
	least, err := greater.Fewest(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(network.Params(), len(least.Examples), least.Exact)
	// Output: [u v w h] 3 true
}
