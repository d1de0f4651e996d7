package memo

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"time"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

const (
	suffix   = ".result"
	lifetime = 30 * 24 * time.Hour // since last use
)

// A Store is a folder of results. An entry appears whole or not at all, so any
// number of processes may share the folder, and may be killed at any time.
type Store string

func (s Store) path(key string) string { return filepath.Join(string(s), key+suffix) }

// checksum ties the data to its key and its type.
func checksum(key string, value any, data []byte) []byte {
	digest := sha256.New()
	_, _ = fmt.Fprintf(digest, "%s %T %s", key, value, data) // a hash never fails
	return digest.Sum(nil)
}

// Load fills the zero value that into points to, and reports whether there was a sound entry.
func (s Store) Load(key string, into any) bool {
	file, err := os.ReadFile(s.path(key))
	if err != nil || len(file) < sha256.Size || !bytes.Equal(file[:sha256.Size], checksum(key, into, file[sha256.Size:])) {
		return false
	}
	(&decoder{in: file[sha256.Size:]}).decode(reflect.ValueOf(into).Elem())
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now()) // at worst it is computed again a month from now
	return true
}

// Save keeps the value that from points to, and drops entries long unused.
func (s Store) Save(key string, from any) error {
	e := encoder{seen: map[reference]int{}}
	if err := e.encode(reflect.ValueOf(from).Elem()); err != nil {
		return fmt.Errorf("it holds %w, and only data can be kept", err)
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	s.prune()
	return atomicfile.WriteFile(s.path(key), append(checksum(key, from, e.out), e.out...), 0o600)
}

// prune removes old entries, and what killed writers left. What it cannot remove does no harm.
func (s Store) prune() {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && entryName.MatchString(entry.Name()) && time.Since(info.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(string(s), entry.Name()))
		}
	}
}

var entryName = regexp.MustCompile(`^\.?[0-9a-f]{64}\` + suffix + `\d*$`)
