package lab

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/sumlab-go/sumlab"
	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/internal/labtest"
	"github.com/sumlab-go/sumlab/notebooks/nb/playground"
	"github.com/sumlab-go/sumlab/sumnet"
)

// committedBook makes the HTML book from the outputs that the notebooks are committed with, so
// that nothing has to run, and returns its folder.
func committedBook(t *testing.T) string {
	l, out := realLab(t), t.ArtifactDir()
	var names []string
	for _, path := range must(fs.Glob(sumlab.Source, "notebooks/*.ipynb")) {
		names = append(names, filepath.Base(path))
		write(t, filepath.Join(out, filepath.Base(path)), string(must(fs.ReadFile(sumlab.Source, path))))
	}
	j := must(l.jupyter(t.Context(), kernelOptions{plainErrors: true}))
	if err := l.addFormulas(t.Context(), j); err != nil {
		t.Fatal(err)
	}
	if err := l.writeBook(t.Context(), j, t.TempDir(), out, names); err != nil {
		t.Fatal(err)
	}
	return out
}

// TestBookInABrowser reads the book from its files, on a phone that has no network.
func TestBookInABrowser(t *testing.T) {
	browser := labtest.Browser(t)
	root := (&url.URL{Scheme: "file", Path: committedBook(t) + "/"}).String()
	for name, read := range map[string]func(*testing.T, *rod.Page, string){
		"stands alone": standsAlone, "order": followsTheMap, "playground": playsLikeTheLibrary, "still": keepsItsStills,
	} {
		t.Run(name, func(t *testing.T) {
			page := browser.MustPage().Timeout(labtest.Patience).MustSetViewport(390, 800, 1, false)
			defer func() { _ = page.Close() }()
			if err := (proto.NetworkEmulateNetworkConditions{Offline: true}).Call(page); err != nil {
				t.Fatal(err)
			}
			if err := rod.Try(func() { read(t, page, root) }); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// texts evaluates a script that returns a list of strings.
func texts(page *rod.Page, script string, args ...any) (list []string) {
	for _, item := range page.MustEval(script, args...).Arr() {
		list = append(list, item.Str())
	}
	return list
}

const scrollsSideways = `() => document.documentElement.scrollWidth > document.documentElement.clientWidth`

// standsAlone visits every page that can be reached from the index.
func standsAlone(t *testing.T, page *rod.Page, root string) {
	queue, anchors, links := []string{root + "index.html"}, map[string]bool{}, map[string]string{}
	for i := 0; i < len(queue); i++ {
		here := queue[i]
		page.MustNavigate(here).MustWaitLoad()
		page.MustEval(`() => document.querySelectorAll("details").forEach(fold => fold.open = true)`)
		if page.MustEval(scrollsSideways).Bool() {
			t.Errorf("%s scrolls sideways", here)
		}
		for _, source := range texts(page, `() => [...document.images]
			.filter(image => !image.naturalWidth || !image.alt).map(image => image.src)`) {
			t.Errorf("%s: the picture %.100s is missing or has no text", here, source)
		}
		for _, id := range texts(page, `() => [...document.querySelectorAll("[id]")].map(e => encodeURI(e.id))`) {
			anchors[here+"#"+id] = true
		}
		for _, link := range texts(page, `() => [...document.links].map(a => a.href).filter(a => !/^https:/.test(a))`) {
			links[link] = here
			if file, _, _ := strings.Cut(link, "#"); strings.HasSuffix(file, ".html") && !slices.Contains(queue, file) {
				queue = append(queue, file)
			}
		}
	}
	for link, from := range links {
		address := must(url.Parse(link))
		_, err := os.Stat(address.Path)
		if err != nil || !strings.HasPrefix(link, root) || address.Fragment != "" && !anchors[link] {
			t.Errorf("%s has the dead link %s", strings.TrimPrefix(from, root), strings.TrimPrefix(link, root))
		}
	}
	if !slices.Contains(queue, root+"manual/troubleshooting.html") {
		t.Error("the manual cannot be reached")
	}

	for scheme, background := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(21, 24, 28)"} {
		media := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		if err := (proto.EmulationSetEmulatedMedia{Features: media}).Call(page); err != nil {
			t.Fatal(err)
		}
		if got := page.MustEval(`() => getComputedStyle(document.body).backgroundColor`).Str(); got != background {
			t.Errorf("the %s page is %s", scheme, got)
		}
	}
}

// followsTheMap turns the pages, which must come in the order of the map in the first of them.
func followsTheMap(t *testing.T, page *rod.Page, root string) {
	page.MustNavigate(root + pageOf(firstNotebook)).MustWaitLoad()
	chapters := texts(page, `() => [...document.querySelectorAll(".text_cell table")]
		.map(table => [...table.querySelectorAll("td:first-child a")].map(a => a.href))
		.sort((a, b) => b.length - a.length)[0]`)
	if len(chapters) < 12 {
		t.Fatalf("the map lists only %v", chapters)
	}
	for _, chapter := range chapters {
		if next := page.MustElement("a[rel=next]").MustProperty("href").Str(); next != chapter {
			t.Fatalf("the next page is %s, and not %s", next, chapter)
		}
		page.MustNavigate(chapter).MustWaitLoad().MustElementR(".sections a", "Things to try")
	}
}

func playsLikeTheLibrary(t *testing.T, page *rod.Page, root string) {
	// says waits until a toy has answered, and returns its sentences.
	says := func(toy string) string {
		page.MustElement("#toy-" + toy + "[aria-busy=false]")
		return page.MustElement("#toy-" + toy + " .says").MustProperty("textContent").Str()
	}
	agree := func(toy string, view playground.View) {
		t.Helper()
		if got, want := says(toy), strings.Join(view.Sentences, ""); got != want {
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

	// The last bits of a descent depend on the processor, so the library judges the end that the page found.
	page.MustElementR("#toy-weights button", "Descend").MustClick()
	wantParts(t, says("weights"), "E = 0.0000", "Kind: solution")
	page.MustWait(`() => !location.search.includes("-3.8,")`)
	for i, text := range strings.Split(must(url.Parse(page.MustInfo().URL)).Query().Get("weights"), ",") {
		weights[i] = must(strconv.ParseFloat(text, 64))
	}
	energy := must(sumnet.NewEnergy(sumnet.Figure1()))
	if kind := must(landscape.Classify(ctx, energy, weights)).Kind; kind != landscape.Solution {
		t.Errorf("the address holds %v, which is %s", weights, kind)
	}

	play("examples")
	says("examples")
	labtest.InView(page.MustElement(`input[aria-label="002"]`)).MustTap()
	picked := []string{"002", "111", "112", "120", "200"}
	agree("examples", must(playground.Examples(ctx, picked)))
	if page.MustEval(scrollsSideways).Bool() {
		t.Error("the toys make the page scroll sideways")
	}

	// An address from somebody else opens its toys, and is never taken for markup.
	page.MustNavigate(root + "12_playground.html?weights=0,-2,0,1,2,1,0,2,2&census=20,3&examples=<b>").MustWaitLoad()
	wantParts(t, says("weights"), "E = 2.5600", "Kind: saddle")
	wantParts(t, says("examples"), "cannot be shown", "<b>")
	solved := must(landscape.TakeCensus(ctx, energy, descent.Starts{N: 20, Seed: 3})).Share(landscape.Solution)
	wantParts(t, says("census"), fmt.Sprintf("Of 20 starts with seed 3, %s reach a solution", solved.Percent()))
}

func keepsItsStills(t *testing.T, page *rod.Page, root string) {
	page.MustEvalOnNewDocument(`delete globalThis.WebAssembly`)
	page.MustNavigate(root + "12_playground.html?census=20,3").MustWaitLoad()
	if page.MustHas("main button") || !page.MustElement(".celltag_playground-census img").MustVisible() {
		t.Error("without WebAssembly the page should show its pictures, and no button")
	}
}
