package claims

import (
	"strings"
	"testing"
)

func TestTeachingRulesFollowTheirResults(t *testing.T) {
	bounded := func(sizes ...int) Finding {
		var r boundResult
		for _, size := range sizes {
			r.sizes = append(r.sizes, teachingSizes{size})
		}
		return r.finding()
	}
	if got := bounded(3, 6, 8, 9, 11); got.Strength != Computed || got.CheckedBy != ExactSearch {
		t.Errorf("sizes that contradict the theorem are %s", got.Basis())
	}
	hard := func(figure1, whole string) Finding {
		r := hardResult{hard: []string{"12", "22"}, figure1: strings.Fields(figure1), whole: strings.Fields(whole)}
		return r.finding()
	}
	oneReadingAbove := boundResult{[]teachingSizes{{2, 2}, {6, 6}, {8, 11}, {9, 9}, {10, 10}}}
	for name, c := range map[string]struct {
		got  Finding
		want Verdict
	}{
		"every hard class is essential": {hard("00 12 22", "12 22"), Holds},
		"one can be replaced":           {hard("12 22", "11 12"), HoldsWithCorrection},
		"none is needed":                {hard("11", "12"), Fails},
		"ten always do":                 {tenFinding(teachingSizes{8, 10}), Holds},
		"ten sometimes do":              {tenFinding(teachingSizes{8, 11}), HoldsWithCorrection},
		"ten never do":                  {tenFinding(teachingSizes{11, 12}), Fails},
		"within the bound":              {bounded(2, 6, 10, 14, 18), Holds},
		"above it at N = 2":             {bounded(2, 7, 10, 14, 18), Holds},
		"above it under one reading":    {oneReadingAbove.finding(), HoldsWithCorrection},
		"above it at N = 3":             {bounded(2, 6, 11, 14, 18), Fails},
	} {
		if c.got.Verdict != c.want {
			t.Errorf("%s: got %s, want %s (%s)", name, c.got.Verdict, c.want, c.got.Evidence)
		}
	}
}
