package memo

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"
)

// A program is the packages of a cell's program, by their import paths. The cell's own is under "main",
// without main.go, which holds the cell and is read in more detail.
type program map[string]goPackage

// A goPackage is what "go list" says of a package.
type goPackage struct {
	ImportPath, Name, Dir string
	Standard              bool
	Module                *goModule
	Imports               []string

	GoFiles, CgoFiles, SFiles, HFiles, SysoFiles, EmbedFiles []string
}

// A goModule has a version if it is released, and so can never change.
type goModule struct {
	Path, Version string
	Replace       *goModule
}

// paths returns the paths of some of the package's files.
func (pkg goPackage) paths(names ...[]string) []string {
	paths := slices.Concat(names...)
	for i, name := range paths {
		paths[i] = filepath.Join(pkg.Dir, name)
	}
	return paths
}

// listPackages asks the go command for the packages in dir and all that they import, with any further arguments.
func listPackages(dir string, args ...string) (program, error) {
	const fields = "ImportPath,Name,Dir,Standard,Module,Imports,GoFiles,CgoFiles,SFiles,HFiles,SysoFiles,EmbedFiles"
	list := exec.Command("go", append([]string{"list", "-e", "-deps", "-json=" + fields}, args...)...)
	list.Dir = dir
	out, err := list.Output()
	p := program{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var pkg goPackage
		if err = decoder.Decode(&pkg); pkg.Name == "main" {
			pkg.ImportPath = "main"
			pkg.GoFiles = slices.DeleteFunc(pkg.GoFiles, func(name string) bool { return name == "main.go" })
		}
		p[pkg.ImportPath] = pkg
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the program's packages: %w", err)
	}
	return p, nil
}

// digest writes what stands for the code of some packages and of all that they import: a released module's
// version, or else the files, embedded ones included. A file that is newer than the build may not be what is running.
func (p program) digest(to io.Writer, roots []string, built time.Time) error {
	reached := map[string]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if path := queue[0]; !reached[path] && !p[path].Standard {
			reached[path], queue = true, append(queue, p[path].Imports...)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(reached)) {
		pkg := p[path]
		if pkg.Module != nil {
			if used := cmp.Or(pkg.Module.Replace, pkg.Module); used.Version != "" {
				_, _ = fmt.Fprintln(to, path, used.Path, used.Version) // a hash never fails
				continue
			}
		}
		for _, file := range pkg.paths(pkg.GoFiles, pkg.CgoFiles, pkg.SFiles, pkg.HFiles, pkg.SysoFiles, pkg.EmbedFiles) {
			contents, err1 := os.ReadFile(file)
			info, err2 := os.Stat(file)
			if err := errors.Join(err1, err2); err != nil {
				return err
			}
			if info.ModTime().After(built) && info.ModTime().Before(time.Now()) {
				return fmt.Errorf("%s changed while the cell ran", file)
			}
			_, _ = fmt.Fprintf(to, "%s%s %x\n", path, strings.TrimPrefix(file, pkg.Dir), sha256.Sum256(contents))
		}
	}
	return nil
}

// running holds what has been found out about the running program, since a cell may call Cache in a loop.
var running struct {
	sync.Mutex
	program program
	digests map[string][]byte // by the packages that were asked for
}

// libraryDigest returns a digest of all the code that a cached function needs beyond the cell's own: Go's
// version and settings, and the packages that it uses. It is an error if they may depend on anything else.
func (c *cell) libraryDigest(mainFile string) ([]byte, error) {
	running.Lock()
	defer running.Unlock()
	written, err := sourceTime(mainFile)
	if err != nil {
		return nil, err
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil, errors.New("the program does not say how it was built")
	}
	if running.program == nil {
		tags := ""
		if i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "-tags" }); i >= 0 {
			tags = info.Settings[i].Value
		}
		if running.program, err = listPackages(filepath.Dir(mainFile), "-tags="+tags); err != nil {
			return nil, err
		}
		running.digests = map[string][]byte{}
	}
	roots, err := c.packages(running.program)
	if err != nil {
		return nil, err
	}
	asked := fmt.Sprint(roots)
	if running.digests[asked] == nil {
		digest := sha256.New()
		_, _ = fmt.Fprintln(digest, info.GoVersion, info.Settings) // a hash never fails
		if err := running.program.digest(digest, roots, written); err != nil {
			return nil, err
		}
		running.digests[asked] = digest.Sum(nil)
	}
	return running.digests[asked], nil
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
