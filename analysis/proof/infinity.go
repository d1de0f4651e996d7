package proof

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

// In Figure 1's network the output's net input on class ab is
//
//	z = w1·a + G_b − w2·ε,  G_b = w5·σ(w6·b − h2) − h0 + w2,  ε = σ(−u),  u = w3·a + w4·b − h1.
//
// In the limit that this file treats, ε → 1 on classes 00 and 01, which are
// fitted exactly, and ε → 0 on the other seven. Its box has these sides.
var limitSides = []string{"w1", "G0", "G1", "G2", "w2"}

// maxDepth bounds the saturation that a certificate may ask for.
const maxDepth = 100

// AtInfinity certifies the limit that the large weights x stand for, if in it H1
// of Figure 1's network separates classes 00 and 01 from the other seven. The
// commonest local minimum under each weighting is such a limit.
//
// It accepts the mirror image (20 and 21 for 00 and 01), and either sign of H1.
// The certificate is always for the copy in which H1 is off on 00 and 01.
//
// # The argument
//
// Write ε_ab = 1 − H1 = σ(−u_ab) with u_ab = w3·a + w4·b − h1, and G_b = w5·σ(w6·b − h2) − h0 + w2. On class ab the
// output's net input is exactly
//
//	z_ab = w1·a + G_b − w2·ε_ab
//
// A certificate gives a box B for θ = (w1, G0, G1, G2), an interval W for w2, and a depth T. Let U be the set of all
// weights with θ in B, w2 in W, u ≤ −T on classes 00 and 01, and u ≥ T on the other seven. U is unbounded. In the
// coordinates θ, w2 and ε it is a neighbourhood of the limit, at which ε is 1 on 00 and 01 and 0 elsewhere.
//
// The theorem is that there is a number E*, which the checker encloses, such that E > E* everywhere in U, and E → E*
// along a path to infinity in U.
//
// Let F(θ, w2, ε) be the energy of the seven classes, and f(θ) its value at ε = 0. The two classes left out add
// nothing negative, so E ≥ F.
//
//  1. The seven classes. The tests for a strict minimum show that f is strictly convex on B, with a stationary point
//     θ* inside. So f ≥ E* = f(θ*) on B.
//  2. Easing H1 costs energy. By the mean value theorem F − f = Σ μ_ab·ε_ab, where μ_ab is the derivative of that
//     class's energy by its ε at some point between 0 and ε_ab. The checker encloses each μ over B, W and 0 ≤ ε ≤
//     σ(−T). Some may be negative, but only on classes that are deeper in saturation. In U, w3 = u_10 − u_00 ≥ 2T and
//     w4 = u_02 − u_01 ≥ 2T. So a class with a ≥ 1 that is n = a − 1 + b steps beyond 10 has u ≥ u_10 + 2Tn, and
//     hence ε ≤ ρ_n·ε_10 with ρ_n = (1 + e^−T)·e^−2Tn. The checker verifies that μ_02 > 0 and that μ_10 + Σ μ_ab·[0,
//     ρ_n] > 0. Since ε_02 and ε_10 are positive at finite weights, F > f.
//  3. The limit is approached. The checker verifies in rational arithmetic that the classes 1b, 2b have the same
//     targets and proportional counts for b = 0 and b = 1, and that G0 and G1 have the same interval. So G0* and G1*
//     minimise the same strictly convex function, and are equal. It also verifies that 00 and 01 share a target O,
//     and that σ(G0* − w2) = O for some w2* inside W. Take w1*, w2*, w5 = G2* − G0*, h0 = w2* − G0*, and (w3, w4, h1,
//     w6, h2) = k·(2, 1, 1.5, 1, 1.5). For large k this is in U. As k → ∞, θ → θ*, the seven ε vanish, and 00 and 01
//     meet their targets, so E → E*.
//
// By 1 and 2, E ≥ F > f ≥ E* in U.
func AtInfinity(energy *sumnet.Energy, x []float64) (*Certificate, error) {
	m, err := prepare(energy, interval.Around(x, 0))
	if err != nil {
		return nil, err
	}
	l, err := m.limit()
	if err != nil {
		return nil, err
	}
	start, err := limitCoordinates(m.params, x)
	if err != nil {
		return nil, err
	}
	centre, err := polish(l, start)
	if err != nil {
		return nil, err
	}
	centre[2] = centre[1] // G1 = G0, where rounding may have parted them
	target, _ := l.fitted.Float64()
	w2 := centre[1] - math.Log(target/(1-target))
	return widest(func(radius float64) (*Certificate, error) {
		box := interval.Around(centre, radius)
		value, _, err := stationary(l, box)
		if err != nil {
			return nil, err
		}
		box = append(box, interval.Around([]float64{w2}, math.Abs(w2)/10)...)
		c := m.certificate(MinimumAtInfinity, limitSides, box, value)
		for c.Depth = 1; c.Depth < maxDepth; c.Depth++ {
			if _, err := l.multipliers(box, c.Depth); err == nil {
				break
			}
		}
		return c, nil
	})
}

// limitCoordinates reads w1, G0, G1 and G2 off large weights, undoing the symmetries.
func limitCoordinates(params []string, x []float64) ([]float64, error) {
	w := func(name string) float64 { return x[slices.Index(params, name)] }
	sigmoid := func(x float64) float64 { return interval.Point(x).Sigmoid().Mid() }
	u := func(a, b int) float64 { return w("w3")*float64(a) + w("w4")*float64(b) - w("h1") }
	for _, row := range []int{0, 2} {
		separates := true
		for class := range 9 {
			a, b := class/3, class%3
			separates = separates && (u(a, b)*u(1, 1) < 0) == (a == row && b < 2)
		}
		if !separates {
			continue
		}
		start := []float64{w("w1") * float64(1-row)}
		for b := range 3 {
			g := w("w1")*float64(row) + w("w5")*sigmoid(w("w6")*float64(b)-w("h2")) - w("h0")
			if u(1, 1) > 0 {
				g += w("w2")
			}
			start = append(start, g)
		}
		return start, nil
	}
	return nil, notProved("H1 does not separate classes 00 and 01, or 20 and 21, from the other seven")
}

func (c *Certificate) verifyAtInfinity(m *model) (*Theorem, error) {
	box, err := c.sides(limitSides)
	if err != nil {
		return nil, err
	}
	if c.Depth < 1 || c.Depth > maxDepth {
		return nil, fmt.Errorf("the depth must be from 1 to %d, not %d", maxDepth, c.Depth)
	}
	l, err := m.limit()
	if err != nil {
		return nil, err
	}
	value, index, err := stationary(l, box[:4])
	if err != nil {
		return nil, err
	}
	if index > 0 {
		return nil, notProved("the Hessian of the seven classes has a negative eigenvalue")
	}
	leading, err := l.multipliers(box, c.Depth)
	if err != nil {
		return nil, err
	}

	// Columns 0 and 1 pose the same strictly convex problem on the same interval, so
	// G0 = G1 at the minimiser, and one value of w2 fits both 00 and 01.
	g0, g1, w2 := box[1], box[2], box[4]
	if g0 != g1 {
		return nil, notProved("G0 and G1 must have the same interval")
	}
	target := interval.Rational(l.fitted)
	below, above := g0.Sub(interval.Point(w2.Hi)).Sigmoid(), g0.Sub(interval.Point(w2.Lo)).Sigmoid()
	if !(below.Hi < target.Lo && target.Hi < above.Lo) {
		return nil, notProved("no w2 in the box is shown to fit classes 00 and 01")
	}
	return &Theorem{
		Energy: value,
		Statement: fmt.Sprintf("Take all weights for which w1, w2 and G_b = w5·σ(w6·b − h2) − h0 + w2 lie in the box, "+
			"and the net input of H1 is at most −%d on classes 00 and 01 and at least %[1]d on the others. "+
			"Everywhere in this region E is above a limit E*, to which it tends along a path to infinity "+
			"inside the region.", c.Depth),
		Steps: []string{
			"With H1 fully on, the other seven classes have an energy in w1, G0, G1, G2 that is strictly convex on " +
				"the box. By Krawczyk's test it has its minimum E* inside.",
			fmt.Sprintf("Easing H1 raises the energy at a rate in %s for class 02 and in %s for class 10, "+
				"after allowing for the most that the five deeper classes can take back.",
				leading[0].Text(3), leading[1].Text(3)),
			"The columns b = 0 and b = 1 are proportional, in exact arithmetic, so G0 = G1 at the minimum, " +
				"and a w2 inside the box fits classes 00 and 01 exactly in the limit.",
		},
	}, nil
}

// A limit is the energy of Figure 1's network without classes 00 and 01.
type limit struct {
	terms  [3][3][]term // by a and b
	fitted *big.Rat     // the target of 00 and 01
}

// limit checks that the model has the form that the argument needs.
func (m *model) limit() (*limit, error) {
	isFigure1 := m.problem.Bits == 2 && reflect.DeepEqual(m.problem.Units, describeUnits(sumnet.Figure1()))
	if !isFigure1 || m.decay.Sign() != 0 {
		return nil, notProved("the argument for minima at infinity covers only Figure 1's network without weight decay")
	}
	l := &limit{}
	for _, t := range m.terms {
		columns := t.example.Columns()
		a, b := columns[1], columns[0]
		if a > 0 || b == 2 {
			l.terms[a][b] = append(l.terms[a][b], t)
			continue
		}
		if l.fitted != nil && l.fitted.Cmp(t.target) != 0 {
			return nil, notProved("classes 00 and 01 do not share one target")
		}
		l.fitted = t.target
	}
	if l.fitted == nil {
		return nil, notProved("classes 00 and 01 are not among the examples")
	}
	if !reflect.DeepEqual(l.shares(0), l.shares(1)) {
		return nil, notProved("the columns b = 0 and b = 1 are not proportional")
	}
	return l, nil
}

// shares returns the exact fraction of column b that has each a and target.
func (l *limit) shares(b int) map[string]string {
	counts, total := map[string]*big.Rat{}, new(big.Rat)
	for a := range 3 {
		for _, t := range l.terms[a][b] {
			key := fmt.Sprint(a, " ", t.target)
			if counts[key] == nil {
				counts[key] = new(big.Rat)
			}
			counts[key].Add(counts[key], t.count)
			total.Add(total, t.count)
		}
	}
	shares := map[string]string{}
	for key, count := range counts {
		shares[key] = count.Quo(count, total).String()
	}
	return shares
}

// class returns the energy of class ab, from w1, G0, G1, G2 and w2·ε.
func (l *limit) class(a, b int, x []jet.Jet, easing jet.Jet) (sum jet.Jet) {
	output := x[0].Scale(interval.Point(float64(a))).Add(x[1+b]).Sub(easing).Sigmoid()
	for _, t := range l.terms[a][b] {
		residual := output.Sub(jet.Constant(interval.Rational(t.target)))
		sum = sum.Add(residual.Square().Scale(interval.Rational(t.count)))
	}
	return sum
}

// Over encloses the energy of the seven classes at ε = 0, as a [function] of w1, G0, G1 and G2.
func (l *limit) Over(box interval.Box, order int) (sum jet.Jet) {
	x := jet.Variables(box, order)
	for class := range 9 {
		sum = sum.Add(l.class(class/3, class%3, x, jet.Jet{}))
	}
	return sum
}

// Precisely needs no more than float64, because the minimum of the seven classes is well conditioned.
func (l *limit) Precisely(x []float64) (interval.Interval, []interval.Interval) {
	at := l.Over(interval.Around(x, 0), 1)
	return at.Value, at.Gradient(len(x))
}

// multipliers proves that the energy of the seven classes rises when H1 is less than fully on, which is to say
// when ε is above 0. That holds anywhere in the box, provided that H1's net input is at least the depth T away
// from 0. It returns the rates of that rise, or multipliers, for classes 02 and 10.
//
// By the mean value theorem each class adds μ·ε, with μ in the enclosure of its
// derivative by ε. The signs of u force w3 ≥ 2T and w4 ≥ 2T, so a class n steps
// beyond 10 has u larger by 2Tn, and ε at most (1 + e^−T)·e^(−2Tn) times that of 10.
func (l *limit) multipliers(box interval.Box, depth int) ([2]interval.Interval, error) {
	t := interval.Point(-float64(depth))
	easing := jet.Variables(interval.Box{{Hi: t.Sigmoid().Hi}}, 1)[0].Scale(box[4])
	multiplier := func(a, b int) interval.Interval {
		return l.class(a, b, jet.Constants(box[:4]), easing).Gradient(1)[0]
	}
	var beyond interval.Interval
	for a := 1; a < 3; a++ {
		for b := range 3 {
			if steps := a - 1 + b; steps > 0 {
				ratio := interval.Point(1).Add(t.Exp()).Mul(interval.Point(float64(-2 * depth * steps)).Exp())
				beyond = beyond.Add(multiplier(a, b).Mul(interval.Interval{Hi: ratio.Hi}))
			}
		}
	}
	leading := [2]interval.Interval{multiplier(0, 2), multiplier(1, 0).Add(beyond)}
	if !(leading[0].Lo > 0 && leading[1].Lo > 0) {
		return leading, notProved("the multipliers of classes 02 and 10 are not shown to be positive")
	}
	return leading, nil
}
