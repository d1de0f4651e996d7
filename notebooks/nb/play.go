package nb

import (
	"errors"
	"html"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

var (
	// frame collects what is shown while a live view is drawn, and is otherwise nil.
	frame *strings.Builder
	// closePanel takes down the live panel, if there is one, and leaves its last view in its place.
	closePanel = func() {}
)

// Play calls view, which shows things with [Show] and [Say], again after every change to a
// control. It returns when Done is pressed, when the kernel is interrupted, or when the panel
// leaves the page, as it does if the page is reloaded or the cell is run again. The last
// view stays as the cell's output, above a line that gives the settings of the controls.
// In the same notebook the panel opens again with those settings, even on another day. The button Start again
// puts back the first ones.
//
// With no browser to answer, as under `sumlab run` or in VS Code, Play shows one view and returns.
//
// Play also returns once the browser has been silent for 30 seconds, or for three minutes in a hidden tab. Changes
// made during one drawing are all applied before the next, so the view does not fall behind the mouse.
func (p *Panel) Play(view func()) {
	if view == nil || frame != nil {
		Try(errors.New("a panel needs a view, and cannot play inside another"))
	}
	if !gonbui.IsNotebook || headless() {
		view()
		return
	}
	s := newSession(p)
	closePanel = func() {
		frame = nil // The view itself may have failed, half drawn.
		s.close(s.last.View + note(s.settings))
	}
	defer func() { closePanel = func() {} }()

	answered := s.open()
	if answered {
		s.run(view)
	}
	switch {
	case Context().Err() != nil:
		// After an interrupt the analyses refuse to run, so the view cannot be drawn again.
		closePanel()
	case answered:
		s.close("")
		view()
		if settings := p.settings(); settings != "" {
			send(bundle{protocol.MIMETextHTML: note(settings), protocol.MIMETextPlain: settings}, nil)
		}
	default:
		s.close(note("The controls are unavailable here, so this is a still picture. They need JupyterLab."))
		view()
	}
}

// note returns a remark in small type, as HTML.
func note(text string) string {
	if text == "" {
		return ""
	}
	return `<p class="` + noFormulas + `"><small>` + html.EscapeString(text) + "</small></p>"
}
