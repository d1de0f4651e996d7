package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

// readingFlags are the flags that choose a reading of the paper.
type readingFlags struct {
	Outputs teach.Outputs `default:"all" placeholder:"all|low|single" help:"What is observed: all N+1 bits of the sum (the default), the low N, or the single bit N−1."`
	Readout teach.Readout `default:"free" placeholder:"free|positive|fixed" help:"What the output units may be: anything (the default), anything with a positive direct weight, or the designed ones."`
}

func (f readingFlags) reading() teach.Reading { return teach.Reading(f) }

type teachesCmd struct {
	Bits     int          `required:"" placeholder:"N" help:"The length of the addends, from 1 to 16."`
	File     string       `placeholder:"F" help:"A text or CSV file with one example a row; - is standard input."`
	Flags    readingFlags `embed:""`
	JSON     bool         `help:"Print the result as JSON."`
	Examples []string     `arg:"" optional:"" sep:"none" name:"example" help:"Column sums such as 120, or an addition such as 6+2."`
}

// teaching is what teaches prints as JSON.
type teaching struct {
	Teaches bool `json:"teaches"`
	Bits    int  `json:"bits"`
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

func describeWrong(wrong *teach.Counterexample) *wrongNetwork {
	weights := map[string]float64{}
	for i, name := range wrong.Network.Params() {
		weights[name] = wrong.Weights[i]
	}
	return &wrongNetwork{wrong.Input.Class(), wrong.Input.String(), wrong.Got, wrong.Want, weights}
}

func (c *teachesCmd) Run(ctx context.Context) error {
	reading := c.Flags.reading()
	if _, err := reading.Network(c.Bits); err != nil {
		return err
	}
	examples, err := c.examples(ctx)
	if err != nil {
		return err
	}
	v, err := teach.Teaches(ctx, reading, c.Bits, examples)
	if err != nil {
		return err
	}
	classes := map[string]bool{}
	for _, e := range examples {
		classes[e.Class()] = true
	}
	out := teaching{Teaches: v.Teaches, Bits: c.Bits, Reading: reading, Classes: len(classes), Refutations: v.Refutations}
	if wrong := v.Counterexample; wrong != nil {
		out.Counterexample = describeWrong(wrong)
	}
	if c.JSON {
		err = printJSON(out)
	} else {
		out.print(v.Counterexample)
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

func (t teaching) print(wrong *teach.Counterexample) {
	subject := fmt.Sprintf("this set of %d classes", t.Classes)
	if t.Classes == 1 {
		subject = "this one class"
	}
	if wrong == nil {
		fmt.Printf("Yes: %s teaches %d-bit addition (%v).\n", subject, t.Bits, t.Reading)
		fmt.Printf("Every network that is right on it is right on every input. Farkas vectors checked: %d.\n", t.Refutations)
		return
	}
	fmt.Printf("No: %s does not teach %d-bit addition (%v).\n", subject, t.Bits, t.Reading)
	fmt.Printf("The network below is right on it, but on %s (%v) its observed bits give %d, not %d.\n",
		wrong.Input.Class(), wrong.Input, wrong.Got, wrong.Want)
	weights := t.Counterexample.Weights
	for _, u := range wrong.Network.Units() {
		var terms []string
		for _, s := range u.Synapses {
			_, source, _ := strings.Cut(s.Weight, ".")
			terms = append(terms, fmt.Sprintf("%.0f·%s", weights[s.Weight], source))
		}
		sum := strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "- ")
		fmt.Printf("  %s is on if %s > %.0f\n", u.Name, sum, weights[u.Threshold])
	}
}
