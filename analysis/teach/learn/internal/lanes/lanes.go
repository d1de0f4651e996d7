package lanes

// A Row holds a small number, not below zero, for each example: four to a word, in lanes of 16 bits.
// It grows by whole blocks, whose unused lanes are 0.
type Row []uint64

const (
	blockWords = 16
	eachLane   = 0x0001_0001_0001_0001
)

// Put stores the value of a new example. Examples must be put in order, from 0.
func (r *Row) Put(example, value int) {
	if example/4 == len(*r) {
		*r = append(*r, make(Row, blockWords)...)
	}
	(*r)[example/4] |= uint64(value) << (example % 4 * 16)
}

// A Term is a weight times a row. It holds pointers so that it follows both as they change.
type Term struct {
	Weight *int16
	Source *Row
}

// fireGo is [Fire] in plain Go. One multiplication serves four lanes: they may borrow from each other on the way,
// but every lane ends between 0 and 2^16, so the word ends right. Each starts at 2^15 − 1, which makes its top bit
// say whether the net input is above zero.
func fireGo(out, reference Row, terms []Term) (differences int) {
	const start = (1<<15 - 1) * eachLane
	for i := 0; i < len(out); i += 4 {
		a, b, c, d := uint64(start), uint64(start), uint64(start), uint64(start)
		for k, t := range terms {
			w, s := uint64(*t.Weight), (*[4]uint64)((*t.Source)[i:])
			if k == 0 {
				w = -w
			}
			a, b, c, d = a+w*s[0], b+w*s[1], c+w*s[2], d+w*s[3]
		}
		a, b, c, d = a>>15&eachLane, b>>15&eachLane, c>>15&eachLane, d>>15&eachLane
		o, r := (*[4]uint64)(out[i:]), (*[4]uint64)(reference[i:])
		o[0], o[1], o[2], o[3] = a, b, c, d
		differences += int(((a ^ r[0]) + (b ^ r[1]) + (c ^ r[2]) + (d ^ r[3])) * eachLane >> 48)
	}
	return differences
}

// Fire sets out to 1 where the net input is above zero and to 0 elsewhere, and returns on how many examples it differs
// from the reference. The first term is the threshold, which is subtracted, and the others are added.
// All rows must have one length, and every net input must lie within ±32,767.
func Fire(out, reference Row, terms []Term) (differences int) {
	if hasAVX2 {
		return fireAVX2(out, reference, terms)
	}
	return fireGo(out, reference, terms)
}
