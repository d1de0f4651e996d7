package nb_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/sumlab-go/sumlab/internal/lab"
	"github.com/sumlab-go/sumlab/internal/labtest"
)

// A reader is someone at a notebook in JupyterLab. Its methods wait for what they look for, and panic if it never comes.
type reader struct{ *rod.Page }

// inBrowser serves a new folder, so that JupyterLab's saving changes nothing in the book.
func inBrowser(t *testing.T, name string, write func(path string), read func(reader)) {
	browser := labtest.Browser(t)
	dir := t.TempDir()
	write(filepath.Join(dir, name))
	t.Setenv("SUMLAB_RESULTS", t.TempDir())
	server := must(must(lab.Open(dir, t.Output())).Serve(t.Context(), lab.ServeOptions{NoCompletion: true}))
	defer func() { _ = server.Close() }()
	page := browser.MustPage(server.URL(name))
	err := rod.Try(func() {
		r := reader{page.Timeout(3 * time.Minute)}
		r.MustElementR("#jp-main-statusbar", `Go \(sumlab\) \| (Idle|Unknown)`) // connected: a cell run before this is skipped
		read(r)
	})
	if err != nil {
		t.Fatalf("%v\nThe outputs say:\n%s", err, page.MustEval(`() => [...document.querySelectorAll(".jp-OutputArea")].map(o => o.innerText).join("\n")`))
	}
}

// inView scrolls to an element and waits until it stays put: JupyterLab lays cells out only as they come into view.
func inView(element *rod.Element) *rod.Element {
	element.MustEval(`async () => {
		for (let before = Infinity; Math.abs(this.getBoundingClientRect().top - before) > 1;) {
			this.scrollIntoView({block: "center"});
			before = this.getBoundingClientRect().top;
			await new Promise(resolve => setTimeout(resolve, 300));
			await new Promise(requestAnimationFrame);
		}
	}`)
	return element
}

func (r reader) menu(name, item string) {
	r.MustElementR(".lm-MenuBar-itemLabel", "^"+name+"$").MustClick()
	r.MustElementR(".lm-Menu-itemLabel", "^"+item+"$").MustClick()
}

func (r reader) press(button string) {
	inView(r.MustElementR(".sumlab-panel button", "^"+button+"$")).MustClick()
}
func (r reader) sees(text string) { r.MustElementR(".sumlab-panel .view p", text) }

func (r reader) picture() string {
	return *r.MustElement(".sumlab-panel .view img").MustAttribute("src")
}

func (r reader) control(name string) *rod.Element {
	return inView(r.MustElement(fmt.Sprintf(`.sumlab-panel input[aria-label=%q]`, name)))
}

func TestPlayground(t *testing.T) {
	const name = "12_playground.ipynb"
	inBrowser(t, name, func(path string) {
		if err := os.WriteFile(path, must(os.ReadFile(filepath.Join("..", name))), 0o600); err != nil {
			t.Fatal(err)
		}
	}, func(r reader) {
		r.menu("Run", "Run All Cells")
		r.sees("^E = ")
		r.press("flat-minimum")
		r.sees(`^E = 2\.5600`)
		before := r.picture()

		// The view must follow the slider while the button is still down.
		box := r.control("w1").MustShape().Box()
		r.Mouse.MustMoveTo(box.X+box.Width/2, box.Y+box.Height/2).MustDown(proto.InputMouseButtonLeft)
		if err := r.Mouse.MoveLinear(proto.Point{X: box.X + box.Width + 20, Y: box.Y + box.Height/2}, 20); err != nil {
			panic(err)
		}
		r.sees(`^E = 4\.76`) // at w1 = 15 the answer is 1, but for the four patterns with a = 0: 7·0.01 + 5·0.81 + 4·0.16
		r.Mouse.MustUp(proto.InputMouseButtonLeft)
		if r.picture() == before {
			t.Error("the picture did not follow the slider")
		}

		r.press("not-stationary")
		r.MustElementR(".sumlab-panel output", `^2\.00$`)
		r.press("Descend from here")
		r.sees(`^E = 0\.0000`)
		r.press("Done")

		r.control("111")
		r.sees("These 4 examples do not teach")
		r.picture()
		r.press("Ten that teach")
		r.sees("These 10 examples teach")
		r.control("111").MustClick()
		r.sees("These 9 examples do not teach")
		r.sees("It fails on .*111")
		r.press("Done")

		r.MustElementR(".jp-OutputArea-output p", "These 9 examples do not teach")
		r.MustWait(`() => !document.querySelector(".sumlab-panel")`)
	})
}

func TestProgressAndInterrupt(t *testing.T) {
	inBrowser(t, "slow.ipynb", func(path string) {
		writeNotebook(t, path, `%%
for ctx := nb.Context(); ; time.Sleep(10 * time.Millisecond) {
	nb.Try(ctx.Err())
	progress.Report(ctx, 1, 3)
}`)
	}, func(r reader) {
		r.MustElement(".jp-Notebook .cm-content").MustClick()
		r.KeyActions().Press(input.ShiftLeft).Type(input.Enter).MustDo()
		r.MustElement(".jp-OutputArea progress")
		r.menu("Kernel", "Interrupt Kernel")
		r.MustElementR(".jp-OutputArea-output", "Interrupted")
		r.MustWait(`() => !document.querySelector(".jp-OutputArea progress")`)
	})
}
