package claims

import (
	"math"
	"testing"
)

// An independent program puts the lowest pass out of the commonest trap 0.806994 above it.
func TestTerrainIsJudgedByTheLowestWay(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the censuses")
	}
	f, err := judgeTerrain(t.Context(), &experiments{seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	theorem, err := f.Certificates["way-out"].Verify()
	if err != nil || math.Abs(theorem.Energy.Hi-1.6143213) > 1e-4 || math.Abs(f.Numbers["path_climb"]-0.806994) > 1e-4 {
		t.Errorf("%s\n%v, %v", f.Evidence, theorem, err)
	}
}
