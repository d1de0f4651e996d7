package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

type pointCmd struct {
	At weights `required:"" placeholder:"W,…" help:"The parameters: w1,…,w6,h0,h1,h2, or an adder's. Write --at=…."`
	energyFlags
	JSON bool `help:"Print JSON."`
}

// weights are numbers as a person types them, or as a notebook prints them.
type weights []float64

func (w *weights) UnmarshalText(text []byte) error {
	list := strings.Trim(string(text), "[]{}() ")
	fields := strings.Split(list, ",")
	if len(fields) == 1 {
		fields = strings.Fields(list)
	}
	for _, field := range fields {
		value, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(field), "−", "-"), 64)
		if err != nil {
			return fmt.Errorf("%q is not a finite number", field)
		}
		*w = append(*w, value)
	}
	return nil
}

func (c *pointCmd) Run(ctx context.Context) error {
	energy, err := c.energy()
	if err != nil {
		return err
	}
	point, err := sumnet.At(energy, c.At)
	if err != nil {
		return err
	}
	class, err := landscape.Classify(ctx, energy, c.At)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(struct {
			landscape.Classification
			Energy   float64     `json:"energy"` // at the point itself, in place of the limit's
			Limit    float64     `json:"limit"`
			Gradient []float64   `json:"gradient"`
			Hessian  [][]float64 `json:"hessian"`
		}{class, point.Energy, class.Energy, point.Gradient, slices.Collect(slices.Chunk(point.Hessian, len(c.At)))})
	}

	spectrum, err := landscape.SpectrumAt(energy, c.At)
	if err != nil {
		return err
	}
	fmt.Printf("energy     %.15g\ngradient   %.3g\n", point.Energy, point.Gradient)
	fmt.Printf("kind       %s: %s\n", class.Kind, class.Reason)
	if len(class.Diverging) > 0 {
		fmt.Println("diverging ", strings.Join(class.Diverging, " "))
	}
	for _, s := range class.Saturated {
		fmt.Println("saturated ", s)
	}
	if down := class.WayDown; down != nil {
		fmt.Printf("way down   E = %.15g at %s\n", down.Energy, commaList(down.X))
	}
	fmt.Println("\n  eigenvalue  moves")
	for k, value := range spectrum.Values {
		fmt.Printf("%12.4g  %s\n", value, spectrum.Moves(k))
	}
	return nil
}

// commaList writes numbers as --at reads them.
func commaList(values []float64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",")
}
