package lab

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
	"github.com/sumlab-go/sumlab/notebooks/nb/playground"
	"github.com/sumlab-go/sumlab/sumnet"
)

// says waits until a toy has answered, and returns its sentences.
func says(page *rod.Page, toy string) string {
	page.MustElement("#toy-" + toy + "[aria-busy=false]")
	return page.MustElement("#toy-" + toy + " .says").MustProperty("textContent").Str()
}

// playsLikeTheLibrary works the toys by keyboard and by touch, and compares each answer with the library's own.
func playsLikeTheLibrary(t *testing.T, page *rod.Page, root string) {
	agree := func(toy string, view playground.View) {
		t.Helper()
		if got, want := says(page, toy), strings.Join(view.Sentences, ""); got != want {
			t.Errorf("the page says %q, and the library %q", got, want)
		}
		drawn := texts(page, `toy => [...document.querySelectorAll(toy + " img")]
			.filter(image => image.naturalWidth).map(image => image.alt)`, "#toy-"+toy)
		if len(drawn) != len(view.Figures) || len(drawn) > 0 && drawn[0] != view.Figures[0].String() {
			t.Errorf("the page draws %q", drawn)
		}
	}
	play := func(toy string) { page.MustElementR(".celltag_playground-"+toy+" button", "Play here").MustClick() }
	ctx := t.Context()

	page.MustNavigate(root + "12_playground.html").MustWaitLoad()
	if page.MustHas(`script[src*="library"]`) {
		t.Error("the library was loaded before it was wanted")
	}
	play("weights")
	weights := must(playground.Presets(ctx))[0].Weights
	agree("weights", must(playground.Weights(ctx, weights)))
	page.MustElement(`input[aria-label=w2]`).MustType(input.ArrowRight, input.ArrowRight)
	weights[1] = -3.8
	agree("weights", must(playground.Weights(ctx, weights)))

	// A finger drags a slider to its end. The charts must be on the same screen, or it would drag blind.
	slider := page.MustElement(`input[aria-label=w6]`)
	slider.MustEval(`() => this.closest(".sliders").scrollIntoView()`)
	box := slider.MustShape().Box()
	finger := &proto.InputTouchPoint{X: box.X + 0.55*box.Width, Y: box.Y + box.Height/2}
	page.Touch.MustStart(finger)
	for range 4 {
		finger.X += box.Width / 6
		page.Touch.MustMove(finger)
	}
	page.Touch.MustEnd()
	slider.MustWait(`() => this.value == 20`)
	agree("weights", must(playground.Weights(ctx, slices.Replace(slices.Clone(weights), 5, 6, 20))))
	if spectrum := page.MustElement("#toy-weights a:last-child img").MustShape().Box(); spectrum.Y+spectrum.Height > 600 {
		t.Errorf("the spectrum ends %g pixels below the first slider", spectrum.Y+spectrum.Height)
	}
	page.MustElementR("#toy-weights button", "not stationary").MustClick()

	// The last bits of a descent depend on the processor, so the library judges the end that the page found.
	page.MustElementR("#toy-weights button", "Descend").MustClick()
	wantParts(t, says(page, "weights"), "E = 0.0000", "Kind: solution")
	page.MustWait(`() => location.search.length > 100`) // The address now has all the digits of the end.
	for i, text := range strings.Split(must(url.Parse(page.MustInfo().URL)).Query().Get("weights"), ",") {
		weights[i] = must(strconv.ParseFloat(text, 64))
	}
	energy := must(sumnet.NewEnergy(sumnet.Figure1()))
	if kind := must(landscape.Classify(ctx, energy, weights)).Kind; kind != landscape.Solution {
		t.Errorf("the address holds %v, which is %s", weights, kind)
	}

	play("examples")
	says(page, "examples")
	labtest.InView(page.MustElement(`input[aria-label="002"]`)).MustTap()
	picked := []string{"002", "111", "112", "120", "200"}
	view := must(playground.Examples(ctx, picked))
	agree("examples", view)
	marked := texts(page, `() => [...document.querySelectorAll(".mistake")].map(label => label.textContent)`)
	if len(marked) == 0 || !slices.Equal(marked, view.Mistakes) {
		t.Errorf("the picker marks %v, and the network is wrong on %v", marked, view.Mistakes)
	}
	if page.MustEval(scrollsSideways).Bool() {
		t.Error("the toys make the page scroll sideways")
	}
}

// opensASharedAddress follows an address from somebody else, which starts its toys and is never taken for markup.
func opensASharedAddress(t *testing.T, page *rod.Page, root string) {
	page.MustNavigate(root + "12_playground.html?weights=0,-2,0,1,2,1,0,2,2&census=20,3&examples=<b>").MustWaitLoad()
	wantParts(t, says(page, "weights"), "E = 2.5600", "Kind: saddle")
	wantParts(t, says(page, "examples"), "cannot be shown", "<b>")
	energy := must(sumnet.NewEnergy(sumnet.Figure1()))
	solved := must(landscape.TakeCensus(t.Context(), energy, descent.Starts{N: 20, Seed: 3})).Share(landscape.Solution)
	wantParts(t, says(page, "census"), fmt.Sprintf("Of 20 starts with seed 3, %s reach a solution", solved.Percent()))
}

func keepsItsStills(t *testing.T, page *rod.Page, root string) {
	page.MustEvalOnNewDocument(`delete globalThis.WebAssembly`)
	page.MustNavigate(root + "12_playground.html?census=20,3").MustWaitLoad()
	if page.MustHas("main button") || !page.MustElement(".celltag_playground-census img").MustVisible() {
		t.Error("without WebAssembly the page should show its pictures, and no button")
	}
}
