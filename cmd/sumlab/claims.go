package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/sumlab-go/sumlab/analysis/claims"
)

type claimsCmd struct {
	IDs          []string `arg:"" optional:"" name:"id" help:"The claims to judge, such as local-minima. The default is all."`
	Seed         uint64   `default:"1" help:"Seed of the experiments."`
	Certificates string   `placeholder:"DIR" help:"Also write the certificates behind the verdicts to this folder, for 'sumlab verify'."`
	JSON         bool     `help:"Print the scoreboard as JSON."`
}

// Run succeeds whenever every claim could be judged, whatever the verdicts are.
func (c *claimsCmd) Run(ctx context.Context) error {
	if c.Certificates != "" {
		if err := os.MkdirAll(c.Certificates, 0o755); err != nil {
			return err
		}
	}
	results, err := claims.Judge(ctx, c.Seed, c.IDs...)
	if err != nil {
		return err
	}
	if err := c.saveCertificates(results); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(results)
	}
	const indent, width = "    ", 76
	tally := map[claims.Verdict]int{}
	for _, r := range results {
		tally[r.Verdict]++
		fmt.Printf("%-20s%-23s%-25s%s\n", r.ID, r.Verdict, r.Basis(), r.Notebook)
		for _, text := range []string{"Paper: " + r.Says, "Found: " + r.Evidence} {
			fmt.Println(indent + strings.ReplaceAll(wordwrap.WrapString(text, width), "\n", "\n"+indent))
		}
		fmt.Println()
	}
	fmt.Printf("%s: %d   %s: %d   %s: %d   (seed %d)\n", claims.Holds, tally[claims.Holds],
		claims.HoldsWithCorrection, tally[claims.HoldsWithCorrection], claims.Fails, tally[claims.Fails], c.Seed)
	return nil
}

func (c *claimsCmd) saveCertificates(results []claims.Result) error {
	if c.Certificates == "" {
		return nil
	}
	for _, r := range results {
		for name, certificate := range r.Certificates {
			if err := certificate.Save(filepath.Join(c.Certificates, name+".json")); err != nil {
				return err
			}
		}
	}
	return nil
}
