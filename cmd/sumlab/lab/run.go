package lab

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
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
	Unsaved  error     // why it is not saved although it ran, or nil
	Refuted  []string  // the claims that it showed with a cross
	Seconds  float64   // from starting the kernel to stopping it
	Cells    []float64 // seconds for each code cell that ran
}

// Run executes notebooks from top to bottom, each in a new kernel with no saved results,
// and calls report as each one ends. A notebook that fails is reported and not saved. The
// error is for whatever kept the notebooks from being tried, or one that ran from being saved.
func (l *Lab) Run(ctx context.Context, paths []string, options RunOptions, report func(Result)) error {
	if err := checkRun(ctx, paths, options.Out); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "sumlab-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // it is in the system's temporary folder

	j, err := l.jupyter(ctx, kernelOptions{})
	if err != nil {
		return err
	}
	if err := l.compileLibrary(ctx, j.tools, commandPackage); err != nil {
		return err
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
	var saved, unsaved []string
	for decoder := json.NewDecoder(stdout); ; {
		var run execution
		if decoder.Decode(&run) != nil {
			break // The script has ended, and Wait says how.
		}
		if run.Failure == "" {
			if run.Unsaved = l.save(ctx, run, options.Out); run.Unsaved != nil {
				unsaved = append(unsaved, run.Unsaved.Error())
			} else {
				saved = append(saved, run.Notebook)
			}
		}
		report(run.Result)
	}
	if err := cmd.Wait(); err != nil {
		return cmp.Or(ctx.Err(), l.failure("nbclient", log.Bytes(), err))
	}
	if options.Out != "" && len(saved) > 0 {
		if err := l.writeBook(ctx, j, scratch, options.Out, saved); err != nil {
			unsaved = append(unsaved, err.Error())
		}
	}
	if len(unsaved) > 0 {
		return cmp.Or(ctx.Err(), errors.New(strings.Join(unsaved, "; ")))
	}
	return nil
}

// An execution is what execute.py says about one notebook.
type execution struct {
	Result
	Source   string // the notebook as it was read
	Executed string // the notebook with its new outputs
}

// save puts an executed notebook in the book's folder, or in its own place if out is "".
func (l *Lab) save(ctx context.Context, run execution, out string) error {
	var err error
	if out == "" {
		err = saveInPlace(run.Notebook, run.Source, run.Executed)
	} else {
		err = saveInBook(ctx, out, run.Notebook, run.Source, run.Executed)
	}
	if err != nil {
		return l.rescue(filepath.Base(run.Notebook), run.Executed, err)
	}
	return nil
}

// checkRun refuses at once what would otherwise fail after minutes of work.
func checkRun(ctx context.Context, paths []string, out string) error {
	for i, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		var notebook struct{ Cells []struct{} }
		if json.Unmarshal(text, &notebook) != nil || notebook.Cells == nil {
			return fmt.Errorf("%s is not a Jupyter notebook", path)
		}
		if slices.Contains(paths[:i], path) {
			return fmt.Errorf("%s is named twice", path)
		}
		if out == "" {
			if err := checkWritable(filepath.Dir(path)); err != nil {
				return err
			}
		}
	}
	if out == "" {
		return nil
	}
	return checkBookFolder(ctx, out, paths)
}
