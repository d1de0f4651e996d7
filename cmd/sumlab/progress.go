package main

import (
	"context"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/sumlab-go/sumlab/analysis/progress"
)

// withProgressBar returns a context whose analyses draw a bar on standard error,
// if that is a terminal, and a function that wipes an unfinished bar.
func withProgressBar(ctx context.Context) (context.Context, func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return ctx, func() {}
	}
	// Errors from the bar are dropped: a result is worth having without it.
	var bar *progressbar.ProgressBar
	wipe := func() {
		if bar != nil {
			_ = bar.Clear()
			bar = nil
		}
	}
	return progress.With(ctx, func(done, total int) {
		if done >= total || bar != nil && bar.GetMax() != total {
			wipe()
		}
		if done >= total {
			return
		}
		if bar == nil {
			bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionThrottle(100*time.Millisecond))
		}
		_ = bar.Set(done)
	}), wipe
}
