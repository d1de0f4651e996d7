package nb

import (
	"cmp"
	_ "embed" // the panel's page
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/comms"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

//go:embed panel.html
var panelPage string

var (
	// frame collects what is shown while a live view is drawn, and is otherwise nil.
	frame *strings.Builder
	// closePanel takes down the live panel, if there is one.
	closePanel = func() {}
)

// Play calls view, which shows things with [Show] and [Say], again after every change
// to a control, until Done is pressed. The last view stays as the cell's output.
// With no browser to answer, as under `sumlab run` or in VS Code, it shows one view and returns.
func (p *Panel) Play(view func()) {
	if view == nil || frame != nil {
		Try(errors.New("a panel needs a view, and cannot play inside another"))
	}
	if gonbui.IsNotebook && !headless() {
		s := &session{Panel: p, id: gonbui.UniqueId(), wake: make(chan struct{}, 1), latest: map[int]int{}}
		closePanel = s.close
		if s.open() {
			s.run(view)
		}
		s.close()
		closePanel = func() {}
	}
	view()
}

// An event is a control's new value. Events are numbered, because GoNB may deliver them out of order.
type event struct {
	Number, Control int
	Value           float64
}

// doneButton is the number of the Done button. The page greets the program as control −2.
const doneButton = -1

// A session is a panel while it is live in a browser.
type session struct {
	*Panel
	id string

	mu     sync.Mutex
	events []event
	wake   chan struct{}

	latest map[int]int // the number of each control's last event
	heard  int         // the greatest of those
}

// open shows the controls, and reports whether a browser answers.
func (s *session) open() bool {
	const patience = 2500 * time.Millisecond // a little less than GoNB waits for a browser to connect
	page := strings.NewReplacer("{{id}}", s.id, "{{controls}}", s.markup.String()).Replace(panelPage)
	// A busy browser can miss GoNB's handshake, so one that is known to be there gets more tries.
	for try := range 3 {
		asked := time.Now()
		if try == 0 {
			comms.Subscribe("/sumlab/"+s.id, s.receive)
		} else {
			comms.Start()
		}
		gonbui.Sync()
		connected := time.Since(asked) < patience
		gonbui.UpdateHTML(s.id, page)
		select {
		case <-s.wake:
			return true
		case <-Context().Done():
			return false
		case <-time.After(patience):
		}
		if !connected {
			break
		}
	}
	return false
}

func (s *session) receive(_, message string) {
	var e event
	if json.Unmarshal([]byte(message), &e) != nil {
		return
	}
	s.mu.Lock()
	s.events = append(s.events, e)
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// run draws, then waits. All that happens during one drawing is applied before the next, so the view never lags.
func (s *session) run(view func()) {
	for s.apply() {
		frame = &strings.Builder{}
		view()
		values := make([]float64, len(s.controls))
		for i, c := range s.controls {
			if c.get != nil {
				values[i] = c.get()
			}
		}
		update := Must(json.Marshal(map[string]any{"view": frame.String(), "values": values, "heard": s.heard}))
		frame = nil
		gonbui.UpdateHTML(s.id+"-update", fmt.Sprintf(`<script>globalThis["sumlab-%s"]?.(%s)</script>`, s.id, update))
		select {
		case <-s.wake:
		case <-Context().Done():
			return
		}
	}
}

// apply passes the waiting events to their controls, and reports whether to go on.
func (s *session) apply() bool {
	s.mu.Lock()
	events := s.events
	s.events = nil
	s.mu.Unlock()
	slices.SortFunc(events, func(a, b event) int { return cmp.Compare(a.Number, b.Number) })
	for _, e := range events {
		if e.Control == doneButton {
			return false
		}
		if e.Control >= 0 && e.Control < len(s.controls) && e.Number > s.latest[e.Control] {
			s.controls[e.Control].set(e.Value)
			s.latest[e.Control], s.heard = e.Number, max(s.heard, e.Number)
		}
	}
	return true
}

// close leaves no dead control and no script in the output.
func (s *session) close() {
	for _, id := range []string{s.id, s.id + "-update"} {
		gonbui.SendData(&protocol.DisplayData{Data: bundle{protocol.MIMETextPlain: ""}, DisplayID: id})
	}
	gonbui.Sync()
}
