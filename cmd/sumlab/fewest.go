package main

import (
	"context"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

type fewestCmd struct {
	Bits  int          `required:"" placeholder:"N" help:"The length of the addends, from 1 to 16 (to 12 for other readings, 8 if spare or ripple, and 6 if untied)."`
	Flags problemFlags `embed:""`
	JSON  bool         `help:"Print the result as JSON."`
}

// leastSet is what fewest prints as JSON.
type leastSet struct {
	Size       int                 `json:"size"`
	Examples   []string            `json:"examples"`
	Exact      bool                `json:"exact"`
	LowerBound int                 `json:"lower_bound"`
	Bits       int                 `json:"bits"`
	Network    sumnet.Architecture `json:"network"`
	teach.Reading
	Witnesses []witness `json:"witnesses,omitempty"`
}

// A witness is a wrong network behind the lower bound, with the family of classes that holds all its mistakes.
type witness struct {
	Family string `json:"family"`
	wrongNetwork
}

func (c *fewestCmd) Run(ctx context.Context) error {
	reading := c.Flags.reading()
	problem, err := reading.Problem(c.Flags.Network, c.Bits)
	if err != nil {
		return err
	}
	least, err := problem.Fewest(ctx)
	if err != nil {
		return err
	}
	size := len(least.Examples)
	if c.JSON {
		out := leastSet{
			size, problem.Names(least.Examples), least.Exact, least.LowerBound, c.Bits, c.Flags.Network, reading, nil,
		}
		for _, w := range least.Witnesses {
			out.Witnesses = append(out.Witnesses, witness{w.Family, *describeWrong(problem, &w.Counterexample)})
		}
		return printJSON(out)
	}
	fmt.Printf("These %d examples teach %d-bit addition (%v):\n", size, c.Bits, c.Flags)
	for _, e := range least.Examples {
		fmt.Printf("  %s  %v\n", e.Class(), e)
	}
	if least.Exact {
		fmt.Printf("No smaller set does: each misses one of %d wrong networks.", least.Networks)
	} else {
		fmt.Printf("A smaller set may exist: the search proved only that %d are needed.", least.LowerBound)
	}
	if c.Flags.Network == sumnet.TiedAdder {
		fmt.Printf(" The paper's bound is %d.", teach.Bound(c.Bits))
	}
	fmt.Println()
	if len(least.Witnesses) > 0 {
		fmt.Println("No two of those networks share a mistake. Each is wrong only where shown:")
	}
	for _, w := range least.Witnesses {
		fmt.Printf("  %-*s  says %v = %d\n", max(c.Bits, 11), w.Family, w.Input, w.Got)
	}
	return nil
}
