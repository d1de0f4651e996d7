package tape

import (
	"cmp"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
)

// prime is below 2⁶³, so that a sum does not overflow. It is far from any power of 2, so that no two round floats
// are the same modulo it.
const prime = 6283185307179587063

// A residue is a number modulo the prime. Every finite float is one, and nothing is rounded in their arithmetic.
type residue uint64

func (a residue) plus(b residue) residue  { return (a + b) % prime }
func (a residue) minus(b residue) residue { return a.plus(prime - b) }

// inverse uses Fermat's little theorem. An infinity is a random number, since what holds for all holds in the limit.
func (a residue) inverse() residue { return cmp.Or(a.power(prime-2), random("1/0")) }

func (a residue) times(b residue) residue {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return residue(bits.Rem64(high, low, prime))
}

func (a residue) power(n uint64) residue {
	z := residue(1)
	for ; n > 0; a, n = a.times(a), n/2 {
		if n%2 == 1 {
			z = z.times(a)
		}
	}
	return z
}

var hashSeed = maphash.MakeSeed()

// random returns a residue that is the same for the same key, and otherwise has nothing to do with it.
func random[T comparable](key T) residue { return residue(maphash.Comparable(hashSeed, key) % prime) }

// A generic is the value and gradient of a term at a random point, modulo the prime. A rational function that is 0
// there is 0 everywhere, but for a chance of its degree over the prime (Schwartz, "Fast probabilistic algorithms
// for verification of polynomial identities", 1980). The gradient of a constant is nil.
type generic struct {
	value    residue
	gradient []residue
}

// genericArithmetic is that of a function of n inputs.
func genericArithmetic(n int) arithmetic[generic] {
	input := func(i int) generic {
		z := generic{random(i), make([]residue, n)}
		z.gradient[i] = 1
		return z
	}
	return arithmetic[generic]{input: input, constant: genericConstant, apply: applyGeneric}
}

func genericConstant(v float64) generic {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return generic{value: random(math.Float64bits(v))}
	}
	fraction, exponent := math.Frexp(v)
	z, base := residue(math.Abs(fraction)*0x1p53), residue(2)
	if exponent -= 53; exponent < 0 {
		base, exponent = (prime+1)/2, -exponent
	}
	if v < 0 {
		z = prime - z
	}
	return generic{value: z.times(base.power(uint64(exponent)))}
}

// applyGeneric takes an operation that is not rational for an unknown function, whose value and slopes are random.
// An identity that holds for such functions holds for the true ones. Only simple facts are known, such as exp′ = exp.
func applyGeneric(op Op, u *[3]generic) (z generic) {
	a, b := u[0].value, u[1].value
	gap := a.minus(b)
	unknown := func(k residue) residue { return random([...]residue{residue(op), k, a, b, u[2].value}) }
	var slopes [3]residue
	switch z.value = unknown(0); op {
	case Neg:
		z.value, slopes[0] = a.times(prime-1), prime-1
	case Add:
		z.value, slopes = a.plus(b), [3]residue{1, 1}
	case Sub:
		z.value, slopes = gap, [3]residue{1, prime - 1}
	case Mul:
		z.value, slopes = a.times(b), [3]residue{b, a}
	case Div:
		slopes[0] = b.inverse()
		z.value = a.times(slopes[0])
		slopes[1] = z.value.times(slopes[0]).times(prime - 1)
	case Exp:
		slopes[0] = z.value
	case Log:
		slopes[0] = a.inverse()
	case Sqrt:
		slopes[0] = z.value.times(a.plus(a).inverse())
	case Pow:
		slopes = [3]residue{z.value.times(b).times(a.inverse()), unknown(1)}
	case Abs, Min, Max: // On each piece it is b + k·(a − b) for some k, where Abs has b = 0.
		k := unknown(1)
		z.value, slopes = b.plus(k.times(gap)), [3]residue{k, residue(1).minus(k)}
	case Less, LessEqual, Equal: // A jump counts as a slope, so that a floor with a step in it is none.
		slopes = [3]residue{unknown(1), unknown(1).times(prime - 1)}
	default:
		slopes = [3]residue{unknown(1), unknown(2), unknown(3)}
	}
	for k, x := range u {
		if z.gradient == nil && x.gradient != nil {
			z.gradient = make([]residue, len(x.gradient))
		}
		addScaled(z.gradient, slopes[k], x.gradient)
	}
	return z
}

func addScaled(dst []residue, factor residue, v []residue) {
	for i, x := range v {
		dst[i] = dst[i].plus(factor.times(x))
	}
}

// An echelon is a basis in which each vector's first entry that is not 0 is −1, and is 0 in all later vectors.
type echelon [][]residue

// reduce returns the vector that would extend the basis to include v, or nil if v is in its span.
func (e echelon) reduce(v []residue) []residue {
	lead := func(v []residue) int { return slices.IndexFunc(v, func(x residue) bool { return x != 0 }) }
	v = slices.Clone(v)
	for k := 0; k < len(e) && v != nil; k++ {
		addScaled(v, v[lead(e[k])], e[k])
	}
	if lead(v) < 0 {
		return nil
	}
	scaled := make([]residue, len(v))
	addScaled(scaled, prime-v[lead(v)].inverse(), v)
	return scaled
}
