package lab

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// addFormulas lets j import the package that turns TeX into MathML. The user's own
// Jupyter may lack it, and is not ours to change, so it then goes into the cache.
func (l *Lab) addFormulas(ctx context.Context, j *jupyter) error {
	if command(ctx, nil, j.python, "-c", "import latex2mathml").Run() == nil {
		return nil
	}
	pinned := regexp.MustCompile(`latex2mathml==\S+`).FindString(pipRequirements)
	dir, err := l.ensure(ctx, "formulas-"+digest(pinned), func(dir string) error {
		l.say("Installing %s in %s, for the book's formulas (first start only)", pinned, dir)
		return l.step("pip", pipInstall(ctx, j.python, "--target", dir, pinned))
	})
	if err != nil {
		return fmt.Errorf("the HTML book needs latex2mathml: "+
			"add it to your Jupyter's environment, or use --in-place: %w", err)
	}
	j.env = append(j.env, "PYTHONPATH="+strings.TrimSuffix(dir+":"+os.Getenv("PYTHONPATH"), ":"))
	return nil
}

// writeBook writes the pages and the index in out, by way of a scratch folder. The chapters
// are the notebooks just saved there and those that have a page from another run.
func (l *Lab) writeBook(ctx context.Context, j *jupyter, scratch, out string, saved []string) error {
	pages := filepath.Join(scratch, "pages")
	if err := os.Mkdir(pages, 0o755); err != nil {
		return err
	}
	err := withBookFolder(ctx, out, func(book *ledger) error {
		entries, err := os.ReadDir(out)
		if err != nil {
			return err
		}
		args := []string{pages}
		for _, entry := range entries {
			name := entry.Name()
			hasPage := book.digests[pageOf(name)] != "" && exists(filepath.Join(out, pageOf(name)))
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
