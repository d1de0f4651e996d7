package lab

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// libraryScript is the file of the HTML book that holds the library as WebAssembly.
const libraryScript = "playground/library.js"

// buildPlayground compiles the library for the browser, and writes it under the folder pages.
//
// A page opened from a file may not fetch the file beside it, but it may load a script. So the
// program goes into a script as text, compressed, together with Go's own code for starting it.
func (l *Lab) buildPlayground(ctx context.Context, t *toolchain, pages string) error {
	defer time.AfterFunc(5*time.Second, func() { l.say("Compiling the playground to WebAssembly") }).Stop()
	path := filepath.Join(pages, libraryScript)
	cmd := t.command(ctx, "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./cmd/sumlab/lab/internal/webplay/wasm")
	cmd.Env = append(cmd.Env, "GOOS=js", "GOARCH=wasm")
	if err := l.step("go", cmd); err != nil {
		return fmt.Errorf("cannot compile the playground: %w", err)
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	starter, err := os.ReadFile(filepath.Join(filepath.Dir(t.program), "..", "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	var compressed bytes.Buffer
	compressor := gzip.NewWriter(&compressed)
	if _, err := compressor.Write(program); err != nil {
		return err
	}
	if err := compressor.Close(); err != nil {
		return err
	}
	library, err := json.Marshal(map[string]any{"starter": string(starter), "program": compressed.Bytes()})
	if err != nil {
		return err
	}
	return os.WriteFile(path, fmt.Appendf(nil, "globalThis.sumlabLibrary = %s;\n", library), 0o644)
}
