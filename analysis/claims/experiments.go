package claims

import (
	"context"
	"errors"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/sumnet"
)

const censusStarts = 1000

var weightings = []sumnet.Weighting{sumnet.Patterns, sumnet.Classes}

// experiments holds the seed, and the results that several claims share.
type experiments struct {
	seed    uint64
	surveys map[sumnet.Weighting]survey
}

// A survey is an energy with its census.
type survey struct {
	energy *sumnet.Energy
	census landscape.Census
}

func (shared *experiments) survey(
	ctx context.Context, network *sumnet.Network, starts int, options ...sumnet.Option,
) (survey, error) {
	energy, err := sumnet.NewEnergy(network, options...)
	if err != nil {
		return survey{}, err
	}
	census, err := landscape.TakeCensus(ctx, energy, descent.Starts{N: starts, Seed: shared.seed})
	return survey{energy, census}, err
}

// figure1 returns the survey of Figure 1's network, and takes it only once.
func (shared *experiments) figure1(ctx context.Context, weighting sumnet.Weighting) (survey, error) {
	if s, ok := shared.surveys[weighting]; ok {
		return s, nil
	}
	s, err := shared.survey(ctx, sumnet.Figure1(), censusStarts, weighting)
	if err != nil {
		return survey{}, err
	}
	if shared.surveys == nil {
		shared.surveys = map[sumnet.Weighting]survey{}
	}
	shared.surveys[weighting] = s
	return s, nil
}

// oneBit returns the network for the low bit of a 1-bit sum, which is XOR.
func oneBit(tying sumnet.Tying) (*sumnet.Network, error) {
	adder, err := sumnet.Adder(1, tying)
	if err != nil {
		return nil, err
	}
	return adder.Cut(0)
}

// minima returns the groups of local minima, the commonest first.
func (s survey) minima() []landscape.Group {
	return s.census.Commonest(landscape.StrictMinimum, landscape.FlatMinimum, landscape.MinimumAtInfinity)
}

// count returns how many descents ended on the given kinds.
func (s survey) count(kinds ...landscape.Kind) (n int) {
	for _, g := range s.census.Commonest(kinds...) {
		n += g.Count
	}
	return n
}

// trapped returns how many descents ended on a local minimum.
func (s survey) trapped() int {
	return s.count(landscape.StrictMinimum, landscape.FlatMinimum, landscape.MinimumAtInfinity)
}

// ends returns where the descents ended that are of the given kinds, in the order of their starts.
func (s survey) ends(kinds ...landscape.Kind) (points [][]float64) {
	for _, end := range s.census.Ends {
		if end.Group >= 0 && slices.Contains(kinds, s.census.Groups[end.Group].Kind) {
			points = append(points, end.X)
		}
	}
	return points
}

type prover func(*sumnet.Energy, []float64) (*proof.Certificate, error)

// certify returns the first of the points that the prover accepts, with its
// certificate. Both are nil if it accepts none.
func certify(prove prover, energy *sumnet.Energy, points ...[]float64) ([]float64, *proof.Certificate, error) {
	for _, x := range points {
		certificate, err := prove(energy, x)
		if !errors.Is(err, proof.ErrNotProved) {
			return x, certificate, err
		}
	}
	return nil, nil, nil
}

// figure4 returns weights of Figure 1's network at which the output is ½ on every
// example: a is ignored, and two equal hidden units cancel. Whether this is a minimum is for a proof to say.
func figure4() []float64 { return []float64{0, 2, 0, 1, -2, 1, 0, 2, 2} }
