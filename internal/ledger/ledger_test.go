package ledger

import (
	"os"
	"path/filepath"
	"testing"
)

// Each folder in testdata is as a release left it. The second has a file of each writer.
func TestStoredLedgersAreHonoured(t *testing.T) {
	for _, c := range []struct {
		release, name string
		owner         Writer
	}{
		{"first", "a.ipynb", Notebooks},
		{"second", "a.ipynb", Notebooks},
		{"second", "figures/a.png", Book},
		{"second", "a.csv", Cells},
	} {
		dir := t.TempDir()
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		check := func(when string, want bool) {
			for _, writer := range []Writer{Notebooks, Book, Cells} {
				must(With(t.Context(), dir, writer, func(l *Ledger) error {
					if got := l.Replaceable(c.name); got != (want && writer == c.owner) {
						t.Errorf("%v, %s: replaceable by %s is %t", c, when, writer, got)
					}
					return nil
				}))
			}
		}
		edit := func(text string) { must(os.WriteFile(filepath.Join(dir, c.name), []byte(text), 0o600)) }
		must(os.CopyFS(dir, os.DirFS(filepath.Join("testdata", c.release))))
		check("as stored", true)
		edit("the reader's")
		check("edited", false)
		must(With(t.Context(), dir, c.owner, func(l *Ledger) error { return l.Write(c.name, []byte("second")) }))
		check("written again", true)
		edit("first")
		check("restored by the reader", false)
	}
}
