// Sumlab opens the book of notebooks in JupyterLab, runs it headless, and offers
// its longer computations to scripts.
//
// The exit status is 0 for yes, 1 for no, 2 for bad input or output that
// could not be written, and 130 after Ctrl-C.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// cli lists the commands. Each has its own file and a method Run(context.Context) error.
type cli struct {
	Version versionFlag `help:"Print the version."`

	Lab     labCmd     `cmd:"" default:"withargs" help:"Set up JupyterLab and open the book in it (the default)."`
	Run     runCmd     `cmd:"" help:"Execute notebooks without a browser, and write them as .ipynb and HTML."`
	Kernel  kernelCmd  `cmd:"" help:"Register the kernel with your own Jupyter or VS Code."`
	Point   pointCmd   `cmd:"" help:"Examine one point of the landscape of Figure 1."`
	Census  censusCmd  `cmd:"" help:"Descend from random starts, and say where they end."`
	Teaches teachesCmd `cmd:"" help:"Decide exactly whether a set of examples teaches the binary network."`
	Fewest  fewestCmd  `cmd:"" help:"Find a least teaching set."`
	Anneal  annealCmd  `cmd:"" help:"Measure how many random examples an annealed binary network needs."`
	Claims  claimsCmd  `cmd:"" help:"Judge every claim of the paper by computation."`
	Verify  verifyCmd  `cmd:"" help:"Check a certificate, and say what it proves."`
}

// errNo is returned by a command that worked and has printed its answer, which is no.
var errNo = errors.New("the answer is no")

const (
	exitYes         = 0
	exitNo          = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := execute(ctx, os.Args[1:])
	stop()
	os.Exit(status)
}

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, args []string) int {
	ctx, clearBar := withProgressBar(ctx)
	command, err := kong.Must(&cli{},
		kong.Name("sumlab"),
		kong.Description("Franco and Cannas's paper on learning to add, as a book of Go notebooks."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
	).Parse(args)
	if err == nil {
		err = guardOutput(func() error { return command.Run() })
	}
	clearBar()
	switch {
	case err == nil:
		return exitYes
	case errors.Is(err, errNo):
		return exitNo
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "sumlab: interrupted")
		return exitInterrupted
	default:
		fmt.Fprintln(os.Stderr, "sumlab:", err)
		return exitBadInput
	}
}

// printJSON writes v to standard output as indented JSON.
func printJSON(v any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
