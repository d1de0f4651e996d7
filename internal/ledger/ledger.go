package ledger

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// A Writer is a part of sumlab that writes files, named by the file that holds its ledger. Each may
// replace only its own files. Otherwise laying out the notebooks could undo a result that a cell had saved.
type Writer string

// The writers.
const (
	Notebooks Writer = ".sumlab.json"       // lays out the notebooks
	Book      Writer = ".sumlab-book.json"  // writes the HTML book
	Cells     Writer = ".sumlab-saved.json" // saves files for nb.Save
)

// A Ledger is one writer's record of one folder. Names are relative to that folder, with forward slashes.
type Ledger struct {
	Dir     string
	Written int // how many files have been written since the ledger was opened

	writer  Writer
	digests map[string]string
	retired bool // whether a name has been dropped since the ledger was opened
}

// With calls use with a writer's ledger of dir, and then saves it. Any other process that wants a
// ledger of this folder waits meanwhile.
func With(ctx context.Context, dir string, writer Writer, use func(*Ledger) error) error {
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
	l, path := &Ledger{Dir: dir, writer: writer}, filepath.Join(dir, string(writer))
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &l.digests) != nil || l.digests == nil {
		l.digests = map[string]string{}
	}
	useErr := use(l)
	if l.Written == 0 && !l.retired {
		return useErr
	}
	text, err := json.MarshalIndent(l.digests, "", "  ")
	if err == nil {
		err = atomicfile.WriteFile(path, text, 0o644)
	}
	return cmp.Or(useErr, err)
}

// digest is part of the stored format, brackets and quotation marks included.
func digest(text []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "[%q]", text)))[:12]
}

// Has reports whether a file of that name was ever written.
func (l *Ledger) Has(name string) bool { return l.digests[name] != "" }

// Names lists the files that were written, in order.
func (l *Ledger) Names() []string { return slices.Sorted(maps.Keys(l.digests)) }

// Retire forgets a file, and removes it if it is still just as it was written. It reports whether a changed file stays.
func (l *Ledger) Retire(name string) (kept bool, err error) {
	// A ledger may have come with somebody else's folder, and has no say outside it.
	if kept = !filepath.IsLocal(name) || !l.Replaceable(name); !kept {
		if err := os.Remove(filepath.Join(l.Dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
	}
	delete(l.digests, name)
	l.retired = true
	return kept, nil
}

// Replaceable reports whether a file is absent, or still just as it was written.
func (l *Ledger) Replaceable(name string) bool {
	text, err := os.ReadFile(filepath.Join(l.Dir, name))
	switch {
	case err != nil:
		return errors.Is(err, fs.ErrNotExist)
	case l.writer == Cells && !l.Has(name):
		// An earlier format has a receipt for each saved file, which holds its SHA-256.
		receipt, _ := os.ReadFile(filepath.Join(l.Dir, ".sumlab-saved", name))
		return string(receipt) == fmt.Sprintf("%x\n", sha256.Sum256(text))
	}
	return digest(text) == l.digests[name]
}

// Holds reports whether a file holds the text already, so that writing it can lose nothing, whoever wrote it.
func (l *Ledger) Holds(name string, text []byte) bool {
	old, err := os.ReadFile(filepath.Join(l.Dir, name))
	return err == nil && string(old) == string(text)
}

// Write saves a file and records it. The caller has asked whether it is replaceable.
func (l *Ledger) Write(name string, text []byte) error {
	path, sum := filepath.Join(l.Dir, name), digest(text)
	if l.digests[name] == sum && l.Holds(name, text) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := atomicfile.WriteFile(path, text, 0o644); err != nil {
		return err
	}
	l.digests[name] = sum
	l.Written++
	return nil
}
