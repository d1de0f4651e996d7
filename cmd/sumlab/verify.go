package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/sumlab-go/sumlab/analysis/proof"
	teachingproof "github.com/sumlab-go/sumlab/analysis/teach/certificate"
	"github.com/sumlab-go/sumlab/sumnet"
)

type verifyCmd struct {
	File string `arg:"" help:"A certificate, as saved in a notebook, by 'sumlab claims --certificates' or by 'sumlab teaches --certificate'."`
	Data string `placeholder:"CSV" help:"The rows that the network was fitted to, if the certificate holds only their fingerprint."`
	JSON bool   `help:"Print the result as JSON."`
}

// verification is what verify prints as JSON.
type verification struct {
	Proved bool   `json:"proved"`
	Reason string `json:"reason,omitempty"`
	*proof.Theorem
	Box []proof.Side `json:"box,omitempty"`
}

// takesTable reports whether a table is all that a certificate lacks.
func takesTable(c *proof.Certificate) bool {
	r := c.Recipe
	return r != nil && r.Network != nil && r.Network.Targets() != nil && !r.OwnActivation && !r.OwnLoss
}

// withTable returns the certificate with its energy, which is built from its recipe and the rows of a file.
func withTable(c *proof.Certificate, path string) (*proof.Certificate, error) {
	if !takesTable(c) {
		return nil, errors.New("--data is for the certificate of a network that lacks nothing but the rows of a file")
	}
	inputs, targets := c.Recipe.Network.Headings()
	data, err := sumnet.LoadData(path, inputs, targets, sumnet.CompleteRows) // The fingerprint checks the rows.
	if err != nil {
		return nil, err
	}
	energy, err := c.Recipe.Energy(data)
	if err != nil {
		return nil, err
	}
	return c.WithData(energy)
}

func (c *verifyCmd) Run(ctx context.Context) error {
	// Only a regular file can be read a second time, if it turns out to be about a landscape.
	info, err := os.Stat(c.File)
	piped := err == nil && info.Mode().Type() == fs.ModeNamedPipe
	if err == nil && info.Mode().IsRegular() {
		if err := c.teachingSet(ctx); !errors.Is(err, teachingproof.ErrOtherKind) {
			return err
		}
	}
	certificate, err := proof.Load(c.File)
	switch {
	case err != nil && piped:
		return fmt.Errorf("%w; a certificate of a teaching set must be in a file, and not in a pipe", err)
	case err != nil:
		return err
	}
	return c.landscape(certificate)
}

// notProved reports a proof that does not go through.
func (c *verifyCmd) notProved(reason error) error {
	if !c.JSON {
		fmt.Println(reason)
	} else if err := printJSON(verification{Reason: reason.Error()}); err != nil {
		return err
	}
	return errNo
}

func (c *verifyCmd) teachingSet(ctx context.Context) error {
	certificate, err := teachingproof.Load(c.File)
	if err != nil {
		return err
	}
	if c.Data != "" {
		return fmt.Errorf("%s is about a teaching set and holds its own examples, so leave out --data", c.File)
	}
	theorem, err := certificate.Verify(ctx)
	switch {
	case errors.Is(err, teachingproof.ErrNotProved):
		return c.notProved(err)
	case err != nil:
		return fmt.Errorf("%s: %w", c.File, err)
	case c.JSON:
		return printJSON(struct {
			Proved bool   `json:"proved"`
			Kind   string `json:"kind"`
			*teachingproof.Theorem
		}{true, teachingproof.Kind, theorem})
	}
	fmt.Println(theorem)
	return nil
}

func (c *verifyCmd) landscape(certificate *proof.Certificate) (err error) {
	if c.Data != "" {
		if certificate, err = withTable(certificate, c.Data); err != nil {
			return fmt.Errorf("%s: %w", c.File, err)
		}
	}
	theorem, err := certificate.Verify()
	switch {
	case errors.Is(err, proof.ErrWithheld) && takesTable(certificate):
		return fmt.Errorf("%s: %w; pass the training set with --data", c.File, proof.ErrWithheld)
	case errors.Is(err, proof.ErrWithheld):
		return fmt.Errorf("%s: %w; its author can put the energy in with WithData before saving", c.File, proof.ErrWithheld)
	case errors.Is(err, proof.ErrNotProved):
		return c.notProved(err)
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
