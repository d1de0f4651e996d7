package lab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sumlab-go/sumlab"
	"github.com/sumlab-go/sumlab/internal/ledger"
)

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
	written, err := layOut(book, l.folder)
	if err != nil {
		return fmt.Errorf("cannot lay out the notebooks in %s: %w", l.folder, cause(err))
	}
	if written > 0 {
		l.say("Laid out the book in %s (files written: %d)", l.folder, written)
	}
	return nil
}

// layOut copies the notebooks and their data from book to dir, and counts the files that
// it wrote. It replaces a file only if that is still just as an earlier layOut wrote it.
func layOut(book fs.FS, dir string) (written int, err error) {
	files, err := readAll(book)
	if err != nil {
		return 0, err
	}
	// The wait for the ledger is too short to need cancelling.
	err = ledger.With(context.Background(), dir, ledger.Notebooks, func(l *ledger.Ledger) error {
		defer func() { written = l.Written }()
		for name, text := range files {
			if strings.HasPrefix(name, "nb/") || filepath.Ext(name) == ".go" || !l.Replaceable(name) {
				continue
			}
			if err := l.Write(name, text); err != nil {
				return err
			}
		}
		return nil
	})
	return written, err
}

// cause strips from a file error the name of the file, which may be a temporary one.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
