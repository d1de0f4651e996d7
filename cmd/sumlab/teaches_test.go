package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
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
		"fewest --bits 3 --network wide", "fewest --bits 7 --network untied", "teaches --bits 9 --network ripple",
		"teaches --bits 1 --certificate proof.png 0 1 2", "census --network ripple",
		"fewest --bits 17", "fewest --bits 0", "fewest --bits 3 --readout loose",
		"anneal --trials 1", "anneal --from 10 --trials 2,2", "anneal --retrain never", "anneal --trials=",
	} {
		if printed, status := printedBy(t, strings.Fields(line)...); status != exitBadInput || printed != "" {
			t.Errorf("%s: status %d: %s", line, status, printed)
		}
	}
}

func TestEveryNetworkIsTaughtByItsLeastSetAndCertified(t *testing.T) {
	for network, size := range map[string]int{"tied": 6, "untied": 10, "spare": 9, "ripple": 4} {
		printed, _ := printedBy(t, "fewest", "--network", network, "--bits", "2", "--json")
		var least leastSet
		if err := json.Unmarshal([]byte(printed), &least); err != nil || least.Size != size ||
			least.Network.String() != network {
			t.Fatalf("%v: %s", err, printed)
		}
		path := filepath.Join(t.TempDir(), "proof.json")
		ask := append([]string{"teaches", "--network", network, "--bits", "2", "--certificate", path}, least.Examples...)
		if printed, status := printedBy(t, ask[:len(ask)-1]...); status != exitNo ||
			!strings.Contains(printed, "No certificate") {
			t.Errorf("status %d: %s", status, printed)
		}
		if printed, status := printedBy(t, ask...); status != exitYes {
			t.Fatalf("status %d: %s", status, printed)
		}
		if printed, status := printedBy(t, "verify", path); status != exitYes ||
			!strings.Contains(printed, "the "+network+" adder") {
			t.Errorf("status %d: %s", status, printed)
		}
		text, _ := os.ReadFile(path)
		fewer := regexp.MustCompile(`"examples":\[\[\d+,\d+\],`).ReplaceAll(text, []byte(`"examples":[`))
		if err := os.WriteFile(path, fewer, 0o600); err != nil {
			t.Fatal(err)
		}
		if printed, status := printedBy(t, "verify", path); status != exitNo || !strings.HasPrefix(printed, "not proved") {
			t.Errorf("status %d: %s", status, printed)
		}
	}
}
