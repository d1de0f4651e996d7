package figure_test

import (
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/figure"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

func TestBranchNamesItsStretchesAndEvents(t *testing.T) {
	point := func(x float64, index int) landscape.BranchPoint {
		return landscape.BranchPoint{Value: x * x, X: []float64{x}, Energy: -x * x * x, Index: index}
	}
	b := landscape.Branch{
		Setting: "a", Params: []string{"x"},
		Points: []landscape.BranchPoint{point(1, 0), point(0.1, 0), point(0, 1), point(-1, 1)},
		Events: []landscape.Event{{BranchPoint: point(0, 1), Kind: landscape.Fold}},
	}
	for _, f := range []*figure.Figure{figure.Branch(b), figure.Branch(b, "x")} {
		svg, err := f.SVG()
		for _, want := range []string{"minimum", "saddle of index 1", "fold"} {
			if err != nil || !strings.Contains(string(svg), want) {
				t.Errorf("the figure does not say %q: %v", want, err)
			}
		}
	}
	if figure.Branch(b, "y").Err() == nil || figure.Branch(landscape.Branch{}).Err() == nil {
		t.Error("an unknown parameter, or an empty branch, was drawn")
	}
}
