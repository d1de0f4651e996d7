package property_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
)

func TestEveryRunDrawsTheSameCases(t *testing.T) {
	var runs [2][]float64
	for k := range runs {
		property.Check(t, func(t *rapid.T) { runs[k] = append(runs[k], rapid.Float64().Draw(t, "x")) })
	}
	if len(runs[0]) == 0 || !slices.Equal(runs[0], runs[1]) {
		t.Errorf("one run drew %v, and the next %v", runs[0], runs[1])
	}
}
