package teach

import "fmt"

// A network is a binary adder with integer weights, laid out for the search. Inputs are
// centred, as s − 1, which keeps the integers of the simplex small.
type network struct {
	bits        int
	first, last int       // the observed outputs
	hidden      [][]int64 // unit i: the weights of columns 0 to i, then the threshold
	output      [][]int64 // unit i: the weights of column i, hidden i and hidden i−1, then the threshold
}

// designedNetwork returns the designed adder, with every parameter doubled to make it whole.
func designedNetwork(r Reading, bits int) network {
	n := network{bits: bits}
	n.first, n.last = r.observed(bits)
	for i := range bits {
		var carry []int64
		for j := range i + 1 {
			carry = append(carry, 2<<j)
		}
		n.hidden = append(n.hidden, append(carry, 1))
		n.output = append(n.output, []int64{2, -4, 2, -1})
	}
	n.output = append(n.output, []int64{0, 0, 2, 1})
	return n
}

// fires returns 1 if hidden unit i exists and is on.
func (n network) fires(i int, c class) int64 {
	if i < 0 || i == n.bits {
		return 0
	}
	w := n.hidden[i]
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
func (n network) direct(i int, c class) int64 {
	if i == n.bits {
		return 0
	}
	return int64(c.column(i) - 1)
}

// firstWrong returns the lowest observed output that is wrong on a class, or −1.
func (n network) firstWrong(c class) int {
	below := n.fires(n.first-1, c)
	for i := n.first; i <= n.last; i++ {
		w, own := n.output[i], n.fires(i, c)
		if on := w[0]*n.direct(i, c)+w[1]*own+w[2]*below > w[3]; on != c.sumBit(i) {
			return i
		}
		below = own
	}
	return -1
}

// parameters returns the weights under the names that sumnet gives them, for inputs that are not centred.
func (n network) parameters() map[string]int64 {
	named := map[string]int64{}
	for i, w := range n.hidden {
		threshold := w[i+1]
		for j, weight := range w[:i+1] {
			named[fmt.Sprintf("H%d.s%d", i, j)] = weight
			threshold += weight
		}
		named[fmt.Sprintf("H%d.h", i)] = threshold
	}
	for i, w := range n.output {
		threshold := w[3]
		if i < n.bits {
			threshold += w[0]
		}
		named[fmt.Sprintf("S%d.s%d", i, i)] = w[0]
		named[fmt.Sprintf("S%d.H%d", i, i)] = w[1]
		named[fmt.Sprintf("S%d.H%d", i, i-1)] = w[2]
		named[fmt.Sprintf("S%d.h", i)] = threshold
	}
	return named
}
