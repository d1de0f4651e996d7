package main

import (
	"context"
	"fmt"
	"os"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
)

type kernelCmd struct{}

func (kernelCmd) Run(ctx context.Context) error {
	l, err := lab.Open(".", os.Stderr)
	if err != nil {
		return err
	}
	path, err := l.Register(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("Wrote %s\nChoose the kernel \"Go (sumlab)\" in Jupyter or VS Code.\n", path)
	return nil
}
