package memo

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The book would still be right if its results were not kept, but it would be many times slower.
func TestNoCachedCellOfTheBookIsDoubted(t *testing.T) {
	importDecl, magic := regexp.MustCompile(`(?m)^import (\([^)]*\)|.*)`), regexp.MustCompile(`(?m)^[%!].*`)
	p := must(listPackages("../../../..", "./sumnet/...", "./analysis/...", "./notebooks/nb/..."))
	calls := 0
	for _, path := range must(filepath.Glob("../../../[0-9][0-9]_*.ipynb")) {
		var notebook struct {
			Cells []struct {
				Type   string `json:"cell_type"`
				Source []string
			}
		}
		if err := json.Unmarshal(must(os.ReadFile(path)), &notebook); err != nil {
			t.Fatal(err)
		}
		imports, code := "package main\n", ""
		for _, cell := range notebook.Cells {
			if text := "\n" + strings.Join(cell.Source, ""); cell.Type == "code" {
				imports += strings.Join(importDecl.FindAllString(text, -1), "\n") + "\n"
				declarations, body, _ := strings.Cut(importDecl.ReplaceAllString(text, ""), "\n%%")
				code += magic.ReplaceAllString(declarations+"\nfunc _() {"+body+"\n}\n", "")
			}
		}
		dir := t.TempDir()
		write(t, dir, map[string]string{"main.go": imports + code})
		for i, line := range strings.Split(imports+code, "\n") {
			if !strings.Contains(line, "nb.Cache(") {
				continue
			}
			calls++
			c := must(readCell(filepath.Join(dir, "main.go"), i+1))
			_, err := c.code()
			if err == nil {
				_, err = c.packages(p)
			}
			if err != nil {
				t.Errorf("%s: %s: %v", filepath.Base(path), strings.TrimSpace(line), err)
			}
		}
	}
	if calls == 0 {
		t.Error("the book has no calls of nb.Cache")
	}
}
