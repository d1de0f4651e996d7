package jet_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// Over a box that holds its kink, |x| has a bounded slope, but nothing is known of its second derivative.
func ExampleVariables() {
	abs := jet.Variables(interval.Box{{Lo: -1, Hi: 2}}, 2)[0].Abs()
	fmt.Println(abs.Range(), abs.Gradient(1)[0], abs.Hessian(1)[0][0])
	// Output: [0, 2] [-1, 1] [-Inf, +Inf]
}
