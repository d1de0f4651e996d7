package proof_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	g "github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

type binary = func(x, y *g.Node) *g.Node

func plane(f binary) sumnet.Surface {
	return must(sumnet.NewSurface([]string{"x", "y"}, func(p []*g.Node) *g.Node { return f(p[0], p[1]) }))
}

// everyOperation holds functions that between them use every operation of a tape, on arguments that mix x and y.
func everyOperation() map[string]binary {
	functions := map[string]binary{
		"div": g.Div, "pow": g.Pow, "atan2": g.Atan2, "mod": g.Mod, "min": g.Min, "max": g.Max,
		"where":   func(x, y *g.Node) *g.Node { return g.Where(g.LessThan(x, y), g.Mul(x, y), g.Log(x)) },
		"at most": func(x, y *g.Node) *g.Node { return g.Where(g.LessOrEqual(x, y), g.Exp(x), g.Square(y)) },
		"unequal": func(x, y *g.Node) *g.Node { return g.Where(g.NotEqual(x, y), g.Exp(x), g.Square(y)) },
		"finite":  func(x, y *g.Node) *g.Node { return g.Where(g.IsFinite(x), g.Exp(x), y) },
	}
	for name, f := range map[string]func(*g.Node) *g.Node{
		"abs": g.Abs, "sign": g.Sign, "floor": g.Floor, "round": g.Round, "sqrt": g.Sqrt, "exp": g.Exp,
		"expm1": g.Expm1, "log": g.Log, "log1p": g.Log1p, "sin": g.Sin, "cos": g.Cos, "tanh": g.Tanh, "erf": g.Erf,
		"sigmoid": sumnet.Sigmoid,
		"x^101":   func(x *g.Node) *g.Node { return g.PowScalar(g.Tanh(x), 101) },
		"x^-70":   func(x *g.Node) *g.Node { return g.PowScalar(g.OnePlus(g.Abs(x)), -70) },
		"clamp":   func(x *g.Node) *g.Node { return g.ClipScalar(x, -1, math.Inf(1)) },
	} {
		functions[name] = func(x, y *g.Node) *g.Node { return g.Mul(y, f(g.Add(x, g.Mul(x, y)))) }
	}
	return functions
}

// GoMLX's derivatives share no rule and no arithmetic with the enclosures.
func TestEveryOperationEnclosesWhatGoMLXComputes(t *testing.T) {
	for name, f := range everyOperation() {
		surface, rng, narrow := plane(f), rand.New(rand.NewPCG(1, 2)), 0
		for trial := range 300 {
			radius := []float64{0, 0.01, 0.5}[trial%3]
			box := interval.Around([]float64{6*rng.Float64() - 3, 6*rng.Float64() - 3}, radius)
			got := must(proof.EncloseOn(surface, box))
			p := &sumnet.Point{}
			for _, side := range box {
				p.X = append(p.X, side.Lo+side.Width()*rng.Float64())
			}
			if err := surface.Evaluate([]*sumnet.Point{p}, sumnet.Hessian); err != nil {
				t.Fatal(err)
			}
			if math.IsNaN(p.Energy) && got.Energy.Bounded() {
				t.Errorf("%s is undefined at %v, but is put in %v", name, p.X, got.Energy)
			}
			enclosures := slices.Concat([]interval.Interval{got.Energy}, got.Gradient, slices.Concat(got.Hessian...))
			for i, want := range slices.Concat([]float64{p.Energy}, p.Gradient, p.Hessian) {
				slack := 1e-10 * max(1, math.Abs(want))
				if x := enclosures[i]; want < x.Lo-slack || want > x.Hi+slack {
					t.Fatalf("%s at %v: entry %d is %v, which is not in %v", name, p.X, i, want, x)
				} else if x.Width() < slack && radius == 0 {
					narrow++
				}
			}
		}
		if narrow < 7*30 { // each function is smooth on a third of the square at least
			t.Errorf("%s: only %d enclosures at points are narrow", name, narrow)
		}
	}
}

// Each function is tilted and bent so that it has a minimum at a known point, which the extended precision must find.
func TestEveryOperationHasItsMinimumCertified(t *testing.T) {
	at := []float64{0.7, 0.45}
	for name, f := range everyOperation() {
		slope := must(sumnet.At(plane(f), at)).Gradient
		surface := plane(func(x, y *g.Node) *g.Node {
			dx, dy := g.AddScalar(x, -at[0]), g.AddScalar(y, -at[1])
			tilt := g.Add(g.MulScalar(dx, slope[0]), g.MulScalar(dy, slope[1]))
			return g.Add(g.Sub(f(x, y), tilt), g.MulScalar(g.Add(g.Square(dx), g.Square(dy)), 50))
		})
		box := interval.Around(at, 0.001)
		search := must(proof.FindAll(t.Context(), surface, box, proof.SearchSettings{Budget: 100}))
		if !search.Complete() || len(search.Points) != 1 || !interval.Around(at, 1e-13).Surrounds(search.Points[0].Box) {
			t.Errorf("%s: %+v", name, search)
		} else if _, err := throughAFile(t, must(search.Points[0].Certificate.WithData(surface))).Verify(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func throughAFile(t *testing.T, c *proof.Certificate) *proof.Certificate {
	path := filepath.Join(t.TempDir(), "certificate.json")
	if err := c.Save(path); err != nil {
		t.Fatal(err)
	}
	return must(proof.Load(path))
}

// The energy is Σ λ_i·(exp(u_i) − u_i) with u = Q·D·x − b, for a rotation Q and units D. Its only stationary point is
// at u = 0, where it is Σ λ_i and has as many negative eigenvalues as there are negative λ_i.
func TestIllConditionedPointsAreProved(t *testing.T) {
	for seed := range uint64(90) {
		rng := rand.New(rand.NewPCG(seed, 3))
		n := 2 + rng.IntN(5)
		random := mat.NewDense(n, n, nil)
		random.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, random)
		var qr mat.QR
		var a mat.Dense
		qr.Factorize(random)
		qr.QTo(&a)
		names, centre, start, lambda := make([]string, n), make([]float64, n), make([]float64, n), make([]float64, n)
		level, index := new(big.Rat), 0
		for i := range n {
			unit := math.Pow10(int(seed%3) * (rng.IntN(7) - 3))
			for row := range n {
				a.Set(row, i, a.At(row, i)/unit)
			}
			names[i], centre[i] = fmt.Sprint("x", i), unit*(1+rng.Float64())
			start[i] = centre[i] * (1 + 1e-6*rng.NormFloat64())
			lambda[i] = math.Pow(10, -float64(6+seed%6)*float64(i)/float64(n-1))
			if seed%4 == 0 && rng.IntN(2) == 0 {
				lambda[i], index = -lambda[i], index+1
			}
			level.Add(level, new(big.Rat).SetFloat64(lambda[i]))
		}
		surface := must(sumnet.NewSurface(names, func(p []*g.Node) *g.Node {
			sum := g.ZerosLike(p[0])
			for i := range n {
				u := g.Const(p[0].Graph(), -mat.Dot(a.RowView(i), mat.NewVecDense(n, centre)))
				for j := range n {
					u = g.Add(u, g.MulScalar(p[j], a.At(i, j)))
				}
				sum = g.Add(sum, g.MulScalar(g.Sub(g.Exp(u), u), lambda[i]))
			}
			return sum
		}))
		c, err := proof.IsolatedOn(surface, start)
		if err != nil {
			t.Errorf("seed %d, eigenvalues %.1e: %v", seed, lambda, err)
		} else if c.Index != index || !must(c.Verify()).Energy.Contains(interval.Rational(level)) {
			t.Errorf("seed %d: index %d and energy %v, want %d and %v", seed, c.Index, c.Energy, index, level)
		}
	}
}

// A prover puts the point in the middle of its box, but a certificate need not.
func TestTheEnergyIsThatOfThePointAndNotOfTheMiddleOfTheBox(t *testing.T) {
	saddle := plane(func(x, y *g.Node) *g.Node { return g.Add(g.Square(x), g.Mul(x, y)) })
	c := must(proof.IsolatedOn(saddle, []float64{0, 0}))
	c.Box[0].Interval, c.Box[1].Interval = interval.Interval{Lo: -1, Hi: 3}, interval.Interval{Lo: -1, Hi: 5}
	c.Energy = interval.Interval{Lo: -9, Hi: 9}
	if got := must(c.Verify()).Energy; !(interval.Interval{Lo: -1e-12, Hi: 1e-12}).Contains(got) {
		t.Errorf("the saddle at 0 has its energy put in %v", got)
	}
}

func TestNoMinimumIsProvedWhereThereIsNoneOrTheEnergyIsNotSmooth(t *testing.T) {
	bowl := func(x, y *g.Node) *g.Node { return g.Add(g.Square(x), g.Square(y)) }
	for name, spoil := range map[string]binary{
		"a kink":        func(x, _ *g.Node) *g.Node { return g.Neg(g.MaxScalar(x, 0)) },
		"a ridge":       func(x, _ *g.Node) *g.Node { return g.Neg(g.Abs(x)) },
		"a cliff":       func(x, _ *g.Node) *g.Node { return g.Floor(x) },
		"a branch":      func(x, y *g.Node) *g.Node { return g.Where(g.GreaterThan(x, y), g.Neg(g.Cos(x)), g.Square(y)) },
		"a sign":        func(x, _ *g.Node) *g.Node { return g.Sign(x) },
		"a cusp":        func(x, _ *g.Node) *g.Node { return g.Neg(g.Sqrt(g.Abs(x))) },
		"no value":      func(x, _ *g.Node) *g.Node { return g.Exp(g.Neg(g.Square(g.Log(g.AddScalar(x, -1))))) },
		"a false slope": func(x, _ *g.Node) *g.Node { return g.StopGradient(x) },
		"a cubic":       func(x, _ *g.Node) *g.Node { return g.Sub(g.PowScalar(x, 3), g.Square(x)) },
	} {
		surface := plane(func(x, y *g.Node) *g.Node { return g.Add(bowl(x, y), spoil(x, y)) })
		if c, err := proof.IsolatedOn(surface, []float64{0, 0}); !errors.Is(err, proof.ErrNotProved) {
			t.Errorf("%s: got %+v, %v", name, c, err)
		}
	}
}

func TestANetworkWithItsOwnActivationOrLossIsProvedThroughItsFormula(t *testing.T) {
	quartic := func(output, target *g.Node) *g.Node { return g.Square(g.Square(g.Sub(output, target))) }
	for _, option := range []sumnet.Option{sumnet.Activation(g.Tanh), sumnet.Loss(quartic)} {
		energy := figure1(option, sumnet.Decay(1e-4))
		for _, end := range descend(energy, 3) {
			c := throughAFile(t, must(must(proof.Isolated(energy, end.X)).WithData(energy)))
			theorem := must(c.Verify())
			if c.Format != 2 || c.Kind != proof.StrictMinimum || math.Abs(theorem.Energy.Mid()-end.Energy) > 1e-10 {
				t.Errorf("descent ended at %v, and the theorem is %v", end.Energy, theorem)
			}
			if !strings.Contains(theorem.Subject, "own formula") || !must(c.About(energy)) ||
				must(c.About(figure1(option, sumnet.Decay(2e-4)))) || must(c.About(figure1(sumnet.Decay(1e-4)))) {
				t.Errorf("the certificate is taken to be about the wrong energy: %s", theorem.Subject)
			}
		}
		if _, err := proof.Flat(energy, levelLine(2)); err == nil || !strings.Contains(err.Error(), "activation or loss") {
			t.Errorf("the prover for flat minima gave %v", err)
		}
	}
	if c := fresh(proof.FlatMinimum); !must(c.About(figure1())) || must(c.About(figure1(sumnet.Classes))) {
		t.Error("a certificate of format 1 is taken to be about the wrong energy")
	}
}

// Sigmoid layers too must take the formula's route, since the route for networks knows only bits as inputs.
func TestADenseNetworkOnRealDataIsProvedThroughItsFormula(t *testing.T) {
	var data sumnet.Dataset
	for x := -2.0; x < 2; x += 0.1 { // enough rows for the floating-point program to run them as a loop
		data.Inputs = append(data.Inputs, []float64{x})
		data.Targets = append(data.Targets, []float64{0.5 + math.Sin(2*x)/3})
	}
	for _, transfers := range [][2]sumnet.Transfer{{sumnet.Tanh, sumnet.Linear}, {sumnet.Logistic, sumnet.Logistic}} {
		network := must(sumnet.Dense([]string{"x"},
			sumnet.Layer{Units: 2, Transfer: transfers[0]}, sumnet.Layer{Units: 1, Transfer: transfers[1]}))
		energy := must(sumnet.NewEnergy(network, data, sumnet.Decay(1e-3)))
		for _, end := range descend(energy, 3) {
			c := throughAFile(t, must(must(proof.Isolated(energy, end.X)).WithData(energy)))
			if got := must(c.Verify()).Energy; c.Format != 2 || math.Abs(got.Mid()-end.Energy) > 1e-10 {
				t.Errorf("descent ended at %v, and a certificate of format %d has %v", end.Energy, c.Format, got)
			}
			if _, err := proof.Flat(energy, end.X); err == nil || !strings.Contains(err.Error(), "own data") {
				t.Errorf("the prover for flat minima gave %v", err)
			}
		}
	}
}

// The two routes share the interval arithmetic, and nothing of how the energy is written down.
func TestBothRoutesAgreeOnASigmoidNetwork(t *testing.T) {
	described, recorded := figure1(sumnet.Decay(1e-3)), figure1(sumnet.Decay(1e-3), sumnet.Activation(sumnet.Sigmoid))
	for _, end := range descend(described, 4) {
		a, b := must(proof.Isolated(described, end.X)), must(proof.Isolated(recorded, end.X))
		if a.Format != 1 || b.Format != 2 || math.Abs(a.Energy.Mid()-b.Energy.Mid()) > 1e-14 {
			t.Errorf("format %d has %v, and format %d has %v", a.Format, a.Energy, b.Format, b.Energy)
		}
	}
}

type foreign struct{ sumnet.Surface }

func TestASurfaceWithoutAFormulaIsRefused(t *testing.T) {
	for cause, surface := range map[string]sumnet.Surface{"no energy": nil, "formula": foreign{plane(g.Mul)}} {
		if _, err := proof.IsolatedOn(surface, []float64{0, 0}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
	}
}

func TestStoredCertificatesOfEveryFormatVerify(t *testing.T) {
	formats := map[int]int{}
	for _, path := range must(filepath.Glob("testdata/format*.json")) {
		c := must(proof.Load(path))
		if _, err := c.Verify(); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		formats[c.Format]++
	}
	if formats[1] != len(kinds) || formats[2] == 0 {
		t.Errorf("the files have the formats %v", formats)
	}
}

const storedFormula = "testdata/format2-saddle.json"

func TestADamagedFormulaIsRefusedWithItsCause(t *testing.T) {
	type spoiler = func(*proof.Certificate)
	line := func(text string) spoiler { return func(c *proof.Certificate) { c.Formula[0] = text } }
	then := func(op string) spoiler {
		return func(c *proof.Certificate) {
			last := len(c.Box) + len(c.Formula) - 1
			c.Formula = append(c.Formula, fmt.Sprintf("v%d = %s v%d", last+1, op, last))
		}
	}
	for cause, spoil := range map[string]spoiler{
		"line 1":            line(""),
		`must be "v2 ="`:    line("v3 = neg v0"),
		"no operation":      line("v2 = input v0"),
		"operands of add":   line("v2 = add v0"),
		"an earlier line":   line("v2 = neg v2"),
		`"v-1" is neither`:  line("v2 = neg v-1"),
		"not a float64":     line("v2 = const 1e999999999"),
		"one line":          func(c *proof.Certificate) { c.Formula = nil },
		"one parameter":     func(c *proof.Certificate) { c.Box = nil },
		"the limit is 128":  func(c *proof.Certificate) { c.Box = slices.Repeat(c.Box, 100) },
		"x twice":           func(c *proof.Certificate) { c.Box[1].Name = "x" },
		"printable":         func(c *proof.Certificate) { c.Box[1].Name = "y\nProved" },
		"has no formula":    func(c *proof.Certificate) { c.Format = 1 },
		"has no problem":    func(c *proof.Certificate) { c.Problem.Delta = "0.1" },
		"not of a flat":     func(c *proof.Certificate) { c.Kind, c.Index = proof.FlatMinimum, 0 },
		"has 1 negative":    func(c *proof.Certificate) { c.Kind, c.Index = proof.StrictMinimum, 0 },
		"the check puts it": then("neg"),
		"be undefined":      then("log"),
		"too many": func(c *proof.Certificate) {
			for range 80_000 {
				then("sin")(c)
			}
		},
	} {
		c := must(proof.Load(storedFormula))
		spoil(c)
		if _, err := c.Verify(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
	}
}

// An edit may leave a true theorem about another function. It must never leave a false one about the same.
func TestNoEditOfAFileProvesSomethingFalse(t *testing.T) {
	words := strings.Fields(string(must(os.ReadFile(storedFormula))))
	spares := append(strings.Fields(`0 0, -1, 1e308, 2, NaN", +Inf", -Inf", 0", 1e308", 5e-324", `+
		`"strict-minimum", pow mod div atan2 max less log sqrt erf sin floor sign finite`), words...)
	surface, truth := muellerBrown(), must(must(proof.Load(storedFormula)).Verify())
	property.Check(t, func(t *rapid.T) {
		for range 20 {
			edited := slices.Clone(words)
			edited[rapid.IntRange(0, len(words)-1).Draw(t, "place")] = rapid.SampledFrom(spares).Draw(t, "word")
			var c proof.Certificate
			if json.Unmarshal([]byte(strings.Join(edited, " ")), &c) != nil {
				continue
			}
			if theorem, err := c.Verify(); err == nil && (theorem.Subject == truth.Subject || must(c.About(surface))) {
				if _, meet := theorem.Energy.Intersect(truth.Energy); !meet || theorem.Statement != truth.Statement {
					t.Fatalf("%v", theorem)
				}
			}
		}
	})
}
