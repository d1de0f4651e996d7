package main

import (
	"context"
	"fmt"
	"math"
	"net/netip"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
)

type labCmd struct {
	NoBrowser bool       `help:"Print the address, and open no browser."`
	Port      int        `placeholder:"P" help:"Port to listen on (default: 8888 if that is free, otherwise any)."`
	IP        netip.Addr `name:"ip" default:"127.0.0.1" help:"Address to listen on. Whoever can reach it and has the token can run code as you."`
	Dir       string     `arg:"" optional:"" default:"." help:"Folder for the notebooks. Outside a clone, the book is laid out there."`
}

func (c *labCmd) Run(ctx context.Context, line *kong.Context) error {
	// A mistyped command, as in "sumlab censsu", arrives here as a folder to be made.
	if _, err := os.Stat(c.Dir); err != nil && slices.Index(line.Args, c.Dir) == 0 && filepath.Base(c.Dir) == c.Dir {
		return fmt.Errorf("there is no command or folder %q: see \"sumlab --help\", "+
			"or make the folder with \"sumlab lab %s\"", c.Dir, c.Dir)
	}
	if c.Port < 0 || c.Port > math.MaxUint16 {
		return fmt.Errorf("--port must be from 1 to %d, not %d", math.MaxUint16, c.Port)
	}
	l, err := lab.Open(c.Dir, os.Stderr)
	if err != nil {
		return err
	}
	server, err := l.Serve(ctx, lab.ServeOptions{IP: c.IP.String(), Port: c.Port})
	if err != nil {
		return err
	}
	fmt.Printf("The lab is open at\n\n    %s\n\nCtrl-C closes it.\n", server.URL(""))
	if !c.NoBrowser {
		go func() { _ = server.OpenBrowser() }() // failing that, the address is on the screen
	}
	return server.Wait()
}
