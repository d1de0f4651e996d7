package labtest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Imports begins a first cell. The kernel drops those that a cell does not use.
const Imports = `import (
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/sumlab-go/sumlab/analysis/figure"
	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/notebooks/nb"
	"github.com/sumlab-go/sumlab/sumnet"
)
`

// WriteNotebook saves cells as a notebook for sumlab's kernel, and returns its path.
// Cells that begin with "#" are Markdown.
func WriteNotebook(t *testing.T, path string, sources ...string) string {
	t.Helper()
	type object = map[string]any
	cells := []object{}
	for i, source := range sources {
		cell := object{"id": strconv.Itoa(i), "cell_type": "markdown", "metadata": object{}, "source": source}
		if !strings.HasPrefix(source, "#") {
			cell["cell_type"], cell["outputs"], cell["execution_count"] = "code", []any{}, nil
		}
		cells = append(cells, cell)
	}
	metadata := object{"kernelspec": object{"name": "sumlab", "display_name": "Go (sumlab)", "language": "go"}}
	text, err := json.Marshal(object{"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = os.WriteFile(path, text, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}
