package figure

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/internal/property"
)

func randomTerrain(t *rapid.T) (terrain landscape.Terrain) {
	tenths := func(most int) float64 { return float64(rapid.IntRange(1, most).Draw(t, "tenths")) / 10 }
	energy := 0.0
	for range rapid.IntRange(1, 20).Draw(t, "minima") {
		energy += tenths(10)
		terrain.Minima = append(terrain.Minima, landscape.Stop{})
		terrain.Minima[len(terrain.Minima)-1].Energy = energy
	}
	for to := 1; to < len(terrain.Minima); to++ {
		pass := landscape.Pass{From: rapid.IntRange(0, to).Draw(t, "from"), To: to} // from itself joins nothing
		pass.Energy = terrain.Minima[to].Energy + tenths(50)
		terrain.Passes = append(terrain.Passes, pass)
	}
	slices.SortFunc(terrain.Passes, func(a, b landscape.Pass) int { return cmp.Compare(a.Energy, b.Energy) })
	return terrain
}

// A box is a level or an upright line.
type box struct{ left, right, low, high float64 }

func (a box) touches(b box) bool {
	return a.left <= b.right && b.left <= a.right && a.low <= b.high && b.low <= a.high
}

// reaches reports whether the lines lead from one point to another without rising above a level.
func reaches(lines []box, from, to box, level float64) bool {
	seen := make([]bool, len(lines))
	for frontier := []box{from}; len(frontier) > 0; frontier = frontier[1:] {
		if frontier[0].touches(to) {
			return true
		}
		for i, line := range lines {
			if line.high = min(line.high, level); !seen[i] && line.low <= level && line.touches(frontier[0]) {
				seen[i], frontier = true, append(frontier, line)
			}
		}
	}
	return false
}

// A reader who follows the lines from one tip to another must have to climb as high as the
// terrain's best route does, and little higher. Lines that crossed would make a short cut.
func TestDisconnectivityShowsTheLowestRoutes(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		terrain := randomTerrain(t)
		f := Disconnectivity(terrain, "A", "B")
		if err := f.Err(); err != nil {
			t.Fatal(err)
		}
		var lines []box
		top := 0.0
		for _, s := range f.chart.Series[:len(f.chart.Series)-2] {
			lines = append(lines, box{slices.Min(s.Xs), slices.Max(s.Xs), slices.Min(s.Ys), slices.Max(s.Ys)})
			top = max(top, slices.Max(s.Ys))
		}
		tips := f.chart.Series[len(f.chart.Series)-1]
		tip := func(i int) box { return box{tips.Xs[i], tips.Xs[i], terrain.Minima[i].Energy, tips.Ys[i]} }
		for i := range terrain.Minima {
			for j := range i {
				route, err := terrain.Route(i, j)
				pass := top + 1
				if err == nil {
					pass = slices.MaxFunc(route, func(a, b landscape.Pass) int { return cmp.Compare(a.Energy, b.Energy) }).Energy
				}
				if reaches(lines, tip(i), tip(j), pass-1e-9) || err == nil && !reaches(lines, tip(i), tip(j), pass+0.02*top) {
					t.Fatalf("minima %d and %d do not join at their pass of %g (%v)", i, j, pass, err)
				}
			}
		}
	})
}
