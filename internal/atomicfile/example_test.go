package atomicfile_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

func ExampleWriteFile() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "result.txt")
	_ = atomicfile.WriteFile(path, []byte("old"), 0o644)
	_ = atomicfile.WriteFile(path, []byte("new"), 0o644) // A crash during this call would leave "old".
	text, _ := os.ReadFile(path)
	fmt.Println(string(text))
	// Output: new
}
