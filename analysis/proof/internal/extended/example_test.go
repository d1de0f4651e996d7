package extended_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/extended"
)

// In float64, adding 1e-20 to 1 would lose it.
func ExampleNumber() {
	one := extended.Float(1)
	fmt.Println(one.Add(extended.Float(1e-20)).Sub(one).Interval().Text(3))
	// Output: [9.99e-21, 1.01e-20]
}
