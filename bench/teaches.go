//go:build linux

package main

import (
	"errors"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

func (b *bench) teaches() error {
	const bits = 5
	least, err1 := teach.Fewest(b.ctx, teach.Reading{}, bits)
	construction, err2 := teach.Construction(teach.Reading{}, bits)
	atBound, err3 := teach.AtBound(bits)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	var ourTotal, theirTotal float64
	for _, set := range []struct {
		name     string
		examples []sumnet.Example
	}{
		{"a least set", least.Examples},
		{"the construction", construction},
		{"a set at the paper's bound", atBound},
		{"a least set less one, which fails", least.Examples[:len(least.Examples)-1]},
	} {
		j := job{Bits: bits, Examples: set.examples}
		results, err := inTurns(3, b.each, b.ours("teaches", 1, j), b.peer("teaches", j))
		if err != nil {
			return err
		}
		ours, z3 := results[0], results[1]
		if ours.Teaches != z3.Teaches {
			return fmt.Errorf("on %s, sumlab says %v and z3 says %v", set.name, ours.Teaches, z3.Teaches)
		}
		line(fmt.Sprintf("N = %d, %s (%d)", bits, set.name, len(set.examples)), "sumlab %.1f ms, z3 %.0f ms",
			1e3*b.each(ours), 1e3*b.each(z3))
		if ours.Teaches {
			ourTotal, theirTotal = ourTotal+b.each(ours), theirTotal+b.each(z3)
		}
	}
	ratio("speed against z3, over the sets that teach", theirTotal/ourTotal, "20×")
	return nil
}

func (b *bench) teachesGrowth() error {
	for bits := 3; bits <= 12; bits++ {
		examples, err := teach.Construction(teach.Reading{}, bits)
		if err != nil {
			return err
		}
		results, err := inTurns(3, b.each, b.ours("teaches", 1, job{Bits: bits, Examples: examples}))
		if err != nil {
			return err
		}
		r := results[0]
		if !r.Teaches {
			return fmt.Errorf("the construction for N = %d does not teach", bits)
		}
		line(fmt.Sprintf("N = %d, the construction (%d)", bits, len(examples)), "%.1f ms", 1e3*b.each(r))
	}
	return nil
}
