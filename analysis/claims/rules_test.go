package claims

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/basin"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

// raced returns the record of 100 trials, of which some succeed at the given cost and the rest stall at the same.
func raced(successes int, cost float64) []descent.Record {
	trials := slices.Repeat([]descent.Trial{{End: descent.End{Cost: cost, Status: descent.Stalled}}}, 100)
	for i := range successes {
		trials[i].Status = descent.Succeeded
	}
	return []descent.Record{{Name: "any", Trials: trials}}
}

func TestContraryResultsChangeTheVerdicts(t *testing.T) {
	certificate := &proof.Certificate{Energy: interval.Point(2)}
	proofs := map[string]*proof.Certificate{"flat-patterns": certificate}
	often, seldom := stats.Wilson(300, 1000), stats.Wilson(10, 1000)
	four := []string{"a", "b", "c", "d"}
	type result interface{ finding() Finding }
	for want, results := range map[Verdict][]result{
		Holds: {
			sums{8, 100, 0},
			classCount{16, 9, 9},
			synapseCounts{2, 6, 11, 17},
			xorResult{starts: 100, untiedSolved: 100},
			minimaResult{certificates: proofs, lower: 1},
			minimaResult{starts: 100, trapped: 5},
			everyNResult{4, 9, 9, &basin.Theorem{}},
			hessianResult{four, 3, 5, 1},
			terrainResult{flat: 3, runs: 10, plateaus: 2, way: 5, oneWrongExample: 0.64},
			onOffResult{3, []float64{1, 3, 4}},
			kindsResult{equal: 1, mixed: 1, common: 0.08},
			carryResult{into: carryCases{{often, seldom}, {often, seldom}, {often, seldom}, {often, seldom}}},
			deltaResult{{0.1, 10, 5, 5, true}, {0.01, 10, 1, 9, true}},
			raceResult{raced(20, 100), raced(90, 100)},
		},
		HoldsWithCorrection: {
			classCount{16, 9, 8},
			hessianResult{four, 3, 5, 0},
			synapseCounts{4, 9, 15, 22},
			xorResult{starts: 100, untiedSolved: 100, tiedTrapped: 4},
			xorResult{starts: 100, untiedSolved: 100, tiedProof: certificate},
			terrainResult{flat: 3, runs: 10, plateaus: 2, way: 0.1, line: 5, oneWrongExample: 0.64},
			terrainResult{flat: 3, runs: 10, way: 5, oneWrongExample: 0.64},
			onOffResult{2, []float64{1, 3, 4}},
			onOffResult{3, []float64{1, 1, 4}},
			kindsResult{equal: 1, mixed: 1, common: 0.16},
			carryResult{into: carryCases{{often, seldom}, {often, often}, {often, seldom}, {often, seldom}}},
			carryResult{into: carryCases{{often, seldom}, {often, seldom}, {often, seldom}, {seldom, often}}},
			deltaResult{{0.1, 10, 5, 5, true}, {0.01, 10, 0, 10, true}},
			deltaResult{{0.1, 10, 5, 5, true}, {0.01, 10, 5, 5, false}},
			raceResult{raced(90, 500), raced(90, 100)},
			raceResult{raced(20, 10), raced(90, 100)},
		},
		Fails: {
			sums{8, 100, 1},
			classCount{16, 16, 16},
			synapseCounts{1, 4, 9, 16},
			xorResult{starts: 100, untiedSolved: 99, untiedTrapped: 1},
			minimaResult{starts: 100},
			minimaResult{certificates: proofs, lower: 2}, // the minimum might be global
			everyNResult{4, 9, 8, &basin.Theorem{}},
			hessianResult{four, 4, 5, 0},
			terrainResult{runs: 10, oneWrongExample: 0.64},
			onOffResult{0, []float64{1, 1, 1}},
			kindsResult{mixed: 5},
			kindsResult{equal: 5, common: 0.08},
			carryResult{into: carryCases{{seldom, often}, {often, often}, {seldom, often}, {often, often}}},
			deltaResult{{0.1, 10, 10, 0, true}},
			raceResult{raced(90, 100), raced(90, 100)},
			raceResult{raced(0, 100), raced(0, 100)},
		},
	} {
		for _, r := range results {
			got := r.finding()
			if _, err := json.Marshal(got); got.Verdict != want || err != nil {
				t.Errorf("%T: got %s, want %s (%s; %v)", r, got.Verdict, want, got.Evidence, err)
			}
		}
	}
}

// On the paper's own network these two measurements never find a fault, so only other weights show that they can.
func TestTheMeasurementsCanFindAFault(t *testing.T) {
	adder, err := sumnet.Adder(2, sumnet.Tied)
	if err != nil {
		t.Fatal(err)
	}
	var s sums
	if err := s.try(adder, make([]float64, len(adder.Params()))); err != nil || s.inputs != 16 || s.wrong != 15 {
		t.Errorf("a network that always answers 0 gave %+v, %v", s, err)
	}

	energy, err := sumnet.NewEnergy(sumnet.Figure1())
	if err != nil {
		t.Fatal(err)
	}
	var r onOffResult
	overshooting := []float64{0, 0, 0, 0, 0, 0, -9, 0, 0} // even the ON examples would like a higher threshold
	if err := r.add(energy, overshooting); err != nil || r.sorted != 0 {
		t.Errorf("an output that is always 1 gave %+v, %v", r, err)
	}
}

// With the opposite weight on its hidden unit the output still answers ½, but the point is a saddle.
func TestTheorem2sPointIsToldFromASaddle(t *testing.T) {
	for w, want := range map[float64]bool{1: true, -1: false} {
		if got, err := looksLikeMinimum(3, 2, w); got != want || err != nil {
			t.Errorf("w = %v: got %v, %v", w, got, err)
		}
	}
}

func TestMinimaAreProvedOnlyWithACertificate(t *testing.T) {
	if got := (minimaResult{starts: 100, trapped: 50}).finding(); got.Strength != Measured {
		t.Errorf("a census alone is %s", got.Strength)
	}
}

func TestTheBottleneckIsReadFromTheNetwork(t *testing.T) {
	smaller, err := sumnet.Figure1().WithoutSynapse("w5")
	if err != nil {
		t.Fatal(err)
	}
	for network, want := range map[*sumnet.Network][2]int{sumnet.Figure1(): {4, 3}, smaller: {5, 9}} {
		energy, err := sumnet.NewEnergy(network)
		if err != nil {
			t.Fatal(err)
		}
		if params, numbers := bottleneck(energy); [2]int{len(params), numbers} != want {
			t.Errorf("%v act through %d numbers, want %v", params, numbers, want)
		}
	}
}
