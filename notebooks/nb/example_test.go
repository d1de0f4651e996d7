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

func ExamplePanel() {
	panel := nb.NewPanel()
	sides := panel.Sliders([]string{"a", "b"}, 0, 10, []float64{3, 4})
	panel.Button("Reset", func() { sides.Set([]float64{3, 4}) })
	panel.Play(func() { nb.Say("The hypotenuse is %.2f.", math.Hypot(sides.Values()[0], sides.Values()[1])) })
	// Output: The hypotenuse is 5.00.
}
