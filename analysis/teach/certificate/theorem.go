package certificate

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A Theorem is what a certificate was found to prove: every choice of real weights that is allowed, and right on the
// examples, is right on every input, and there is such a choice. Its words come from the check, and names from the
// file are quoted.
type Theorem struct {
	Network  string   `json:"network"`
	Task     string   `json:"task"`
	Weights  string   `json:"weights"` // which are allowed
	Examples [][2]int `json:"examples"`

	// ProbeLemma says that the step from the probes to all inputs is the probe lemma, which the check takes on trust.
	ProbeLemma bool `json:"probe_lemma"`
	Farkas     int  `json:"farkas_vectors"`
	Clauses    int  `json:"clauses"` // those that follow by unit propagation
}

// String states the theorem, and what it rests on.
func (t *Theorem) String() string {
	reach := "The check covered every input, and rests on no lemma."
	if t.ProbeLemma {
		reach = "The check covered the probes. That they stand for every input is the probe lemma,\n" +
			"which is proved in analysis/theorems and not checked here."
	}
	return fmt.Sprintf("Proved: the examples teach. "+
		"Some weights are right on them, and any such weights are right on every input.\n"+
		"  network   %s\n  task      %s\n  weights   %s\n  examples  %v\n"+
		"Checked exactly: %d Farkas vectors, and %d clauses by unit propagation.\n%s",
		t.Network, t.Task, t.Weights, t.Examples, t.Farkas, t.Clauses, reach)
}

func (c *Certificate) theorem() *Theorem {
	t := &Theorem{
		Network: c.describeNetwork(), Task: "addition", Weights: "any", Examples: c.Examples, ProbeLemma: c.ProbeLemma,
	}
	if c.Answers != nil {
		t.Task = "the table of answers in the file"
	}
	var limits []string
	for _, name := range slices.Sorted(maps.Keys(c.Fixed)) {
		limits = append(limits, fmt.Sprintf("%q = %d", name, c.Fixed[name]))
	}
	for _, name := range c.Positive {
		limits = append(limits, fmt.Sprintf("%q > 0", name))
	}
	if limits != nil {
		t.Weights = "any with " + strings.Join(limits, ", ")
	}
	for _, step := range c.Steps {
		if step.Farkas != nil {
			t.Farkas++
		}
	}
	t.Clauses = len(c.Steps) - t.Farkas
	return t
}

func (c *Certificate) describeNetwork() string {
	var outputs []int
	units := c.Network.Units()
	for _, i := range c.Network.Outputs() {
		outputs = append(outputs, units[i].Bit)
	}
	for _, a := range sumnet.Architectures() {
		if c.partOf(a) {
			return fmt.Sprintf("the %v adder with N = %d, observed at the bits %v", a, c.Network.Bits(), outputs)
		}
	}
	return fmt.Sprintf("the one in the file, with %d units and N = %d, observed at the bits %v",
		len(units), c.Network.Bits(), outputs)
}

// partOf reports whether the network has an architecture's inputs, and no unit but the architecture's own.
func (c *Certificate) partOf(a sumnet.Architecture) bool {
	whole, err := a.Network(c.Network.Bits())
	if err != nil || !slices.Equal(whole.Inputs(), c.Network.Inputs()) ||
		!slices.Equal(whole.Places(), c.Network.Places()) {
		return false
	}
	own := whole.Units()
	return !slices.ContainsFunc(c.Network.Units(), func(u sumnet.Unit) bool {
		return !slices.ContainsFunc(own, func(v sumnet.Unit) bool { return reflect.DeepEqual(u, v) })
	})
}
