package stats_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/stats"
)

func ExampleWilson() {
	fmt.Println(stats.Wilson(81, 263).Percent())
	fmt.Println(stats.Wilson(0, 20).Percent())
	fmt.Println(stats.Wilson(5, 2).Percent()) // impossible
	// Output:
	// 30.8% (25.5–36.6)
	// 0.0% (0.0–16.1)
	// 0.0% (0.0–100.0)
}

func ExampleMean() {
	fmt.Println(stats.Mean([]float64{1, 2, 3, 4, 5})) // 3 ± 2.776·√(2.5/5)
	// Output: 3 (1.04 to 4.96)
}

func ExampleEstimate_Percent() {
	fmt.Println(stats.Wilson(1, 20000).Percent())
	fmt.Println(stats.Wilson(19999, 20000).Percent())
	fmt.Println(stats.Wilson(0, 20000).Percent())
	// Output:
	// 0.005% (0.001–0.028)
	// 99.995% (99.972–99.999)
	// 0.00% (0.00–0.02)
}
