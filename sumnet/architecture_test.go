package sumnet_test

import (
	"slices"
	"testing"

	"github.com/sumlab-go/sumlab/sumnet"
)

func TestEveryArchitectureAddsAndHasItsSize(t *testing.T) {
	for n := 1; n <= 4; n++ {
		tied := (n*n+7*n)/2 + 2*n + 1
		sizes := []int{tied, tied + n*(n+1)/2 + n, tied + 2*n + 2, min(5+n, 7)}
		patterns, _ := sumnet.AllPatterns(n)
		for i, a := range sumnet.Architectures() {
			network, err := a.Network(n)
			if err != nil || len(network.Params()) != sizes[i] {
				t.Fatalf("%v, N = %d: %v, %v", a, n, network, err)
			}
			weights, _ := network.Designed()
			for _, e := range patterns {
				if got, err := network.Binary(weights, e); err != nil || got != e.Sum() {
					t.Fatalf("%v says %v = %d, %v", a, e, got, err)
				}
			}
		}
	}
}

func TestRippleWeightsServeEveryLength(t *testing.T) {
	short, _ := sumnet.RippleAdder.Network(2)
	long, _ := sumnet.RippleAdder.Network(sumnet.MaxBits)
	if !slices.Equal(short.Params(), long.Params()) {
		t.Errorf("%v and %v", short.Params(), long.Params())
	}
}
