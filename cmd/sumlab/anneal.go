package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/analysis/teach/learn"
	"github.com/sumlab-go/sumlab/sumnet"
)

type annealCmd struct {
	networkFlag
	From     int              `default:"3" help:"The first length N of the addends."`
	Trials   []int            `default:"200,100,50" help:"The number of trials at the first N, at the next, and so on up to N = 10."`
	Outputs  teach.Outputs    `default:"single" help:"What is observed: all, low or single."`
	Readout  teach.Readout    `default:"fixed" help:"What the output units may be: free, positive or fixed."`
	Inputs   sumnet.Weighting `default:"patterns" enum:"patterns,classes" help:"What is equally likely to be drawn: patterns or classes."`
	Retrain  learn.Retrain    `default:"class" enum:"draw,class,mistake" help:"Anneal afresh after every draw, every new class, or every mistake."`
	Attempts int              `default:"12" help:"How often annealing starts, each time for half as long again, before a trial gives up."`
	Seed     uint64           `default:"1" help:"The seed of the random numbers."`
	JSON     bool             `help:"Print the result as JSON, with every trial."`
}

// annealing is what anneal prints as JSON.
type annealing struct {
	Sizes []annealedSize `json:"sizes"`
	Fits  []learn.Growth `json:"fits"`
	NoFit string         `json:"no_fit,omitempty"` // why there are none
}

type annealedSize struct {
	learn.Measurement
	CoreWait float64 `json:"core_wait,omitempty"` // only the tied adder has a core
}

func (c *annealCmd) Run(ctx context.Context) error {
	if c.Attempts < 1 {
		return fmt.Errorf("--attempts must be at least 1, not %d", c.Attempts)
	}
	x := learn.Experiment{
		Network: c.Network, Reading: teach.Reading{Outputs: c.Outputs, Readout: c.Readout},
		Bits: c.From, Inputs: c.Inputs, Retrain: c.Retrain, Seed: c.Seed,
		Schedule: learn.Schedule{Attempts: c.Attempts},
	}
	measurements, err := learn.MeasureSizes(ctx, x, c.Trials...)
	if err != nil {
		return err
	}
	out := annealing{Fits: []learn.Growth{}}
	for _, m := range measurements {
		size := annealedSize{Measurement: m}
		if c.Network == sumnet.TiedAdder {
			if size.CoreWait, err = learn.CoreWait(m.Bits, m.Inputs); err != nil {
				return err
			}
		}
		out.Sizes = append(out.Sizes, size)
	}
	for _, law := range []learn.Law{learn.Quadratic, learn.Power, learn.Exponential} {
		if growth, err := learn.Fit(law, measurements); err != nil {
			out.NoFit = err.Error()
		} else {
			out.Fits = append(out.Fits, growth)
		}
	}
	if c.JSON {
		return printJSON(out)
	}
	fmt.Printf("Random %s until the annealed network is right everywhere (%v; %v; retrained on each %s):\n\n",
		x.Inputs, x.Network, x.Reading, x.Retrain)
	return out.print()
}

func (a annealing) print() error {
	table := "N\ttrials\tgave up\tmean draws\t95% interval"
	if a.Sizes[0].CoreWait > 0 {
		table += "\texact wait for the core"
	}
	for _, s := range a.Sizes {
		mean := fmt.Sprintf("%.1f", s.Mean.Value)
		if s.AtLeast {
			mean = "over " + mean
		}
		table += fmt.Sprintf("\n%d\t%d\t%d\t%s\t%.1f to %.1f", s.Bits, s.Trials, s.Censored, mean, s.Mean.Low, s.Mean.High)
		if s.CoreWait > 0 {
			table += fmt.Sprintf("\t%.1f", s.CoreWait)
		}
	}
	table += "\n"
	if a.NoFit != "" {
		table += "\nNo law is fitted: " + a.NoFit + ".\n"
	} else {
		table += "\nlaw\tfit\tχ²\tdegrees of freedom\tp\n"
	}
	for _, g := range a.Fits {
		table += fmt.Sprintf("%s\t%v\t%.1f\t%d\t%.2g\n", g.Law, g, g.ChiSquare, g.Freedom, g.P)
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprint(w, table); err != nil {
		return err
	}
	return w.Flush()
}
