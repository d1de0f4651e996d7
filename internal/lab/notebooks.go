package lab

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sumlab-go/sumlab"
	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// ledgerName is the file in which layOut records the digest of each file that it wrote.
const ledgerName = ".sumlab.json"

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
	// With no readable ledger every file counts as the user's, which is the safe side.
	ledger, ledgerPath := map[string]string{}, filepath.Join(dir, ledgerName)
	if text, err := os.ReadFile(ledgerPath); err == nil && (json.Unmarshal(text, &ledger) != nil || ledger == nil) {
		ledger = map[string]string{}
	}
	err = fs.WalkDir(book, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "nb" {
			return fs.SkipDir
		}
		if ext := filepath.Ext(name); err != nil || entry.IsDir() || ext == ".go" || ext == ".html" {
			return err
		}
		ours, err := fs.ReadFile(book, name)
		if err != nil {
			return err
		}
		path, sum := filepath.Join(dir, name), digest(string(ours))
		theirs, err := os.ReadFile(path)
		if !errors.Is(err, fs.ErrNotExist) && (err != nil || digest(string(theirs)) != ledger[name] || ledger[name] == sum) {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		ledger[name] = sum
		written++
		return atomicfile.WriteFile(path, ours, 0o644)
	})
	if err != nil || written == 0 {
		return written, err
	}
	text, err := json.MarshalIndent(ledger, "", "  ")
	if err != nil {
		return written, err
	}
	return written, atomicfile.WriteFile(ledgerPath, text, 0o644)
}

// cause strips from a file error the name of the file, which may be a temporary one.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
