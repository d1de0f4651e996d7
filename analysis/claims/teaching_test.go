package claims

import "testing"

func TestTeachingRulesFollowTheirResults(t *testing.T) {
	bounded := func(sizes ...int) Finding {
		var r boundResult
		for _, size := range sizes {
			r.sizes = append(r.sizes, teachingSizes{size})
		}
		return r.finding()
	}
	if got := bounded(3, 6, 8, 9, 10).Strength; got != Computed {
		t.Errorf("sizes without the theorem are %s", got)
	}
	for name, c := range map[string]struct {
		got  Finding
		want Verdict
	}{
		"every hard class is essential": {hardResult{hard: []string{"12"}, core: []string{"11", "12"}}.finding(), Holds},
		"one can be replaced": {hardResult{hard: []string{"12", "22"}, core: []string{"12"}}.finding(),
			HoldsWithCorrection},
		"none is needed": {hardResult{hard: []string{"22"}, core: []string{"12"}, othersTeach: true}.finding(),
			Fails},
		"ten always do":     {tenFinding(teachingSizes{8, 10}), Holds},
		"ten sometimes do":  {tenFinding(teachingSizes{8, 11}), HoldsWithCorrection},
		"ten never do":      {tenFinding(teachingSizes{11, 12}), Fails},
		"within the bound":  {bounded(2, 6, 10, 14, 18), Holds},
		"above it at N = 2": {bounded(2, 7, 10, 14, 18), HoldsWithCorrection},
		"above it at N = 3": {bounded(2, 6, 11, 14, 18), Fails},
	} {
		if c.got.Verdict != c.want {
			t.Errorf("%s: got %s, want %s (%s)", name, c.got.Verdict, c.want, c.got.Evidence)
		}
	}
}
