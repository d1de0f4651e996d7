package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
)

type runCmd struct {
	Out       string   `placeholder:"DIR" xor:"where" help:"Folder for the executed notebooks and their HTML pages (default: book)."`
	InPlace   bool     `xor:"where" help:"Save the outputs in the notebooks themselves, and write no HTML."`
	Jobs      int      `short:"j" placeholder:"N" help:"Notebooks to run at once (default: one for each core)."`
	Notebooks []string `arg:"" optional:"" name:"notebook" help:"Notebook files, or names from the book such as 04_local_minima (default: all)."`
}

func (c *runCmd) Run(ctx context.Context) error {
	if c.Jobs < 0 {
		return fmt.Errorf("--jobs must be at least 1, not %d", c.Jobs)
	}
	if c.Out == "" && !c.InPlace {
		c.Out = "book"
	}
	l, err := lab.Open(".", os.Stderr)
	if err != nil {
		return err
	}
	paths, err := l.Notebooks(c.Notebooks...)
	if err != nil {
		return err
	}
	failed := 0
	err = l.Run(ctx, paths, lab.RunOptions{Out: c.Out, Jobs: c.Jobs}, func(r lab.Result) {
		name := filepath.Base(r.Notebook)
		if r.Failure != "" {
			failed++
			fmt.Printf("FAIL  %s: %s\n", name, r.Failure)
			return
		}
		outcome := "ok"
		if r.Unsaved != nil {
			outcome = "ran" // The error that ends the command says why it is not saved.
		}
		fmt.Printf("%-5s %-32s %5.1f s\n", outcome, name, r.Seconds)
		for _, claim := range r.Refuted {
			fmt.Println("     ", strings.ReplaceAll(claim, "\n", "\n      "))
		}
	})
	if err != nil {
		return err
	}
	if failed > 0 {
		fmt.Printf("%d of %d notebooks failed\n", failed, len(paths))
		return errNo
	}
	return nil
}
