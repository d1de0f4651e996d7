package lab

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
	"github.com/sumlab-go/sumlab/notebooks/nb/playground"
	"github.com/sumlab-go/sumlab/sumnet"
)

// playLink returns the address to which "Play" leads from the index.
func (p player) playLink(root string) string {
	p.Open(root + "index.html")
	return p.await(`[...document.querySelectorAll(".opening .button")].find(a => a.text === "Play").href`)
}

// toysPage returns the address of the chapter with the toys.
func (p player) toysPage(root string) string {
	page, _, _ := strings.Cut(p.playLink(root), "#")
	return page
}

// plays goes from the index to the toys, and works them all by mouse and keyboard.
func (p player) plays(root string) {
	p.Open(p.playLink(root))
	p.says("weights")
	p.want("Play lands with the sliders on the screen", p.Eval(`[...document.querySelectorAll(".sliders input")]
		.map(e => e.getBoundingClientRect()).every(box => box.top > 0 && box.bottom < innerHeight)`), "true")
	p.movesWeights()
	p.picksAndGoesBack()
	p.cancelsACensus()
	p.want("the page scrolls sideways", p.Eval("("+scrollsSideways+")()"), "false")
}

func (p player) movesWeights() {
	ctx := p.t.Context()
	weights := must(playground.Presets(ctx))[0].Weights
	p.agrees("weights", must(playground.Weights(ctx, weights)))

	// A weight beyond the end of its slider moves by one step, like any other.
	p.enter("The value of w2", "69.5")
	p.property(`input[aria-label=w2]`, "focus()")
	p.Type(labtest.ArrowLeft)
	weights[1] = 69.4
	p.agrees("weights", must(playground.Weights(ctx, weights)))

	const field = `input[aria-label="The value of w1"]`
	for typed, shown := range map[string]string{"-0.00001234": "−1.2e−5", "-0.012345": "−0.0123", "-12345678": "−1.23e7"} {
		p.enter("The value of w1", typed)
		p.want("the field", p.property(field, "value"), shown)
		p.want("the width of "+shown, p.property(field, "scrollWidth"), p.property(field, "clientWidth"))
	}
	p.enter("The value of w1", "1,5")
	wantParts(p.t, p.says("weights"), "w1 must be a number", "1,5")

	// The last bits of a descent depend on the processor, so the library judges the end that the page found.
	p.press("#toy-weights button", "not stationary")
	p.press("#toy-weights button", "Descend")
	wantParts(p.t, p.says("weights"), "E = 0.0000", "Kind: solution")
	query := p.await(`location.search.length > 100 && location.search.slice(1)`) // It has all the digits of the end.
	for i, text := range strings.Split(must(url.ParseQuery(query)).Get("weights"), ",") {
		weights[i] = must(strconv.ParseFloat(text, 64))
	}
	energy := must(sumnet.NewEnergy(sumnet.Figure1()))
	if kind := must(landscape.Classify(ctx, energy, weights)).Kind; kind != landscape.Solution {
		p.t.Errorf("the address holds %v, which is %s", weights, kind)
	}
}

func (p player) picksAndGoesBack() {
	shows := func(picked ...string) {
		p.t.Helper()
		p.await(`new URLSearchParams(location.search).get("examples") === %q`, strings.Join(picked, ","))
		view := must(playground.Examples(p.t.Context(), picked))
		p.agrees("examples", view)
		p.want("the ticks", p.labels(".picker label:has(:checked)"), strings.Join(picked, " "))
		p.want("the marks", p.labels(".mistake"), strings.Join(view.Mistakes, " "))
	}
	p.press("#play-examples button", "Play here")
	p.says("examples")
	p.press(".picker label", "002")
	p.property(".sections a", "click()") // This makes an entry in the history, before the address has caught up.
	shows("002", "111", "112", "120", "200")
	p.press("#toy-examples button", "None")
	shows()
	p.Eval("history.back()")
	shows("002", "111", "112", "120", "200")
	p.Eval("history.forward()")
	shows()
}

func (p player) cancelsACensus() {
	p.press("#play-census button", "Play here")
	p.says("census")
	p.enter("Starts", "2000")
	p.await(`document.querySelector("#toy-census[aria-busy=true] progress")?.value > 0 ||
		document.querySelector("#toy-census[aria-busy=false] .says")?.textContent.includes("2000")`)
	if share := must(strconv.ParseFloat(p.property("#toy-census progress", "value"), 64)); share > 0.9 {
		p.t.Fatalf("the bar went from nothing to %v", share)
	}
	p.press("#toy-census .running button", "Cancel")
	p.want("the census", p.says("census"), "The census was cancelled.")
	p.enter("Starts", "20")
	energy := must(sumnet.NewEnergy(sumnet.Figure1()))
	solved := must(landscape.TakeCensus(p.t.Context(), energy, descent.Starts{N: 20, Seed: 1})).Share(landscape.Solution)
	wantParts(p.t, p.says("census"), fmt.Sprintf("Of 20 starts with seed 1, %s reach a solution", solved.Percent()))

	// If the address caught up only while the next page was loading, Firefox's driver would take that for its arrival.
	p.await(`new URLSearchParams(location.search).get("census") === "20,1"`)
}

// opensSharedAddresses follows addresses from somebody else. They start their toys, and are never taken for markup.
func (p player) opensSharedAddresses(root string) {
	const good = "?weights=0,-2,0,1,2,1,0,2,2&census=20,3&examples=111,112"
	page := p.toysPage(root)
	for i, c := range []struct{ query, weights, census, examples string }{
		{"?weights=1,2&census=10O,1&examples=111,12", "“1,2”", "“10O”", "“12”"},
		{"?weights=1,,3,4,5,6,7,8,9&census=20,3,4&examples=%3Cb%3E", "w2 must", "“3,4”", "“<b>”"},
		{"?weights=0x1,2,3,4,5,6,7,8,9&census=2001&examples=6%2B2", "“0x1”", "from 1 to 2000", "“6+2”"},
	} {
		if i == 0 {
			p.Open(page + c.query)
		} else {
			p.arrive(c.query)
		}
		for toy, fault := range map[string]string{"weights": c.weights, "census": c.census, "examples": c.examples} {
			wantParts(p.t, p.says(toy), "address needs correcting", fault)
			p.want("the pictures for a bad address", p.pictures(toy), "")
		}
		p.want("the address", p.Eval(`new Promise(wake => setTimeout(wake, 400)).then(() => location.search)`), c.query)
	}
	p.arrive(good)
	wantParts(p.t, p.says("weights"), "E = 2.5600", "Kind: saddle")
	p.agrees("examples", must(playground.Examples(p.t.Context(), []string{"111", "112"})))
	wantParts(p.t, p.says("census"), "Of 20 starts with seed 3")
}

// arrive comes to a query by the Back button, which saves loading the library again.
func (p player) arrive(query string) {
	p.Eval(fmt.Sprintf(`(history.pushState(null, "", %q), history.pushState(null, "", "?"), history.back())`, query))
	p.await(`location.search === %q`, query)
}

// followsAFinger drags a slider, taps one, and scrolls from one, on a touch screen.
func followsAFinger(t *testing.T, page *rod.Page, root string) {
	if err := (proto.EmulationSetTouchEmulationEnabled{Enabled: true}).Call(page); err != nil {
		t.Fatal(err)
	}
	p := player{chromiumTab{page}, t}
	p.Open(p.toysPage(root))
	if page.MustHas(`script[src*="library"]`) {
		t.Error("the library was loaded before it was wanted")
	}
	p.press("#play-weights button", "Play here")
	p.says("weights")
	slider := page.MustElement(`input[aria-label=w6]`)
	swipe := func(across, down float64) {
		box := labtest.InView(slider).MustShape().Box()
		finger := &proto.InputTouchPoint{X: box.X + 0.2*box.Width, Y: box.Y + box.Height/2}
		page.Touch.MustStart(finger)
		for range 6 {
			finger.X, finger.Y = finger.X+across, finger.Y+down
			page.Touch.MustMove(finger)
		}
		page.Touch.MustEnd()
	}
	weights := must(playground.Presets(t.Context()))[0].Weights
	swipe(2, -20)
	slider.MustWait(`() => this.getBoundingClientRect().y < innerHeight / 2 - 60`)
	p.want("the slider after a scroll", slider.MustProperty("value").Str(), "2")
	p.agrees("weights", must(playground.Weights(t.Context(), weights)))

	swipe(20, 1)
	slider.MustWait(`() => this.value == 20`)
	p.agrees("weights", must(playground.Weights(t.Context(), slices.Replace(weights, 5, 6, 20))))

	labtest.InView(slider).MustTap()
	slider.MustWait(`() => Math.abs(this.value) < 1`)

	// The charts must be on the same screen as the sliders, or the finger would drag blind.
	p.says("weights")
	slider.MustEval(`() => this.closest(".sliders").scrollIntoView()`)
	if spectrum := page.MustElement("#toy-weights a:last-child img").MustShape().Box(); spectrum.Y+spectrum.Height > 600 {
		t.Errorf("the spectrum ends %g pixels below the first slider", spectrum.Y+spectrum.Height)
	}
}

func keepsItsStills(t *testing.T, page *rod.Page, root string) {
	page.MustEvalOnNewDocument(`delete globalThis.WebAssembly`)
	p := player{chromiumTab{page}, t}
	p.Open(p.toysPage(root) + "?census=20,3")
	if page.MustHas("main button") || !page.MustElement("#play-census img").MustVisible() {
		t.Error("without WebAssembly the page should show its pictures, and no button")
	}
}
