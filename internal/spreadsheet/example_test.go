package spreadsheet_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/sumlab-go/sumlab/internal/spreadsheet"
)

// A negative number stays a number, but text that looks like a formula is guarded.
func ExampleSave() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "table.csv")
	_ = spreadsheet.Save(path, [][]any{{-0.5, nil, "=6+2"}})
	text, _ := os.ReadFile(path)
	fmt.Print(string(text))
	// Output: -0.5,,'=6+2
}
