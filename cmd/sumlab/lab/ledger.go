package lab

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// A ledger records the digest of each file that sumlab wrote in a folder. A file that still
// has that digest holds nobody's work, and may be replaced.
type ledger struct {
	dir     string
	digests map[string]string // by the file's name within dir, with forward slashes
	written int               // how many files have been written since the ledger was opened
}

// withLedger calls use with the ledger that dir keeps in the named file, and then saves it.
// Any other sumlab that wants a ledger of this folder waits meanwhile.
func withLedger(ctx context.Context, dir, file string, use func(*ledger) error) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// Locking the folder itself leaves no lock file in it. Some network file systems cannot
	// lock a folder, and there it is better to go on than to refuse.
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	defer func() { _ = lock.Close() }() // The system drops the lock at exit in any case.

	// With no readable ledger every file counts as the user's, which is the safe side.
	l, path := &ledger{dir: dir}, filepath.Join(dir, file)
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &l.digests) != nil || l.digests == nil {
		l.digests = map[string]string{}
	}
	useErr := use(l)
	if l.written == 0 {
		return useErr
	}
	text, err := json.MarshalIndent(l.digests, "", "  ")
	if err == nil {
		err = atomicfile.WriteFile(path, text, 0o644)
	}
	if useErr != nil {
		return useErr
	}
	return err
}

// replaceable reports whether a file is absent, or still just as sumlab wrote it.
func (l *ledger) replaceable(name string) bool {
	text, err := os.ReadFile(filepath.Join(l.dir, name))
	return errors.Is(err, fs.ErrNotExist) || err == nil && digest(string(text)) == l.digests[name]
}

// write saves a file and records it, unless the file holds that text already.
func (l *ledger) write(name string, text []byte) error {
	path, sum := filepath.Join(l.dir, name), digest(string(text))
	if l.digests[name] == sum && exists(path) && l.replaceable(name) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := atomicfile.WriteFile(path, text, 0o644); err != nil {
		return err
	}
	l.digests[name] = sum
	l.written++
	return nil
}
