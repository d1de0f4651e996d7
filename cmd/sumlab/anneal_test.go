package main

import (
	"encoding/json"
	"testing"

	"github.com/sumlab-go/sumlab/sumnet"
)

func TestAnnealTakesEveryNetworkAndOnlyTheTiedOneHasACore(t *testing.T) {
	for _, a := range sumnet.Architectures() {
		printed, status := printedBy(t, "anneal", "--network", a.String(), "--outputs", "all", "--readout", "free",
			"--from", "2", "--trials", "4", "--json")
		var got annealing
		if err := json.Unmarshal([]byte(printed), &got); err != nil || status != exitYes {
			t.Fatalf("%v: status %d, %v: %s", a, status, err, printed)
		}
		if size := got.Sizes[0]; size.Network != a || size.Censored > 0 || (size.CoreWait > 0) != (a == sumnet.TiedAdder) {
			t.Errorf("%v: %s", a, printed)
		}
	}
}
