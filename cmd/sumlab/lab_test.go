package main

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
)

func TestLabAndRunRefuseBadInput(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("SUMLAB_HOME", dir)
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = busy.Close() }()
	for _, args := range [][]string{
		{"censsu"}, {"--port=65536"}, {"--port=-1"}, {"--ip=nowhere"},
		{"lab", "new", "--port", strconv.Itoa(busy.Addr().(*net.TCPAddr).Port)},
		{"run", "missing.ipynb"}, {"run", "--jobs=-1"}, {"run", "--out=a", "--in-place"},
	} {
		if printed, status := printedBy(t, args...); status != exitBadInput || printed != "" {
			t.Errorf("%v: status %d, %q", args, status, printed)
		}
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("refused commands left %v behind: %v", left, err)
	}
}

// TestInstalledCommandRunsWithNoClone runs a cell against the source that the command carries.
func TestInstalledCommandRunsWithNoClone(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips tests that start Jupyter")
	}
	t.Chdir(t.TempDir())
	for name, c := range map[string]struct {
		parameters, status int
		says               string
	}{
		"right.ipynb": {9, exitYes, "ok    right.ipynb"},
		"wrong.ipynb": {8, exitNo, "FAIL  wrong.ipynb: code cell 1 failed"},
	} {
		source := `import "github.com/sumlab-go/sumlab/sumnet"
%%
os.Exit(len(sumnet.Figure1().Params()) - ` + strconv.Itoa(c.parameters) + `)`
		labtest.WriteNotebook(t, name, source)
		if printed, status := printedBy(t, "run", name); status != c.status || !strings.Contains(printed, c.says) {
			t.Errorf("%s: status %d, %q", name, status, printed)
		}
		if _, err := os.Stat(filepath.Join("book", name)); (err == nil) != (c.status == exitYes) {
			t.Errorf("only a notebook that ran should be saved, and for %s: %v", name, err)
		}
	}
}
