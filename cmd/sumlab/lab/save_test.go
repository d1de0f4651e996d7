package lab

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/sumlab-go/sumlab/internal/ledger"
)

func TestRunInPlaceKeepsEditsAndLinks(t *testing.T) {
	t.Parallel()
	l := realLab(t)
	// The first notebook edits itself as it runs.
	edited := notebook(t, l, "edited.ipynb", "# Before", "!sed -i.old 's/Befor[e]/After/' edited.ipynb; echo out''put")
	target := notebook(t, l, "elsewhere/target.ipynb", "!echo out''put")
	link := filepath.Join(l.folder, "link.ipynb")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	err := l.Run(t.Context(), []string{edited, link}, RunOptions{}, func(Result) {})
	wantError(t, err, "edited.ipynb was edited while it ran")
	_, rescued, _ := strings.Cut(err.Error(), "is kept as ")
	defer func() { _ = os.RemoveAll(filepath.Dir(rescued)) }()
	wantParts(t, read(rescued), "# Before", `"output\n"`)
	wantParts(t, read(edited), "# After")
	wantParts(t, read(target), `"output\n"`)
	if _, err := os.Readlink(link); err != nil {
		t.Errorf("the link is gone: %v", err)
	}
}

func TestAnotherRunIsNoEdit(t *testing.T) {
	const source = `{"metadata": {}, "cells": [{"source": "a\nb", "outputs": []}]}`
	path := write(t, filepath.Join(t.TempDir(), "a.ipynb"),
		`{"metadata": {"language_info": {}}, "cells": [{"source": ["a\n", "b"], "outputs": [1], "execution_count": 1}]}`)
	if err := saveInPlace(path, source, "executed"); err != nil || read(path) != "executed" {
		t.Error(err)
	}
}

func TestBookReplacesOnlyItsOwnFiles(t *testing.T) {
	l := &Lab{folder: t.TempDir(), log: io.Discard}
	paths := []string{notebook(t, l, "a.ipynb", "# A")}
	for _, name := range []string{"index.html", "a.html", "a.ipynb"} {
		out := t.TempDir()
		write(t, filepath.Join(out, name), "mine")
		wantError(t, l.Run(t.Context(), paths, RunOptions{Out: out}, nil), name+", but sumlab did not write it")
	}

	out := t.TempDir()
	pages := fstest.MapFS{"index.html": {Data: []byte("new")}, "a.html": {Data: []byte("new")}}
	copyPages := func(book *ledger.Ledger) error { return copyIntoBook(book, pages) }
	if err := ledger.With(t.Context(), out, ledger.Book, copyPages); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(out, "a.html"), "improved by hand")
	wantError(t, ledger.With(t.Context(), out, ledger.Book, copyPages), "has changed since")
}

func TestTwoRunsShareABook(t *testing.T) {
	t.Parallel()
	l := realLab(t)
	out, both := t.TempDir(), notebook(t, l, "both.ipynb", "# Both")
	var runs sync.WaitGroup
	for _, name := range []string{"one", "two"} {
		paths := []string{both, notebook(t, l, name+".ipynb", "# Chapter "+name)}
		runs.Go(func() {
			if err := l.Run(t.Context(), paths, RunOptions{Out: out}, func(Result) {}); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	wantParts(t, read(filepath.Join(out, "index.html")), "Both", "Chapter one", "Chapter two")
}
