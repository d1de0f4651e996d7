package lab

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
)

const (
	gonbModule = "github.com/janpfeifer/gonb"
	toolModule = "golang.org/x/tools"

	commandPackage = "./cmd/sumlab" // which a cell or the lab's terminal may run
)

var (
	//go:embed go.sh
	goWrapper string
	//go:embed command.sh
	commandWrapper string
)

// goEnv keeps the user's own Go settings, such as a workspace, the GOROOT of another Go or a
// cross-compilation target, from reaching the kernel and its tools. Without cgo a cell
// links a fifth faster, and needs no C compiler. It gains another quarter if the library has no tables for
// debuggers, since the linker reads those even when it is told to leave them out.
var goEnv = []string{
	"GOFLAGS=-buildvcs=false -gcflags=all=-dwarf=false",
	"GOWORK=", "GOROOT=", "GOOS=", "GOARCH=", "GO111MODULE=on", "CGO_ENABLED=0",
}

// libraryEnv is goEnv for commands that work on the library alone, outside any workspace.
var libraryEnv = append(slices.Clone(goEnv), "GOWORK=off")

// A toolchain is the library, with a Go that is recent enough to build it.
type toolchain struct {
	program string // the go command
	version string // what it calls itself, such as go1.26.8
	library string // the folder of the module that cells import
	mod     *modfile.File
}

// command prepares a go command that runs in the library's folder.
func (t *toolchain) command(ctx context.Context, args ...string) *exec.Cmd {
	return t.inLibrary(ctx, t.program, args...)
}

// toolCommand prepares a go command that builds a tool. A tool is linked only once, so it gains nothing from the
// flags of cells. Without them it reuses the standard library that Go compiled when it built sumlab itself.
// The build gives way to pip, which cannot use a second core to catch up, and to the reader's cells.
func (t *toolchain) toolCommand(ctx context.Context, verb string, args ...string) *exec.Cmd {
	nicely := []string{"-n", "5", t.program, verb, "-gcflags=all=", "-ldflags=-s -w"}
	return t.inLibrary(ctx, "nice", append(nicely, args...)...)
}

// inLibrary prepares a program that runs in the library's folder.
// Go's compilers collect their garbage less often there, which shortens a first start.
func (t *toolchain) inLibrary(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := command(ctx, libraryEnv, program, args...)
	cmd.Dir, cmd.Env = t.library, append(cmd.Env, "GOGC=400")
	return cmd
}

// toolchain finds the library and its Go. That may be newer than the one on PATH, because
// from version 1.21 the go command fetches the toolchain that a module asks for.
func (l *Lab) toolchain(ctx context.Context) (*toolchain, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("notebook cells need the Go compiler on PATH: install it from https://go.dev/dl")
	}
	library, err := l.library(ctx)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(library, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t := &toolchain{program: "go", library: library}
	if t.mod, err = modfile.ParseLax(path, text, nil); err != nil {
		return nil, err
	}
	needed := "go" + t.mod.Go.Version
	need := fmt.Sprintf("notebook cells need %s or later, from https://go.dev/dl", needed)

	cmd := t.command(ctx, "env", "GOVERSION", "GOROOT")
	var complaint strings.Builder
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", need, l.failure("go", []byte(complaint.String()), err))
	}
	found, root, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	// A version may be followed by a list of experiments, and a development build has no number to compare.
	if found, _, _ = strings.Cut(found, " "); version.IsValid(found) && version.Compare(found, needed) < 0 {
		return nil, fmt.Errorf("%s: the go on PATH is %s, and did not fetch a newer one", need, found)
	}
	t.program, t.version = filepath.Join(root, "bin", "go"), found
	return t, nil
}

// buildTools returns a folder with GoNB and goimports, at the versions in the library's go.mod.
// They parse cells as the Go that built them does, so another Go builds them again.
func (l *Lab) buildTools(ctx context.Context, t *toolchain) (string, error) {
	inputs := []string{t.version}
	for _, r := range t.mod.Require {
		if r.Mod.Path == gonbModule || r.Mod.Path == toolModule {
			inputs = append(inputs, r.Mod.String())
		}
	}
	return l.ensure(ctx, "tools-"+digest(inputs...), func(dir string) error {
		l.say("Building the GoNB kernel and goimports (first start only)")
		return l.step("go", t.toolCommand(ctx, "build", "-o", dir, gonbModule, toolModule+"/cmd/goimports"))
	})
}

// commandFolder returns a folder that, once on PATH, provides the commands go and sumlab. The running
// program will not do for the second: under "go run" it is a temporary file.
func (l *Lab) commandFolder(ctx context.Context, t *toolchain) (string, error) {
	var settings []string
	for _, setting := range libraryEnv {
		settings = append(settings, quote(setting))
	}
	fill := strings.NewReplacer(
		"{{settings}}", strings.Join(settings, " "), "{{go}}", quote(t.program), "{{library}}", quote(t.library),
	).Replace
	return l.ensure(ctx, "command-"+digest(fill(goWrapper), fill(commandWrapper)), func(dir string) error {
		return errors.Join(
			os.WriteFile(filepath.Join(dir, "go"), []byte(fill(goWrapper)), 0o755),
			os.WriteFile(filepath.Join(dir, "sumlab"), []byte(fill(commandWrapper)), 0o755))
	})
}

// quote makes a text one word of a shell script.
func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// compile fills Go's build cache, so that no first cell sits silent for a minute. Go empties that cache as it
// sees fit, so this is done at every start. A package that does not compile is left for a cell to report.
func (l *Lab) compile(ctx context.Context, t *toolchain, packages ...string) error {
	return l.step("go", t.command(ctx, append([]string{"list", "-e", "-export"}, packages...)...))
}

// compileLibrary compiles the packages that cells import, with any others, and says so if that is slow.
func (l *Lab) compileLibrary(ctx context.Context, t *toolchain, others ...string) error {
	defer l.sayIfSlow("Compiling the library").Stop()
	return l.compile(ctx, t, append(others, "./sumnet/...", "./analysis/...", "./notebooks/nb/...")...)
}

// downloadModules fills Go's module cache, so that no cell needs the network.
func (l *Lab) downloadModules(ctx context.Context, t *toolchain) error {
	defer l.sayIfSlow("Downloading the library's modules").Stop()
	return l.step("go", t.command(ctx, "mod", "download"))
}

// sayIfSlow names a step that is mostly instant, unless the timer is stopped first.
func (l *Lab) sayIfSlow(step string) *time.Timer {
	return time.AfterFunc(2*time.Second, func() { l.say("%s", step) })
}
