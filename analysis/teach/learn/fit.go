package learn

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Law is a way in which the mean number of examples might grow with N.
type Law string

// The laws. Each has a free factor c, and the last two a free rate k.
const (
	Quadratic   Law = "quadratic"   // c·N², the paper's
	Power       Law = "power"       // c·N^k
	Exponential Law = "exponential" // c·k^N
)

// Growth is a law fitted to measurements.
type Growth struct {
	Law    Law     `json:"law"`
	Factor float64 `json:"factor"` // c
	Rate   float64 `json:"rate"`   // k, which is 2 for the quadratic
	// ChiSquare adds up the squared misses, each in standard errors. A true law gives about Freedom.
	ChiSquare float64 `json:"chi_square"`
	Freedom   int     `json:"freedom"`
	// P is the chance of missing by at least this much if the law were true.
	P float64 `json:"p"`
}

// Fit fits a law to measurements at three or more sizes, by least squares on the logarithms
// of the means, each weighted by its standard error.
func Fit(law Law, measurements []Measurement) (Growth, error) {
	if law != Quadratic && law != Power && law != Exponential {
		return Growth{}, fmt.Errorf("the laws are quadratic, power and exponential, not %q", law)
	}
	var xs, ys, weights []float64
	sizes := map[int]bool{}
	for _, m := range measurements {
		if usable := m.Mean.Value > 0 && m.Error > 0 && m.Bits > 0; !usable || m.AtLeast {
			return Growth{}, fmt.Errorf("the mean at N = %d is a lower bound or has no standard error: too few trials finished",
				m.Bits)
		}
		x := float64(m.Bits)
		if law != Exponential {
			x = math.Log(x)
		}
		sizes[m.Bits] = true
		precision := m.Mean.Value / m.Error // 1 over the error of the logarithm
		xs, ys, weights = append(xs, x), append(ys, math.Log(m.Mean.Value)), append(weights, precision*precision)
	}
	if len(sizes) < 3 {
		return Growth{}, fmt.Errorf("a fit needs at least three sizes, not %d", len(sizes))
	}
	g := Growth{Law: law, Freedom: len(xs) - 2}
	intercept, slope := stat.LinearRegression(xs, ys, weights, false)
	if law == Quadratic {
		intercept, slope, g.Freedom = stat.Mean(ys, weights)-2*stat.Mean(xs, weights), 2, g.Freedom+1
	}
	if g.Factor, g.Rate = math.Exp(intercept), slope; law == Exponential {
		g.Rate = math.Exp(slope)
	}
	for i, x := range xs {
		miss := ys[i] - intercept - slope*x
		g.ChiSquare += weights[i] * miss * miss
	}
	g.P = distuv.ChiSquared{K: float64(g.Freedom)}.Survival(g.ChiSquare)
	return g, nil
}

// At returns the fitted mean at N bits.
func (g Growth) At(bits float64) float64 {
	if g.Law == Exponential {
		return g.Factor * math.Pow(g.Rate, bits)
	}
	return g.Factor * math.Pow(bits, g.Rate)
}

// String returns the formula, such as "4.1·2^N".
func (g Growth) String() string {
	if g.Law == Exponential {
		return fmt.Sprintf("%.3g·%.3g^N", g.Factor, g.Rate)
	}
	return fmt.Sprintf("%.3g·N^%.3g", g.Factor, g.Rate)
}
