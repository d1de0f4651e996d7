package lab

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

const modulePath = "github.com/sumlab-go/sumlab"

// A Lab is a folder of notebooks with the means to run them.
type Lab struct {
	folder string // where the notebooks are
	clone  string // the clone that cells import, or "" for the embedded source
	cache  string // where tools are built
	log    io.Writer
}

// Open returns the lab for a folder, and tells log about slow steps from then on. In a
// clone the notebooks are the clone's own; anywhere else they will be laid out in dir.
// Open changes nothing on disk.
func Open(dir string, log io.Writer) (*Lab, error) {
	folder, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	l := &Lab{folder: folder, clone: cloneAround(folder), log: log}
	if l.clone == "" {
		l.clone = cloneAround(here)
	} else if folder == here || folder == l.clone {
		l.folder = filepath.Join(l.clone, "notebooks")
	}
	home := os.Getenv("SUMLAB_HOME")
	if home == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("no cache folder (%w): set SUMLAB_HOME to one", err)
		}
		home = filepath.Join(cache, "sumlab")
	}
	l.cache, err = filepath.Abs(home)
	return l, err
}

// cloneAround returns the root of the clone that holds dir, or "" if none does.
func cloneAround(dir string) string {
	for {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil && modfile.ModulePath(text) == modulePath {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

func (l *Lab) say(format string, args ...any) {
	_, _ = fmt.Fprintf(l.log, format+"\n", args...) // set-up goes on with nobody listening
}
