package progress

import (
	"context"
	"sync"
)

type key struct{}

// With returns a context whose analyses call report as they advance. Calls never
// overlap, and may be frequent. A nil report silences the analyses, which is how
// one analysis keeps those inside it from reporting too.
func With(ctx context.Context, report func(done, total int)) context.Context {
	if report == nil {
		return context.WithValue(ctx, key{}, func(int, int) {})
	}
	var mu sync.Mutex
	return context.WithValue(ctx, key{}, func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		report(done, total)
	})
}

// Report says that done of total steps are finished. It is safe on any goroutine.
func Report(ctx context.Context, done, total int) {
	if report, ok := ctx.Value(key{}).(func(int, int)); ok {
		report(done, total)
	}
}

// Stage returns the context for stage i, counted from 0, of n equal stages of one piece of work.
func Stage(ctx context.Context, i, n int) context.Context {
	const steps = 1000
	return With(ctx, func(done, total int) { Report(ctx, i*steps+done*steps/max(total, 1), n*steps) })
}
