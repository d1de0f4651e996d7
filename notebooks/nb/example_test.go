package nb_test

import (
	"math"

	"github.com/sumlab-go/sumlab/notebooks/nb"
)

func ExampleTable() {
	table := nb.NewTable("n", "root", "whole").Formats("", "%.3f")
	for n := 3.0; n <= 4; n++ {
		table.Row(n, math.Sqrt(n), math.Mod(math.Sqrt(n), 1) == 0)
	}
	nb.Show(table)
	nb.Check(math.Sqrt(4) == 2, "%d is a square.", 4)
	// Output:
	// n  root   whole
	// 3  1.732  no
	// 4  2.000  yes
	// ✓ 4 is a square.
}

func ExampleClaim() {
	for _, terms := range []float64{1000, 3} {
		limit := math.Pow(1+1/terms, terms)
		nb.Claim("The product is within 1% of e.", limit > 0.99*math.E, "%g factors give %.3f.", terms, limit)
	}
	// Output:
	// ✓ The product is within 1% of e.
	//   Measured: 1000 factors give 2.717.
	// ✗ Does not hold here: The product is within 1% of e.
	//   Measured: 3 factors give 2.370.
}

func ExampleSay() {
	nb.Say("50% of the starts fail.")
	nb.Say("Of %d starts, 50% fail and %.0f% stall (95%).", 200, 12.4)
	nb.Say("A doubled sign still works: 100%%.")
	// Output:
	// 50% of the starts fail.
	// Of 200 starts, 50% fail and 12% stall (95%).
	// A doubled sign still works: 100%.
}

func ExamplePanel() {
	panel := nb.NewPanel()
	sides := panel.Sliders([]string{"a", "b"}, 0, 10, []float64{3, 4})
	panel.Button("Reset", func() { sides.Set([]float64{3, 4}) })
	panel.Play(func() { nb.Say("The hypotenuse is %.2f.", math.Hypot(sides.Values()[0], sides.Values()[1])) })
	// Output: The hypotenuse is 5.00.
}
