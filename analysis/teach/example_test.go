package teach_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sumlab-go/sumlab/analysis/teach"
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
