package lab

import (
	"context"
	"io/fs"
	"os"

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
	var contents []string
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, path)
		contents = append(contents, path, digest(string(text)))
		return err
	})
	if err != nil {
		return "", err
	}
	return l.ensure(ctx, name+"-"+digest(contents...), func(dir string) error { return os.CopyFS(dir, files) })
}
