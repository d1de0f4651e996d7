package playground

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/figure"
	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

// bits is the size of the adder that the reader teaches. It is the paper's.
const bits = 3

// Examples shows whether some classes of examples, named by their column sums, teach the
// 3-bit adder. If they do not, it shows a network that is right on them but does not add.
func Examples(ctx context.Context, classes []string) (View, error) {
	var set []sumnet.Example
	for _, class := range slices.Compact(slices.Sorted(slices.Values(classes))) {
		example, err := sumnet.ParseExample(bits, class)
		if err != nil {
			return View{}, err
		}
		set = append(set, example)
	}
	verdict, err := teach.Teaches(ctx, teach.Reading{}, bits, set)
	if err != nil {
		return View{}, err
	}
	if verdict.Teaches {
		return View{Sentences: []string{
			fmt.Sprintf("These %d examples teach: every network that gets them right can add.", len(set)),
		}}, nil
	}
	wrong := verdict.Counterexample
	mistakes, err := teach.Reading{}.Mistakes(bits, wrong.Weights)
	if err != nil {
		return View{}, err
	}
	opening := fmt.Sprintf("These %d examples do not teach. This network is right on them, yet", len(set))
	switch len(set) {
	case 0:
		opening = "With no examples, any network will do. This one"
	case 1:
		opening = "This one example does not teach. This network is right on it, yet"
	}
	a, b := wrong.Input.A, wrong.Input.B
	return View{
		Sentences: []string{
			fmt.Sprintf("%s says that %d + %d = %d, and not %d.", opening, a, b, wrong.Got, a+b),
			fmt.Sprintf("It fails on %s. Any set that teaches has one of those.", strings.Join(teach.Classes(mistakes), " ")),
		},
		Figures: []*figure.Figure{
			figure.Network(wrong.Network, wrong.Weights...).Title("A network that the set does not rule out"),
		},
		Mistakes: teach.Classes(mistakes),
	}, nil
}
