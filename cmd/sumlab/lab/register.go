package lab

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Register adds the kernel to those of the user's own Jupyter and VS Code, and returns
// the file that it wrote. It needs no Python, and touches no kernel of another name.
func (l *Lab) Register(ctx context.Context) (string, error) {
	return l.register(ctx, kernelOptions{completion: true})
}

func (l *Lab) register(ctx context.Context, options kernelOptions) (string, error) {
	dataDir, err := jupyterDataDir(runtime.GOOS)
	if err != nil {
		return "", err
	}
	if err := checkWritable(filepath.Join(dataDir, "kernels")); err != nil {
		return "", err
	}
	t, err := l.toolchain(ctx)
	if err != nil {
		return "", err
	}
	built, err := l.kernel(ctx, t, options)
	if err != nil {
		return "", err
	}
	if err := l.compileLibrary(ctx, t, commandPackage); err != nil {
		return "", err
	}
	if options.completion {
		l.buildGopls(ctx, t)
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	spec, err := os.ReadFile(specPath(built))
	if err != nil {
		return "", err
	}
	return specPath(dataDir), writeSpec(dataDir, spec)
}

// jupyterDataDir returns what "jupyter --data-dir" would print on the given system.
func jupyterDataDir(system string) (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if system != "darwin" {
		return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
	}
	// This setting moves Jupyter to the system's usual folders, which on Linux it uses in any case.
	setting, isSet := os.LookupEnv("JUPYTER_PLATFORM_DIRS")
	if isSet && !slices.Contains([]string{"no", "n", "false", "off", "0", "0.0"}, strings.ToLower(setting)) {
		return filepath.Join(home, "Library", "Application Support", "Jupyter"), err
	}
	return filepath.Join(home, "Library", "Jupyter"), err
}
