package labtest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"
)

// Patience is how long a test may spend on one page. It is generous because tests share their
// machine. No test waits it out unless it fails.
const Patience = 5 * time.Minute

// Front selects the notebook in front. JupyterLab has three ways to hide the others.
const Front = `.jp-NotebookPanel:not(.lm-mod-hidden, [aria-hidden=true], [style*="content-visibility: hidden"])`

// A Reader is someone at JupyterLab. Its methods wait for what they look for, and panic if it never comes.
type Reader struct{ *rod.Page }

// Read opens a notebook's address in a new tab, and calls read once the kernel is connected.
// If read panics, the test fails with the text of the page.
func Read(t *testing.T, browser *rod.Browser, address string, read func(Reader)) {
	t.Helper()
	if strings.Contains(address, "?") {
		address += "&reset" // Otherwise the tabs of an earlier test would open too.
	}
	page := browser.MustPage()
	defer func() { _ = page.Timeout(time.Minute).Close() }()
	// JupyterLab asks before a page with unsaved changes is left.
	go page.Context(t.Context()).EachEvent(func(*proto.PageJavascriptDialogOpening) {
		_ = proto.PageHandleJavaScriptDialog{Accept: true}.Call(page) // The page may have gone already.
	})()
	attempt(t, page, func(r Reader) {
		// The address may be a file that leads on to the server, and a page that is being left answers no question.
		arrived := r.EachEvent(func(e *proto.PageFrameNavigated) bool { return strings.HasPrefix(e.Frame.URL, "http") })
		r.MustNavigate(address)
		arrived()
		r.AwaitKernel()
		read(r)
	})
}

// Visit runs a subtest in the notebook of that name, which was in the folder when the page opened.
// That is many times cheaper than loading JupyterLab again.
func (r Reader) Visit(t *testing.T, name string, read func(*testing.T, Reader)) {
	t.Run(name, func(t *testing.T) {
		attempt(t, r.Context(t.Context()), func(r Reader) {
			r.Open(name + ".ipynb")
			r.AwaitKernel()
			read(t, r)
		})
	})
}

func attempt(t *testing.T, page *rod.Page, read func(Reader)) {
	t.Helper()
	// Left to itself, rod soon looks only once a second for what it awaits.
	often := func() utils.Sleeper { return utils.BackoffSleeper(30*time.Millisecond, 250*time.Millisecond, nil) }
	if err := rod.Try(func() { read(Reader{page.Sleeper(often).Timeout(Patience)}) }); err != nil {
		t.Error(err)
		page := page.Timeout(time.Minute)
		picture := filepath.Join(t.ArtifactDir(), "page.png") // It is kept under "go test -artifacts".
		t.Fatal("The page says:\n", page.MustEval(`() => document.body.innerText`), rod.Try(func() {
			page.MustScreenshot(picture)
		}))
	}
}

// AwaitKernel waits until the notebook in front is connected. JupyterLab skips a cell that is run before then.
func (r Reader) AwaitKernel() {
	r.MustElementR(Front+" .jp-Toolbar-kernelName", `Go \(sumlab\)`)
	r.MustElementR("#jp-main-statusbar", `Go \(sumlab\) \| (Idle|Unknown)`)
}

// Menu chooses an item from the menu bar.
func (r Reader) Menu(name, item string) {
	r.MustElementR(".lm-MenuBar-itemLabel", "^"+name+"$").MustClick()
	r.MustElementR(".lm-Menu-itemLabel", "^"+item+"$").MustClick()
}

// Open opens a notebook from the file browser, or brings it to the front.
func (r Reader) Open(name string) {
	r.MustElementR(".jp-DirListing-itemText", "^"+name+"$").MustDoubleClick()
	r.MustElementR(".lm-DockPanel-tabBar .lm-mod-current", name)
}

// cell selects a cell of the notebook in front, counting from 0.
func cell(i int) string { return fmt.Sprintf("%s :nth-child(%d of .jp-Cell)", Front, i+1) }

// Edit puts the cursor at the end of a cell.
func (r Reader) Edit(i int) {
	InView(r.MustElement(cell(i) + " .cm-content")).MustClick()
	r.KeyActions().Press(input.ControlLeft).Type(input.End).MustDo()
}

// Replace types over the whole of a cell.
func (r Reader) Replace(i int, source string) {
	r.Edit(i)
	r.KeyActions().Press(input.ControlLeft).Type('a').MustDo()
	r.MustInsertText(source)
}

// Run runs a cell, and does not wait for it.
func (r Reader) Run(i int) {
	r.Edit(i)
	r.KeyActions().Press(input.ControlLeft).Type(input.Enter).MustDo()
}

// Output waits until a cell's output holds a text, and returns the whole of that output.
func (r Reader) Output(i int, text string) string {
	area := cell(i) + " .jp-OutputArea"
	r.MustWait(`(area, text) => document.querySelector(area)?.innerText.includes(text)`, area, text)
	return strings.TrimSpace(r.MustElement(area).MustText())
}

// AwaitOutput waits until a cell has shown something and ended.
func (r Reader) AwaitOutput(i int) {
	r.MustElement(cell(i) + " .jp-OutputArea-child")
	r.AwaitIdle()
}

// AwaitIdle waits until no cell of the notebook in front is running or waiting to run.
func (r Reader) AwaitIdle() {
	r.MustWait(`prompts => ![...document.querySelectorAll(prompts)].some(p => p.textContent.includes("*"))`,
		Front+" .jp-InputPrompt")
}

// InView scrolls to an element and waits until it stays put, since the outputs above it may still be growing.
func InView(element *rod.Element) *rod.Element {
	element.MustEval(`async () => {
		for (let before = Infinity; Math.abs(this.getBoundingClientRect().top - before) > 1;) {
			this.scrollIntoView({block: "center"});
			before = this.getBoundingClientRect().top;
			await new Promise(resolve => setTimeout(resolve, 200));
			await new Promise(requestAnimationFrame);
		}
	}`)
	return element
}
