package basin_test

import (
	"fmt"
	"log"

	"github.com/sumlab-go/sumlab/analysis/proof/basin"
	"github.com/sumlab-go/sumlab/sumnet"
)

// The climb out of the basin grows like the number of examples.
func ExampleProve() {
	for _, bits := range []int{2, 3, 16} {
		t, err := basin.Prove(bits, 0.1, sumnet.Patterns)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("N = %d: floor ≥ %g, point ≤ %g, wall ≥ %g\n",
			bits, t.Floor.Round(4).Lo, t.Inside.Energy.Round(4).Hi, t.Wall.Round(4).Lo)
	}
	// Output:
	// N = 2: floor ≥ 0.004132, point ≤ 1.281, wall ≥ 1.706
	// N = 3: floor ≥ 0.01653, point ≤ 5.121, wall ≥ 6.826
	// N = 16: floor ≥ 1.109e+06, point ≤ 3.436e+08, wall ≥ 4.581e+08
}
