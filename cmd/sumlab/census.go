package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

type censusCmd struct {
	Starts int       `default:"1000" help:"How many descents."`
	Seed   uint64    `default:"1" help:"The seed of the starts."`
	Scale  []float64 `default:"0.1,0.5,1,2,5" placeholder:"R" help:"Draw starts from ±R, each R in turn (${default})."`
	energyFlags
	searchFlags
	JSON bool `help:"Print JSON, which landscape.LoadCensus reads."`
	Ends bool `help:"With --json, list where every start ended too."`
}

func (c *censusCmd) Run(ctx context.Context) error {
	if c.Starts < 1 { // the library would take 0 for its default
		return fmt.Errorf("the number of starts must be from 1 to %d, not %d", descent.MaxStarts, c.Starts)
	}
	if len(c.Scale) == 0 {
		return errors.New("--scale needs at least one number")
	}
	energy, err := c.energy()
	if err != nil {
		return err
	}
	search, err := c.search()
	if err != nil {
		return err
	}
	starts := descent.Starts{N: c.Starts, Seed: c.Seed, Scales: c.Scale}
	census, err := landscape.TakeCensusWith(ctx, energy, starts, search)
	if err != nil {
		return err
	}
	if c.JSON {
		if !c.Ends {
			census.Ends = nil
		}
		return printJSON(census)
	}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "energy\tkind\tstarts\tshare (95% interval)") // Flush reports any error
	for _, g := range census.Groups {
		_, _ = fmt.Fprintf(table, "%.8f\t%s\t%d\t%s\n", g.Energy, g.Kind, g.Count, g.Share.Percent())
	}
	if census.Diverged > 0 {
		_, _ = fmt.Fprintf(table, "not finite\tdiverged\t%d\t\n", census.Diverged)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if search.Optimiser != nil && !search.Settle && census.Share(landscape.NotStationary).Value > 0 {
		fmt.Println("\nSome runs stopped while still moving. Add --settle to see where they were heading.")
	}
	fmt.Println("\nEnds that get every example right, once rounded:", census.Correct.Percent())
	fmt.Println("Chance that one more start finds a new minimum, or an end of unknown kind:", census.Unseen().Percent())
	return nil
}
