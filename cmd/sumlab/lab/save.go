package lab

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// saveInPlace replaces a notebook with its executed form, unless it has been edited since
// source was read from it.
func saveInPlace(path, source, executed string) error {
	now, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%s was moved while it ran, so it is not saved: %w", path, cause(err))
	}
	if !reflect.DeepEqual(authored(string(now)), authored(source)) {
		return fmt.Errorf("%s was edited while it ran, so the edit stays and the outputs are not saved in it", path)
	}
	return atomicfile.WriteFile(path, []byte(executed), 0o644)
}

// authored returns the part of a notebook that a person writes. It leaves out what running
// the notebook writes, so that another run of the same notebook does not count as an edit.
func authored(text string) any {
	var notebook struct {
		Metadata map[string]any
		Cells    []map[string]any
	}
	if json.Unmarshal([]byte(text), &notebook) != nil {
		return text
	}
	delete(notebook.Metadata, "language_info")
	for _, cell := range notebook.Cells {
		delete(cell, "outputs")
		delete(cell, "execution_count")
		delete(cell, "id")
		cell["source"] = joinLines(cell["source"])
	}
	return notebook
}

// joinLines returns a text of a notebook, which the format allows to be a string or a list of lines.
func joinLines(text any) string {
	if lines, ok := text.([]any); ok {
		return fmt.Sprint(lines...)
	}
	whole, _ := text.(string)
	return whole
}

// rescue keeps an executed notebook that could not be saved where it belongs, because it
// may have taken hours. It returns the reason, with the place of the copy added.
func (l *Lab) rescue(name, executed string, reason error) error {
	path := filepath.Join(l.cache, "unsaved", digest(executed), name)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || atomicfile.WriteFile(path, []byte(executed), 0o644) != nil {
		return reason
	}
	return fmt.Errorf("%w; the executed notebook is kept as %s", reason, path)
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
