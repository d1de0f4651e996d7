package descent

import (
	"fmt"
	"math/rand/v2"
)

// Limits on random starts.
const (
	MaxStarts = 1_000_000
	maxScale  = 1e6
)

// maxKeptNumbers limits a list of starts, or the histories of one call, to 400 MB.
const maxKeptNumbers = 50_000_000

// Starts describes random starting points. The zero value is 1,000 starts at the default scales.
type Starts struct {
	N    int    `json:"n"`
	Seed uint64 `json:"seed"`

	// Scales are used in turn: start i is uniform in ±Scales[i mod len]. The default is 0.1, 0.5, 1, 2, 5.
	Scales []float64 `json:"scales"`

	// Transform, if not nil, changes start i in place after it is drawn: to shift
	// the box, say, or to put a point of your own there. It is called concurrently.
	Transform func(i int, x []float64) `json:"-"`
}

// Filled returns the description with its defaults filled in, or says what is wrong with it.
func (s Starts) Filled() (Starts, error) {
	if s.N == 0 {
		s.N = 1000
	}
	if s.N < 0 || s.N > MaxStarts {
		return s, fmt.Errorf("the number of starts must be from 1 to %d, not %d", MaxStarts, s.N)
	}
	s.Scales = append([]float64(nil), s.scales()...)
	for _, scale := range s.Scales {
		if !(scale > 0 && scale <= maxScale) {
			return s, fmt.Errorf("a scale must be above 0 and at most %g, not %v", maxScale, scale)
		}
	}
	return s, nil
}

func (s Starts) scales() []float64 {
	if len(s.Scales) == 0 {
		return []float64{0.1, 0.5, 1, 2, 5}
	}
	return s.Scales
}

// Scale returns the half-width of the box that start i is drawn from.
func (s Starts) Scale(i int) float64 {
	scales := s.scales()
	return scales[uint(i)%uint(len(scales))]
}

// At returns start i in dim dimensions. It depends on the seed and on i, not on N.
func (s Starts) At(i, dim int) []float64 {
	rng, scale := s.stream(i, 0), s.Scale(i)
	x := make([]float64, max(dim, 0))
	for j := range x {
		x[j] = scale * (2*rng.Float64() - 1)
	}
	if s.Transform != nil {
		s.Transform(i, x)
	}
	return x
}

// All returns every start in dim dimensions, as [Descend] and [Train] take them.
func (s Starts) All(dim int) ([][]float64, error) {
	s, err := s.Filled()
	if err != nil {
		return nil, err
	}
	if dim < 1 || dim > maxKeptNumbers/s.N {
		return nil, fmt.Errorf("%d starts may have from 1 to %d values each, not %d", s.N, maxKeptNumbers/s.N, dim)
	}
	all := make([][]float64, s.N)
	for i := range all {
		all[i] = s.At(i, dim)
	}
	return all, nil
}

// stream returns one of the independent random streams of start i.
func (s Starts) stream(i int, purpose uint64) *rand.Rand {
	mixer := rand.NewPCG(s.Seed, uint64(i)<<1|purpose) // Neighbouring seeds are alike, so they are scrambled once more.
	return rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
}
