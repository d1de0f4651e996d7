package lab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab"
	"github.com/sumlab-go/sumlab/internal/ledger"
)

// firstNotebook is the one at which the lab opens.
var firstNotebook = func() string {
	book, _ := fs.Glob(sumlab.Source, "notebooks/*.ipynb") // The pattern is sound, and embed.go names some.
	return filepath.Base(book[0])
}()

// Notebooks returns the paths of the notebooks named, each of which is a file or a
// notebook of the book, with or without ".ipynb". With no names it returns every notebook
// in the lab's folder. It lays out the book there first, if any of the book is wanted.
func (l *Lab) Notebooks(names ...string) ([]string, error) {
	if len(names) == 0 {
		return l.allNotebooks()
	}
	var paths []string
	for _, name := range names {
		path, err := l.findNotebook(name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (l *Lab) allNotebooks() ([]string, error) {
	if err := l.layOutBook(); err != nil {
		return nil, err
	}
	paths, err := fs.Glob(os.DirFS(l.folder), "[^.]*.ipynb")
	for i, name := range paths {
		paths[i] = filepath.Join(l.folder, name)
	}
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("there are no notebooks in %s", l.folder)
	}
	return paths, err
}

func (l *Lab) findNotebook(name string) (string, error) {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		return filepath.Abs(name)
	}
	file := strings.TrimSuffix(name, ".ipynb") + ".ipynb"
	if _, err := fs.Stat(sumlab.Source, "notebooks/"+file); err == nil {
		if err := l.layOutBook(); err != nil {
			return "", err
		}
	}
	if path := filepath.Join(l.folder, file); exists(path) {
		return path, nil
	}
	return "", fmt.Errorf("there is no notebook %q", name)
}

// layOutBook puts the embedded notebooks in the lab's folder, unless that is a clone's.
func (l *Lab) layOutBook() error {
	if l.clone != "" && l.folder == filepath.Join(l.clone, "notebooks") {
		return nil
	}
	book, err := fs.Sub(sumlab.Source, "notebooks")
	if err != nil {
		return err
	}
	if err := l.layOut(book); err != nil {
		return fmt.Errorf("cannot lay out the notebooks in %s: %w", l.folder, cause(err))
	}
	return nil
}

// layOut copies the notebooks and their data from book to the lab's folder. It replaces a
// file, or removes one that the book no longer has, only if that is just as it was written.
func (l *Lab) layOut(book fs.FS) error {
	files, err := readAll(book)
	if err != nil {
		return err
	}
	// The wait for the ledger is too short to need cancelling.
	return ledger.With(context.Background(), l.folder, ledger.Notebooks, func(record *ledger.Ledger) error {
		for name, text := range files {
			if strings.HasPrefix(name, "nb/") || filepath.Ext(name) == ".go" || !record.Replaceable(name) {
				continue
			}
			if err := record.Write(name, text); err != nil {
				return err
			}
		}
		if record.Written > 0 {
			l.say("Laid out the book in %s (files written: %d)", l.folder, record.Written)
		}
		return l.retire(record, slices.DeleteFunc(record.Names(), func(name string) bool { return files[name] != nil }))
	})
}

// retire removes the files of an earlier book, except those that the reader has changed or still uses.
func (l *Lab) retire(record *ledger.Ledger, old []string) error {
	// The notebooks go first, so that only those which stay can hold on to their data.
	for _, notebooks := range []bool{true, false} {
		for _, name := range old {
			if (filepath.Ext(name) == ".ipynb") != notebooks || !notebooks && l.mentions(filepath.Base(name)) {
				continue
			}
			switch kept, err := record.Retire(name); {
			case err != nil:
				return err
			case kept:
				l.say("Kept %s, which you changed. The book no longer has a file of that name", name)
			}
		}
	}
	return nil
}

// mentions reports whether any notebook in the lab's folder holds a text.
func (l *Lab) mentions(text string) bool {
	folder := os.DirFS(l.folder)
	notebooks, _ := fs.Glob(folder, "*.ipynb") // The pattern is sound.
	return slices.ContainsFunc(notebooks, func(name string) bool {
		notebook, err := fs.ReadFile(folder, name)
		return err != nil || strings.Contains(string(notebook), text)
	})
}

// cause strips from a file error the name of the file, which may be a temporary one.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
