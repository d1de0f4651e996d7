package figure_test

import (
	"fmt"
	"math"

	"github.com/sumlab-go/sumlab/analysis/figure"
)

func ExampleNew() {
	f := figure.New("Decay", "time", "energy").
		Curve("e^{−t}", 0, 5, func(t float64) float64 { return math.Exp(-t) }, figure.Total).
		Mark(1, 1/math.E, "after one step").
		LogY()
	fmt.Println(f) // the text alternative; f.Save("decay.pdf") would draw it
	// Output: Decay. energy against time. e^{−t}: between 0.0067 and 1.
}

func ExampleFigure_Err() {
	f := figure.New("Roots", "x", "y").Curve("√x", -1, 1, math.Sqrt)
	fmt.Println(f.Err())
	// Output: figure "Roots": "√x" has y[0] = NaN, which cannot be drawn
}
