package interval_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

func ExampleInterval_Round() {
	for _, x := range []float64{1.70667, -1.70667, 0.5, 9.9999e-7} {
		bounds := interval.Point(x).Round(4)
		fmt.Println(bounds.Lo, "≤", x, "≤", bounds.Hi)
	}
	// Output:
	// 1.706 ≤ 1.70667 ≤ 1.707
	// -1.707 ≤ -1.70667 ≤ -1.706
	// 0.5 ≤ 0.5 ≤ 0.5
	// 9.999e-07 ≤ 9.9999e-07 ≤ 1e-06
}
