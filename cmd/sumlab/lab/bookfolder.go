package lab

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sumlab-go/sumlab/internal/ledger"
)

// refuseOthersFiles returns an error if any of the named files is not the book's to replace.
func refuseOthersFiles(book *ledger.Ledger, names ...string) error {
	for _, name := range names {
		if book.Replaceable(name) {
			continue
		}
		why := "sumlab did not write it"
		if book.Has(name) {
			why = "it has changed since sumlab wrote it"
		}
		return fmt.Errorf("the book would replace %s, but %s: move it, or choose another folder with --out",
			filepath.Join(book.Dir, name), why)
	}
	return nil
}

// pageOf returns the name of a notebook's page in the book.
func pageOf(notebook string) string {
	return strings.TrimSuffix(filepath.Base(notebook), filepath.Ext(notebook)) + ".html"
}

// sameFile reports whether two paths lead to one file.
func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// checkBookFolder refuses at once a folder in which the book could not be saved after minutes of work.
func checkBookFolder(ctx context.Context, dir string, notebooks []string) error {
	names, sources := []string{"index.html"}, map[string]string{}
	for _, path := range notebooks {
		page := pageOf(path)
		if strings.EqualFold(page, "index.html") {
			return fmt.Errorf("the page for %s would replace the book's index: rename it", path)
		}
		if other, taken := sources[page]; taken {
			return fmt.Errorf("%s and %s would both be saved as %s", other, path, filepath.Join(dir, page))
		}
		sources[page] = path
		names = append(names, page)
		if name := filepath.Base(path); !sameFile(path, filepath.Join(dir, name)) {
			names = append(names, name)
		}
	}
	if err := checkWritable(dir); err != nil {
		return err
	}
	return ledger.With(ctx, dir, ledger.Book, func(book *ledger.Ledger) error { return refuseOthersFiles(book, names...) })
}

// saveInBook puts the executed form of the notebook at path in the book's folder.
func saveInBook(ctx context.Context, dir, path, source, executed string) error {
	return ledger.With(ctx, dir, ledger.Book, func(book *ledger.Ledger) error {
		name := filepath.Base(path)
		if sameFile(path, filepath.Join(dir, name)) {
			return saveInPlace(path, source, executed)
		}
		if err := refuseOthersFiles(book, name); err != nil {
			return err
		}
		return book.Write(name, []byte(executed))
	})
}

// copyIntoBook copies all of files into the book's folder, or none if one would replace somebody's own.
func copyIntoBook(book *ledger.Ledger, files fs.FS) error {
	contents, err := readAll(files)
	if err != nil {
		return err
	}
	for name, text := range contents {
		if book.Holds(name, text) {
			continue // Nothing can be lost, even if the ledger has been.
		}
		if err := refuseOthersFiles(book, name); err != nil {
			return err
		}
	}
	for name, text := range contents {
		if err := book.Write(name, text); err != nil {
			return err
		}
	}
	return nil
}
