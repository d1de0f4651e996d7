package certificate_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/analysis/teach/certificate"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func Example() {
	proof := must(certificate.Load("testdata/format1-ripple.json"))
	theorem := must(proof.Verify(context.Background()))
	fmt.Println(theorem.Network, theorem.Examples, theorem.ProbeLemma)
	// Output: the ripple adder with N = 3, observed at the bits [0 1 2 3] [[3 2] [7 5]] false
}

// least returns the certificate of a least set, from which no example can be spared.
func least(a sumnet.Architecture, r teach.Reading, bits int) *certificate.Certificate {
	p := must(r.Problem(a, bits))
	return must(p.Certify(context.Background(), must(p.Fewest(context.Background())).Examples))
}

func clone(c *certificate.Certificate) (copied *certificate.Certificate) {
	must(0, json.Unmarshal(must(json.Marshal(c)), &copied))
	return copied
}

func TestTheCheckerImportsNoneOfTheSearch(t *testing.T) {
	for _, path := range must(build.ImportDir(".", 0)).Imports {
		if strings.Contains(path, "/teach") {
			t.Errorf("it imports %s", path)
		}
	}
}

func TestTheCheckerAndTheSearchHaveTheSameProbes(t *testing.T) {
	for bits := 1; bits <= sumnet.MaxBits; bits++ {
		for output := range bits + 1 {
			own, want := map[[2]int]bool{}, map[[2]int]bool{}
			for _, p := range certificate.Probes(output, bits) {
				own[p] = true
			}
			for _, e := range must(teach.Probes(bits, output)) {
				want[[2]int{e.A, e.B}] = true
			}
			if !maps.Equal(own, want) {
				t.Fatalf("N = %d, output %d: %v against %v", bits, output, own, want)
			}
		}
	}
}

func TestEveryReadingIsCertifiedAndOwnsUpToTheLemma(t *testing.T) {
	path := filepath.Join(t.TempDir(), "proof.json")
	for _, r := range teach.Readings() {
		for _, bits := range []int{1, 3, 6} {
			proof := must(must(r.Problem(sumnet.TiedAdder, bits)).Certify(t.Context(), must(teach.Construction(r, bits))))
			if err := proof.Save(path); err != nil {
				t.Fatal(err)
			}
			theorem := must(must(certificate.Load(path)).Verify(t.Context()))
			if theorem.ProbeLemma != (bits == 6) || strings.Contains(theorem.String(), "probe lemma") != theorem.ProbeLemma {
				t.Errorf("%v, N = %d: %v", r, bits, theorem)
			}
		}
	}
}

// Each of these changes makes the claim false or a step wrong.
func TestTamperedCertificatesAreRefused(t *testing.T) {
	originals := []*certificate.Certificate{
		least(sumnet.TiedAdder, teach.Reading{}, 3), least(sumnet.TiedAdder, teach.Reading{}, 6),
		least(sumnet.TiedAdder, teach.Reading{Readout: teach.Fixed}, 3),
		least(sumnet.TiedAdder, teach.Reading{Readout: teach.Positive}, 3),
		least(sumnet.UntiedAdder, teach.Reading{}, 2), least(sumnet.RippleAdder, teach.Reading{}, 2),
	}
	property.Check(t, func(t *rapid.T) {
		c := clone(rapid.SampledFrom(originals).Draw(t, "certificate"))
		index := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "index") }
		farkas := slices.DeleteFunc(slices.Clone(c.Steps), func(s certificate.Step) bool { return s.Farkas == nil })
		step := farkas[index(len(farkas))]
		k := index(len(step.Clause))
		dropExample := func() { i := index(len(c.Examples)); c.Examples = slices.Delete(c.Examples, i, i+1) }
		tricks := []func(){
			dropExample,
			func() { step.Farkas[k] += int64(1 + index(3)) },
			func() { step.Farkas[k] *= -1 },
			func() { step.Clause[k] *= -1 },
			func() { step.Clause[k] = len(c.Variables) + 1 },
			func() { c.Steps = nil },
			func() { c.Steps = slices.DeleteFunc(c.Steps, func(s certificate.Step) bool { return s.Farkas != nil }) },
			func() { c.Steps = slices.Insert(c.Steps, index(len(c.Steps)), certificate.Step{}) },
			func() { clear(c.Solution) },
			func() { c.Solution = slices.Repeat([]certificate.Fraction{{0, 1}}, len(c.Solution)) },
			func() { c.Variables[max(step.Clause[k], -step.Clause[k])-1].Form["unknown"] = 1 },
			func() { // The task differs from addition on one input.
				bits := c.Network.Bits()
				for i := range 1 << (2 * bits) {
					c.Answers = append(c.Answers, i%(1<<bits)+i>>bits)
				}
				c.Answers[index(len(c.Answers))] ^= 1 << index(bits+1)
			},
			func() { // What an example says is smuggled in as steps.
				e := c.Examples[0]
				c.Examples = c.Examples[1:]
				for bit := range c.Network.Bits() + 1 {
					c.Variables = append(c.Variables, certificate.Variable{Unit: fmt.Sprint("S", bit), Input: e})
					sign := 2*((e[0]+e[1])>>bit&1) - 1
					c.Steps = slices.Insert(c.Steps, 0, certificate.Step{Clause: []int{sign * len(c.Variables)}})
				}
			},
			func() {
				if c.Fixed == nil && c.Positive == nil {
					dropExample()
				}
				c.Fixed, c.Positive = nil, nil
			},
		}
		tricks[index(len(tricks))]()
		if theorem, err := c.Verify(context.Background()); err == nil {
			t.Fatalf("accepted: %v", theorem)
		}
	})
}

// The proof for the tied adder's probes must not pass for a proof about all inputs, or about another network.
func TestTheLemmaCannotBeHiddenOrStretched(t *testing.T) {
	hidden := least(sumnet.TiedAdder, teach.Reading{}, 6)
	hidden.ProbeLemma = false
	stretched := least(sumnet.UntiedAdder, teach.Reading{}, 2)
	stretched.ProbeLemma = true
	for _, c := range []*certificate.Certificate{hidden, stretched} {
		if _, err := c.Verify(t.Context()); !errors.Is(err, certificate.ErrNotProved) {
			t.Errorf("got %v", err)
		}
	}
}

// Both w ≥ 0 and −w ≥ 0 hold at w = 0, so their sum is no contradiction.
func TestAFarkasVectorNeedsAStrictInequality(t *testing.T) {
	c := must(certificate.Load("testdata/format1-ripple.json"))
	c.Variables = append(c.Variables,
		certificate.Variable{Form: map[string]int64{"H.s": 1}}, certificate.Variable{Form: map[string]int64{"H.s": -1}})
	n := len(c.Variables)
	c.Steps = append(c.Steps, certificate.Step{Clause: []int{-n, 1 - n}, Farkas: []int64{1, 1}})
	must(c.Verify(t.Context()))
	c.Steps = append(c.Steps, certificate.Step{Clause: []int{n, n - 1}, Farkas: []int64{1, 1}})
	if _, err := c.Verify(t.Context()); !errors.Is(err, certificate.ErrNotProved) {
		t.Errorf("got %v", err)
	}
}

// Whatever is done to the digits and signs of the file, nothing panics, and what is accepted is true.
func TestDamagedFilesProveNothingFalse(t *testing.T) {
	text, path := must(os.ReadFile("testdata/format1-ripple.json")), filepath.Join(t.TempDir(), "proof.json")
	var digits []int
	for i, b := range text {
		if strings.ContainsRune("-0123456789", rune(b)) {
			digits = append(digits, i)
		}
	}
	property.Check(t, func(t *rapid.T) {
		damaged := slices.Clone(text)
		damaged[rapid.SampledFrom(digits).Draw(t, "place")] = rapid.SampledFrom([]byte(" -0123456789")).Draw(t, "byte")
		must(0, os.WriteFile(path, damaged, 0o600))
		c, err := certificate.Load(path)
		if err != nil {
			return
		}
		if _, err := c.Verify(context.Background()); err != nil {
			return
		}
		var examples []sumnet.Example
		for _, e := range c.Examples {
			examples = append(examples, sumnet.Example{Bits: c.Network.Bits(), A: e[0], B: e[1]})
		}
		if !must(teach.Problem{Network: c.Network}.Teaches(context.Background(), examples)).Teaches {
			t.Fatalf("accepted %s", damaged)
		}
	})
}
