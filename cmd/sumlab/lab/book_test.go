package lab

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/sumlab-go/sumlab"
	"github.com/sumlab-go/sumlab/analysis/claims"
	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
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
	j := must(l.jupyter(t.Context(), kernelOptions{}))
	if err := l.writeBook(t.Context(), j, t.TempDir(), out, names); err != nil {
		t.Fatal(err)
	}
	return out
}

// TestBookInABrowser reads the book on a phone: from its files with no network, and once from a static host.
// Then it plays with the toys in Firefox.
func TestBookInABrowser(t *testing.T) {
	t.Parallel()
	browser := labtest.Browser(t)
	book := committedBook(t)
	files := (&url.URL{Scheme: "file", Path: book + "/"}).String()
	host := httptest.NewServer(http.StripPrefix("/book", http.FileServer(http.Dir(book))))
	defer host.Close()
	inChromium := func(play func(player, string)) func(*testing.T, *rod.Page, string) {
		return func(t *testing.T, page *rod.Page, root string) { play(player{chromiumTab{page}, t}, root) }
	}
	for _, c := range []struct {
		name, root string
		read       func(*testing.T, *rod.Page, string)
	}{
		{"alone", files, standsAlone}, {"order", files, followsTheMap}, {"comforts", files, readsComfortably},
		{"playground", files, inChromium(player.plays)}, {"finger", files, followsAFinger}, {"still", files, keepsItsStills},
		{"hosted", host.URL + "/book/", inChromium(player.opensSharedAddresses)},
	} {
		t.Run(c.name, func(t *testing.T) {
			page := browser.MustPage().Timeout(labtest.Patience).MustSetViewport(390, 800, 1, false)
			defer func() { _ = page.Close() }()
			if err := (proto.NetworkEmulateNetworkConditions{Offline: c.root == files}).Call(page); err != nil {
				t.Fatal(err)
			}
			if err := rod.Try(func() { c.read(t, page, c.root) }); err != nil {
				t.Fatal(err)
			}
		})
	}
	t.Run("firefox", func(t *testing.T) {
		err := rod.Try(func() {
			p := player{labtest.StartFirefox(t), t}
			p.plays(files)
			p.opensSharedAddresses(host.URL + "/book/")
		})
		if err != nil {
			t.Fatal(err)
		}
	})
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
		for _, formula := range texts(page, `() => [...document.querySelectorAll("span.wide")]
			.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)`) {
			t.Errorf("%s: the formula %s is too wide for a phone", here, formula)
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
	page.MustNavigate(root + "index.html").MustWaitLoad()
	page.MustNavigate(page.MustElementR(".button", "Start reading").MustProperty("href").Str()).MustWaitLoad()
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
		page.MustNavigate(chapter).MustWaitLoad()
		if !page.MustHas(`.sections a[href="#things-to-try"]`) {
			t.Errorf("the contents of %s lack its exercises", chapter)
		}
	}
}

// readsComfortably uses what a page offers beyond its text.
func readsComfortably(t *testing.T, page *rod.Page, root string) {
	page.MustNavigate(root + "index.html").MustWaitLoad()
	if findings := page.MustElements(".findings li"); len(findings) < 3 {
		t.Errorf("the index lists %d findings; they come from the first list in the README", len(findings))
	}
	wantList(t, texts(page, `() => [...document.querySelectorAll("#figures + div a:has(img) b")].map(b => b.textContent)`),
		"Figure 1", "Figure 2", "Figure 3", "Figure 4")
	wantParts(t, page.MustElement(".verdicts").MustText(), string(claims.Holds))
	arrived := page.WaitNavigation(proto.PageLifecycleEventNameLoad)
	page.MustElement("#figures + div img").MustClick()
	arrived()

	figure := labtest.InView(page.MustElement(":target .figure img"))
	figure.MustTap()
	small, large := figure.MustShape().Box(), page.MustElement("dialog img").MustShape().Box()
	if large.Width < 1.4*small.Width {
		t.Errorf("a tap takes a figure from %g to %g pixels", small.Width, large.Width)
	}
	page.KeyActions().Type(input.Escape).MustDo()
	page.MustWait(`() => !document.querySelector("dialog")`)

	const codeShown = `() => [...document.querySelectorAll(".input pre")]
		.filter(code => code.checkVisibility()).map(code => code.textContent)`
	if code := texts(page, codeShown); len(code) == 0 || strings.Contains(strings.Join(code, ""), "import (") {
		t.Errorf("the page should show its code but not its imports, and shows %q", code)
	}
	labtest.InView(page.MustElement("#show-code")).MustClick()
	page.MustNavigate(page.MustElement("a[rel=next]").MustProperty("href").Str()).MustWaitLoad()
	if code := texts(page, codeShown); len(code) > 0 || !page.MustElement(".figure img").MustVisible() {
		t.Errorf("with the code hidden, the next chapter should show only results, and shows %q", code)
	}
}
