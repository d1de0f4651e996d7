package memo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const sample = `package main

import (
	"math"
	rand "math/rand/v2"
)

const (
	first = iota
	second
)
const starts = 100

var (
	seed    = 1
	energy  = nb.Must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-3)))
	weights = []float64{1, 2}
	unused  = 5
)

type well struct{ unused float64 }

func (w *well) depth() float64 { return math.Sqrt(2) }

func helper() float64 { return (&well{unused: 1}).depth() + rand.Float64() }

func result(scale float64) float64 {
	const local = 7
	return nb.Cache(func() float64 {
		return use(helper(), starts, second, seed, energy, local, scale, weights)
	}, scale, weights)
}

func main() { show(result(1)) }
`

// codeAfter returns what the key holds of the program, after an edit.
func codeAfter(t *testing.T, old, edited string) ([]string, error) {
	t.Helper()
	if !strings.Contains(sample, old) {
		t.Fatalf("the program has no %q", old)
	}
	source, path := strings.Replace(sample, old, edited, 1), filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := readCell(path, 1+strings.Count(source[:strings.Index(source, "nb.Cache")], "\n"))
	if err != nil {
		return nil, err
	}
	return c.code()
}

func TestKeyFollowsWhatTheFunctionReaches(t *testing.T) {
	original, err := codeAfter(t, "", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		old, edited string
		matters     bool
	}{
		{"starts = 100", "starts = 101", true},
		{"seed    = 1", "seed = 2", true},
		{"{1, 2}", "{1, 3}", true},
		{"1e-3", "1e-2", true},
		{"Sqrt(2)", "Sqrt(3)", true},
		{"local = 7", "local = 8", true},
		{"first = iota", "zeroth = iota\n\tfirst", true},
		{"math/rand/v2", "math/rand", true},
		{"}, scale, weights", "}, weights, scale", true},
		{"unused float64", "unused float32", true},
		{"func main", "func init() { setUp() }\nfunc main", true},
		{"unused  = 5", "unused = 6", false},
		{"show(result(1))", "plot(result(1), energy, seed, weights)", false},
		{"func result", "func another() {}\n\nfunc result", false},
	} {
		code, err := codeAfter(t, c.old, c.edited)
		if err != nil || slices.Equal(code, original) == c.matters {
			t.Errorf("%q for %q: error %v, but the change should matter: %t", c.edited, c.old, err, c.matters)
		}
	}
}

func TestUnlistedInputsAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"}, scale, weights", "}, weights", "variable scale"},
		{"}, scale, weights", "}, scale", "variable weights"},
		{"show(result(1))", "seed++", "variable seed"},
		{"show(result(1))", "for seed = range 3 {}", "variable seed"},
		{"show(result(1))", "change(&seed)", "variable seed"},
		{"show(result(1))", "energy = other()", "variable energy"},
		{"seed    = 1", "seed = flag.Int(\"seed\", 1, \"\")", "variable seed"},
		{"math.Sqrt(2)", "parse(os.ReadFile(name))", "os.ReadFile"},
		{"return nb.Cache", "return nb.Cache(helper) + nb.Cache", "line of its own"},
	} {
		if _, err := codeAfter(t, c[0], c[1]); !errors.As(err, new(Misuse)) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q: got %v, want a misuse about %s", c[1], err, c[2])
		}
	}
}
