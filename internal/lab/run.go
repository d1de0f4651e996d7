package lab

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// RunOptions say how to run notebooks.
type RunOptions struct {
	Out  string // the folder for the executed notebooks and their HTML; "" saves each in place
	Jobs int    // how many to run at once; 0 means one for each core
}

// A Result is what became of one notebook.
type Result struct {
	Notebook string    // its path
	Failure  string    // the cell that failed and what it said, or ""
	Seconds  float64   // from starting the kernel to stopping it
	Cells    []float64 // seconds for each code cell that ran
}

// Run executes notebooks from top to bottom, each in a new kernel with no saved results,
// and calls report as each one ends. A notebook that fails is reported and not saved; the
// error is for whatever kept the notebooks from being tried.
func (l *Lab) Run(ctx context.Context, paths []string, options RunOptions, report func(Result)) error {
	targets, err := chooseTargets(paths, options.Out)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "sumlab-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // it is in the system's temporary folder

	j, err := l.jupyter(ctx, kernelOptions{plainErrors: true})
	if err != nil {
		return err
	}
	if options.Out != "" {
		if err := l.addFormulas(ctx, j); err != nil {
			return err
		}
	}
	jobs := cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))
	cmd, err := j.script(ctx, "execute.py", append([]string{scratch, strconv.Itoa(jobs)}, paths...)...)
	if err != nil {
		return err
	}
	var log bytes.Buffer
	cmd.Stderr = &log
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	var saved []string
	var saveErr error
	for decoder := json.NewDecoder(stdout); ; {
		var message struct {
			Result
			Executed string
		}
		if decoder.Decode(&message) != nil {
			break // the script has ended, and Wait says how
		}
		if message.Failure == "" {
			saveErr = cmp.Or(saveErr, atomicfile.WriteFile(targets[message.Notebook], []byte(message.Executed), 0o644))
			saved = append(saved, filepath.Base(message.Notebook))
		}
		report(message.Result)
	}
	if err := cmd.Wait(); err != nil {
		return cmp.Or(ctx.Err(), l.failure("nbclient", log.Bytes(), err))
	}
	if saveErr != nil || options.Out == "" {
		return saveErr
	}
	return l.writeBook(ctx, j, options.Out, saved)
}

// chooseTargets says where each notebook will be saved. It refuses at once what would
// otherwise fail after minutes of work.
func chooseTargets(paths []string, out string) (map[string]string, error) {
	targets, sources := map[string]string{}, map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var notebook struct{ Cells []struct{} }
		if json.Unmarshal(text, &notebook) != nil || notebook.Cells == nil {
			return nil, fmt.Errorf("%s is not a Jupyter notebook", path)
		}
		target := filepath.Join(cmp.Or(out, filepath.Dir(path)), filepath.Base(path))
		if out != "" && filepath.Base(path) == "index.ipynb" {
			return nil, fmt.Errorf("the page for %s would replace the book's index: rename it", path)
		}
		if other, taken := sources[target]; taken {
			return nil, fmt.Errorf("%s and %s would both be saved as %s", other, path, target)
		}
		targets[path], sources[target] = target, path
	}
	for target := range sources {
		if err := checkWritable(filepath.Dir(target)); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// checkWritable makes dir if need be, and tries writing to it.
func checkWritable(dir string) error {
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		var probe string
		if probe, err = os.MkdirTemp(dir, ".sumlab-"); err == nil {
			return os.Remove(probe)
		}
	}
	return fmt.Errorf("cannot write to %s: %w", dir, cause(err))
}
