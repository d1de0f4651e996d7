package notebooks

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
	"github.com/sumlab-go/sumlab/notebooks/internal/exercise"
)

// TestBook executes every notebook under the real kernel. The notebooks check their own
// conclusions, and a claim that does not hold fails the test. It works in a copy of the book, and
// makes no HTML: package lab tests that on the committed outputs.
func TestBook(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the notebooks")
	}
	l, err := lab.Open(t.TempDir(), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	paths, err := l.Notebooks()
	if err != nil {
		t.Fatal(err)
	}
	if here, err := filepath.Glob("[0-9][0-9]_*.ipynb"); err != nil || len(here) != len(paths) {
		t.Errorf("embed.go names %d notebooks, and the book has %v: %v", len(paths), here, err)
	}
	results := map[string]lab.Result{}
	report := func(r lab.Result) { results[r.Notebook] = r }
	if err := l.Run(t.Context(), paths, lab.RunOptions{}, report); err != nil {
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
			checkClaimsHold(t, readCells(t, path))
			t.Logf("%d cells in %.1f s", len(r.Cells), r.Seconds)
		})
	}

	// The tests of package claims leave this verdict to the book, so as not to anneal for it twice.
	verdict := regexp.MustCompile(`\sfails\s+measured\s+random-quadratic\s`)
	shows := func(c exercise.Cell) bool { return slices.ContainsFunc(c.Shown, verdict.MatchString) }
	if board := paths[1]; results[board].Failure == "" && !slices.ContainsFunc(readCells(t, board), shows) {
		t.Errorf("the scoreboard in %s has no row like %s", filepath.Base(board), verdict)
	}
}
