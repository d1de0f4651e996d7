package nb

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/sumlab-go/sumlab/analysis/progress"
)

// Context returns the context for long work. Jupyter's interrupt cancels it, and work
// that takes over a second shows a progress bar, which goes when the work is done.
func Context() context.Context { return cellContext() }

var cellContext = sync.OnceValue(func() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop)
	if !gonbui.IsNotebook || headless() {
		return ctx
	}
	bar.since = time.Now()
	return progress.With(ctx, bar.report)
})

// headless says that the notebook is known to run with nobody watching.
func headless() bool { return os.Getenv("SUMLAB_HEADLESS") != "" }

var bar progressBar

// A progressBar is a transient output. Jupyter cannot remove one output of a cell,
// so it is cleared by giving it an empty bundle, which nothing displays.
type progressBar struct {
	mu           sync.Mutex
	id           string
	since, drawn time.Time
	visible      bool
}

func (b *progressBar) report(done, total int) {
	if done >= total {
		b.clear()
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.since) < time.Second || time.Since(b.drawn) < 150*time.Millisecond {
		return
	}
	if b.id == "" {
		b.id = gonbui.UniqueId()
	}
	b.drawn, b.visible = time.Now(), true
	gonbui.UpdateHTML(b.id, fmt.Sprintf(`<progress value="%d" max="%d" style="width:20em"></progress> %d%%`, done, total, 100*done/total))
}

func (b *progressBar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.visible {
		b.visible = false
		gonbui.SendData(&protocol.DisplayData{Data: bundle{}, DisplayID: b.id})
		gonbui.Sync()
	}
}
