//go:build linux

package main

import (
	"testing"

	"github.com/sumlab-go/sumlab/sumnet"
)

// The checks that both sides agree must be able to fail.
func TestChecksNoticeWrongAnswers(t *testing.T) {
	j := job{Points: thePoints(20, 9), Batch: 20}
	ends, err := descend(t.Context(), j)
	if err != nil {
		t.Fatal(err)
	}
	starts, err := differentiate(t.Context(), j)
	if err != nil {
		t.Fatal(err)
	}
	if n, err := countConverged(ends.Points); n == 0 || err != nil {
		t.Errorf("%d of 20 end points converged: %v", n, err)
	}
	if n, err := countConverged(starts.Points); n != 0 || err != nil {
		t.Errorf("%d random points converged: %v", n, err)
	}
	if _, err := countConverged([]sumnet.Point{{X: j.Points[0], Energy: 1}}); err == nil {
		t.Error("a wrong energy passed")
	}
	if checkLevels(ends.Points, ends.Points) != nil || checkLevels(ends.Points, starts.Points) == nil {
		t.Error("checkLevels cannot tell end points from starts")
	}
	spoilt, err := differentiate(t.Context(), j)
	if err != nil {
		t.Fatal(err)
	}
	if err := checkDerivatives(starts.Points, spoilt.Points); err != nil {
		t.Error(err)
	}
	spoilt.Points[19].Hessian[80] += 1e-9
	if checkDerivatives(starts.Points, spoilt.Points) == nil {
		t.Error("a wrong Hessian passed")
	}
}
