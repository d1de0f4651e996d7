package lab

import (
	"context"
	"errors"
	"io"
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
	if written := must(layOut(edition("first"), dir)); written != 4 {
		t.Errorf("wrote %d files, want 4", written)
	}
	if written := must(layOut(edition("first"), dir)); written != 0 {
		t.Errorf("wrote %d files again", written)
	}
	write(t, filepath.Join(dir, "changed.ipynb"), "mine")
	if err := os.Remove(filepath.Join(dir, "deleted.ipynb")); err != nil {
		t.Fatal(err)
	}
	must(layOut(edition("second"), dir))
	write(t, filepath.Join(dir, string(ledger.Notebooks)), "{broken")
	must(layOut(edition("third"), dir))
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
