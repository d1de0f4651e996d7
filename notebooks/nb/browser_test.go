package nb_test

import (
	"path/filepath"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/figure"
	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
)

// A browser checks a font thoroughly, and silently uses another if the subset is not sound.
func TestBrowserAcceptsTheFontsOfAnSVG(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "figure.svg")
	if err := figure.New("δ", "∇ w₁", "energy 漢😀").Mark(0, 0, "here").Save(path); err != nil {
		t.Fatal(err)
	}
	page := labtest.Browser(t).MustPage("file://" + filepath.ToSlash(path)).MustWaitLoad()
	got := page.MustEval(`async () => {
		await document.fonts.ready
		return [...document.fonts].map(f => f.status).join()
	}`)
	if got.Str() != "loaded,loaded,loaded" {
		t.Errorf("the embedded fonts are %q", got.Str())
	}
}
