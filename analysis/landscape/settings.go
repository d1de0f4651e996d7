package landscape

import (
	"errors"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// maxCensusNumbers limits starts times parameters, and with it the memory of a census.
const maxCensusNumbers = 20_000_000

// Settings record what a census was taken of, so that it can be taken again.
type Settings struct {
	Params      []string       `json:"params"`
	Starts      descent.Starts `json:"starts"`
	Transformed bool           `json:"transformed"` // the starts had a Transform, which cannot be recorded

	// These are set for a network's energy.
	Weighting sumnet.Weighting `json:"weighting,omitempty"`
	Delta     float64          `json:"delta,omitempty"`
	Decay     float64          `json:"decay,omitempty"`
	Energy    *sumnet.Recipe   `json:"energy,omitempty"` // the network, its examples and its task; see [Settings.Rebuild]

	// These are set if the census was taken with a [Search], and [Settings.Search] puts them together again.
	Optimiser *descent.Recipe `json:"optimiser,omitempty"`
	Rules     *Search         `json:"search,omitempty"` // all but the optimiser

	// Version is that of the sumlab that took the census. The first release recorded neither it nor Energy.
	Version string `json:"version,omitempty"`

	// Unrecorded names the parts that were Go functions, which no file can hold:
	// "surface", "activation", "loss", "transform" or "optimiser".
	Unrecorded []string `json:"unrecorded,omitempty"`
}

// Rebuild returns the energy that the census was taken of, or an error that says what was not recorded.
// If that is the [sumnet.Dataset], an activation or a loss, pass it again.
// The data are checked against their fingerprint.
func (s Settings) Rebuild(options ...sumnet.Option) (*sumnet.Energy, error) {
	switch {
	case s.Energy != nil:
		return s.Energy.Energy(options...)
	case s.Version == "":
		return nil, errors.New("the census comes from a sumlab that did not record the network, examples or task; " +
			"build the energy with sumnet.NewEnergy and the Weighting, Delta and Decay of its settings")
	}
	return nil, errors.New("the census is of a surface that is a Go function, and that could not be recorded")
}

// recordSurface notes as much of the surface as is data, and names the rest.
func (s *Settings) recordSurface(surface sumnet.Surface) {
	if e, ok := sumnet.As[*sumnet.Energy](surface); ok {
		s.Weighting, s.Delta, s.Decay, s.Energy = e.Weighting(), e.Delta(), e.Decay(), new(e.Recipe())
	}
	note := func(part string, unrecorded bool) {
		if unrecorded {
			s.Unrecorded = append(s.Unrecorded, part)
		}
	}
	note("surface", s.Energy == nil)
	note("activation", s.Energy != nil && s.Energy.OwnActivation)
	note("loss", s.Energy != nil && s.Energy.OwnLoss)
	note("transform", s.Transformed)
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
	settings.Version = sumnet.Version()
	if dim := len(settings.Params); starts.N*dim > maxCensusNumbers {
		return Settings{}, fmt.Errorf("with %d parameters a census takes at most %d starts, not %d",
			dim, maxCensusNumbers/dim, starts.N)
	}
	settings.recordSurface(s)
	return settings, nil
}
