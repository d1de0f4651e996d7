package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/proof"
)

type verifyCmd struct {
	File string `arg:"" help:"A certificate, as saved in a notebook or by 'sumlab claims --certificates'."`
	JSON bool   `help:"Print the result as JSON."`
}

// verification is what verify prints as JSON.
type verification struct {
	Proved bool   `json:"proved"`
	Reason string `json:"reason,omitempty"`
	*proof.Theorem
	Box []proof.Side `json:"box,omitempty"`
}

func (c *verifyCmd) Run(context.Context) error {
	certificate, err := proof.Load(c.File)
	if err != nil {
		return err
	}
	theorem, err := certificate.Verify()
	switch {
	case errors.Is(err, proof.ErrNotProved):
		if !c.JSON {
			fmt.Println(err)
		} else if err := printJSON(verification{Reason: err.Error()}); err != nil {
			return err
		}
		return errNo
	case err != nil:
		return fmt.Errorf("%s: %w", c.File, err)
	case c.JSON:
		return printJSON(verification{Proved: true, Theorem: theorem, Box: certificate.Box})
	}
	fmt.Printf("%v\nThe box:\n", theorem)
	for _, side := range certificate.Box {
		fmt.Printf("  %s from %v to %v\n", side.Name, side.Lo, side.Hi)
	}
	return nil
}
