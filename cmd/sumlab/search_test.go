package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

func TestCensusTakesItsSearchFromFlags(t *testing.T) {
	out, code := printedBy(t, strings.Fields("census --starts 3 --json --optimiser Momentum --set rate=0.1,inertia=0.5 "+
		"--budget 40 --batch 3 --settle --target 0.5 --rounded")...)
	var c landscape.Census
	if err := json.Unmarshal([]byte(out), &c); err != nil || code != 0 {
		t.Fatalf("it exits with %d and prints %q", code, out)
	}
	want := landscape.Search{
		Optimiser: descent.Momentum{Rate: 0.1, Inertia: 0.5}, Budget: 40, Batch: 3, Settle: true, Target: 0.5, Rounded: true,
	}
	if got, err := c.Settings.Search(); err != nil || got != want {
		t.Errorf("the search is %+v, with the error %v", got, err)
	}
}

func TestCensusRefusesABadSearch(t *testing.T) {
	for _, flags := range []string{
		"--optimiser sgd", "--budget 100", "--set rate=1", "--target nan", "--optimiser adam --budget 0",
		"--optimiser adam --set rate=-1", "--optimiser adam --set kick=1", "--optimiser bfgs --batch 2",
	} {
		if _, code := printedBy(t, strings.Fields("census --starts 2 "+flags)...); code == 0 {
			t.Errorf("%s was accepted", flags)
		}
	}
}
