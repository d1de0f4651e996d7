package main

import (
	"errors"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// searchFlags choose how a census gets from a start to an end, and which ends are solutions.
type searchFlags struct {
	Optimiser string `placeholder:"NAME" aliases:"optimizer" help:"Use adam, bfgs or another in place of the descent."`

	Set map[string]float64 `placeholder:"KEY=VALUE" mapsep:"," help:"Settings of the optimiser, such as rate=0.1."`

	Budget  *float64 `placeholder:"COST" help:"What the optimiser may spend on a start; a gradient costs 2 (10000)."`
	Batch   int      `placeholder:"TERMS" help:"Give the optimiser minibatches of this size."`
	Settle  bool     `help:"Descend from where the optimiser stops, to see where it was heading."`
	Target  float64  `placeholder:"E" help:"Count an end below this energy as a solution."`
	Rounded bool     `help:"Count an end as a solution if every example is right once rounded."`
}

func (f searchFlags) search() (search landscape.Search, err error) {
	search = landscape.Search{Batch: f.Batch, Settle: f.Settle, Target: f.Target, Rounded: f.Rounded}
	if f.Budget != nil {
		if search.Budget = *f.Budget; search.Budget == 0 { // The library would take 0 for its default.
			return search, errors.New("the budget must be at least 1, not 0")
		}
	}
	if f.Optimiser == "" {
		if len(f.Set) > 0 {
			return search, errors.New("--set needs an --optimiser")
		}
		return search, nil
	}
	recipe := descent.Recipe{Name: f.Optimiser, Settings: map[string]any{}}
	for key, value := range f.Set {
		recipe.Settings[key] = value
	}
	search.Optimiser, err = recipe.Optimiser()
	return search, err
}
