package lab

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

const gopls = "golang.org/x/tools/gopls@v0.21.1"

// goplsFolder names the cache folder for gopls, which GoNB asks for completions and documentation.
func (t *toolchain) goplsFolder() string { return "gopls-" + digest(gopls, t.version) }

// buildGopls fills that folder. Nothing else depends on it, so a failure is only reported.
func (l *Lab) buildGopls(ctx context.Context, t *toolchain) {
	_, err := l.ensure(ctx, t.goplsFolder(), func(dir string) error {
		l.say("Building gopls for code completion (first start only, a minute or two)")
		cmd := t.toolCommand(ctx, "install", gopls)
		cmd.Env = append(cmd.Env, "GOBIN="+dir)
		err := l.step("go", cmd)
		if err == nil {
			l.say("Code completion is ready")
		}
		return err
	})
	if err != nil && ctx.Err() == nil {
		l.say("Going on without code completion: %v", err)
	}
}

// goplsPath returns the folders in which a kernel should look for gopls. The first may not be filled yet.
// The second has a stand-in, which hands over once it is: see python/gopls.py.
func (l *Lab) goplsPath(ctx context.Context, t *toolchain) ([]string, error) {
	built := filepath.Join(l.cache, t.goplsFolder())
	script := fmt.Sprintf("#!/bin/sh\nexec \"$SUMLAB_PYTHON\" \"$SUMLAB_SCRIPTS/gopls.py\" %s %s \"$@\"\n",
		quote(filepath.Join(built, stampName)), quote(filepath.Join(built, "gopls")))
	standIn, err := l.ensure(ctx, "stand-in-"+digest(script), func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "gopls"), []byte(script), 0o755)
	})
	return []string{built, standIn}, err
}
