package lab

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	// Every pin must install on Python 3.11.2, which Debian 12 has; soupsieve 3 does not.
	//
	//go:embed requirements.txt
	pipRequirements string

	// The pinned list needs Python 3.11, and has packages that are not built for every
	// system, such as an Intel Mac. This one lets pip choose versions that are.
	looseRequirements = "jupyterlab~=4.4\nnbconvert~=7.16\nlatex2mathml~=3.77\n"

	// pythonNames are what a Python may be called, in the order in which they are tried.
	pythonNames = []string{"python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "python3.10"}

	condaRequirements = []string{"python=3.12", "jupyterlab=4.6.4", "nbconvert-core=7.17.2", "latex2mathml=3.77.0"}
)

// hasJupyter is a Python program that succeeds if Lab and nbconvert are there and recent.
const hasJupyter = `
import psutil, sys
from importlib.metadata import version
assert sys.version_info >= (3, 10)
assert int(version("jupyterlab").split(".")[0]) >= 4 and int(version("nbconvert").split(".")[0]) >= 7`

// python returns an interpreter that has JupyterLab and nbconvert.
func (l *Lab) python(ctx context.Context) (string, error) {
	if python := usersPython(ctx); python != "" {
		return python, nil
	}
	name := "jupyter-" + digest(append([]string{pipRequirements}, condaRequirements...)...)
	dir, err := l.ensure(ctx, name, func(dir string) error {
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
		return fmt.Errorf("cannot install Jupyter, which takes Python 3.10 or later with venv and pip "+
			"(on Debian, apt install python3-venv), or micromamba: %w", pipErr)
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
	dir := filepath.Dir(jupyter)
	for _, python := range []string{filepath.Join(dir, "python3"), filepath.Join(dir, "python"), "python3", "python"} {
		if command(ctx, nil, python, "-c", hasJupyter).Run() == nil {
			return python
		}
	}
	return ""
}

// installWithPip makes a virtual environment with Jupyter in the folder "env" of dir.
func (l *Lab) installWithPip(ctx context.Context, dir string) error {
	i := slices.IndexFunc(pythonNames, func(python string) bool { return atLeast(ctx, python, 10) })
	if i < 0 {
		return errors.New("there is no python3 or python on PATH that is recent enough")
	}
	l.say("Installing a private JupyterLab with pip in %s (first start only)", dir)
	env, list := filepath.Join(dir, "env"), filepath.Join(dir, "requirements.txt")
	if err := l.step("venv", command(ctx, nil, pythonNames[i], "-m", "venv", env)); err != nil {
		return err
	}
	// Only wheels, which are packages already built, will do: building one may need a C or Rust compiler.
	install := func(requirements string) error {
		if err := os.WriteFile(list, []byte(requirements), 0o644); err != nil {
			return err
		}
		python := filepath.Join(env, "bin", "python")
		return l.step("pip", pipInstall(ctx, python, "--only-binary", ":all:", "--requirement", list))
	}
	if atLeast(ctx, pythonNames[i], 11) {
		err := install(pipRequirements)
		if err == nil || ctx.Err() != nil {
			return err
		}
		l.say("Trying other versions, because the pinned ones do not install here: %v", err)
	}
	return install(looseRequirements)
}

// atLeast reports whether python runs, and is version 3.minor or later.
func atLeast(ctx context.Context, python string, minor int) bool {
	test := fmt.Sprintf("import sys; sys.exit(sys.version_info < (3, %d))", minor)
	return command(ctx, nil, python, "-c", test).Run() == nil
}

func pipInstall(ctx context.Context, python string, args ...string) *exec.Cmd {
	install := []string{"-m", "pip", "install", "--no-input", "--disable-pip-version-check"}
	return command(ctx, []string{"PIP_USER=0", "PIP_REQUIRE_VIRTUALENV=0"}, python, append(install, args...)...)
}

func (l *Lab) installWithConda(ctx context.Context, conda, dir string) error {
	if err := emptyFolder(dir); err != nil {
		return err
	}
	l.say("Installing %s in %s (first start only)", strings.Join(condaRequirements, " "), dir)
	args := []string{"create", "--yes", "--prefix", filepath.Join(dir, "env")}
	args = append(args, "--override-channels", "--channel", "conda-forge")
	return l.step(filepath.Base(conda), command(ctx, nil, conda, append(args, condaRequirements...)...))
}
