package notebooks

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
	"github.com/sumlab-go/sumlab/notebooks/internal/exercise"
)

var runExercises = flag.Bool("exercises", false, `run each notebook's "Things to try", which is slow`)

// TestExercises checks that every "Things to try" is well formed and that its edits apply.
// With the flag -exercises it also runs them, in order, under the real kernel.
func TestExercises(t *testing.T) {
	paths, err := filepath.Glob("[0-9][0-9]_*.ipynb")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no notebooks: %v", err)
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			cells := readCells(t, path)
			checkClaimsHold(t, cells)
			exercises, err := exercise.Parse(cells)
			if err != nil {
				t.Fatal(err)
			}
			if len(exercises) == 0 {
				t.Skip("the notebook has no exercises with answers")
			}
			steps, err := exercise.Plan(cells, exercises)
			if err != nil {
				t.Fatal(err)
			}
			if *runExercises {
				checkClaimsTurn(t, exercises, steps, runSteps(t, path, exercises, steps))
			}
		})
	}
}

func readCells(t *testing.T, path string) []exercise.Cell {
	t.Helper()
	cells, err := exercise.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return cells
}

// checkClaimsHold fails the test if the outputs show a claim that does not hold.
func checkClaimsHold(t *testing.T, cells []exercise.Cell) {
	t.Helper()
	for _, cell := range cells {
		for _, claim := range cell.Refuted() {
			t.Error(claim)
		}
	}
}

// runSteps runs the steps in one kernel and returns their cells. It works in a copy of
// the book's folder, since an exercise may read the book's data or write a file.
func runSteps(t *testing.T, name string, exercises []exercise.Exercise, steps []exercise.Step) []exercise.Cell {
	t.Helper()
	dir := t.ArtifactDir()
	path := filepath.Join(dir, name)
	if err := os.CopyFS(dir, os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	var sources []string
	for _, step := range steps {
		sources = append(sources, step.Source)
	}
	labtest.WriteNotebook(t, path, sources...)
	l, err := lab.Open(".", t.Output())
	if err != nil {
		t.Fatal(err)
	}
	var result lab.Result
	if err := l.Run(t.Context(), []string{path}, lab.RunOptions{}, func(r lab.Result) { result = r }); err != nil {
		t.Fatal(err)
	}
	if result.Failure != "" {
		if ran := len(result.Cells); ran > 0 && steps[ran-1].Exercise >= 0 {
			t.Errorf("exercise %q fails", exercises[steps[ran-1].Exercise].Title)
		}
		t.Fatal(result.Failure)
	}
	t.Logf("%d cells in %.1f s", len(steps), result.Seconds)
	return readCells(t, path)
}

// checkClaimsTurn checks that an exercise makes a claim false if, and only if, its text says so.
func checkClaimsTurn(t *testing.T, exercises []exercise.Exercise, steps []exercise.Step, cells []exercise.Cell) {
	t.Helper()
	announced := map[string]bool{} // a claim may stay false through later exercises
	for n, e := range exercises {
		t.Logf("Exercise %s", e.Title)
		refutes := false
		for i, step := range steps {
			if step.Exercise != n {
				continue
			}
			if len(cells[i].Shown) > 0 {
				t.Log(strings.Join(cells[i].Shown, "\n"))
			}
			for _, claim := range cells[i].Refuted() {
				if step.Added || !e.Refutes && !announced[claim] {
					t.Errorf("exercise %q does not expect this: %s", e.Title, claim)
				}
				refutes, announced[claim] = true, true
			}
		}
		if e.Refutes && !refutes {
			t.Errorf("exercise %q says that a claim turns false, but none does", e.Title)
		}
	}
}
