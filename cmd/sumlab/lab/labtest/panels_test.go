package labtest_test

import (
	"fmt"
	"io/fs"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A player is a reader who works the panel of the notebook in front.
type player struct{ labtest.Reader }

const panel = labtest.Front + " .sumlab-panel "

func (p player) press(button string) {
	labtest.InView(p.MustElementR(panel+"button", "^"+button+"$")).MustClick()
}

func (p player) sees(text string) { p.MustElementR(panel+".view p", text) }

func (p player) save() {
	p.Menu("File", "Save Notebook")
	p.MustWait(`() => !document.querySelector(".lm-mod-current.jp-mod-dirty")`)
}

func (p player) picture() string { return *p.MustElement(panel + ".view img").MustAttribute("src") }

func (p player) control(name string) *rod.Element {
	return labtest.InView(p.MustElement(fmt.Sprintf(panel+`input[aria-label=%q]`, name)))
}

// toy is a cell with one control of each kind. Like most views, its own needs a context that is not cancelled.
const toy = `%%
panel := nb.NewPanel()
k := panel.Sliders([]string{"k"}, 0, 0.4, []float64{0.2})
picker := panel.Picker([]string{"a", "b"}, 2)
presses := 0
panel.Button("More", func() { presses++ })
panel.Button("Fail", func() { nb.Try(errors.New("broken button")) })
panel.Play(func() {
	nb.Try(nb.Context().Err())
	nb.Say("k is %v with %v after %d", k.Values()[0], picker.Chosen(), presses)
})`

const after = "%%\nnb.Say(\"the next cell\")"

// TestPanels shares one lab and one browser among the paths that a reader can take through a panel.
func TestPanels(t *testing.T) {
	browser := labtest.Browser(t)
	dir := t.TempDir() // JupyterLab saves as it goes, so this must not be the book's own folder.
	t.Setenv("SUMLAB_RESULTS", t.TempDir())
	serve := func() *lab.Server {
		return must(must(lab.Open(dir, t.Output())).Serve(t.Context(), lab.ServeOptions{NoCompletion: true}))
	}
	server := serve()
	defer func() { _ = server.Close() }()
	labtest.WriteNotebook(t, filepath.Join(dir, "other.ipynb"), labtest.Imports+toy)
	var visits []func(labtest.Reader)
	visit := func(name string, play func(*testing.T, player)) {
		visits = append(visits, func(r labtest.Reader) {
			r.Visit(t, name, func(t *testing.T, r labtest.Reader) { play(t, player{r}) })
		})
	}
	try := func(name string, play func(*testing.T, player), cells ...string) {
		cells[0] = labtest.Imports + cells[0]
		labtest.WriteNotebook(t, filepath.Join(dir, name+".ipynb"), cells...)
		visit(name, play)
	}
	try("keys", keysAndDone, toy, after)
	try("twice", runTwice, toy)
	try("interrupt", interruptAndFailure, toy, after)
	try("two", twoNotebooks, toy)
	try("far", outOfSight, "// A tall cell."+strings.Repeat("\n//", 150), toy, after)
	try("progress", progressAndInterrupt, `%%
for ctx := nb.Context(); ; time.Sleep(10 * time.Millisecond) {
	nb.Try(ctx.Err())
	progress.Report(ctx, 1, 3)
}`)
	visit(strings.TrimSuffix(must(fs.Glob(os.DirFS(dir), "*_playground.ipynb"))[0], ".ipynb"), playground)
	_, section, _ := strings.Cut(string(must(os.ReadFile("../../../../docs/notebooks.md"))), "## Controls")
	try("manual", func(_ *testing.T, p player) {
		p.Run(0)
		p.picture()
		p.press("Done")
	}, strings.TrimPrefix(strings.Split(section, "```")[1], "go"))
	try("rerun", rerunAndReload, toy, after)
	labtest.Read(t, browser, server.URL("other.ipynb"), func(r labtest.Reader) {
		for _, visit := range visits {
			visit(r)
		}
	})

	// The reader comes back on another day, and this time through a proxy with HTTPS.
	if err := server.Close(); err != nil {
		t.Fatal(err)
	}
	server = serve()
	t.Run("reopened", func(t *testing.T) {
		address := must(url.Parse(server.URL("rerun.ipynb")))
		proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address.Host}))
		defer proxy.Close()
		browser.MustIgnoreCertErrors(true)
		labtest.Read(t, browser, proxy.URL+address.RequestURI(), func(r labtest.Reader) {
			p := player{r}
			choicesHaveStayed(t, p)
			p.press("More")
			p.sees("after 1")
			p.press("Done")
			p.AwaitIdle()

			// Some proxies let no new WebSocket through.
			p.MustEval(`() => { const Socket = WebSocket; WebSocket = class extends Socket {
				constructor(address) { super(String(address).replace("/channels", "/blocked")) } } }`)
			p.Run(0)
			p.Output(0, "The controls are unavailable: this page cannot")
			p.Output(0, "after 0")
		})
	})
}

func keysAndDone(_ *testing.T, p player) {
	p.Menu("Run", "Run All Cells")
	p.sees(`^k is 0\.2 `)
	p.control("k").MustClick() // in the middle, where it already is
	p.KeyActions().Type(input.ArrowRight, input.ArrowUp, input.ArrowRight, input.ArrowRight, input.ArrowLeft).MustDo()
	p.sees(`^k is 0\.203 `)
	p.MustElementR(panel+"output", `^0\.203$`)

	// These three leave the page together, and none may overtake another.
	p.MustEval(`panel => ["[aria-label=b]", "[aria-label=a]", ".done"].forEach(
		control => document.querySelector(panel + control).click())`, panel)
	p.Output(0, "k is 0.203 with [a b]")
	p.Output(0, "k = 0.203; Picked: a b")
	p.Output(1, "the next cell")
	p.MustWait(`() => !document.querySelector(".sumlab-panel")`)
}

// runTwice runs a cell again before its panel has appeared, so that no page ever answers the first run.
// That run must end before its patience does.
func runTwice(_ *testing.T, p player) {
	p.Replace(0, labtest.Imports+"%%\npanel := nb.NewPanel()\n"+
		`panel.Sliders([]string{strings.Repeat("a very long name ", 4)}, 0, 1, []float64{0})
began := time.Now()
panel.Play(func() {
	earlier, _ := os.ReadFile("waited")
	os.WriteFile("waited", []byte(fmt.Sprint(time.Since(began) > 15*time.Second)), 0o600)
	nb.Say("the earlier run gave up: %s", earlier)
})`)
	p.KeyActions().Press(input.ControlLeft).Type(input.Enter, input.Enter).MustDo()
	if said := p.MustElement(panel + ".view p").MustText(); !strings.HasSuffix(said, "false") {
		panic(said)
	}
	if width := p.MustElement(panel + "input").MustShape().Box().Width; width < 100 {
		panic(fmt.Sprint("the slider with a long name has the width ", width))
	}
	p.press("Done")
}

// rerunAndReload leaves its panel playing, and its notebook saved.
func rerunAndReload(_ *testing.T, p player) {
	// A panel also ends once its page has been silent for long enough, which must not be what
	// passes this test. A hidden page gets three minutes, so pose as one and wait for less.
	p.MustEval(`() => Object.defineProperty(document, "hidden", {value: true})`)
	promptly := func() player { return player{labtest.Reader{Page: p.Timeout(150 * time.Second)}} }
	p.Run(0)
	p.press("More")
	p.sees("after 1")
	p.Run(0)
	promptly().sees("after 0")
	p.press("More")
	p.sees("after 1")
	p.control("b").MustClick()
	p.control("k").MustType(input.ArrowRight)
	p.Output(0, "k = 0.201; Picked: b")

	p.save()
	p.MustReload().MustWaitLoad()
	p.Output(0, "This panel is not running")
	promptly().AwaitKernel()
	p.Run(1)
	promptly().Output(1, "the next cell")
	p.Output(0, "k = 0.201; Picked: b")
	p.Run(0)
	p.sees(`^k is 0\.201 with \[b\]`)
	p.MustElement(panel + `[aria-label=b]:checked`)

	// First values that the reader has edited must count.
	p.Replace(0, strings.Replace(toy, "{0.2}", "{0.3}", 1))
	p.Run(0)
	p.sees(`^k is 0\.3 with \[\]`)
	p.control("a").MustClick()
	p.control("k").MustType(input.ArrowLeft)
	p.Output(0, "k = 0.299; Picked: a")
	p.save()
}

// choicesHaveStayed finds what rerunAndReload left, in a lab that has been closed and opened again.
func choicesHaveStayed(t *testing.T, p player) {
	p.Output(0, "k = 0.299; Picked: a")
	// The saved panel has had since the page loaded to find that its kernel is gone.
	if said := p.Output(0, ""); !strings.Contains(said, "This panel is not running") {
		t.Errorf("the saved panel says %q", said)
	}
	p.Run(0)
	p.sees(`^k is 0\.299 with \[a\]`)
	p.MustElement(panel + `[aria-label=a]:checked`)
	p.press("Start again")
	p.sees(`^k is 0\.3 with \[\]`)
}

func interruptAndFailure(t *testing.T, p player) {
	p.Menu("Run", "Run All Cells")
	p.control("a").MustClick()
	p.sees(`with \[a\]`)
	p.Menu("Kernel", "Interrupt Kernel")
	p.Output(0, "Picked: a")
	p.AwaitIdle()
	if first, second := p.Output(0, ""), p.Output(1, ""); !strings.Contains(first, "with [a]") || second != "" {
		t.Errorf("after an interrupt the cells show %q and %q", first, second)
	}

	p.Run(0)
	p.press("More")
	p.sees("after 1")
	p.press("Fail")
	p.Output(0, "broken button")
	p.Output(0, "after 1")
}

func twoNotebooks(_ *testing.T, p player) {
	p.Run(0)
	p.sees("after 0")
	p.Open("other.ipynb")
	p.AwaitKernel()
	p.Run(0)
	p.control("b").MustClick()
	p.sees(`with \[b\]`)
	p.Open("two.ipynb")
	p.press("More")
	p.sees(`with \[\] after 1`)
	p.press("Done")
	p.Open("other.ipynb")
	p.press("More")
	p.sees(`with \[b\] after 1`)
	p.press("Done")
	p.AwaitIdle()
}

func outOfSight(_ *testing.T, p player) {
	p.Menu("Run", "Run All Cells")
	p.sees("after 0")
	labtest.InView(p.MustElement(labtest.Front + " .cm-line"))
	p.MustElementR(".sumlab-waiting button", "Show it").MustClick()
	p.MustWait(`() => !document.querySelector(".sumlab-waiting")`)
	labtest.InView(p.MustElement(labtest.Front + " .cm-line"))
	p.MustElementR(".sumlab-waiting button", "Go on").MustClick()
	p.AwaitIdle()
	labtest.InView(p.MustElement(labtest.Front + " .jp-Cell:last-of-type"))
	p.Output(2, "the next cell")
	p.MustWait(`() => !document.querySelector(".sumlab-waiting")`)
}

func progressAndInterrupt(_ *testing.T, p player) {
	p.Run(0)
	p.MustElement(".jp-OutputArea progress")
	p.Menu("Kernel", "Interrupt Kernel")
	p.Output(0, "Interrupted")
	p.MustWait(`() => !document.querySelector(".jp-OutputArea progress")`)
}

func playground(t *testing.T, p player) {
	p.Menu("Run", "Run All Cells")
	p.MustElement(panel + ".view img")
	p.press("flat-minimum")
	p.sees(`^E = 2\.5600`)
	before := p.picture()

	// The view must follow the slider while the button is still down.
	box := p.control("w1").MustShape().Box()
	p.Mouse.MustMoveTo(box.X+box.Width/2, box.Y+box.Height/2).MustDown(proto.InputMouseButtonLeft)
	if err := p.Mouse.MoveLinear(proto.Point{X: box.X + box.Width + 20, Y: box.Y + box.Height/2}, 20); err != nil {
		panic(err)
	}
	// At w1 = 20 the answer is 1, but for the four patterns with a = 0, so E = 7·0.01 + 5·0.81 + 4·0.16.
	p.sees(`^E = 4\.76`)
	p.Mouse.MustUp(proto.InputMouseButtonLeft)
	if p.picture() == before {
		t.Error("the picture did not follow the slider")
	}

	p.press("not-stationary")
	p.MustElementR(panel+"output", `^2\.00$`)
	p.press("Descend from here")
	p.sees(`^E = 0\.0000`)
	p.press("Done")

	p.control("111")
	p.sees("These 4 examples do not teach")
	p.picture()
	p.press("Ten that teach")
	p.sees("These 10 examples teach")
	p.control("111").MustClick()
	p.sees("These 9 examples do not teach")
	p.sees("It fails on .*111")
	p.press("Done")

	p.MustWait(`() => !document.querySelector(".sumlab-panel")`)
	p.MustElementR(labtest.Front+" .jp-OutputArea-output p", "These 9 examples do not teach")
}
