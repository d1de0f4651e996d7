package lab

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/sumlab-go/sumlab/internal/ledger"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got error %v, want one line with %q", err, part)
	}
}

func TestOpenFindsTheClone(t *testing.T) {
	clone, elsewhere := t.TempDir(), t.TempDir()
	write(t, filepath.Join(clone, "go.mod"), "module "+modulePath)
	write(t, filepath.Join(clone, "docs", "page.md"), "")
	write(t, filepath.Join(elsewhere, "go.mod"), "module example.com/other")
	book := filepath.Join(clone, "notebooks")
	for _, c := range []struct{ here, dir, clone, folder string }{
		{clone, ".", clone, book},
		{filepath.Join(clone, "docs"), ".", clone, book},
		{clone, "docs", clone, filepath.Join(clone, "docs")},
		{clone, elsewhere, clone, elsewhere},
		{elsewhere, clone, clone, book},
		{elsewhere, ".", "", elsewhere},
	} {
		t.Chdir(c.here)
		if l := must(Open(c.dir, io.Discard)); l.clone != c.clone || l.folder != c.folder {
			t.Errorf("%+v: got clone %q and folder %q", c, l.clone, l.folder)
		}
	}
}

func TestEnsureRecoversFromAnInterruptedBuild(t *testing.T) {
	l := &Lab{cache: t.TempDir(), log: io.Discard}
	_, err := l.ensure(t.Context(), "tool", func(dir string) error {
		write(t, filepath.Join(dir, "half"), "")
		return context.Canceled
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	var builds atomic.Int32
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			dir, err := l.ensure(t.Context(), "tool", func(dir string) error {
				builds.Add(1)
				return os.WriteFile(filepath.Join(dir, "whole"), nil, 0o644)
			})
			if err != nil || exists(filepath.Join(dir, "half")) || !exists(filepath.Join(dir, "whole")) {
				t.Errorf("%s is not a finished build: %v", dir, err)
			}
		})
	}
	group.Wait()
	if builds.Load() != 1 {
		t.Errorf("built %d times", builds.Load())
	}
}

// layOut lays out a book, and returns what the reader is told.
func layOut(t *testing.T, book fs.FS, dir string) string {
	t.Helper()
	var said strings.Builder
	if err := (&Lab{folder: dir, log: &said}).layOut(book); err != nil {
		t.Fatal(err)
	}
	return said.String()
}

// The folder in testdata is what a release laid out, less the notebooks, which are large.
func TestLayOutRetiresAnEarlierBook(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/released")); err != nil {
		t.Fatal(err)
	}
	wantFiles := func(want string) {
		t.Helper()
		if got := strings.Join(must(fs.Glob(os.DirFS(dir), "[^.]*")), " "); got != want {
			t.Errorf("the folder holds %s, want %s", got, want)
		}
	}
	changed := write(t, filepath.Join(dir, "11_your_own_experiment.ipynb"), "my way to read 11_mobility.csv")
	write(t, filepath.Join(dir, "mine.ipynb"), "")
	book := fstest.MapFS{"a.ipynb": {Data: []byte("reads a.csv")}, "a.csv": {Data: []byte("1")}}
	wantParts(t, layOut(t, book, dir), "Kept 11_your_own_experiment.ipynb")
	wantFiles("11_mobility.csv 11_your_own_experiment.ipynb a.csv a.ipynb mine.ipynb")

	write(t, changed, "my way with no data")
	if said := layOut(t, fstest.MapFS{"b.ipynb": {Data: []byte("b")}}, dir); strings.Contains(said, "Kept") {
		t.Errorf("the reader is told again: %s", said)
	}
	wantFiles("11_your_own_experiment.ipynb b.ipynb mine.ipynb")
}

func TestLayOutKeepsWhatTheUserChanged(t *testing.T) {
	edition := func(text string) fstest.MapFS {
		book := fstest.MapFS{}
		for _, name := range strings.Fields("kept.ipynb changed.ipynb deleted.ipynb theirs.ipynb data/x.csv doc.go nb/x") {
			book[name] = &fstest.MapFile{Data: []byte(text)}
		}
		return book
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "theirs.ipynb"), "mine")
	wantParts(t, layOut(t, edition("first"), dir), "files written: 4")
	if said := layOut(t, edition("first"), dir); said != "" {
		t.Errorf("a second start says %q", said)
	}
	write(t, filepath.Join(dir, "changed.ipynb"), "mine")
	if err := os.Remove(filepath.Join(dir, "deleted.ipynb")); err != nil {
		t.Fatal(err)
	}
	layOut(t, edition("second"), dir)
	write(t, filepath.Join(dir, string(ledger.Notebooks)), "{broken")
	layOut(t, edition("third"), dir)
	for name, want := range map[string]string{
		"kept.ipynb": "second", "deleted.ipynb": "second", "data/x.csv": "second",
		"changed.ipynb": "mine", "theirs.ipynb": "mine",
	} {
		if got := read(filepath.Join(dir, name)); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestBadInputIsRefusedBeforeAnySetUp(t *testing.T) {
	dir := t.TempDir()
	l := &Lab{folder: dir, cache: filepath.Join(dir, "cache"), log: io.Discard}
	good := write(t, filepath.Join(dir, "a.ipynb"), `{"cells": []}`)
	run := func(out string, paths ...string) error { return l.Run(t.Context(), paths, RunOptions{Out: out}, nil) }

	_, err := l.Notebooks("missing.ipynb")
	wantError(t, err, `no notebook "missing.ipynb"`)
	wantError(t, run(dir, write(t, filepath.Join(dir, "text.ipynb"), "hello")), "not a Jupyter notebook")
	wantError(t, run(dir, good, write(t, filepath.Join(dir, "other", "a.ipynb"), read(good))), "would both be saved")
	wantError(t, run(dir, write(t, filepath.Join(dir, "index.ipynb"), read(good))), "index")
	wantError(t, run(filepath.Join(good, "book"), good), "cannot write to")

	busy := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = busy.Close() }()
	_, err = l.Serve(t.Context(), ServeOptions{Port: busy.Addr().(*net.TCPAddr).Port})
	wantError(t, err, "already in use")

	if exists(l.cache) {
		t.Error("the set-up began")
	}
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	l := &Lab{cache: t.TempDir(), log: io.Discard}
	t.Setenv("PATH", t.TempDir())
	_, err := l.jupyter(t.Context(), kernelOptions{})
	wantError(t, err, "Go compiler")
	_, err = l.python(t.Context())
	wantError(t, err, "no python3")
}

func TestAPythonWithoutVenvIsNamed(t *testing.T) {
	l := &Lab{cache: t.TempDir(), log: io.Discard}
	bin := t.TempDir()
	write(t, filepath.Join(bin, "python3"),
		"#!/bin/sh\n[ $1 = -c ] && exit\necho first line\necho ensurepip is not available\nexit 1")
	t.Setenv("PATH", bin)
	_, err := l.python(t.Context())
	wantError(t, err, "ensurepip is not available")
	wantError(t, err, "apt install python3-venv")
}
