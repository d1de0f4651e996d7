package lab

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
)

// python returns the interpreter of a private environment that has JupyterLab and nbconvert.
func (l *Lab) python(ctx context.Context) (string, error) {
	dir, err := l.ensure(ctx, "jupyter-"+digest(pipRequirements), func(dir string) error {
		err := l.installWithPip(ctx, dir)
		if err == nil || ctx.Err() != nil {
			return err
		}
		return fmt.Errorf("cannot install Jupyter, which takes Python 3.10 or later with venv and pip "+
			"(on Debian, apt install python3-venv): %w", err)
	})
	return filepath.Join(dir, "env", "bin", "python"), err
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
	// Python compiles a module when it is first imported, and most of these never are.
	install := func(requirements string) error {
		if err := os.WriteFile(list, []byte(requirements), 0o644); err != nil {
			return err
		}
		return l.step("pip", command(ctx, []string{"PIP_USER=0"}, filepath.Join(env, "bin", "python"), "-m", "pip",
			"install", "--no-input", "--disable-pip-version-check", "--no-compile", "--only-binary", ":all:", "-r", list))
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
