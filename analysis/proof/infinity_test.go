package proof

import (
	"math/big"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

func sevenClasses(t *testing.T) (*model, *limit) {
	t.Helper()
	energy, err := sumnet.NewEnergy(sumnet.Figure1(), sumnet.Classes)
	if err != nil {
		t.Fatal(err)
	}
	m, err := prepare(energy, make(interval.Box, 9))
	if err != nil {
		t.Fatal(err)
	}
	l, err := m.limit()
	if err != nil {
		t.Fatal(err)
	}
	return m, l
}

// If class 10 hardly counts, the deeper classes outweigh it until saturation is deep.
func TestDeeperClassesCountAgainstTheLeadingMultiplier(t *testing.T) {
	_, l := sevenClasses(t)
	box := interval.Around([]float64{-1.17, 1.76, 1.76, 1.87, 3.96}, 0.01)
	l.terms[1][0][0].count = big.NewRat(1, 10000)
	if _, err := l.multipliers(box, 1); err == nil {
		t.Error("depth 1 passed")
	}
	if _, err := l.multipliers(box, 10); err != nil {
		t.Errorf("depth 10: %v", err)
	}
}

func TestClass02MustResistEasingToo(t *testing.T) {
	_, l := sevenClasses(t)
	l.terms[0][2][0].target = big.NewRat(1, 10)
	if _, err := l.multipliers(interval.Around([]float64{-1.17, 1.76, 1.76, 1.87, 3.96}, 0.01), 10); err == nil {
		t.Error("it passed, although easing H1 lowers the energy of class 02")
	}
}

func TestASaddleOfTheSevenClassesIsNoMinimumAtInfinity(t *testing.T) {
	m, l := sevenClasses(t)
	x, err := polish(l, []float64{-1.79, 2.69, 2.69, 3.93})
	if err != nil {
		t.Fatal(err)
	}
	box := interval.Around(append(x, 5), 1e-7)
	c := m.certificate(MinimumAtInfinity, limitSides, box, interval.Interval{Hi: 9})
	c.Depth = 10
	if _, err := c.Verify(); err == nil || !strings.Contains(err.Error(), "negative eigenvalue") {
		t.Errorf("got %v", err)
	}
}
