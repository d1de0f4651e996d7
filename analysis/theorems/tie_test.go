package theorems

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

// This file ties Statements.v to the program. It writes what Go has built as claims about the very definitions
// that the theorems use, and Coq proves or refuses each. The lemmas and the tactic that it names are in Tie.v.

const tiedUpTo = 5

const tieHeader = `From Coq Require Import Reals Lra List.
From Sumlab Require Import Statements Enough Tie.
Import ListNotations.
`

var tyings = map[sumnet.Tying]string{sumnet.Tied: "Tied", sumnet.Untied: "Untied"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// coqNode turns a name such as "H1" or "s0" into Coq's.
func coqNode(name string) string {
	kinds := map[byte]string{'x': "X", 'y': "Y", 's': "Column", 'H': "Hidden", 'S': "Output"}
	return fmt.Sprintf("(%s %s)", kinds[name[0]], name[1:])
}

// coqParameter does the same for "H1.s0" or "S2.h". Different names stay different, so tied weights stay tied.
func coqParameter(name string) string {
	unit, from, _ := strings.Cut(name, ".")
	if from == "h" {
		return fmt.Sprintf("(Threshold %s)", coqNode(unit))
	}
	return fmt.Sprintf("(Weight %s %s)", coqNode(unit), coqNode(from))
}

func coqList[T any](items []T, format func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = format(item)
	}
	return "[" + strings.Join(words, "; ") + "]"
}

func coqExample(e sumnet.Example) string { return fmt.Sprintf("(%d, %d)", e.A, e.B) }

// wiringClaims says of each unit that it is f of its synapses less its threshold, for all f, weights and examples.
func wiringClaims(net *sumnet.Network, tying sumnet.Tying) (claims string) {
	source := func(name string) string {
		if i := slices.Index(net.Inputs(), name); i >= 0 {
			place := net.Places()[i]
			return fmt.Sprintf("INR (bit (%s e) %d)", [2]string{"fst", "snd"}[place%2], place/2)
		}
		return fmt.Sprintf("hidden f %s w e %s", tyings[tying], strings.TrimPrefix(name, "H"))
	}
	for _, u := range net.Units() {
		input := "0"
		for _, s := range u.Synapses {
			for _, from := range s.From {
				input += fmt.Sprintf(" + w %s * %s", coqParameter(s.Weight), source(from))
			}
		}
		kind, unit := "hidden", source(u.Name)
		if u.Output {
			kind, unit = "output", fmt.Sprintf("output f %s %d w e %d", tyings[tying], net.Bits(), u.Bit)
		}
		claims += fmt.Sprintf("Goal forall f w e, %s = f (%s - w %s)%%R. same_wiring %s. Qed.\n",
			unit, input, coqParameter(u.Threshold), kind)
	}
	return claims
}

// designedClaims gives each parameter its designed value, which is a whole number of halves and so prints exactly.
func designedClaims(net *sumnet.Network, weights []float64) (claims string) {
	for i, name := range net.Params() {
		claims += fmt.Sprintf("Goal designed %s = (%v)%%R. simpl; lra. Qed.\n", coqParameter(name), weights[i])
	}
	return claims
}

// energyClaim says that the energy is the sum of the terms, with their counts and targets, for every δ and all weights.
func energyClaim(bits int, terms []sumnet.Term) string {
	list := coqList(terms, func(t sumnet.Term) string {
		high := coqList(t.Targets, func(target float64) string { return fmt.Sprint(target > 0.5) })
		return fmt.Sprintf("(%s, %v, %s)", coqExample(t.Example), t.Count, high)
	})
	return fmt.Sprintf("Goal forall δ w, energy %d δ w = energy_of_terms %[1]d δ w %s.\n"+
		"apply energy_by_terms. vm_compute. reflexivity. Qed.\n", bits, list)
}

// examplesClaim says that a list in Coq holds these examples and no others.
func examplesClaim(list string, examples []sumnet.Example) string {
	return fmt.Sprintf("Goal same_examples (distinct (%s)) %s = true. vm_compute. reflexivity. Qed.\n",
		list, coqList(examples, coqExample))
}

func testTie(t *testing.T, p project) {
	var claims string
	for bits := 1; bits <= tiedUpTo; bits++ {
		for tying := range tyings {
			net := must(sumnet.Adder(bits, tying))
			claims += wiringClaims(net, tying) + designedClaims(net, must(net.Designed()))
		}
		energy := must(sumnet.NewEnergy(must(sumnet.Adder(bits, sumnet.Tied)), sumnet.Patterns))
		claims += energyClaim(bits, energy.Terms())
		claims += examplesClaim(fmt.Sprint("core ", bits), must(teach.Core(bits)))
		for output := range bits + 1 {
			claims += examplesClaim(fmt.Sprintf("probes %d %d", bits, output), must(teach.Probes(bits, output)))
		}
		if bits >= 3 {
			claims += examplesClaim(fmt.Sprint("least_set ", bits), must(teach.Construction(teach.Reading{}, bits)))
		}
	}
	if out, err := p.compile(t, "FromGo", tieHeader+claims); err != nil {
		var line int
		if _, err := fmt.Sscanf(out, `File "./FromGo.v", line %d`, &line); err == nil {
			out += "That line is: " + strings.Split(tieHeader+claims, "\n")[line-1]
		}
		t.Errorf("%v\n%s", err, out)
	}
}

func testTieCanFail(t *testing.T, p project) {
	adder := must(sumnet.Adder(2, sumnet.Tied))
	rewired := func(edit func(h1 *sumnet.Unit)) string {
		units := adder.Units()
		edit(&units[1])
		return wiringClaims(must(sumnet.NewNetwork(2, units...)), sumnet.Tied)
	}
	terms := func(options ...sumnet.Option) []sumnet.Term {
		return must(sumnet.NewEnergy(adder, options...)).Terms()
	}
	for name, claims := range map[string]string{
		"a missing synapse": rewired(func(u *sumnet.Unit) { u.Synapses = u.Synapses[1:] }),
		"a shared weight":   rewired(func(u *sumnet.Unit) { u.Synapses[0].Weight = "H0.s0" }),
		"other weights":     designedClaims(adder, must(adder.Sharpen(must(adder.Designed()), 2, 1))),
		"other counts":      energyClaim(2, terms(sumnet.Classes)),
		"other targets":     energyClaim(2, terms(sumnet.Task(func(a, b int) int { return a + b + 1 }))),
		"a missing example": examplesClaim("core 2", must(teach.Core(2))[1:]),
	} {
		// The claim must be well formed, and refused only when Coq comes to prove it.
		out, err := p.compile(t, "FromGo", tieHeader+claims)
		if err == nil || !strings.Contains(out, "Tactic failure") && !strings.Contains(out, "Unable to unify") {
			t.Errorf("%s was not refused as false: %v\n%s", name, err, out)
		}
	}
}
