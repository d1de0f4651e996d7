package lab

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// stampName is the file that marks a cache folder as built.
const stampName = ".complete"

// digest returns a short name for some texts.
func digest(texts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", texts)))[:12]
}

// ensure returns the cache folder of that name, calling build to fill it unless an
// earlier call saw build succeed. What an interrupted build left is thrown away, and of
// two processes that ask at once, one builds while the other waits.
//
// The folder is built where it stays, because a Python environment cannot be moved.
func (l *Lab) ensure(ctx context.Context, name string, build func(dir string) error) (string, error) {
	dir := filepath.Join(l.cache, name)
	stamp := filepath.Join(dir, stampName)
	if exists(stamp) {
		return dir, nil
	}
	if err := os.MkdirAll(l.cache, 0o755); err != nil {
		return "", fmt.Errorf("cannot make the cache folder (%w): set SUMLAB_HOME to a folder that you can write to", err)
	}
	lock := flock.New(dir + ".lock")
	defer func() { _ = lock.Close() }() // the system drops the lock at exit in any case
	locked, err := lock.TryLock()
	if err == nil && !locked {
		l.say("Waiting for another sumlab, which is setting up %s", dir)
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return "", err
	}
	if exists(stamp) {
		return dir, nil
	}
	if err := emptyFolder(dir); err != nil {
		return "", err
	}
	if err := build(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(stamp, nil, 0o644)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func emptyFolder(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}
