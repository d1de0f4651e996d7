package nb

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// rememberedAdvice returns a line of advice if the program is failing while it computes a
// package-level variable, and otherwise "". The kernel remembers such a variable, so every
// later cell would fail in the same way, whatever its own code.
func rememberedAdvice() string {
	callers := make([]uintptr, 256)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if frame.Function != "main.init" {
			continue
		}
		source := filepath.Join(os.Getenv(protocol.GONB_TMP_DIR_ENV), filepath.Base(frame.File))
		if name := variableAt(source, frame.Line); name != "" {
			return fmt.Sprintf("\nEvery cell computes %s again, so every cell will fail. "+
				"Mend the cell that declares it, or run: %%rm %[1]s", name)
		}
	}
	return ""
}

// variableAt names the package-level variable whose declaration holds a line of a Go file, or returns "".
func variableAt(path string, line int) string {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return ""
	}
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR {
			continue
		}
		for _, spec := range group.Specs {
			if positions.Position(spec.Pos()).Line <= line && line <= positions.Position(spec.End()).Line {
				return spec.(*ast.ValueSpec).Names[0].Name
			}
		}
	}
	return ""
}
