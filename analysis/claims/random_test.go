package claims

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/analysis/teach/learn"
)

func TestTheLawOfRandomExamplesIsJudgedUnderBothReadings(t *testing.T) {
	growing := func(mean func(n float64) float64) (ms []learn.Measurement) {
		for n := 3; n <= 7; n++ {
			value := mean(float64(n))
			ms = append(ms, learn.Measurement{Experiment: learn.Experiment{Bits: n}, Mean: stats.Estimate{Value: value},
				Error: value / 20})
		}
		return ms
	}
	linear := growing(func(n float64) float64 { return 9 * n })
	square := growing(func(n float64) float64 { return 4 * n * n })
	doubling := growing(math.Exp2)
	for _, c := range []struct {
		whole, single []learn.Measurement
		want          Verdict
		says          string
	}{
		{square, linear, Holds, "whole network the law is not rejected"},
		{linear, doubling, HoldsWithCorrection, "readout the law is rejected"},
		{doubling, square, HoldsWithCorrection, "readout the law is not rejected"},
		{doubling, doubling, Fails, "whole network the law is rejected"},
	} {
		f, err := randomFinding(c.whole, c.single)
		if err != nil || f.Verdict != c.want || !strings.Contains(f.Evidence, c.says) {
			t.Errorf("got %s (%s, %v), want %s", f.Verdict, f.Evidence, err, c.want)
		}
		if _, err := json.Marshal(f); err != nil || f.Strength != Measured || len(f.Numbers) == 0 {
			t.Errorf("the finding is incomplete: %+v, %v", f, err)
		}
	}
}
