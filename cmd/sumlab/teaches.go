package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/internal/atomicfile"
	"github.com/sumlab-go/sumlab/sumnet"
)

// problemFlags choose an adder and a reading of the paper.
type problemFlags struct {
	networkFlag
	Outputs teach.Outputs `default:"all" placeholder:"all|low|single" help:"What is observed: all N+1 bits of the sum (the default), the low N, or the single bit N−1."`
	Readout teach.Readout `default:"free" placeholder:"free|positive|fixed" help:"What the output units may be: anything (the default), anything with a positive direct weight, or the designed ones."`
}

func (f problemFlags) reading() teach.Reading {
	return teach.Reading{Outputs: f.Outputs, Readout: f.Readout}
}

// String names the reading, and the network unless it is the paper's.
func (f problemFlags) String() string {
	if f.Network == sumnet.TiedAdder {
		return f.reading().String()
	}
	return fmt.Sprintf("%v adder; %v", f.Network, f.reading())
}

type teachesCmd struct {
	Bits        int          `required:"" placeholder:"N" help:"The length of the addends, from 1 to 16 (to 6 if untied, and to 8 if spare or ripple)."`
	File        string       `placeholder:"F" help:"A text or CSV file with one example a row; - is standard input."`
	Flags       problemFlags `embed:""`
	Certificate string       `placeholder:"FILE" help:"If the answer is yes, write a proof that 'sumlab verify' checks."`
	JSON        bool         `help:"Print the result as JSON."`
	Examples    []string     `arg:"" optional:"" sep:"none" name:"example" help:"Column sums such as 120, or an addition such as 6+2."`
}

// teaching is what teaches prints as JSON.
type teaching struct {
	Teaches bool                `json:"teaches"`
	Bits    int                 `json:"bits"`
	Network sumnet.Architecture `json:"network"`
	teach.Reading
	Classes        int           `json:"classes"`
	Refutations    int           `json:"refutations"`
	Counterexample *wrongNetwork `json:"counterexample"`
}

type wrongNetwork struct {
	Input    string             `json:"input"`
	Addition string             `json:"addition"`
	Got      int                `json:"got"`
	Want     int                `json:"want"`
	Weights  map[string]float64 `json:"weights"`
}

func describeWrong(p teach.Problem, wrong *teach.Counterexample) *wrongNetwork {
	weights := map[string]float64{}
	for i, name := range wrong.Network.Params() {
		weights[name] = wrong.Weights[i]
	}
	return &wrongNetwork{p.Names([]sumnet.Example{wrong.Input})[0], wrong.Input.String(), wrong.Got, wrong.Want, weights}
}

func (c *teachesCmd) Run(ctx context.Context) error {
	reading := c.Flags.reading()
	problem, err := reading.Problem(c.Flags.Network, c.Bits)
	if err = cmp.Or(err, atomicfile.CheckEnding(c.Certificate, ".json")); err != nil {
		return err
	}
	examples, err := c.examples(ctx)
	if err != nil {
		return err
	}
	v, err := problem.Teaches(ctx, examples)
	if err != nil {
		return err
	}
	classes := map[string]bool{}
	for _, name := range problem.Names(examples) {
		classes[name] = true
	}
	out := teaching{
		Teaches: v.Teaches, Bits: c.Bits, Network: c.Flags.Network, Reading: reading,
		Classes: len(classes), Refutations: v.Refutations,
	}
	if wrong := v.Counterexample; wrong != nil {
		out.Counterexample = describeWrong(problem, wrong)
	} else if c.Certificate != "" {
		proof, err := problem.Certify(ctx, examples)
		if err != nil {
			return err
		}
		if err := proof.Save(c.Certificate); err != nil {
			return err
		}
	}
	if c.JSON {
		err = printJSON(out)
	} else {
		c.print(out, v.Counterexample)
	}
	if err == nil && !v.Teaches {
		return errNo
	}
	return err
}

func (c *teachesCmd) examples(ctx context.Context) ([]sumnet.Example, error) {
	var examples []sumnet.Example
	for _, text := range c.Examples {
		e, err := sumnet.ParseExample(c.Bits, text)
		if err != nil {
			return nil, err
		}
		examples = append(examples, e)
	}
	if c.File == "" {
		return examples, nil
	}
	// A pipe or a terminal may never end, and Ctrl-C must still work.
	read := make(chan error, 1)
	go func() {
		more, err := readExamples(c.Bits, c.File)
		examples = append(examples, more...)
		read <- err
	}()
	select {
	case err := <-read:
		return examples, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readExamples(bits int, path string) (examples []sumnet.Example, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, file.Close()) }()
	}
	if examples, err = sumnet.ReadExamples(bits, file); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return examples, nil
}

func (c *teachesCmd) print(t teaching, wrong *teach.Counterexample) {
	one, many := "class", "classes"
	if t.Network == sumnet.UntiedAdder {
		one, many = "pattern", "patterns"
	}
	subject := fmt.Sprintf("this set of %d %s", t.Classes, many)
	if t.Classes == 1 {
		subject = "this one " + one
	}
	if wrong == nil {
		fmt.Printf("Yes: %s teaches %d-bit addition (%v).\n", subject, t.Bits, c.Flags)
		fmt.Printf("Every network that is right on it is right on every input. Farkas vectors checked: %d.\n", t.Refutations)
		if c.Certificate != "" {
			fmt.Printf("The proof is in %s, for 'sumlab verify'.\n", c.Certificate)
		}
		return
	}
	fmt.Printf("No: %s does not teach %d-bit addition (%v).\n", subject, t.Bits, c.Flags)
	fmt.Printf("The network below is right on it, but on %s (%v) its observed bits give %d, not %d.\n",
		wrong.Input.Class(), wrong.Input, wrong.Got, wrong.Want)
	weights := t.Counterexample.Weights
	for _, u := range wrong.Network.Units() {
		var terms []string
		for _, s := range u.Synapses {
			source := s.From[0]
			if len(s.From) > 1 { // x2 and y2 make the column sum s2.
				source = "s" + source[1:]
			}
			terms = append(terms, fmt.Sprintf("%.0f·%s", weights[s.Weight], source))
		}
		sum := strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "- ")
		fmt.Printf("  %s is on if %s > %.0f\n", u.Name, sum, weights[u.Threshold])
	}
	if c.Certificate != "" {
		fmt.Println("No certificate was written: this network is the proof.")
	}
}
