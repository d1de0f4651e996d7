package main

import (
	"context"
	"fmt"
	"net/netip"
	"os"

	"github.com/sumlab-go/sumlab/internal/lab"
)

type labCmd struct {
	NoBrowser bool       `help:"Print the address, and open no browser."`
	Port      uint16     `placeholder:"P" help:"Port to listen on (default: 8888 if that is free, otherwise any)."`
	IP        netip.Addr `name:"ip" default:"127.0.0.1" help:"Address to listen on. Whoever can reach it and has the token can run code as you."`
	Dir       string     `arg:"" optional:"" default:"." help:"Folder for the notebooks. Outside a clone, the book is laid out there."`
}

func (c *labCmd) Run(ctx context.Context) error {
	// "sumlab censsu" arrives here as a folder, so none is made unasked.
	if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%q is neither a command nor a folder that exists: see sumlab --help", c.Dir)
	}
	l, err := lab.Open(c.Dir, os.Stderr)
	if err != nil {
		return err
	}
	server, err := l.Serve(ctx, lab.ServeOptions{IP: c.IP.String(), Port: int(c.Port)})
	if err != nil {
		return err
	}
	fmt.Printf("The lab is open at\n\n    %s\n\nCtrl-C closes it.\n", server.URL(""))
	if !c.NoBrowser {
		go func() { _ = server.OpenBrowser() }() // failing that, the address is on the screen
	}
	return server.Wait()
}
