package nb

import (
	"crypto/sha256"
	_ "embed" // the panel's page
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/comms"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

var (
	//go:embed panel.html
	panelPage string
	//go:embed panel.js
	panelScript string
)

const (
	// The buttons that every panel has, by their numbers among the controls.
	doneButton, againButton = -1, -2

	// A page reports twice a second, and says goodbye when it closes. These limits on its
	// silence are for a browser that has crashed or lost its network. A hidden tab gets
	// longer, because browsers may run its timers only once a minute.
	visibleSilence = 30 * time.Second
	hiddenSilence  = 3 * time.Minute
)

// A session is a panel while it is live in a browser.
//
// GoNB may deliver messages out of order, or drop them. So the page numbers its events, and
// repeats them in every report until a drawing says that they have been heard.
type session struct {
	*Panel
	id      string
	reports chan report
	first   []float64 // the values that the cell gave the controls

	page     string  // the ID of the page that answered; a copy in another tab is ignored
	hidden   bool    // whether that page's tab is out of sight
	heard    int     // how many of its events have been applied
	last     drawing // the newest complete drawing
	settings string  // the controls as they were for that drawing
}

// A report is a message from the page to the program.
type report struct {
	Page   string // "" if the lab's server speaks for it
	First  int    // the number of Events[0]; the page's first event is 0
	Events []struct {
		Control int
		Value   float64
	}
	Showing int  // the number of the drawing that the page has
	Hidden  bool // the tab is out of sight
	Gone    bool // the panel has left the page
}

// A drawing is a message from the program to the page.
type drawing struct {
	Number int       `json:"number"`
	View   string    `json:"view"`   // as HTML
	Values []float64 `json:"values"` // of each control, since a button may have moved the others
	Heard  int       `json:"heard"`
}

func newSession(p *Panel) *session {
	return &session{Panel: p, id: gonbui.UniqueId(), reports: make(chan report, 4096), first: p.values()}
}

// open shows the controls, and reports whether a browser answers.
func (s *session) open() bool {
	interrupted := Context().Done() // From here on an interrupt no longer kills the program.
	page := strings.NewReplacer("{{id}}", s.id, "{{controls}}", s.markup.String()).Replace(panelPage)
	arguments := Must(json.Marshal([]string{s.id, os.Getenv(protocol.GONB_JUPYTER_KERNEL_ID_ENV)}))
	page += fmt.Sprintf("<script>{\n%s\nstart(...%s);\n}</script>", panelScript, arguments)
	live := map[string]any{"sumlab-panel": true} // The lab's server ends such an output when its cell is run again.
	gonbui.SendData(&protocol.DisplayData{Data: bundle{protocol.MIMETextHTML: page}, Metadata: live, DisplayID: s.id})
	comms.Subscribe("/sumlab/"+s.id, s.receive)
	gonbui.Sync() // GoNB waits here, for up to three seconds, until a browser connects.

	// Under a Jupyter server a browser is likely, and may just be busy.
	patience := time.Second
	if notebookPath() != "" {
		patience = 15 * time.Second
	}
	select {
	case r := <-s.reports:
		s.page, s.hidden = r.Page, r.Hidden
		return !r.Gone
	case <-interrupted:
	case <-time.After(patience):
	}
	return false
}

func (s *session) receive(_, message string) {
	var r report
	if json.Unmarshal([]byte(message), &r) != nil {
		return
	}
	select {
	case s.reports <- r:
	default: // A slow drawing has let the queue fill. The page will repeat itself.
	}
}

// run draws the view after every change, until the panel ends.
//
// It starts from the choices with which the same panel was last drawn in this notebook. They are kept with the
// cached results, since the cell's output is cleared before it runs and the kernel ends with the lab.
// An edit to the controls or their first values makes it another panel.
func (s *session) run(view func()) {
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, notebookPath(), s.markup.String(), s.first)))
	store, err := resultStore()
	keep := func(values []float64) {
		if err == nil {
			_ = store.Save(key, &values) // The panel works without it.
		}
	}
	var values []float64
	if err == nil && store.Load(key, &values) {
		s.setValues(values)
		keep(s.first) // If an edited view fails on them, they must not come back.
	}
	for changed := true; changed; changed = s.awaitChange() {
		s.draw(view)
		keep(s.last.Values)
	}
}

// notebookPath returns the path of the notebook. Only a Jupyter server tells its kernels that, so elsewhere it is "".
func notebookPath() string { return os.Getenv("JPY_SESSION_NAME") }

func (s *session) draw(view func()) {
	frame = &strings.Builder{}
	view()
	s.last = drawing{Number: s.last.Number + 1, View: frame.String(), Values: s.values(), Heard: s.heard}
	s.settings, frame = s.Panel.settings(), nil
	s.publish()
}

// publish sends the newest drawing as the metadata of an output. Jupyter displays only the
// settings of the controls there, and a notebook that is saved meanwhile keeps them.
func (s *session) publish() {
	metadata := map[string]any{"sumlab-" + s.id: string(Must(json.Marshal(s.last)))}
	data := bundle{protocol.MIMETextHTML: note(s.settings)}
	gonbui.SendData(&protocol.DisplayData{Data: data, Metadata: metadata, DisplayID: s.id + "-drawing"})
}

// awaitChange returns true once a control has changed, or false if the panel has ended. It
// applies all that happened during the last drawing, so the view never lags behind the hand.
func (s *session) awaitChange() bool {
	published := time.Now()
	for s.heard == s.last.Heard || len(s.reports) > 0 {
		silence := visibleSilence
		if s.hidden {
			silence = hiddenSilence
		}
		select {
		case r := <-s.reports:
			if r.Page != s.page && r.Page != "" {
				continue
			}
			if !s.apply(r) {
				return false
			}
			if r.Showing < s.last.Number && time.Since(published) > time.Second {
				s.publish() // The page seems to have missed it.
				published = time.Now()
			}
		case <-Context().Done():
			return false
		case <-time.After(silence):
			return false
		}
	}
	return true
}

// apply passes a report's new events to their controls, and returns whether the panel goes on.
func (s *session) apply(r report) bool {
	s.hidden = r.Hidden
	for i, e := range r.Events {
		if r.First+i != s.heard {
			continue
		}
		s.heard++
		switch {
		case e.Control == doneButton:
			return false
		case e.Control == againButton:
			s.setValues(s.first)
		case e.Control >= 0 && e.Control < len(s.controls):
			s.controls[e.Control].set(e.Value)
		}
	}
	return !r.Gone
}

// close puts some HTML in the panel's place, so that no dead control and no script stays in the notebook.
func (s *session) close(markup string) {
	remains := bundle{protocol.MIMETextPlain: ""}
	if markup != "" {
		remains[protocol.MIMETextHTML] = markup
	}
	gonbui.SendData(&protocol.DisplayData{Data: remains, DisplayID: s.id})
	gonbui.SendData(&protocol.DisplayData{Data: bundle{protocol.MIMETextPlain: ""}, DisplayID: s.id + "-drawing"})
	gonbui.Sync()
}
