package lab

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	//go:embed requirements.txt
	pipRequirements string

	condaRequirements = []string{"python=3.12", "jupyterlab=4.6", "nbconvert-core=7.17"}
)

// hasJupyter is a Python program that succeeds if Lab and nbconvert are there and recent.
const hasJupyter = `
from importlib.metadata import version
assert int(version("jupyterlab").split(".")[0]) >= 4 and int(version("nbconvert").split(".")[0]) >= 7`

// python returns an interpreter that has JupyterLab and nbconvert.
func (l *Lab) python(ctx context.Context) (string, error) {
	if python := usersPython(ctx); python != "" {
		return python, nil
	}
	dir, err := l.ensure(ctx, "jupyter-"+digest(append([]string{pipRequirements}, condaRequirements...)...), func(dir string) error {
		pipErr := l.installWithPip(ctx, dir)
		if pipErr == nil || ctx.Err() != nil {
			return pipErr
		}
		for _, name := range []string{"micromamba", "mamba", "conda"} {
			if conda, err := exec.LookPath(name); err == nil {
				l.say("Trying %s, because pip cannot serve: %v", name, pipErr)
				return l.installWithConda(ctx, conda, dir)
			}
		}
		return fmt.Errorf("cannot install Jupyter, which takes Python 3.11 or later with venv and pip (on Debian, apt install python3-venv), or micromamba: %w", pipErr)
	})
	return filepath.Join(dir, "env", "bin", "python"), err
}

// usersPython returns the interpreter behind the jupyter on PATH, or "" if that will not do.
func usersPython(ctx context.Context) string {
	jupyter, err := exec.LookPath("jupyter")
	if err != nil {
		return ""
	}
	if jupyter, err = filepath.EvalSymlinks(jupyter); err != nil {
		return ""
	}
	// Environments keep the two side by side; "pip install --user" does not.
	for _, python := range []string{filepath.Join(filepath.Dir(jupyter), "python3"), "python3"} {
		if command(ctx, nil, python, "-c", hasJupyter).Run() == nil {
			return python
		}
	}
	return ""
}

func (l *Lab) installWithPip(ctx context.Context, dir string) error {
	python, err := exec.LookPath("python3")
	if err != nil {
		return errors.New("there is no python3 on PATH")
	}
	l.say("Installing a private JupyterLab with pip in %s (first start only)", dir)
	env, list := filepath.Join(dir, "env"), filepath.Join(dir, "requirements.txt")
	if err := os.WriteFile(list, []byte(pipRequirements), 0o644); err != nil {
		return err
	}
	if err := l.step(command(ctx, nil, python, "-m", "venv", env)); err != nil {
		return err
	}
	return l.step(command(ctx, []string{"PIP_USER=0"}, filepath.Join(env, "bin", "python"),
		"-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--requirement", list))
}

func (l *Lab) installWithConda(ctx context.Context, conda, dir string) error {
	if err := emptyFolder(dir); err != nil {
		return err
	}
	l.say("Installing %s in %s (first start only)", strings.Join(condaRequirements, " "), dir)
	args := []string{"create", "--yes", "--prefix", filepath.Join(dir, "env"), "--override-channels", "--channel", "conda-forge"}
	return l.step(command(ctx, nil, conda, append(args, condaRequirements...)...))
}

// jupyter prepares a Python command that finds the sumlab kernel, and that neither reads
// nor writes the user's own Jupyter settings.
func (l *Lab) jupyter(ctx context.Context, interactive bool, args ...string) (*exec.Cmd, error) {
	python, err := l.python(ctx)
	if err != nil {
		return nil, err
	}
	kernel, err := l.kernel(ctx, interactive)
	if err != nil {
		return nil, err
	}
	state := filepath.Join(l.cache, "state")
	return command(ctx, []string{
		"JUPYTER_PATH=" + kernel,
		"JUPYTER_CONFIG_DIR=" + filepath.Join(state, "config"),
		"JUPYTER_DATA_DIR=" + filepath.Join(state, "data"),
		"JUPYTER_RUNTIME_DIR=" + filepath.Join(state, "runtime"),
		"IPYTHONDIR=" + filepath.Join(state, "ipython"),
		"PYTHONSAFEPATH=1", // a reader's json.py beside the notebooks is not Python's json
	}, python, args...), nil
}
