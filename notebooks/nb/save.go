package nb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sumlab-go/sumlab/internal/ledger"
)

// Save saves a file beside the notebook, says so, and returns the file's name. The second argument is
// a method that saves something, such as that of a figure, a table, a census or a certificate:
//
//	nb.Save("census.pdf", picture.Save)
//
// Running a notebook must never cost readers a file of their own. So Save replaces a file only if an
// earlier Save wrote it and nobody has changed it since. Otherwise it leaves that file alone and
// takes the next name that is free: census-2.pdf, census-3.pdf, and so on.
//
// It notes what it wrote in .sumlab-saved.json.
func Save(name string, save func(path string) error) string {
	saved := Must(saveSafely(name, save))
	if saved == name {
		Say("Saved %s.", saved)
	} else {
		Say("Saved %s, and left %s as it is, since it may hold your own work.", saved, name)
	}
	return saved
}

func saveSafely(name string, save func(path string) error) (string, error) {
	if name == "" || save == nil {
		return "", errors.New("nb.Save needs the name of a file and a function that saves it")
	}
	data, err := render(name, save)
	if err != nil {
		return "", err
	}
	saved, extension := name, filepath.Ext(name)
	err = ledger.With(context.Background(), filepath.Dir(name), ledger.Cells, func(l *ledger.Ledger) error {
		for n := 2; !l.Replaceable(filepath.Base(saved)) && !l.Holds(filepath.Base(saved), data); n++ {
			if _, err := os.Lstat(saved); err != nil {
				return err // No other name would fare better, as in a folder that may not be read.
			}
			saved = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
		}
		return l.Write(filepath.Base(saved), data)
	})
	return saved, err
}

// render returns what save would write under the name, by letting it write into a temporary folder.
func render(name string, save func(path string) error) ([]byte, error) {
	folder, err := os.MkdirTemp("", "sumlab-save-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }() // What is left in a temporary folder does no harm.
	draft := filepath.Join(folder, filepath.Base(name))
	if err := save(draft); err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), draft, name))
	}
	return os.ReadFile(draft)
}
