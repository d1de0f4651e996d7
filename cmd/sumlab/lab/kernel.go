package lab

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

const kernelName = "sumlab"

// kernelSpec is Jupyter's kernel.json.
type kernelSpec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
}

type kernelOptions struct {
	completion bool // use gopls, as soon as it has been built
}

// kernel builds whatever the kernel still lacks, and returns a Jupyter data folder that
// holds its specification.
func (l *Lab) kernel(ctx context.Context, t *toolchain, options kernelOptions) (string, error) {
	if strings.Contains(t.library, ",") {
		return "", fmt.Errorf("GoNB cannot import from a path with a comma in it: rename %s", t.library)
	}
	tools, err := l.buildTools(ctx, t)
	if err != nil {
		return "", err
	}
	if err := l.downloadModules(ctx, t); err != nil {
		return "", err
	}
	commands, err := l.commandFolder(ctx, t)
	if err != nil {
		return "", err
	}
	path := []string{commands, tools, filepath.Dir(t.program), os.Getenv("PATH")}
	if options.completion {
		folders, err := l.goplsPath(ctx, t)
		if err != nil {
			return "", err
		}
		path = append(folders, path...)
	}
	// With -raw_error the compiler's messages come as text, each with its cell and line.
	argv := []string{filepath.Join(tools, "gonb"), "-kernel", "{connection_file}", "-go_work", t.library, "-raw_error"}
	env := map[string]string{}
	for _, setting := range append([]string{"PATH=" + strings.Join(path, ":")}, goEnv...) {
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
