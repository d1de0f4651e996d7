package teach

import "fmt"

// A pupil is a binary adder with integer weights, laid out for the search. Inputs are
// centred, as s − 1, which keeps the integers of the simplex small.
type pupil struct {
	bits        int
	first, last int       // the observed outputs
	hidden      [][]int64 // unit i: the weights of columns 0 to i, then the threshold
	output      [][]int64 // unit i: the weights of column i, hidden i and hidden i−1, then the threshold
}

// designedPupil returns the designed adder, with every parameter doubled to make it whole.
func designedPupil(r Reading, bits int) pupil {
	p := pupil{bits: bits}
	p.first, p.last = r.observed(bits)
	for i := range bits {
		var carry []int64
		for j := range i + 1 {
			carry = append(carry, 2<<j)
		}
		p.hidden = append(p.hidden, append(carry, 1))
		p.output = append(p.output, []int64{2, -4, 2, -1})
	}
	p.output = append(p.output, []int64{0, 0, 2, 1})
	return p
}

// fires returns 1 if hidden unit i exists and is on.
func (p pupil) fires(i int, c class) int64 {
	if i < 0 || i == p.bits {
		return 0
	}
	w := p.hidden[i]
	net := -w[i+1]
	for j, weight := range w[:i+1] {
		net += weight * int64(c.column(j)-1)
	}
	if net > 0 {
		return 1
	}
	return 0
}

// direct returns the centred input of output i from its own column. The top output has none.
func (p pupil) direct(i int, c class) int64 {
	if i == p.bits {
		return 0
	}
	return int64(c.column(i) - 1)
}

// slip returns the lowest observed output that is wrong on a class, or −1.
func (p pupil) slip(c class) int {
	below := p.fires(p.first-1, c)
	for i := p.first; i <= p.last; i++ {
		w, own := p.output[i], p.fires(i, c)
		if on := w[0]*p.direct(i, c)+w[1]*own+w[2]*below > w[3]; on != c.sumBit(i) {
			return i
		}
		below = own
	}
	return -1
}

// parameters returns the weights under the names that sumnet gives them, for inputs that are not centred.
func (p pupil) parameters() map[string]int64 {
	named := map[string]int64{}
	for i, w := range p.hidden {
		threshold := w[i+1]
		for j, weight := range w[:i+1] {
			named[fmt.Sprintf("H%d.s%d", i, j)] = weight
			threshold += weight
		}
		named[fmt.Sprintf("H%d.h", i)] = threshold
	}
	for i, w := range p.output {
		threshold := w[3]
		if i < p.bits {
			threshold += w[0]
		}
		named[fmt.Sprintf("S%d.s%d", i, i)] = w[0]
		named[fmt.Sprintf("S%d.H%d", i, i)] = w[1]
		named[fmt.Sprintf("S%d.H%d", i, i-1)] = w[2]
		named[fmt.Sprintf("S%d.h", i)] = threshold
	}
	return named
}
