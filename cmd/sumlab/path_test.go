package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestVerifyChecksAPath(t *testing.T) {
	energy, err := sumnet.NewEnergy(sumnet.Figure1())
	if err != nil {
		t.Fatal(err)
	}
	c, err := proof.Joined(energy, [][]float64{{0, 2, 0, 1, -2, 1, 0, 2, 2}, {0, -2, 0, 1, 2, 1, 0, 2, 2}})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "way.json")
	check := func(wantStatus int, want string) {
		t.Helper()
		if err := c.Save(path); err != nil {
			t.Fatal(err)
		}
		if printed, status := printedBy(t, "verify", path); status != wantStatus || !strings.Contains(printed, want) {
			t.Errorf("status %d: %s", status, printed)
		}
	}
	check(exitYes, "never exceeds 2.56")
	c.Corners[0][1] = 1
	check(exitNo, "not proved")
}
