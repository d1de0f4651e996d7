package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
)

// realLab returns a lab that uses the real kernel, in a folder with a space in its name.
func realLab(t *testing.T) *Lab {
	t.Helper()
	if testing.Short() {
		t.Skip("-short skips tests that start Jupyter")
	}
	return must(Open(filepath.Join(t.TempDir(), "my notes"), t.Output()))
}

// notebook writes a notebook in the lab's folder.
func notebook(t *testing.T, l *Lab, name string, sources ...string) string {
	t.Helper()
	return labtest.WriteNotebook(t, filepath.Join(l.folder, name), sources...)
}

func run(t *testing.T, l *Lab, out string, paths ...string) (failures map[string]string) {
	t.Helper()
	failures = map[string]string{}
	report := func(r Result) { failures[r.Notebook] = r.Failure }
	if err := l.Run(t.Context(), paths, RunOptions{Out: out}, report); err != nil {
		t.Fatal(err)
	}
	return failures
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

const usesSumnet = `import "` + modulePath + `/sumnet"
%%
fmt.Println(len(sumnet.Figure1().Params()), "parameters")`

func TestRunWritesALinkedBook(t *testing.T) {
	t.Parallel()
	l := realLab(t)
	first := notebook(t, l, "1.ipynb", "# First\n\nIs $x^2 \\text{<b>}$ in [the second](2.ipynb)?", usesSumnet)
	second := notebook(t, l, "2.ipynb", "# Second", "%%\nfmt.Print(\"<script>\") // in Go")
	broken := notebook(t, l, "3.ipynb", "# Third", "var x = 1", "%%\npanic(\"wrong\" + \" sum\")")
	out := t.TempDir()

	failures := run(t, l, out, first, broken)
	wantParts(t, failures[broken], "code cell 2", "wrong sum")
	if failures[first] != "" || exists(filepath.Join(out, "3.ipynb")) {
		t.Fatalf("only the first notebook should be saved: %v", failures)
	}
	run(t, l, out, second) // a later run adds to the book
	wantParts(t, read(filepath.Join(out, "index.html")), `href="1.html"`, "<b>First</b>", "<b>Second</b>")
	wantParts(t, read(filepath.Join(out, "1.html")), "9 parameters", "<msup>", "&lt;b&gt;",
		`href="2.html">the second`, `rel="next" href="2.html"`)
	wantParts(t, read(filepath.Join(out, "2.html")), `class="c1">// in Go`, "<pre>&lt;script&gt;</pre>")
}

func TestRerunChangesNoByteAndSeesNoOldResults(t *testing.T) {
	l := realLab(t)
	t.Setenv("SUMLAB_RESULTS", t.TempDir())
	t.Setenv("GOPROXY", "off")
	path := notebook(t, l, "a.ipynb", usesSumnet,
		"%%\nfmt.Println(\"made:\", os.Mkdir(os.Getenv(\"SUMLAB_RESULTS\"), 0o700))")
	run(t, l, "", path)
	once := read(path)
	wantParts(t, once, "9 parameters", "made: <nil>")
	if failures := run(t, l, "", path); failures[path] != "" || read(path) != once {
		t.Errorf("a second run gave %v and\n%s\nafter\n%s", failures, read(path), once)
	}
}

// stubbornCell ignores every signal that it can, and writes its process number to a file.
const stubbornCell = `%%
signal.Ignore()
os.WriteFile("pid.tmp", []byte(strconv.Itoa(os.Getpid())), 0o600)
os.Rename("pid.tmp", "pid")
time.Sleep(5 * time.Minute)`

func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

func wantStubbornCellGone(t *testing.T, l *Lab) {
	t.Helper()
	pid := must(strconv.Atoi(read(filepath.Join(l.folder, "pid"))))
	if !eventually(func() bool {
		// In a container with no init, nothing collects the dead.
		state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(state), ") Z ")
	}) {
		t.Errorf("the cell is still running, as process %d", pid)
	}
}

func TestCancelledRunLeavesNoProcess(t *testing.T) {
	l := realLab(t)
	path := notebook(t, l, "a.ipynb", stubbornCell)
	must(l.jupyter(t.Context(), kernelOptions{})) // a first set-up may be slow
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		eventually(func() bool { return exists(filepath.Join(l.folder, "pid")) })
		cancel()
	}()
	if err := l.Run(ctx, []string{path}, RunOptions{}, func(Result) {}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	wantStubbornCellGone(t, l)
}
