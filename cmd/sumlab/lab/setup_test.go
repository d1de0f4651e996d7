package lab

import (
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sumlab-go/sumlab"
)

func TestAnOldGoIsNamed(t *testing.T) {
	l := must(Open(".", io.Discard))
	l.cache = t.TempDir()
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	for script, says := range map[string]string{
		"echo go1.19.8; echo /old":                     "the go on PATH is go1.19.8",
		"echo go1.25.1 X:simd; echo /old":              "the go on PATH is go1.25.1",
		"echo go: toolchain not available >&2; exit 1": "toolchain not available",
	} {
		write(t, filepath.Join(bin, "go"), "#!/bin/sh\n"+script)
		_, err := l.toolchain(t.Context())
		wantError(t, err, says)
		wantError(t, err, "need go1.26")
	}
}

func TestAnotherGoBuildsTheToolsAgain(t *testing.T) {
	l := must(Open(".", io.Discard))
	l.cache = t.TempDir()
	root := t.TempDir()
	t.Setenv("PATH", filepath.Join(root, "bin")+":"+os.Getenv("PATH"))
	for _, version := range []string{"go1.99.1", "go1.99.1", "go1.99.2"} {
		write(t, filepath.Join(root, "bin", "go"), "#!/bin/sh\necho $1 >>$0.log; echo "+version+"; echo "+root)
		tools := must(l.toolchain(t.Context()))
		must(l.buildTools(t.Context(), tools))
		l.buildGopls(t.Context(), tools)
	}
	const want = "env build install env env build install"
	if got := strings.Join(strings.Fields(read(filepath.Join(root, "bin", "go.log"))), " "); got != want {
		t.Errorf("go was asked to %s, want %s", got, want)
	}
}

func TestOnlyASlowStepIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // The clock is simulated.
		var log strings.Builder
		l := &Lab{log: &log}
		for step, lasts := range map[string]time.Duration{"Quick": time.Second, "Slow": time.Minute} {
			notice := l.sayIfSlow(step)
			time.Sleep(lasts)
			notice.Stop()
		}
		time.Sleep(time.Hour)
		if synctest.Wait(); log.String() != "Slow\n" {
			t.Errorf("the lab said %q", log.String())
		}
	})
}

// This Python is called "python", and like that of an Intel Mac it finds no wheels for the pinned versions.
func TestPipFallsBackFromThePins(t *testing.T) {
	l := &Lab{cache: t.TempDir(), log: io.Discard}
	bin := t.TempDir()
	write(t, filepath.Join(bin, "python"), `#!/bin/sh
PATH=/usr/bin:/bin
for last; do :; done
case "$2" in
venv) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;;
pip) ! grep -q == "$last" && cp "$last" "$0.installed" ;;
esac`)
	t.Setenv("PATH", bin)
	if installed := read(must(l.python(t.Context())) + ".installed"); installed != looseRequirements {
		t.Errorf("pip installed %q", installed)
	}
}

func TestJupyterDataDir(t *testing.T) {
	t.Setenv("HOME", "/home/a")
	t.Setenv("JUPYTER_DATA_DIR", "")
	t.Setenv("XDG_DATA_HOME", "")
	for _, c := range [][3]string{
		{"linux", "1", "/home/a/.local/share/jupyter"},
		{"darwin", "Off", "/home/a/Library/Jupyter"},
		{"darwin", "1", "/home/a/Library/Application Support/Jupyter"},
	} {
		t.Setenv("JUPYTER_PLATFORM_DIRS", c[1])
		if got := must(jupyterDataDir(c[0])); got != c[2] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

// TestEmbeddedSourceIsWholeAndNoMore builds the command from the source that it carries, after
// a reader has saved files among the notebooks.
func TestEmbeddedSourceIsWholeAndNoMore(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, sumlab.Source); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"Bob's notes.ipynb", "03_Bob's.ipynb", "04_local_minima-Bob.ipynb", "data/Bob.csv"} {
		write(t, filepath.Join(dir, "notebooks", name), "")
	}
	list := exec.Command("go", "list", "-deps", "-f", "{{.EmbedFiles}}", "./cmd/sumlab", "./notebooks/nb")
	list.Dir = dir
	embedded, err := list.CombinedOutput()
	if err != nil || strings.Contains(string(embedded), "Bob") {
		t.Errorf("%v: %s", err, embedded)
	}
	opening := must(fs.ReadFile(sumlab.Source, "notebooks/"+firstNotebook))
	for _, link := range regexp.MustCompile(`\((\w+\.ipynb)`).FindAllSubmatch(opening, -1) {
		if _, err := fs.Stat(sumlab.Source, "notebooks/"+string(link[1])); err != nil {
			t.Errorf("the book links to %s, which embed.go does not name", link[1])
		}
	}
}
