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
//
// If a cell runs several long tasks, each gets a bar of its own; [progress.Stage] makes them share one.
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
//
// A cell may run several tasks, and nothing says in advance how many. So that the
// bar does not seem to jump back between them, each task after the first is numbered.
type progressBar struct {
	mu           sync.Mutex
	id           string
	since, drawn time.Time // when the present task began, and when the bar was last drawn
	finished     int       // the number of earlier tasks that had a bar
	visible      bool
}

func (b *progressBar) report(done, total int) {
	if done >= total {
		b.clear()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	markup := b.advance(done, total, time.Now())
	if markup == "" {
		return
	}
	if b.id == "" {
		b.id = gonbui.UniqueId()
	}
	b.visible = true
	gonbui.UpdateHTML(b.id, markup)
}

// advance takes note of a report, and returns the bar's HTML if it is time to draw it.
func (b *progressBar) advance(done, total int, now time.Time) string {
	if done >= total {
		if b.drawn.After(b.since) {
			b.finished++
		}
		b.since = now
		return ""
	}
	if now.Sub(b.since) < time.Second || now.Sub(b.drawn) < 150*time.Millisecond {
		return ""
	}
	b.drawn = now
	markup := fmt.Sprintf(`<progress value="%d" max="%d" style="width:20em"></progress> %d%%`, done, total, 100*done/total)
	if b.finished > 0 {
		markup += fmt.Sprintf(" of task %d", b.finished+1)
	}
	return markup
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
