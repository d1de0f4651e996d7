package proof_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/internal/precise"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func descend(e *sumnet.Energy, n int) []descent.End {
	starts := make([][]float64, n)
	for i := range starts {
		starts[i] = descent.Starts{Seed: 1}.At(i, len(e.Params()))
	}
	return must(descent.Descend(context.Background(), e, starts...))
}

func levelLine(t float64) []float64 { return []float64{0, t, 0, 1, -t, 1, 0, 2, 2} }

// nearLimit returns a point at which H1 is off on 00 and 01, and from which descent goes on to that limit.
func nearLimit() []float64 { return []float64{-4, 8, 20, 10, -8, 6, 2, 15, 12} }

// originals holds one valid certificate of each kind. The saddle comes from a file, which pins format 1.
var originals = sync.OnceValue(func() map[proof.Kind][]byte {
	decayed := figure1(sumnet.Decay(1e-3))
	saved := map[proof.Kind][]byte{}
	for _, c := range []*proof.Certificate{
		must(proof.Isolated(decayed, descend(decayed, 5)[4].X)),
		must(proof.Load("testdata/format1-saddle.json")),
		must(proof.Flat(figure1(), levelLine(2))),
		must(proof.AtInfinity(figure1(), must(descent.Descend(context.Background(), figure1(), nearLimit()))[0].X)),
	} {
		saved[c.Kind] = must(json.Marshal(c))
	}
	return saved
})

// fresh returns a valid certificate of the kind, for a test to spoil.
func fresh(kind proof.Kind) *proof.Certificate {
	c := new(proof.Certificate)
	if err := json.Unmarshal(originals()[kind], c); err != nil {
		panic(err)
	}
	return c
}

var kinds = []proof.Kind{proof.StrictMinimum, proof.Saddle, proof.FlatMinimum, proof.MinimumAtInfinity}

func side(c *proof.Certificate, name string) *interval.Interval {
	return &c.Box[slices.IndexFunc(c.Box, func(s proof.Side) bool { return s.Name == name })].Interval
}

func shift(x *interval.Interval, by float64) { *x = x.Add(interval.Point(by)) }

func TestReferencePointsAreProvedToBeWhatTheyAreOrNotAtAll(t *testing.T) {
	var proved []float64
	for _, r := range references(t, "points.json") {
		for _, prove := range []func(*sumnet.Energy, []float64) (*proof.Certificate, error){proof.Isolated, proof.Flat,
			proof.AtInfinity} {
			c, err := prove(figure1(r.Weighting), r.Weights)
			if err != nil {
				if !errors.Is(err, proof.ErrNotProved) {
					t.Errorf("%v: %v", r.Weights, err)
				}
				continue
			}
			theorem := must(c.Verify())
			if string(theorem.Kind) != r.Kind || !theorem.Energy.Contains(interval.Point(r.Energy)) {
				t.Errorf("a %s at %v was proved to be a %s in %v", r.Kind, r.Energy, theorem.Kind, theorem.Energy)
			}
			proved = append(proved, math.Round(r.Energy*1e4)/1e4)
		}
	}
	if want := []float64{2.56, 1.28, 0.8073, 0.8554}; !slices.Equal(proved, want) {
		t.Errorf("proved %v, want %v", proved, want)
	}
}

func TestIsolatedAgreesWithFloatingPoint(t *testing.T) {
	for _, energy := range []*sumnet.Energy{figure1(sumnet.Decay(1e-3)),
		must(sumnet.NewEnergy(must(sumnet.Adder(2, sumnet.Tied)), sumnet.Decay(1e-2)))} {
		for _, end := range descend(energy, 20) {
			c, err := proof.Isolated(energy, end.X)
			if err != nil {
				t.Errorf("at E = %v: %v", end.Energy, err)
			} else if c.Kind != proof.StrictMinimum || math.Abs(c.Energy.Mid()-end.Energy) > 1e-10 {
				t.Errorf("descent ended at %v, the certificate has a %s in %v", end.Energy, c.Kind, c.Energy)
			}
		}
	}

	stored := fresh(proof.Saddle)
	var x []float64
	for _, s := range stored.Box {
		x = append(x, s.Mid()+1e-4)
	}
	energy := figure1(sumnet.Decay(1e-3))
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(9, must(sumnet.At(energy, x)).Hessian), false)
	if c, values := must(proof.Isolated(energy, x)), eigen.Values(nil); c.Kind != proof.Saddle || c.Index != 1 ||
		values[0] >= 0 || values[1] <= 0 {
		t.Errorf("got a %s of index %d at eigenvalues %v", c.Kind, c.Index, values)
	}
}

func TestFlatFollowsTheSignOfThePencilCriterion(t *testing.T) {
	sigmoid := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	property.Check(t, func(t *rapid.T) {
		w2, w4, h1 := rapid.Float64Range(-4, 4).Draw(t, "w2"), rapid.Float64Range(0.5, 2).Draw(t, "w4"),
			rapid.Float64Range(-1, 3).Draw(t, "h1")
		var bend, mean, spread float64
		for b, m := range []float64{1, 2, 1} {
			s := sigmoid(w4*float64(b) - h1)
			bend += []float64{1, 2, -1}[b] * s * (1 - s) * (1 - 2*s)
			mean += m * s * (1 - s) / 4
			spread += m * s * s * (1 - s) * (1 - s)
		}
		q := 0.2*w2*bend + w2*w2/8*(spread-4*mean*mean)
		_, err := proof.Flat(figure1(), []float64{0, w2, 0, w4, -w2, w4, 0, h1, h1})
		if q <= 0 && err == nil || q > 1e-3 && err != nil {
			t.Fatalf("Q = %v, but got %v", q, err)
		}
	})
}

func TestOneBitHasAFlatMinimumOnlyWhenTied(t *testing.T) {
	for _, tying := range []sumnet.Tying{sumnet.Tied, sumnet.Untied} {
		energy := must(sumnet.NewEnergy(must(must(sumnet.Adder(1, tying)).Cut(0))))
		values := map[string]float64{"S0.H0": 2, "H0.h": 1, "S0.h": 2 / (1 + math.E)}
		var x []float64
		for _, name := range energy.Params() {
			x = append(x, values[name])
		}
		c, err := proof.Flat(energy, x)
		if tying == sumnet.Untied && !errors.Is(err, proof.ErrNotProved) {
			t.Errorf("untied: %v", err)
		}
		if tying == sumnet.Tied && (err != nil || !must(c.Verify()).Energy.Contains(interval.Point(0.64))) {
			t.Errorf("tied: %v, %v", c, err)
		}
	}
}

func TestAMinimumWithNoFreeParameterIsNotFlat(t *testing.T) {
	synapses := []sumnet.Synapse{{Weight: "w", From: []string{"x0", "y0"}}}
	network := must(sumnet.NewNetwork(1, sumnet.Unit{Name: "S", Output: true, Threshold: "h", Synapses: synapses}))
	_, err := proof.Flat(must(sumnet.NewEnergy(network)), []float64{0, 0})
	if !errors.Is(err, proof.ErrNotProved) || !strings.Contains(err.Error(), "nothing is flat") {
		t.Errorf("got %v", err)
	}
}

func TestNothingInAFlatBoxIsLower(t *testing.T) {
	c, energy := fresh(proof.FlatMinimum), figure1()
	level := precise.Div(precise.Float(64), precise.Float(25))
	property.Check(t, func(t *rapid.T) {
		var x []float64
		for _, s := range c.Box {
			x = append(x, s.Mid()+s.Width()*rapid.Float64Range(-0.49, 0.49).Draw(t, s.Name))
		}
		if excess := precise.Sub(preciseEnergy(energy, exactly(x)), level); excess.Cmp(precise.Float(-1e-100)) < 0 {
			t.Fatalf("%v is lower by %.3g", x, excess)
		}
	})
}

// The test builds weights from the coordinates of the theorem, and evaluates the real network on them.
func TestTheRegionAtInfinityStaysAboveItsLimitAndApproachesIt(t *testing.T) {
	for _, weighting := range []sumnet.Weighting{sumnet.Patterns, sumnet.Classes} {
		energy := figure1(weighting)
		row := slices.IndexFunc(references(t, "points.json"), func(r reference) bool {
			return r.Weighting == weighting && r.Kind == string(proof.MinimumAtInfinity)
		})
		c := must(proof.AtInfinity(energy, references(t, "points.json")[row].Weights))
		limit := must(c.Verify()).Energy
		weights := func(w1, g0, g2, w2, u01, u02, u10, k float64) []*big.Float {
			w4 := u02 - u01
			h1 := w4 - u01
			return exactly([]float64{w1, w2, u10 + h1, w4, g2 - g0, 2 * k, w2 - g0, h1, 3 * k})
		}
		property.Check(t, func(t *rapid.T) {
			in := func(name string) float64 {
				s := side(c, name)
				return s.Mid() + s.Width()*rapid.Float64Range(-0.4, 0.4).Draw(t, name)
			}
			deep := rapid.Float64Range(float64(c.Depth), 30)
			x := weights(in("w1"), in("G0"), in("G2"), in("w2"), -deep.Draw(t, "u01"), deep.Draw(t, "u02"), deep.Draw(t, "u10"),
				25)
			if e := preciseEnergy(energy, x); e.Cmp(precise.Float(limit.Lo)) < 0 {
				t.Fatalf("E = %.20g is below %v", e, limit)
			}
		})
		far := weights(side(c, "w1").Mid(), side(c, "G0").Mid(), side(c, "G2").Mid(), side(c, "w2").Mid(), -60, 60, 60, 60)
		if e := preciseEnergy(energy, far); !precise.Between(limit.Lo, e, limit.Hi) {
			t.Errorf("%s: far out E = %.20g, which is not in %v", weighting, e, limit)
		}
	}
}

func TestAtInfinityUndoesTheSymmetries(t *testing.T) {
	negate := func(x []float64) []float64 {
		return []float64{x[0], -x[1], -x[2], -x[3], x[4], x[5], x[6] - x[1], -x[7], x[8]}
	}
	mirror := func(x []float64) []float64 {
		return []float64{-x[0], x[1], -x[2], x[3], x[4], x[5], x[6] - 2*x[0], x[7] - 2*x[2], x[8]}
	}
	x := must(descent.Descend(context.Background(), figure1(), nearLimit()))[0].X
	for _, y := range [][]float64{negate(x), mirror(x), negate(mirror(x))} {
		if c, err := proof.AtInfinity(figure1(), y); err != nil || !c.Energy.Contains(interval.Point(0.8073273019148639)) {
			t.Errorf("%v: %v", y, err)
		}
	}
}

func TestTheCheckerRefusesSpoiltCertificates(t *testing.T) {
	type spoiler = func(*proof.Certificate)
	common := map[string]spoiler{
		"a shifted box":      func(c *proof.Certificate) { shift(side(c, "w1"), side(c, "w1").Width()) },
		"a huge box":         func(c *proof.Certificate) { *side(c, "w1") = interval.Interval{Lo: -1e308, Hi: 1e308} },
		"a box of no width":  func(c *proof.Certificate) { *side(c, "w2") = interval.Point(side(c, "w2").Mid()) },
		"an edited energy":   func(c *proof.Certificate) { shift(&c.Energy, -1e-9) },
		"another δ":          func(c *proof.Certificate) { c.Problem.Delta = "0.1000001" },
		"another decay":      func(c *proof.Certificate) { c.Problem.Decay = "0.0011" },
		"a flipped target":   func(c *proof.Certificate) { c.Problem.Terms[4].On[0] = !c.Problem.Terms[4].On[0] },
		"another count":      func(c *proof.Certificate) { c.Problem.Terms[4].Count = "3" },
		"a missing term":     func(c *proof.Certificate) { c.Problem.Terms = c.Problem.Terms[:8] },
		"a rewired synapse":  func(c *proof.Certificate) { c.Problem.Units[0].Synapses[0].From = []string{"x0"} },
		"an index too large": func(c *proof.Certificate) { c.Index++ },
	}
	particular := map[proof.Kind]map[string]spoiler{
		proof.StrictMinimum: {"offered as a saddle": func(c *proof.Certificate) { c.Kind = proof.Saddle }},
		proof.Saddle: {
			"offered as a minimum":            func(c *proof.Certificate) { c.Kind, c.Index = proof.StrictMinimum, 0 },
			"offered as a minimum of index 1": func(c *proof.Certificate) { c.Kind = proof.StrictMinimum },
		},
		proof.FlatMinimum: {
			"the saddle on the same manifold": func(c *proof.Certificate) {
				*side(c, "w2"), *side(c, "w5") = side(c, "w2").Neg(), side(c, "w5").Neg()
			},
			"a box beside the manifold": func(c *proof.Certificate) { shift(side(c, "h0"), 0.01) },
			"w3 left free":              func(c *proof.Certificate) { c.Zero = c.Zero[:1] },
			"an equation unsolved":      func(c *proof.Certificate) { c.Solved = c.Solved[1:] },
			"offered as strict":         func(c *proof.Certificate) { c.Kind, c.Zero, c.Solved = proof.StrictMinimum, nil, nil },
		},
		proof.MinimumAtInfinity: {
			"a w2 that cannot fit 00": func(c *proof.Certificate) { shift(side(c, "w2"), 3) },
			"a w2 of either sign":     func(c *proof.Certificate) { side(c, "w2").Lo = -1 },
			"G1 apart from G0":        func(c *proof.Certificate) { shift(side(c, "G1"), 1e-9) },
			"01 with another target":  func(c *proof.Certificate) { c.Problem.Terms[1].On[0] = true },
		},
	}
	for _, kind := range kinds {
		if _, err := fresh(kind).Verify(); err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		for _, spoilers := range []map[string]spoiler{common, particular[kind]} {
			for name, spoil := range spoilers {
				c := fresh(kind)
				spoil(c)
				if _, err := c.Verify(); !errors.Is(err, proof.ErrNotProved) || !strings.HasPrefix(err.Error(), "not proved: ") {
					t.Errorf("%s, %s: got %v", kind, name, err)
				}
			}
		}
	}
}

func TestMalformedCertificatesAreBadInput(t *testing.T) {
	for cause, spoil := range map[string]func(*proof.Certificate){
		"format 2":        func(c *proof.Certificate) { c.Format = 2 },
		"kind must":       func(c *proof.Certificate) { c.Kind = "maximum" },
		"8 sides":         func(c *proof.Certificate) { c.Box = c.Box[1:] },
		"w2 twice":        func(c *proof.Certificate) { c.Box[0].Name = "w2" },
		"w1 twice":        func(c *proof.Certificate) { c.Solved[0] = "w1" },
		"none of":         func(c *proof.Certificate) { c.Zero[0] = "w9" },
		"finite ends":     func(c *proof.Certificate) { c.Box[0].Lo = 1 },
		"finite interval": func(c *proof.Certificate) { c.Energy.Lo = math.NaN() },
		"shortest form":   func(c *proof.Certificate) { c.Problem.Delta = "1e-999999999" },
		"between 0 and":   func(c *proof.Certificate) { c.Problem.Delta = "0.5" },
		"not be negative": func(c *proof.Certificate) { c.Problem.Decay = "-1" },
		"positive whole":  func(c *proof.Certificate) { c.Problem.Terms[0].Count = "-1" },
		"does not fit":    func(c *proof.Certificate) { c.Problem.Terms[0].A = -1 },
		"0 targets":       func(c *proof.Certificate) { c.Problem.Terms[0].On = nil },
		"no terms":        func(c *proof.Certificate) { c.Problem.Terms = nil },
		"too many":        func(c *proof.Certificate) { c.Problem.Terms = slices.Repeat(c.Problem.Terms, 300) },
		"their product": func(c *proof.Certificate) {
			c.Problem.Terms = slices.Repeat(c.Problem.Terms, 200)
			c.Problem.Units[0].Synapses = slices.Repeat(c.Problem.Units[0].Synapses, 100)
		},
		"number of bits":   func(c *proof.Certificate) { c.Problem.Bits = -1 },
		"no output":        func(c *proof.Certificate) { c.Problem.Units = nil },
		"printable":        func(c *proof.Certificate) { c.Problem.Units[0].Threshold = "h\nProved" },
		"and connections,": func(c *proof.Certificate) { c.Problem.Units = slices.Repeat(c.Problem.Units, 300) },
	} {
		c := fresh(proof.FlatMinimum)
		spoil(c)
		if _, err := c.Verify(); err == nil || errors.Is(err, proof.ErrNotProved) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
	}
}

func TestTheSubjectNamesOnlyWhatItRecognises(t *testing.T) {
	c := fresh(proof.FlatMinimum)
	if got := must(c.Verify()).Subject; got != "Figure 1's network on all patterns of the sum, with δ = 0.1 and λ = 0" {
		t.Error(got)
	}
	for i := range c.Problem.Terms {
		c.Problem.Terms[i].Count += "/3"
	}
	c.Energy = interval.Interval{Hi: 1}
	c.Problem.Units[2].Name = "T"
	if got := must(c.Verify()).Subject; !strings.HasPrefix(got,
		"the certificate's own network of 3 units on the certificate's own 9 terms") {
		t.Error(got)
	}
}

func TestFilesReadBackOrSayWhyNot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "certificate.json")
	for _, kind := range kinds {
		if err := fresh(kind).Save(path); err != nil {
			t.Fatal(err)
		}
		if got := must(proof.Load(path)); !reflect.DeepEqual(got, fresh(kind)) {
			t.Errorf("%s came back as %v", kind, got)
		}
	}
	good := string(must(os.ReadFile(path)))
	for cause, text := range map[string]string{
		"unexpected end":   good[:len(good)/2],
		"after top-level":  good + good,
		"no format number": `{"groups": []}`,
		"has format 4":     `{"format": 4, "lemmas": []}`,
		"unknown field":    strings.Replace(good, `"kind"`, `"global": true, "kind"`, 1),
		"larger than":      good + strings.Repeat(" ", 5<<20),
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := proof.Load(path); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
	}
}

func BenchmarkVerify(b *testing.B) {
	for _, kind := range kinds {
		c := fresh(kind)
		b.Run(string(kind), func(b *testing.B) {
			for b.Loop() {
				must(c.Verify())
			}
		})
	}
}

// These edits would trip a later step as well, so the test asks which step refused them.
func TestTheExactStepsRefuseLopsidedExamples(t *testing.T) {
	for kind, cause := range map[proof.Kind]string{proof.FlatMinimum: "not balanced",
		proof.MinimumAtInfinity: "not proportional"} {
		c := fresh(kind)
		c.Problem.Terms[6].Count = "3" // class 20
		if _, err := c.Verify(); !errors.Is(err, proof.ErrNotProved) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", kind, err, cause)
		}
	}
}
