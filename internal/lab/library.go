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
	var contents []string
	err := fs.WalkDir(sumlab.Source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := sumlab.Source.ReadFile(path)
		contents = append(contents, path, digest(string(text)))
		return err
	})
	if err != nil {
		return "", err
	}
	return l.ensure(ctx, "library-"+digest(contents...), func(dir string) error {
		return os.CopyFS(dir, sumlab.Source)
	})
}
