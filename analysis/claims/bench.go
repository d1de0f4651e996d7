package claims

// A bench holds the seed, and the experiments that several claims share.
type bench struct {
	seed uint64
}
