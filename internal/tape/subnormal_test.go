package tape

import (
	"math"
	"testing"
)

func TestLogarithmsAndPowersOfSubnormalNumbers(t *testing.T) {
	const tiny = 0x1p-1060
	if got := Log.Apply(tiny, 0, 0); math.Abs(got/(-1060*math.Ln2)-1) > 1e-14 {
		t.Errorf("the logarithm is %v", got)
	}
	if got := Pow.Apply(tiny, 0.25, 0); math.Abs(got/0x1p-265-1) > 1e-12 {
		t.Errorf("the fourth root is %v", got)
	}
}
