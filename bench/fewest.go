//go:build linux

package main

import (
	"context"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

// fewest times the least set of each architecture, and gives z3 some seconds for the same.
func (b *bench) fewest() error {
	for _, c := range []struct {
		architecture sumnet.Architecture
		bits         int
		seconds      float64 // the most that z3 may take
	}{
		{sumnet.UntiedAdder, 3, 10}, {sumnet.RippleAdder, 4, 10},
		{sumnet.TiedAdder, 4, 10}, {sumnet.UntiedAdder, 4, 25}, {sumnet.SpareAdder, 4, 25},
	} {
		network, err := c.architecture.Network(c.bits)
		if err != nil {
			return err
		}
		j := job{Network: network, Seconds: c.seconds}
		if j.Examples, err = (teach.Problem{Network: network}).Inputs(); err != nil {
			return err
		}
		ours, err := b.ours("fewest", 1, j)()
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%v, N = %d, the least set (%d)", c.architecture, c.bits, ours.Least)
		if !ours.Exact {
			return fmt.Errorf("%s: the search ran out of effort", name)
		}
		line(name, "sumlab %.3f s", b.each(ours))
		z3, err := b.peer("fewest", j)()
		switch {
		case err != nil:
			return err
		case z3.Least > ours.Least || z3.Exact && z3.Least != ours.Least:
			return fmt.Errorf("%s: z3 needs %d examples", name, z3.Least)
		case z3.Exact:
			line("", "z3 %.2f s, which is %.0f× as long", b.each(z3), b.each(z3)/b.each(ours))
		default:
			line("", "z3 was stopped after %.0f s, with a lower bound of %d", b.each(z3), z3.Least)
		}
	}
	return nil
}

func findLeast(ctx context.Context, j job) (result, error) {
	elapsed := stopwatch()
	least, err := teach.Problem{Network: j.Network}.Fewest(ctx)
	return result{times: elapsed(), Least: least.LowerBound, Exact: least.Exact}, err
}
