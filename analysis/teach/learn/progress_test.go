package learn

import (
	"slices"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/teach"
)

func TestProgressOnlyRisesAndLeavesMostOfItsWayToTheLargestSize(t *testing.T) {
	var shares []float64
	ctx := progress.With(t.Context(), func(done, total int) { shares = append(shares, float64(done)/float64(total)) })
	x := Experiment{Reading: teach.Reading{Outputs: teach.Single, Readout: teach.Fixed}, Bits: 2}
	if _, err := MeasureSizes(ctx, x, 20, 20, 20); err != nil {
		t.Fatal(err)
	}
	if !slices.IsSorted(shares) || shares[len(shares)-1] != 1 || shares[2*len(shares)/3] > 0.3 {
		t.Errorf("the progress was %v", shares)
	}
}
