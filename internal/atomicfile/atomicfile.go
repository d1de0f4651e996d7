package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// WriteFile is like [os.WriteFile], but the data go to a temporary file that then takes the
// place of the old one, so a reader finds either the old contents or the new. Windows
// promises no such replacement, and there the file is written directly.
//
// A symbolic link stays a link, and the file that it points to is replaced. An existing
// file keeps its permissions, and a read-only one is refused. An error names path, and not
// the temporary file.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	err := write(path, data, perm)
	if err == nil {
		return nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

func write(path string, data []byte, perm fs.FileMode) error {
	entry, err := os.Lstat(path)
	if err != nil {
		return maybe.WriteFile(path, data, perm) // The file is new, or this reports why it cannot be made.
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		// A device, a pipe or a link to nothing has no contents to protect, and must not be replaced.
		return os.WriteFile(path, data, perm)
	}
	// Renaming ignores the old file's permissions, so ask first whether it may be written.
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := old.Close(); err != nil {
		return err
	}
	if entry.Mode()&fs.ModeSymlink != 0 {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	return maybe.WriteFile(path, data, perm)
}
