package lab

import (
	"cmp"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/gofrs/flock"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
)

// hostileSettings makes Jupyter's settings for the user, the system and the Python environment
// all turn the token off and move the server. The last two are fixed folders, which a test must
// not write to, so Python is told at start-up that they are somewhere else.
func hostileSettings(t *testing.T, settings string) {
	write(t, filepath.Join(settings, "jupyter_server_config.py"),
		"c.IdentityProvider.token = ''\nc.ServerApp.base_url = '/elsewhere/'")
	write(t, filepath.Join(settings, "sitecustomize.py"), `import contextlib, os
with contextlib.suppress(ImportError):
    from jupyter_core import paths
    paths.SYSTEM_CONFIG_PATH.append(os.path.dirname(__file__))
    paths.ENV_CONFIG_PATH.append(os.path.dirname(__file__))`)
	t.Setenv("JUPYTER_CONFIG_DIR", settings)
	t.Setenv("PYTHONPATH", settings)
}

// TestReadersPaths shares one lab and one browser among the things that a newcomer does.
func TestReadersPaths(t *testing.T) {
	browser := labtest.Browser(t)
	l := realLab(t)
	finishGopls := delayGopls(t, l)
	// The server keeps the environment in which it starts. So only a subtest changes that, and the rest is parallel.
	var server *Server
	ctx, settings, noGo := t.Context(), t.TempDir(), t.TempDir()
	if !t.Run("start", func(t *testing.T) {
		hostileSettings(t, settings)
		t.Setenv("GOROOT", noGo)
		t.Setenv("JUPYTER_PLATFORM_DIRS", "1")
		t.Setenv("SHELL", "/bin/sh")
		var err error
		if server, err = l.Serve(ctx, ServeOptions{}); err != nil {
			t.Fatal(err)
		}
	}) {
		return
	}
	defer func() { _ = server.Close() }()
	var visits []func(labtest.Reader)
	try := func(name string, read func(*testing.T, labtest.Reader), cells ...string) {
		notebook(t, l, name+".ipynb", cells...)
		visits = append(visits, func(r labtest.Reader) { r.Visit(t, name, read) })
	}

	var opened string
	t.Run("token", func(t *testing.T) {
		response := must(http.Get("http://" + server.address + "/api/contents"))
		if response.Body.Close() != nil || response.StatusCode != http.StatusForbidden {
			t.Errorf("with no token the server answers %s", response.Status)
		}
		opener := write(t, filepath.Join(t.TempDir(), "opener"), "#!/bin/sh\nprintf %s \"$1\" > \"$0.address\"")
		t.Setenv("BROWSER", opener)
		if err := server.OpenBrowser(); err != nil {
			t.Fatal(err)
		}
		address := read(opener + ".address")
		if strings.Contains(address, server.token) || must(os.Stat(server.launchPage())).Mode().Perm() != 0o600 {
			t.Errorf("other users can learn the token from %s", address)
		}
		opened = address
	})
	t.Parallel()

	visits = append(visits, func(r labtest.Reader) {
		r.Visit(t, strings.TrimSuffix(must(fs.Glob(os.DirFS(l.folder), "*_the_network.ipynb"))[0], ".ipynb"), readUnrun)
	})
	const marker = "%%\nfmt.Println(\"ran\")"
	try("error", errorStopsRunAll, "%%\nx := 1\nfmt.Println(x)", "%%\nos.Exit(1)", marker, "%%\nfmt.Println(x)")
	try("early", func(t *testing.T, r labtest.Reader) { runWhileCompiling(t, r, server) }, marker)
	try("stop", stopWhileCompiling, slowToCompile, marker)
	try("restart", restartWhileBusy,
		"%%\nfmt.Println(\"asleep\")\ntime.Sleep(time.Hour)", "var leftOver = 1", "%ls\n"+marker)
	try("mistakes", mistakesGetACure, mistakenCells()...)
	try("command", func(t *testing.T, r labtest.Reader) {
		r.Run(0)
		wantParts(t, r.Output(0, "func Show("), "Yes: this set")
		followTheManual(t, r, l)
		r.Menu("File", "New")
		r.MustElementR(".lm-Menu-itemLabel", "^Terminal$").MustClick()
		r.MustElement(".xterm-screen").MustClick()
		file := filepath.Join(l.folder, "from-terminal")
		// What is typed before the terminal has connected is lost, so go on typing.
		if !eventually(func() bool {
			r.MustInsertText("[ -e from-terminal ] || (sumlab --version; go doc ./notebooks/nb) > from-terminal")
			r.KeyActions().Type(input.Enter).MustDo()
			return exists(file)
		}) || !eventually(func() bool { return strings.Contains(read(file), "func Show(") }) {
			t.Fatal("go doc did not run in a terminal beside the notebooks")
		}
		wantParts(t, read(file), "sumlab ")
	}, "!sumlab teaches --bits 3 111 112 120 200 002 012 022 221\n!go doc -all ./notebooks/nb | grep 'func Show('",
		"# See [the manual](../docs/notebooks.md#controls) and [the README](../README.md)")
	// This comes late, because each kernel that starts after it has a gopls, which reads the whole library.
	try("help", func(t *testing.T, r labtest.Reader) { shiftTab(r, finishGopls) }, usesSumnet, " ", "%%\nsumnet.Adder(3, ")

	// This comes last, because it closes the lab.
	try("blank", func(t *testing.T, r labtest.Reader) {
		r.Menu("File", "New Launcher")
		const card = `.jp-LauncherCard[data-category="Notebook"]`
		r.MustElement(card + `[title="Go (sumlab)"]`)
		if kernels := r.MustElements(card); len(kernels) != 1 {
			t.Errorf("the launcher offers %d kernels", len(kernels))
		}
		r.MustElement(card).MustClick()
		r.MustElementR(".lm-DockPanel-tabBar .lm-mod-current", "Untitled")
		// The kernel has said what it speaks.
		r.MustElement(labtest.Front + ` .cm-content[data-language="go"]`)
		for i, source := range []string{usesSumnet, stubbornCell} {
			r.Edit(i)
			r.MustInsertText(source)
			r.KeyActions().Press(input.ShiftLeft).Type(input.Enter).MustDo()
			r.Output(0, "9 parameters")
		}
		if !eventually(func() bool { return exists(filepath.Join(l.folder, "pid")) }) {
			t.Fatal("the second cell never ran")
		}
		if err := server.Close(); err != nil {
			t.Error(err)
		}
		wantStubbornCellGone(t, l)
	}, marker)

	// The address that a browser is given leads to the first notebook.
	labtest.Read(t, browser, cmp.Or(opened, server.URL("")), func(r labtest.Reader) {
		r.MustElementR(".lm-TabBar-tabLabel", firstNotebook)
		for _, visit := range visits {
			visit(r)
		}
	})
}

// delayGopls gives a lab a cache of its own, in which gopls seems to be building until finish is called.
func delayGopls(t *testing.T, l *Lab) (finish func()) {
	j := must(l.jupyter(t.Context(), kernelOptions{}))
	l.buildGopls(t.Context(), j.tools)
	built, gopls := l.cache, j.tools.goplsFolder()
	folders := []string{must(l.buildTools(t.Context(), j.tools)), filepath.Join(j.python, "../../..")}
	l.cache = t.TempDir()
	link := func(name string) {
		if err := os.Symlink(filepath.Join(built, name), filepath.Join(l.cache, name)); err != nil {
			panic(err)
		}
	}
	for _, folder := range folders {
		link(filepath.Base(folder))
	}
	link(portLock)
	building := flock.New(filepath.Join(l.cache, gopls+".lock"))
	must(building.TryLock())
	t.Cleanup(func() { _ = building.Close() })
	return func() { link(gopls) }
}

// followTheManual goes from a notebook to a section of the manual, and from the README to a notebook.
func followTheManual(t *testing.T, r labtest.Reader, l *Lab) {
	r.MustElementR(labtest.Front+" a", "the manual").MustClick()
	r.MustElementR(".jp-MarkdownViewer h2", "^Controls").MustWait(`() => this.closest(".jp-MarkdownViewer").scrollTop +
		this.parentElement.scrollTop > 0 && this.getBoundingClientRect().bottom < innerHeight`)
	r.Open("command.ipynb")
	r.MustElementR(labtest.Front+" a", "the README").MustClick()
	r.MustElementR(".lm-DockPanel-tabBar .lm-mod-current", "README")
	link := r.MustElement(`.jp-MainAreaWidget:not(.lm-mod-hidden) .jp-MarkdownViewer a[href*=".ipynb?"]`)
	name := filepath.Base(must(url.Parse(*link.MustAttribute("href"))).Path)
	labtest.InView(link).MustClick()
	r.MustElement(`.lm-DockPanel-tabBar .lm-mod-current[title*="Path: ` + name + `"]`)
	if exists(filepath.Join(l.folder, "docs")) {
		t.Error("reading the manual left a folder among the notebooks")
	}
}

// TestACloneKeepsItsBook renames notebooks in a clone, whose command would not compile without those of the book.
func TestACloneKeepsItsBook(t *testing.T) {
	t.Parallel()
	l := realLab(t)
	l.clone = t.TempDir()
	l.folder = filepath.Join(l.clone, "notebooks")
	// This clone has only the files that setting up reads, and so nothing to compile.
	for _, name := range []string{"go.mod", "go.sum", "embed.go", "notebooks/" + firstNotebook} {
		write(t, filepath.Join(l.clone, name), read("../../../"+name))
	}
	notebook(t, l, "mine.ipynb")
	server := must(l.Serve(t.Context(), ServeOptions{NoCompletion: true}))
	defer func() { _ = server.Close() }()
	for name, want := range map[string]int{firstNotebook: http.StatusForbidden, "mine.ipynb": http.StatusOK} {
		address, body := server.url("api/contents/"+name), strings.NewReader(`{"path": "renamed.ipynb"}`)
		response := must(http.DefaultClient.Do(must(http.NewRequest(http.MethodPatch, address, body))))
		if response.Body.Close() != nil || response.StatusCode != want {
			t.Errorf("renaming %s gives %s", name, response.Status)
		}
	}
}

func TestLabsThatStartTogetherGetAPortEach(t *testing.T) {
	t.Parallel()
	var labs sync.WaitGroup
	for _, l := range []*Lab{realLab(t), realLab(t)} {
		labs.Go(func() {
			if server, err := l.Serve(t.Context(), ServeOptions{NoCompletion: true}); err != nil {
				t.Error(err)
			} else {
				t.Cleanup(func() { _ = server.Close() })
			}
		})
	}
	labs.Wait()
}

// JupyterLab strips what it does not trust from a notebook that the reader has not yet run.
// Pictures, their text alternatives and the folded answers must all survive that.
func readUnrun(t *testing.T, r labtest.Reader) {
	picture := labtest.InView(r.MustElement(labtest.Front + " .jp-OutputArea img")).MustWaitLoad()
	alt, width := picture.MustProperty("alt").Str(), picture.MustProperty("naturalWidth").Int()
	if !strings.Contains(alt, "feed-forward network") || width == 0 {
		t.Errorf("the first picture is %d dots wide, and its text alternative is %q", width, alt)
	}
	answer := labtest.InView(r.MustElement(labtest.Front + " .jp-MarkdownOutput details"))
	folded := answer.MustText()
	answer.MustElement("summary").MustClick()
	if open := answer.MustText(); folded != "Answer" || len(open) <= len(folded) {
		t.Errorf("the first answer reads %q, and after a click %q", folded, open)
	}
}

func errorStopsRunAll(t *testing.T, r labtest.Reader) {
	r.Menu("Run", "Run All Cells")
	r.Output(1, "exit status 1")
	r.AwaitIdle()
	if failed, next := r.Output(1, ""), r.Output(2, ""); failed != "exit status 1" || next != "" {
		t.Errorf("the failed cell shows %q, and the next one %q", failed, next)
	}
	r.Run(3)
	wantParts(t, r.Output(3, "Declare it above %%"), "undefined: x", "var x")
	r.AwaitIdle()
	r.Run(2)
	r.Output(2, "ran")
}

// runWhileCompiling runs a cell as on a first start, when the lab is open before the library is compiled.
func runWhileCompiling(t *testing.T, r labtest.Reader, server *Server) {
	const notice = "still compiling"
	flag := write(t, server.compilingFlag(), "")
	defer func() { _ = os.Remove(flag) }()
	r.Run(0)
	r.Output(0, notice)
	r.Menu("Kernel", "Interrupt Kernel")
	r.Output(0, "Interrupted.")
	r.AwaitIdle()
	r.Run(0)
	r.Output(0, notice)
	if err := os.Remove(flag); err != nil {
		t.Fatal(err)
	}
	if shown := r.Output(0, "ran"); shown != "ran" {
		t.Errorf("after its wait the cell shows %q", shown)
	}
}

// slowToCompile has the go command call a script in place of the linker, and that script takes minutes.
const slowToCompile = `!*printf '#!/bin/sh\ncase "$1" in */link) sleep 600;; esac\nexec "$@"' >slow
!*chmod +x slow
%goflags -toolexec=./slow
%%
fmt.Println("too late")`

// restartWhileBusy restarts the kernel with one cell running and one waiting. Neither may hold up or reach the new one.
func restartWhileBusy(t *testing.T, r labtest.Reader) {
	r.Menu("Run", "Run All Cells")
	r.Output(0, "asleep")
	restart(r)
	r.Run(2)
	if remembered := r.Output(2, "ran"); strings.Contains(remembered, "leftOver") {
		t.Errorf("the new kernel ran a cell that was meant for the old: %s", remembered)
	}
}

func restart(r labtest.Reader) {
	r.Menu("Kernel", "Restart Kernel…")
	r.MustElement(".jp-Dialog .jp-mod-accept").MustClick()
	r.AwaitIdle()
	r.AwaitKernel()
}

func stopWhileCompiling(t *testing.T, r labtest.Reader) {
	r.Menu("Run", "Run All Cells")
	r.Output(0, "toolexec")
	r.Menu("Kernel", "Interrupt Kernel")
	r.Output(0, "Interrupted.")
	r.AwaitIdle()
	if stopped, next := r.Output(0, ""), r.Output(1, ""); strings.Contains(stopped, "too late") || next != "" {
		t.Errorf("the interrupted cell shows %q, and the next one %q", stopped, next)
	}
}

func shiftTab(r labtest.Reader, finishGopls func()) {
	ask := func(cell int) {
		r.Edit(cell)
		r.MustEval(`() => document.querySelector(".jp-Tooltip")?.remove()`)
		r.KeyActions().Press(input.ShiftLeft).Type(input.Tab).MustDo()
	}
	r.Run(0)
	r.Output(0, "9 parameters")
	ask(2)
	r.MustElementR(".jp-Tooltip", "still building code completion")
	r.KeyActions().Type(input.Escape).MustDo()
	finishGopls() // The kernel that is already running must take it up.
	r.Edit(1)
	r.MustInsertText("(")
	ask(1) // There is no name here to ask about, and GoNB would look for one for ever.
	for help := ""; !strings.Contains(help, "func sumnet.Adder"); {
		ask(2)
		help = r.MustElement(".jp-Tooltip").MustText()
		if strings.Contains(help, "gopls") {
			panic(help)
		}
		r.KeyActions().Type(input.Escape).MustDo()
	}
	r.Replace(1, "%%\nsumnet.Figur")
	r.KeyActions().Type(input.Tab).MustDo()
	r.MustElementR(labtest.Front+" .cm-line, .jp-Completer-item", `^(sumnet\.)?Figure1$`)
}
