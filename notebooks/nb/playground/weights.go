package playground

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/figure"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// figure1 is the energy of the paper's Figure 1. It is built once, because a toy evaluates it at every move.
var figure1 = sync.OnceValues(func() (*sumnet.Energy, error) { return sumnet.NewEnergy(sumnet.Figure1()) })

// A Preset is a point worth starting from, named after its kind.
type Preset struct {
	Kind    landscape.Kind
	Weights []float64
}

// Presets returns a point of Figure 1's landscape for each of six kinds. The first is on a slope.
func Presets(ctx context.Context) ([]Preset, error) {
	exact := []Preset{
		{landscape.NotStationary, []float64{2, -4, 4, 2, 2, 2, 1, 7, 3}},
		{landscape.FlatMinimum, []float64{0, 2, 0, 1, -2, 1, 0, 2, 2}},
		{landscape.Saddle, []float64{0, -2, 0, 1, 2, 1, 0, 2, 2}},
	}
	// No formula gives these, so a descent finds each from a place nearby.
	rough := []Preset{
		{landscape.Solution, []float64{4, -9, 8, 4, 4, 4, 2, 14, 6}},
		{landscape.MinimumAtInfinity, []float64{-4, 9, 7, 3, -5, 3, 2, 5, 4}},
		{landscape.Plateau, []float64{4, -9, 40, 20, 4, 20, 2, 70, 80}},
	}
	for i := range rough {
		var err error
		if rough[i].Weights, err = Descend(ctx, rough[i].Weights); err != nil {
			return nil, err
		}
	}
	return append(exact, rough...), nil
}

// Descend returns the point at which a descent from the given weights of Figure 1 ends.
func Descend(ctx context.Context, weights []float64) ([]float64, error) {
	energy, err := figure1()
	if err != nil {
		return nil, err
	}
	ends, err := descent.Descend(ctx, energy, weights)
	if err != nil {
		return nil, err
	}
	return ends[0].X, nil
}

// Weights shows Figure 1's network at a point: its energy and kind, the network itself, the
// energy of each class of examples, and the eigenvalues of the Hessian.
func Weights(ctx context.Context, weights []float64) (View, error) {
	energy, err := figure1()
	if err != nil {
		return View{}, err
	}
	here, err := sumnet.At(energy, weights)
	if err != nil {
		return View{}, err
	}
	kind, err := landscape.Classify(ctx, energy, weights)
	if err != nil {
		return View{}, err
	}
	spectrum, err := landscape.SpectrumAt(energy, weights)
	if err != nil {
		return View{}, err
	}
	classes, err := classChart(energy, weights)
	if err != nil {
		return View{}, err
	}
	return View{
		Sentences: []string{
			fmt.Sprintf("E = %.4f, and the slope is %.6f.", here.Energy, floats.Norm(here.Gradient, 2)),
			fmt.Sprintf("Kind: %s. %s", strings.ReplaceAll(string(kind.Kind), "-", " "), sentence(kind.Reason)),
		},
		Figures: []*figure.Figure{
			figure.Network(energy.Network(), weights...).Size(340, height),
			classes.Size(270, height),
			figure.Spectrum(spectrum).Size(270, height),
		},
	}, nil
}

// classChart draws the energy of one example of each class. The scale is fixed at the worst
// that an example can do, so that the bars move and the axis does not.
func classChart(energy *sumnet.Energy, weights []float64) (*figure.Figure, error) {
	energies, err := energy.PerExample(weights)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, term := range energy.Terms() {
		names = append(names, term.Name)
	}
	worst, undecided := 1-energy.Delta(), 0.5-energy.Delta()
	return figure.New("Energy of each class", "column sums", "energy of one example").
		YRange(0, worst*worst).Bars("", names, energies, figure.Grey).HLine(undecided*undecided, "the answer ½"), nil
}

// sentence gives a clause a capital letter and a full stop.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	letters := []rune(strings.TrimSuffix(clause, "."))
	return strings.ToUpper(string(letters[0])) + string(letters[1:]) + "."
}
