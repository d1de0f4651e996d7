package formula_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/formula"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

func ExampleParse() {
	f, _ := formula.Parse(2, []string{"v2 = mul v0 v0", "v3 = sub v2 v1"})
	text, _ := f.Expression([]string{"x", "y"}, 80)
	fmt.Println(text, "lies in", f.Over(interval.Box{{Lo: 2, Hi: 3}, {Lo: 0, Hi: 1}}, 1).Range().Text(2))
	// Output: x² − y lies in [2.9, 9.1]
}
