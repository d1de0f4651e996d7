package notebooks

import (
	"path/filepath"
	"testing"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
)

// TestBook executes every notebook under the real kernel. The notebooks check their own
// conclusions, and a claim that does not hold fails the test.
func TestBook(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the notebooks")
	}
	l, err := lab.Open(".", t.Output())
	if err != nil {
		t.Fatal(err)
	}
	paths, err := l.Notebooks()
	if err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	results := map[string]lab.Result{}
	report := func(r lab.Result) { results[r.Notebook] = r }
	if err := l.Run(t.Context(), paths, lab.RunOptions{Out: out}, report); err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			r := results[path]
			if r.Failure != "" {
				t.Fatal(r.Failure)
			}
			if len(r.Cells) == 0 {
				t.Fatal("no cell ran")
			}
			checkClaimsHold(t, readCells(t, filepath.Join(out, filepath.Base(path))))
			t.Logf("%d cells in %.1f s", len(r.Cells), r.Seconds)
		})
	}
}
