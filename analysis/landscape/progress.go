package landscape

import (
	"context"

	"github.com/sumlab-go/sumlab/analysis/progress"
)

// percent returns the context for a stage of the work, which takes its progress from one percentage towards another.
func percent(ctx context.Context, from, to int) context.Context {
	return progress.With(ctx, func(done, total int) {
		progress.Report(ctx, from+int(float64(to-from)*float64(done)/float64(total+1)), 100)
	})
}
