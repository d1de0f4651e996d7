package memo

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

const cellImports = `package main
import (
	"archive/zip"; "context"; crypto "crypto/rand"; "fmt"; "hash/maphash"; "math"; "math/rand/v2"; old "math/rand"
	"os"; "time"
	"mine/clock"; "mine/embeds"; "mine/indirect"; "mine/odd-name"; "mine/reads"; "mine/state"
)
`

// readersModule writes a module such as a reader might keep beside a notebook, and lists it.
func readersModule(t *testing.T) (dir string, p program) {
	t.Setenv("GOWORK", "off")
	dir = t.TempDir()
	write(t, dir, map[string]string{
		"go.mod":          "module mine\ngo 1.26",
		"main.go":         cellImports,
		"clock/a.go":      `package clock; import t "time"; type T int; func (T) F() any { return t.Now() }`,
		"reads/a.go":      `package reads; import "os"; func F() { os.ReadFile("data") }`,
		"indirect/a.go":   `package indirect; import "mine/reads"; func F() { reads.F() }`,
		"odd-name/a.go":   `package dice; import "math/rand/v2"; func F() int { return rand.Int() }`,
		"state/a.go":      `package state; var scale = 1; func F() int { return scale }`,
		"embeds/a.go":     "package embeds\nimport (_ \"embed\"; \"mine/_asm\")\n//go:embed data.csv\nvar data string",
		"embeds/data.csv": "1", "embeds/notes.txt": "", "_asm/a.go": "package asm", "_asm/a.s": "", "_asm/a.h": "",
	})
	return dir, must(listPackages(dir))
}

func TestWhatMayComeFromOutsideIsComputedAfresh(t *testing.T) {
	dir, p := readersModule(t)
	doubt := func(imports, body string, held ...string) error {
		source := cellImports + imports + "\nfunc main() { reads.F(); nb.Cache(func() { " + body + " }) }"
		write(t, dir, map[string]string{"main.go": source})
		c := must(readCell(filepath.Join(dir, "main.go"), 1+strings.Count(source, "\n")))
		for _, name := range held {
			c.noteHeld(name)
		}
		_, inCell := c.code()
		_, inPackages := c.packages(p)
		return errors.Join(inCell, inPackages)
	}
	for body, want := range map[string]string{
		"fmt.Fprint(os.Stderr, math.Pi, time.Second)": "",
		"rand.New(rand.NewPCG(1, 2)).Float64()":       "",
		"old.New(old.NewSource(1))":                   "",
		"embeds.F()":                                  "",
		"rand.Float64()":                              "math/rand/v2.Float64",
		"old.Perm(3)":                                 "math/rand.Perm",
		"rand.New(rand.NewPCG(rand.Uint64(), 2))":     "rand/v2.Uint64",
		"crypto.Text()":                               "crypto/rand.Text",
		"maphash.MakeSeed()":                          "maphash",
		"time.Now()":                                  "time.Now",
		"context.WithTimeout(nil, 1)":                 "WithTimeout",
		"os.Stat(`a`)":                                "os.Stat",
		"zip.OpenReader(`a`)":                         "zip.OpenReader",
		"reads.F()":                                   "mine/reads, which uses os.ReadFile",
		"indirect.F()":                                "mine/indirect, which uses package mine/reads",
		"clock.T(0).F()":                              "time.Now",
		"dice.F()":                                    "rand/v2.Int",
		"state.F()":                                   "the variable scale",
		"result().Save(`a`)":                          "would save nothing",
	} {
		if err := doubt("", body); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the doubt %v, want %q", body, err, want)
		}
	}
	for _, imports := range []string{`import . "time"`, `import . "mine/reads"`, `import _ "mine/reads"`, `import "C"`} {
		if doubt(imports, "") == nil {
			t.Errorf("%s is trusted", imports)
		}
	}
	for _, held := range []string{"mine/clock.T", "main.box[int,mine/clock.T]", "mine/reads.F", "mine/clock.(*T).F"} {
		if doubt("", "", held) == nil {
			t.Errorf("a listed %s is trusted", held)
		}
	}
}

func TestDigestFollowsWhatIsCompiledIn(t *testing.T) {
	dir, p := readersModule(t)
	digest := func(built time.Duration) (string, error) {
		var text strings.Builder
		err := p.digest(&text, []string{"mine/embeds"}, time.Now().Add(built))
		return text.String(), err
	}
	for name, matters := range map[string]bool{
		"embeds/a.go": true, "embeds/data.csv": true, "_asm/a.s": true, "_asm/a.h": true,
		"embeds/notes.txt": false, "reads/a.go": false, "main.go": false,
	} {
		before := must(digest(time.Hour))
		write(t, dir, map[string]string{name: "changed"})
		if changed := must(digest(time.Hour)) != before; changed != matters {
			t.Errorf("an edit to %s changes the digest: %t", name, changed)
		}
	}
	if _, err := digest(-time.Hour); err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("an edit after the build gives %v", err)
	}
}
