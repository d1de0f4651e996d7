package memo

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// examine returns what the key holds of a program, given the values of its listed variables.
func examine(t *testing.T, source string, variables ...any) (string, error) {
	t.Helper()
	source = "package main\n" + source
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	before, _, _ := strings.Cut(source, "nb.Cache")
	c, err := readCell(path, 1+strings.Count(before, "\n"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := c.encode(variables); err != nil {
		t.Fatal(err)
	}
	code, err := c.code()
	return strings.Join(code, "\n"), err
}

func TestWhatIsKeptRefusedOrComputedAfresh(t *testing.T) {
	const kept, refused, afresh = "kept", "refused", "afresh"
	type holder struct {
		N    int
		PCG  rand.PCG
		List []int
		Pair [2]int
	}
	const head = `import ("github.com/sumlab-go/sumlab/analysis/descent"; "net/url"; f "flag"; "os")
		type table map[int]int
		type options = descent.Starts
		func (h *holder) bump() {}
		func (h holder) read() {}
		func run(x holder, N int) { nb.Cache(func() { `
	for body, want := range map[string]string{
		"x = holder{}":                   afresh,
		"x.N++":                          afresh,
		"x.List = append(x.List, 1)":     afresh,
		"x.Pair[0] = 1":                  afresh,
		"fill(x.Pair[:])":                afresh,
		"fill(&x.N)":                     afresh,
		"for x.N = range 3 {}":           afresh,
		"x.PCG.Uint64()":                 afresh,
		"x.bump()":                       afresh,
		"x.read()":                       kept,
		"y := x; y.N++":                  kept,
		"use(x.N, x.List[1:])":           kept,
		"use(descent.Starts{N: 5})":      kept,
		"use([]*descent.Starts{{N: 5}})": kept,
		"use(options{N: 5})":             kept,
		"use(descent.Starts{N: N})":      refused,
		"use(table{N: 5})":               refused,
		"use([]map[int]int{{N: 5}})":     refused,
		"use(table{later: 5})":           refused,
		"use(url.Values{N: nil})":        afresh,
		"use(f.Arg(0))":                  refused,
	} {
		_, err := examine(t, head+body+" }, x) }\nvar later = next()", holder{})
		got := kept
		if errors.As(err, new(Misuse)) {
			got = refused
		} else if err != nil {
			got = afresh
		}
		if got != want {
			t.Errorf("%s is %s (%v), want %s", body, got, err, want)
		}
	}
}

func TestValuesInAContextAreNotTrusted(t *testing.T) {
	const program = "func run(ctx context.Context) { nb.Cache(func() { use(ctx.%s) }, ctx) }"
	for call, trusted := range map[string]bool{"Err()": true, "Value(0)": false} {
		if _, err := examine(t, strings.Replace(program, "%s", call, 1), t.Context()); (err == nil) != trusted {
			t.Errorf("ctx.%s gives the error %v", call, err)
		}
	}
}

func TestMethodsOfAnAliasAreReached(t *testing.T) {
	code, err := examine(t, `type well struct{}
		type pit = well
		func (pit) depth() int { return 42 }
		func run() { nb.Cache(func() int { return well{}.depth() }) }`)
	if err != nil || !strings.Contains(code, "return 42") {
		t.Errorf("the key holds %q, with the error %v", code, err)
	}
}

func TestFingerprintSeesWhatAValuePointsTo(t *testing.T) {
	type job struct {
		context.Context //nolint:containedctx // Readers do this, and it once hid the other fields.
		size            int
	}
	rng, list, j := rand.New(rand.NewPCG(1, 2)), []int{2, 1}, &job{Context: t.Context()}
	variables := []any{rng, list, j}
	for name, change := range map[string]func(){
		"a draw": func() { rng.Uint64() }, "a sort": func() { slices.Sort(list) }, "a field": func() { j.size++ },
	} {
		before := Fingerprint(variables)
		if Fingerprint(variables) != before {
			t.Fatal("the fingerprint changes by itself")
		}
		if change(); Fingerprint(variables) == before {
			t.Errorf("%s leaves the fingerprint as it was", name)
		}
	}
}

// noteKeys takes every key in a literal of one of the library's types for a field.
func TestLibraryExportsNoMapType(t *testing.T) {
	check := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(filepath.ToSlash(path), "/internal/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.IsExported() {
				if _, isMap := spec.Type.(*ast.MapType); isMap {
					t.Errorf("%s exports the map type %s", path, spec.Name)
				}
			}
		}
		return nil
	}
	for _, dir := range []string{"sumnet", "analysis", "notebooks/nb"} {
		if err := filepath.WalkDir(filepath.Join("../../../..", dir), check); err != nil {
			t.Fatal(err)
		}
	}
}
