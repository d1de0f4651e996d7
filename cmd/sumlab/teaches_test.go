package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFewestFindsASetThatTeachesAccepts(t *testing.T) {
	printed, status := printedBy(t, "fewest", "--bits", "3", "--outputs", "low", "--json")
	var least struct {
		Size     int
		Examples []string
		Exact    bool
	}
	if err := json.Unmarshal([]byte(printed), &least); err != nil || status != exitYes || least.Size != 9 ||
		len(least.Examples) != 9 || !least.Exact {
		t.Fatalf("status %d, %v: %s", status, err, printed)
	}
	path := filepath.Join(t.TempDir(), "examples.csv")
	if err := os.WriteFile(path, []byte("class\n"+strings.Join(least.Examples[1:], "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	ask := []string{"teaches", "--bits", "3", "--outputs", "low", "--file", path}
	if printed, status := printedBy(t, append(ask, least.Examples[0])...); status != exitYes ||
		!strings.HasPrefix(printed, "Yes") {
		t.Errorf("status %d: %s", status, printed)
	}
	if printed, status := printedBy(t, ask...); status != exitNo || !strings.Contains(printed, "H2 is on if") {
		t.Errorf("status %d: %s", status, printed)
	}
	printed, status = printedBy(t, append(ask, "--json")...)
	var verdict struct {
		Teaches        *bool
		Counterexample struct{ Input string }
	}
	if err := json.Unmarshal([]byte(printed), &verdict); err != nil || status != exitNo || *verdict.Teaches ||
		verdict.Counterexample.Input != least.Examples[0] {
		t.Errorf("status %d, %v: %s", status, err, printed)
	}
}

func TestFewestIsExactAtSixteenBitsAndShowsItsWitnesses(t *testing.T) {
	printed, status := printedBy(t, "fewest", "--bits", "16", "--json")
	var least leastSet
	if err := json.Unmarshal([]byte(printed), &least); err != nil || status != exitYes || !least.Exact ||
		least.Size != 21 || len(least.Witnesses) != 21 || least.Witnesses[20].Got == least.Witnesses[20].Want {
		t.Errorf("status %d, %v: %.300s", status, err, printed)
	}
}

func TestAnnealFitsThreeSizesAndNotTwo(t *testing.T) {
	printed, status := printedBy(t, "anneal", "--from", "2", "--trials", "8,8,4", "--json")
	var got annealing
	if err := json.Unmarshal([]byte(printed), &got); err != nil || status != exitYes || len(got.Fits) != 3 ||
		got.Sizes[2].Bits != 4 || len(got.Sizes[2].Waits) != 4 {
		t.Errorf("status %d, %v: %s", status, err, printed)
	}
	if printed, status := printedBy(t, "anneal", "--trials", "4,4"); status != exitYes ||
		!strings.Contains(printed, "No law is fitted") {
		t.Errorf("status %d: %s", status, printed)
	}
}

func TestTeachingCommandsRefuseBadInput(t *testing.T) {
	for _, line := range []string{
		"teaches 120", "teaches --bits 17", "teaches --bits 3 130", "teaches --bits 3 8+1", "teaches --bits 3 1,2",
		"teaches --bits 3 --file missing.csv",
		"teaches --bits 3 --file .", "teaches --bits 3 --outputs some", "fewest --bits 13 --outputs low",
		"fewest --bits 17", "fewest --bits 0", "fewest --bits 3 --readout loose",
		"anneal --trials 1", "anneal --from 10 --trials 2,2", "anneal --retrain never", "anneal --trials=",
	} {
		if printed, status := printedBy(t, strings.Fields(line)...); status != exitBadInput || printed != "" {
			t.Errorf("%s: status %d: %s", line, status, printed)
		}
	}
}
