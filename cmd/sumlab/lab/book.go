package lab

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/sumlab-go/sumlab/internal/ledger"
)

// writeBook writes the pages and the index in out, by way of a scratch folder. The chapters
// are the notebooks just saved there, given by the paths at which they ran, and those that
// have a page from another run.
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
		origins := map[string]string{}
		for _, entry := range entries {
			name := entry.Name()
			if filepath.Ext(name) == ".ipynb" && book.Has(pageOf(name)) && exists(filepath.Join(out, pageOf(name))) {
				origins[name] = ""
			}
		}
		for _, path := range saved {
			origins[filepath.Base(path)] = filepath.Dir(path)
		}
		if err := l.writePages(ctx, j, pages, out, origins); err != nil {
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

// writePages runs book.py, which describes the arguments, and passes on its remarks.
func (l *Lab) writePages(ctx context.Context, j *jupyter, pages, out string, origins map[string]string) error {
	encoded, err := json.Marshal(origins)
	if err != nil {
		return err
	}
	cmd, err := j.script(ctx, "book.py", pages, out, string(encoded))
	if err != nil {
		return err
	}
	var log bytes.Buffer
	cmd.Stderr = &log
	remarks, err := cmd.Output()
	if err != nil {
		return l.failure("nbconvert", log.Bytes(), err)
	}
	for remark := range strings.Lines(string(remarks)) {
		l.say("%s", strings.TrimSpace(remark))
	}
	return nil
}
