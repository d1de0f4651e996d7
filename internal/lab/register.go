package lab

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
)

// Register adds the kernel to those of the user's own Jupyter and VS Code, and returns
// the file that it wrote. It needs no Python, and touches no kernel of another name.
func (l *Lab) Register(ctx context.Context) (string, error) {
	return l.register(ctx, kernelOptions{completion: true})
}

func (l *Lab) register(ctx context.Context, options kernelOptions) (string, error) {
	dataDir, err := jupyterDataDir()
	if err != nil {
		return "", err
	}
	if err := checkWritable(filepath.Join(dataDir, "kernels")); err != nil {
		return "", err
	}
	built, err := l.kernel(ctx, options)
	if err != nil {
		return "", err
	}
	spec, err := os.ReadFile(specPath(built))
	if err != nil {
		return "", err
	}
	return specPath(dataDir), writeSpec(dataDir, spec)
}

// jupyterDataDir returns what "jupyter --data-dir" would print.
func jupyterDataDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Jupyter"), err
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}
