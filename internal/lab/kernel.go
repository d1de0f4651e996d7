package lab

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

const (
	kernelName = "sumlab"
	gonbModule = "github.com/janpfeifer/gonb"
	toolModule = "golang.org/x/tools"
	gopls      = "golang.org/x/tools/gopls@v0.21.1"
)

//go:embed go.sh
var goWrapper string

// goEnv keeps the user's own Go settings, such as a workspace, vendoring or a
// cross-compilation target, from reaching the kernel and its tools. Without cgo a cell
// links a fifth faster, and needs no C compiler.
var goEnv = []string{"GOFLAGS=-buildvcs=false", "GOWORK=", "GOOS=", "GOARCH=", "GO111MODULE=on", "CGO_ENABLED=0"}

// kernelSpec is Jupyter's kernel.json.
type kernelSpec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
}

type kernelOptions struct {
	completion  bool // build gopls
	plainErrors bool // report errors as text and not as HTML
}

// kernel builds whatever the kernel still lacks, and returns a Jupyter data folder that
// holds its specification.
func (l *Lab) kernel(ctx context.Context, options kernelOptions) (string, error) {
	library, err := l.library(ctx)
	if err != nil {
		return "", err
	}
	if strings.Contains(library, ",") {
		return "", fmt.Errorf("GoNB cannot import from a path with a comma in it: rename %s", library)
	}
	goProgram, err := l.findGo(ctx, library)
	if err != nil {
		return "", err
	}
	goCommand := func(args ...string) *exec.Cmd {
		cmd := command(ctx, append(slices.Clone(goEnv), "GOWORK=off"), goProgram, args...)
		cmd.Dir = library
		return cmd
	}
	tools, err := l.buildTools(ctx, library, goCommand)
	if err != nil {
		return "", err
	}
	if err := l.compileLibrary(goCommand); err != nil {
		return "", err
	}
	path := []string{tools, filepath.Dir(goProgram), os.Getenv("PATH")}
	argv := []string{filepath.Join(tools, "gonb"), "-kernel", "{connection_file}", "-go_work", library}
	if options.plainErrors {
		argv = append(argv, "-raw_error")
	}
	if options.completion {
		switch dir, err := l.buildGopls(ctx, goCommand); {
		case err == nil:
			path = append([]string{dir}, path...)
		case ctx.Err() != nil:
			return "", ctx.Err()
		default:
			l.say("Going on without code completion: %v", err)
		}
	}
	env := map[string]string{}
	for _, setting := range append([]string{"SUMLAB_GO=" + goProgram, "PATH=" + strings.Join(path, ":")}, goEnv...) {
		name, value, _ := strings.Cut(setting, "=")
		env[name] = strings.ReplaceAll(value, "$", "$$") // Jupyter expands variables here
	}
	spec, err := json.MarshalIndent(kernelSpec{argv, "Go (sumlab)", "go", "message", env}, "", "  ")
	if err != nil {
		return "", err
	}
	return l.ensure(ctx, "kernel-"+digest(string(spec)), func(dir string) error {
		return writeSpec(dir, spec)
	})
}

func specPath(dataDir string) string {
	return filepath.Join(dataDir, "kernels", kernelName, "kernel.json")
}

func writeSpec(dataDir string, spec []byte) error {
	if err := os.MkdirAll(filepath.Dir(specPath(dataDir)), 0o755); err != nil {
		return err
	}
	return atomicfile.WriteFile(specPath(dataDir), spec, 0o644)
}

func checkGo() error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("notebook cells need the Go compiler on PATH: install it from https://go.dev/dl")
	}
	return nil
}

// findGo returns the go command of the toolchain that builds the library, which may be
// newer than the one on PATH.
func (l *Lab) findGo(ctx context.Context, library string) (string, error) {
	if err := checkGo(); err != nil {
		return "", err
	}
	cmd := command(ctx, []string{"GOWORK=off"}, "go", "env", "GOROOT")
	cmd.Dir = library
	var complaint strings.Builder
	cmd.Stderr = &complaint
	root, err := cmd.Output()
	if err != nil {
		return "", l.failure("go", []byte(complaint.String()), err)
	}
	return filepath.Join(strings.TrimSpace(string(root)), "bin", "go"), nil
}

// buildTools returns a folder with GoNB and goimports, at the versions in the library's
// go.mod, and the kernel's wrapper for the go command.
func (l *Lab) buildTools(ctx context.Context, library string, goCommand func(...string) *exec.Cmd) (string, error) {
	path := filepath.Join(library, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	mod, err := modfile.ParseLax(path, text, nil)
	if err != nil {
		return "", err
	}
	inputs := []string{goWrapper}
	for _, r := range mod.Require {
		if r.Mod.Path == gonbModule || r.Mod.Path == toolModule {
			inputs = append(inputs, r.Mod.String())
		}
	}
	return l.ensure(ctx, "tools-"+digest(inputs...), func(dir string) error {
		l.say("Building the GoNB kernel and goimports (first start only)")
		if err := os.WriteFile(filepath.Join(dir, "go"), []byte(goWrapper), 0o755); err != nil {
			return err
		}
		return l.step("go", goCommand("build", "-o", dir, gonbModule, toolModule+"/cmd/goimports"))
	})
}

// compileLibrary fills Go's caches, so that no first cell sits silent for a minute or
// needs the network. Go empties them as it sees fit, so this is done at every start. A
// package that does not compile is left for the cell that imports it to report.
func (l *Lab) compileLibrary(goCommand func(...string) *exec.Cmd) error {
	defer time.AfterFunc(2*time.Second, func() { l.say("Compiling the library") }).Stop()
	if err := l.step("go", goCommand("mod", "download")); err != nil {
		return err
	}
	return l.step("go", goCommand("list", "-e", "-export", "./sumnet/...", "./analysis/...", "./notebooks/..."))
}

func (l *Lab) buildGopls(ctx context.Context, goCommand func(...string) *exec.Cmd) (string, error) {
	return l.ensure(ctx, "gopls-"+digest(gopls), func(dir string) error {
		l.say("Building gopls for code completion (first start only, a minute or two)")
		cmd := goCommand("install", gopls)
		cmd.Env = append(cmd.Env, "GOBIN="+dir)
		return l.step("go", cmd)
	})
}
