package lab

import (
	"context"
	"embed"
	"os/exec"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

//go:embed python/*.py python/web python/config
var scripts embed.FS

// A jupyter runs the scripts that drive Jupyter. They find the sumlab kernel, and neither
// read nor write the user's own Jupyter settings.
type jupyter struct {
	tools   *toolchain
	python  string
	scripts string
	env     []string
}

func (l *Lab) jupyter(ctx context.Context, options kernelOptions) (*jupyter, error) {
	t, err := l.toolchain(ctx) // This comes first, to fail before a minute is spent on Jupyter.
	if err != nil {
		return nil, err
	}
	var python, kernel string
	steps, stepCtx := errgroup.WithContext(ctx)
	steps.Go(func() (err error) { python, err = l.python(stepCtx); return err })
	steps.Go(func() (err error) { kernel, err = l.kernel(stepCtx, t, options); return err })
	if err := steps.Wait(); err != nil {
		return nil, err
	}
	dir, err := l.unpack(ctx, "scripts", scripts)
	if err != nil {
		return nil, err
	}
	state := filepath.Join(l.cache, "state")
	return &jupyter{t, python, filepath.Join(dir, "python"), []string{
		"SUMLAB_LIBRARY=" + t.library,
		"SUMLAB_PYTHON=" + python,
		"SUMLAB_SCRIPTS=" + filepath.Join(dir, "python"),
		"PYTHONDONTWRITEBYTECODE=", // pip has compiled nothing, so Python must keep what it compiles.
		"JUPYTER_NO_CONFIG=",
		"JUPYTER_GATEWAY_URL=",
		"JUPYTER_PATH=" + kernel,
		"JUPYTER_CONFIG_PATH=" + filepath.Join(dir, "python", "config"),
		"JUPYTER_CONFIG_DIR=" + filepath.Join(state, "config"),
		"JUPYTER_DATA_DIR=" + filepath.Join(state, "data"),
		"JUPYTER_RUNTIME_DIR=" + filepath.Join(state, "runtime"),
		"JUPYTERLAB_SETTINGS_DIR=" + filepath.Join(state, "settings"),
		"JUPYTERLAB_WORKSPACES_DIR=" + filepath.Join(state, "workspaces", digest(l.folder)),
		"IPYTHONDIR=" + filepath.Join(state, "ipython"),
	}}, nil
}

// script prepares one of the scripts. Its standard input is a pipe that closes if this
// process dies, which tells the script to stop too.
func (j *jupyter) script(ctx context.Context, name string, args ...string) (*exec.Cmd, error) {
	cmd := command(ctx, j.env, j.python, append([]string{filepath.Join(j.scripts, name)}, args...)...)
	_, err := cmd.StdinPipe()
	return cmd, err
}
