package landscape

import (
	"errors"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// maxCensusNumbers limits starts times parameters, and with it the memory of a census.
const maxCensusNumbers = 20_000_000

// Settings record what a census was taken of.
type Settings struct {
	Params      []string       `json:"params"`
	Starts      descent.Starts `json:"starts"`
	Transformed bool           `json:"transformed"` // the starts had a Transform, which cannot be recorded

	// These are set for a network's energy. A network, task or activation of your own is not recorded.
	Weighting sumnet.Weighting `json:"weighting,omitempty"`
	Delta     float64          `json:"delta,omitempty"`
	Decay     float64          `json:"decay,omitempty"`
}

func settingsOf(s sumnet.Surface, starts descent.Starts) (Settings, error) {
	if s == nil {
		return Settings{}, errors.New("there is no surface")
	}
	starts, err := starts.Filled()
	if err != nil {
		return Settings{}, err
	}
	settings := Settings{Params: s.Params(), Starts: starts, Transformed: starts.Transform != nil}
	if dim := len(settings.Params); starts.N*dim > maxCensusNumbers {
		return Settings{}, fmt.Errorf("with %d parameters a census takes at most %d starts, not %d", dim, maxCensusNumbers/dim, starts.N)
	}
	if e, ok := s.(*sumnet.Energy); ok {
		settings.Weighting, settings.Delta, settings.Decay = e.Weighting(), e.Delta(), e.Decay()
	}
	return settings, nil
}
