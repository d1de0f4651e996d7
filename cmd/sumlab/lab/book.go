package lab

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/sumlab-go/sumlab/internal/ledger"
)

// writeBook writes the pages and the index in out, by way of a scratch folder. The chapters
// are the notebooks just saved there and those that have a page from another run.
func (l *Lab) writeBook(ctx context.Context, j *jupyter, scratch, out string, saved []string) error {
	pages := filepath.Join(scratch, "pages")
	if err := os.Mkdir(pages, 0o755); err != nil {
		return err
	}
	err := ledger.With(ctx, out, ledger.Book, func(book *ledger.Ledger) error {
		entries, err := os.ReadDir(out)
		if err != nil {
			return err
		}
		args := []string{pages}
		for _, entry := range entries {
			name := entry.Name()
			hasPage := book.Has(pageOf(name)) && exists(filepath.Join(out, pageOf(name)))
			if slices.Contains(saved, name) || filepath.Ext(name) == ".ipynb" && hasPage {
				args = append(args, filepath.Join(out, name))
			}
		}
		cmd, err := j.script(ctx, "book.py", args...)
		if err != nil {
			return err
		}
		if err := l.step("nbconvert", cmd); err != nil {
			return err
		}
		if exists(filepath.Join(pages, filepath.Dir(libraryScript))) { // A chapter has toys.
			if err := l.buildPlayground(ctx, j.tools, pages); err != nil {
				return err
			}
		}
		return copyIntoBook(book, os.DirFS(pages))
	})
	if err == nil {
		l.say("The book is at %s", filepath.Join(out, "index.html"))
	}
	return err
}
