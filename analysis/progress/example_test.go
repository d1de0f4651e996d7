package progress_test

import (
	"context"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/progress"
)

func ExampleStage() {
	ctx := progress.With(context.Background(), func(done, total int) { fmt.Printf("%d%%\n", 100*done/total) })
	progress.Report(progress.Stage(ctx, 0, 2), 5, 10)
	progress.Report(progress.With(ctx, nil), 1, 3) // silenced
	progress.Report(progress.Stage(ctx, 1, 2), 4, 4)
	// Output:
	// 25%
	// 100%
}
