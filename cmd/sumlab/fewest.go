package main

import (
	"context"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/teach"
)

type fewestCmd struct {
	Bits  int          `required:"" placeholder:"N" help:"The length of the addends, from 1 to 12."`
	Flags readingFlags `embed:""`
	JSON  bool         `help:"Print the result as JSON."`
}

// leastSet is what fewest prints as JSON.
type leastSet struct {
	Size       int      `json:"size"`
	Examples   []string `json:"examples"`
	Exact      bool     `json:"exact"`
	LowerBound int      `json:"lower_bound"`
	Bits       int      `json:"bits"`
	teach.Reading
}

func (c *fewestCmd) Run(ctx context.Context) error {
	reading := c.Flags.reading()
	least, err := teach.Fewest(ctx, reading, c.Bits)
	if err != nil {
		return err
	}
	size := len(least.Examples)
	if c.JSON {
		return printJSON(leastSet{size, teach.Classes(least.Examples), least.Exact, least.LowerBound, c.Bits, reading})
	}
	fmt.Printf("These %d examples teach %d-bit addition (%v):\n", size, c.Bits, reading)
	for _, e := range least.Examples {
		fmt.Printf("  %s  %v\n", e.Class(), e)
	}
	if least.Exact {
		fmt.Printf("No smaller set does: each misses one of %d wrong networks.", least.Networks)
	} else {
		fmt.Printf("A smaller set may exist: the search proved only that %d are needed.", least.LowerBound)
	}
	fmt.Printf(" The paper's bound is %d.\n", teach.Bound(c.Bits))
	return nil
}
