package figure

import (
	"bytes"
	"slices"
	"testing"

	"github.com/sumlab-go/sumlab/sumnet"
)

func TestNetworkHasEverySynapseAndClearUnits(t *testing.T) {
	for _, tying := range []sumnet.Tying{sumnet.Tied, sumnet.Untied} {
		for bits := 1; bits <= 4; bits++ {
			net, err := sumnet.Adder(bits, tying)
			if err != nil {
				t.Fatal(err)
			}
			w := wire(net)
			drawn := slices.DeleteFunc(slices.Clone(w.edges), func(e edge) bool { return e.weight == "" })
			if len(drawn) != net.Synapses() {
				t.Errorf("N = %d: %d of %d synapses are drawn", bits, len(drawn), net.Synapses())
			}
			if radius := 17 / Network(net).chart.Width; w.crowding(radius) > 0 {
				t.Errorf("N = %d, tying %d: a wire crosses a unit", bits, tying)
			}
		}
	}
}

func TestNetworkMarksUnitsThatAreNotSigmoid(t *testing.T) {
	marks := func(net *sumnet.Network, err error) (counts [3]int) {
		if err != nil {
			t.Fatal(err)
		}
		_, svg := saved(t, Network(net), "network.svg")
		for i, mark := range []string{"σ", "tanh", "linear"} {
			counts[i] = bytes.Count(svg, []byte(">"+mark+"<"))
		}
		return counts
	}
	mixed := []sumnet.Layer{{Units: 3, Transfer: sumnet.Tanh}, {Units: 2}, {Units: 1, Transfer: sumnet.Linear}}
	if got := marks(sumnet.Dense([]string{"x"}, mixed...)); got != [3]int{2, 3, 1} {
		t.Errorf("a mixed network has %v marks for sigmoid, tanh and linear units", got)
	}
	if got := marks(sumnet.Adder(2, sumnet.Tied)); got != [3]int{} {
		t.Errorf("the adder has %v marks, and needs none", got)
	}
}
