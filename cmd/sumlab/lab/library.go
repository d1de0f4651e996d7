package lab

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/sumlab-go/sumlab"
)

// library returns the folder of the module that cells import.
func (l *Lab) library(ctx context.Context) (string, error) {
	if l.clone != "" {
		return l.clone, nil
	}
	return l.unpack(ctx, "library", sumlab.Source)
}

// unpack returns a folder in the cache that holds a copy of files.
func (l *Lab) unpack(ctx context.Context, name string, files fs.FS) (string, error) {
	contents, err := readAll(files)
	if err != nil {
		return "", err
	}
	var inputs []string
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		inputs = append(inputs, path, digest(string(contents[path])))
	}
	return l.ensure(ctx, name+"-"+digest(inputs...), func(dir string) error { return os.CopyFS(dir, files) })
}

// readAll returns the contents of every file, by its path.
func readAll(files fs.FS) (map[string][]byte, error) {
	contents := map[string][]byte{}
	return contents, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			contents[path], err = fs.ReadFile(files, path)
		}
		return err
	})
}
