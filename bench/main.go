//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type row struct {
	name string
	run  func(*bench) error
}

var rows = []row{
	{"census", (*bench).census},
	{"kinds", (*bench).kinds},
	{"cores", (*bench).cores},
	{"hessian", (*bench).hessian},
	{"alone", (*bench).alone},
	{"adders", (*bench).adders},
	{"first", (*bench).firstHessian},
	{"teaches", (*bench).teaches},
	{"fewest", (*bench).fewest},
	{"scale", (*bench).scale},
	{"hessian-growth", (*bench).hessianGrowth},
	{"teaches-growth", (*bench).teachesGrowth},
	{"book", (*bench).book},
}

type cli struct {
	CPUTime bool     `name:"cpu-time" help:"Compare CPU time, for a busy machine (not in the rows cores and book)."`
	Worker  string   `hidden:"" help:"Do one job of this kind, read from standard input."`
	Rows    []string `arg:"" optional:"" name:"row" enum:"${rows}" help:"Any of ${rows} (default: all)."`
}

func main() {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	var c cli
	parsed := kong.Parse(&c, kong.Name("bench"), kong.Vars{"rows": strings.Join(names, ",")})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := c.run(ctx)
	stop()
	parsed.FatalIfErrorf(err)
}

func (c *cli) run(ctx context.Context) error {
	if c.Worker != "" {
		return work(ctx, c.Worker)
	}
	b, err := newBench(ctx, c.CPUTime)
	if err != nil {
		return err
	}
	for _, r := range rows {
		if len(c.Rows) > 0 && !slices.Contains(c.Rows, r.name) {
			continue
		}
		fmt.Printf("\n[%s]\n", r.name)
		if err := r.run(b); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

// line prints one measurement.
func line(label, format string, args ...any) {
	fmt.Printf("  %-52s %s\n", label, fmt.Sprintf(format, args...))
}

// ratio prints a comparison, and what it should reach.
func ratio(label string, value float64, aim string) {
	line("=> "+label, "%.2f×  (aim: %s)", value, aim)
}
