package memo

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

var library struct {
	sync.Mutex
	digest []byte
}

// libraryDigest returns a digest of all the running program's code but its main
// file: Go's version and settings, released modules by checksum, and others by their source.
func libraryDigest(mainFile string) ([]byte, error) {
	library.Lock()
	defer library.Unlock()
	if library.digest != nil {
		return library.digest, nil
	}
	written, err := sourceTime(mainFile)
	if err != nil {
		return nil, err
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil, errors.New("the program does not say how it was built")
	}
	digest := sha256.New()
	_, _ = fmt.Fprintln(digest, info.GoVersion, info.Settings) // a hash never fails
	var local []string
	for _, module := range info.Deps {
		if used := cmp.Or(module.Replace, module); used.Sum != "" {
			_, _ = fmt.Fprintln(digest, module.Path, used.Sum)
		} else {
			local = append(local, module.Path)
		}
	}
	dirs := []string{filepath.Dir(mainFile)}
	if len(local) > 0 {
		list := exec.Command("go", append([]string{"list", "-m", "-f", "{{.Dir}}"}, local...)...)
		list.Dir = dirs[0]
		out, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("cannot find the library's source: %w", err)
		}
		dirs = append(dirs, strings.Split(strings.TrimSpace(string(out)), "\n")...)
	}
	for _, dir := range dirs {
		if err := digestSource(digest, dir, mainFile, written); err != nil {
			return nil, err
		}
	}
	library.digest = digest.Sum(nil)
	return library.digest, nil
}

// sourceTime returns when the main file was written, which is just before the program was built.
func sourceTime(mainFile string) (time.Time, error) {
	program, err := os.Executable()
	if err != nil {
		return time.Time{}, err
	}
	built, err1 := os.Stat(program)
	source, err2 := os.Stat(mainFile)
	if err := errors.Join(err1, err2); err != nil {
		return time.Time{}, err
	}
	if source.ModTime().After(built.ModTime()) {
		return time.Time{}, errors.New("the cell changed while it ran")
	}
	return source.ModTime(), nil
}

// digestSource adds a module's Go files. One that is newer than the build may not be what is running.
func digestSource(digest io.Writer, dir, skip string, built time.Time) error {
	module := os.DirFS(dir)
	return fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (strings.ContainsAny(entry.Name()[:1], "._") || entry.Name() == "testdata"):
			return fs.SkipDir
		case entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") ||
			filepath.Join(dir, name) == skip:
			return nil
		}
		source, err1 := fs.ReadFile(module, name)
		info, err2 := fs.Stat(module, name)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		if info.ModTime().After(built) && info.ModTime().Before(time.Now()) {
			return fmt.Errorf("%s changed while the cell ran", name)
		}
		_, err = fmt.Fprintf(digest, "%s %x\n", name, sha256.Sum256(source))
		return err
	})
}
