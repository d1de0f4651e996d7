package proof

import "github.com/sumlab-go/sumlab/analysis/proof/interval"

// A jet encloses a function and its first two derivatives over a box. GoMLX
// cannot round outwards, so proofs apply the chain rule to intervals themselves.
// A constant has no derivatives. Jets share slices, and are never changed.
type jet struct {
	value  interval.Interval
	first  []interval.Interval
	second []interval.Interval // the lower triangle, row by row
}

func constant(x interval.Interval) jet { return jet{value: x} }

func blankJet(value interval.Interval, n int) jet {
	return jet{value, make([]interval.Interval, n), make([]interval.Interval, n*(n+1)/2)}
}

// variables returns the coordinates of a box as jets.
func variables(box interval.Box) []jet {
	jets := make([]jet, len(box))
	for i, x := range box {
		jets[i] = blankJet(x, len(box))
		jets[i].first[i] = interval.Point(1)
	}
	return jets
}

// constants returns the coordinates of a box as jets without derivatives.
func constants(box interval.Box) []jet {
	jets := make([]jet, len(box))
	for i, x := range box {
		jets[i] = constant(x)
	}
	return jets
}

// build returns the jet in n variables with the given entries; k is the place of (i, j) in the triangle.
func build(value interval.Interval, n int, first func(i int) interval.Interval, second func(i, j, k int) interval.Interval) jet {
	out := blankJet(value, n)
	k := 0
	for i := range n {
		out.first[i] = first(i)
		for j := range i + 1 {
			out.second[k] = second(i, j, k)
			k++
		}
	}
	return out
}

func (a jet) add(b jet) jet {
	if len(a.first) == 0 {
		a, b = b, a
	}
	if len(b.first) == 0 {
		return jet{a.value.Add(b.value), a.first, a.second}
	}
	return build(a.value.Add(b.value), len(a.first),
		func(i int) interval.Interval { return a.first[i].Add(b.first[i]) },
		func(_, _, k int) interval.Interval { return a.second[k].Add(b.second[k]) })
}

func (a jet) neg() jet {
	return build(a.value.Neg(), len(a.first),
		func(i int) interval.Interval { return a.first[i].Neg() },
		func(_, _, k int) interval.Interval { return a.second[k].Neg() })
}

func (a jet) sub(b jet) jet { return a.add(b.neg()) }

func (a jet) scale(c interval.Interval) jet {
	return build(a.value.Mul(c), len(a.first),
		func(i int) interval.Interval { return a.first[i].Mul(c) },
		func(_, _, k int) interval.Interval { return a.second[k].Mul(c) })
}

func (a jet) mul(b jet) jet {
	if len(a.first) == 0 {
		a, b = b, a
	}
	if len(b.first) == 0 {
		return a.scale(b.value)
	}
	return build(a.value.Mul(b.value), len(a.first),
		func(i int) interval.Interval { return a.first[i].Mul(b.value).Add(b.first[i].Mul(a.value)) },
		func(i, j, k int) interval.Interval {
			cross := a.first[i].Mul(b.first[j]).Add(a.first[j].Mul(b.first[i]))
			return a.second[k].Mul(b.value).Add(b.second[k].Mul(a.value)).Add(cross)
		})
}

// chain returns f(a), given enclosures of f, f′ and f″ over the values of a.
func (a jet) chain(f, slope, bend interval.Interval) jet {
	return build(f, len(a.first),
		func(i int) interval.Interval { return slope.Mul(a.first[i]) },
		func(i, j, k int) interval.Interval {
			return slope.Mul(a.second[k]).Add(bend.Mul(a.first[i]).Mul(a.first[j]))
		})
}

func (a jet) square() jet {
	two := interval.Point(2)
	return a.chain(a.value.Square(), two.Mul(a.value), two)
}

// sigmoid takes 1 − σ(x) as σ(−x), which keeps its relative accuracy in saturation.
func (a jet) sigmoid() jet {
	on, off := a.value.Sigmoid(), a.value.Neg().Sigmoid()
	slope := on.Mul(off)
	return a.chain(on, slope, slope.Mul(off.Sub(on)))
}

// enclosure unpacks a jet in n variables.
func (a jet) enclosure(n int) Enclosure {
	if len(a.first) == 0 {
		a = blankJet(a.value, n)
	}
	hessian := make(interval.Matrix, n)
	for i := range hessian {
		hessian[i] = make([]interval.Interval, n)
		for j := range hessian[i] {
			row, column := max(i, j), min(i, j)
			hessian[i][j] = a.second[row*(row+1)/2+column]
		}
	}
	return Enclosure{Energy: a.value, Gradient: a.first, Hessian: hessian}
}
