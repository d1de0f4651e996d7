package teach

import (
	"iter"
	"math/bits"
	"slices"
)

// A bitset holds classes by their place in a list.
type bitset []uint64

func newBitset(n int) bitset    { return make(bitset, (n+63)/64) }
func (b bitset) add(i int)      { b[i/64] |= 1 << (i % 64) }
func (b bitset) remove(i int)   { b[i/64] &^= 1 << (i % 64) }
func (b bitset) has(i int) bool { return b[i/64]>>(i%64)&1 == 1 }

// shared counts the members that two sets have in common.
func (b bitset) shared(c bitset) (n int) {
	for i, word := range b {
		n += bits.OnesCount64(word & c[i])
	}
	return n
}

func (b bitset) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// hittingSet looks for at most size of the allowed elements that meet every set, by branch and bound.
// It calls stop at every branch with the number of sets left, and finds nothing once that returns true.
func hittingSet(sets []bitset, allowed bitset, size int, stop func(sets int) bool) (chosen []int, ok bool) {
	if len(sets) == 0 {
		return nil, true
	}
	if size == 0 || stop(len(sets)) {
		return nil, false
	}
	candidates := slices.Clone(allowed)
	if size == 1 {
		for _, s := range sets {
			var left uint64
			for i := range candidates {
				candidates[i] &= s[i]
				left |= candidates[i]
			}
			if left == 0 {
				return nil, false
			}
		}
	} else {
		sets = smallestFirst(sets, allowed)
		apart := disjoint(sets, allowed)
		if len(apart) > size {
			return nil, false
		}
		allowed = slices.Clone(allowed)
		if len(apart) == size { // Each of these sets needs one element, so none is left for any other.
			for i := range allowed {
				var inAny uint64
				for _, s := range apart {
					inAny |= s[i]
				}
				allowed[i] &= inAny
			}
		}
	}
	for e := range candidates.members() {
		if !sets[0].has(e) {
			continue
		}
		rest := slices.DeleteFunc(slices.Clone(sets), func(s bitset) bool { return s.has(e) })
		if chosen, ok := hittingSet(rest, allowed, size-1, stop); ok {
			return append(chosen, e), true
		}
		allowed.remove(e)
	}
	return nil, false
}

func smallestFirst(sets []bitset, allowed bitset) []bitset {
	keys := make([]int, len(sets))
	for i, s := range sets {
		keys[i] = s.shared(allowed)*len(sets) + i
	}
	slices.Sort(keys)
	sorted := make([]bitset, len(sets))
	for i, key := range keys {
		sorted[i] = sets[key%len(sets)]
	}
	return sorted
}

// disjoint greedily picks sets that share no allowed element. Each needs an element of its own.
func disjoint(sets []bitset, allowed bitset) (apart []bitset) {
	used := make(bitset, len(allowed))
	for _, s := range sets {
		if s.shared(used) == 0 {
			apart = append(apart, s)
			for i := range used {
				used[i] |= s[i] & allowed[i]
			}
		}
	}
	return apart
}
