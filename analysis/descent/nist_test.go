package descent_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph" //nolint:staticcheck // The models should read like their formulas.

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A model gives the fitted values from the parameters b and the columns x of predictors.
type model func(b, x []*Node) *Node

func decay(height, rate, x *Node) *Node { return Mul(height, Exp(Neg(Mul(rate, x)))) }

func polynomial(x *Node, coefficients ...*Node) *Node {
	if len(coefficients) == 1 {
		return coefficients[0]
	}
	return Add(coefficients[0], Mul(x, polynomial(x, coefficients[1:]...)))
}

func rational(b, x []*Node) *Node {
	n := len(b)/2 + 1
	return Div(polynomial(x[0], b[:n]...), OnePlus(Mul(x[0], polynomial(x[0], b[n:]...))))
}

func saturation(b, x []*Node) *Node { return Sub(b[0], decay(b[0], b[1], x[0])) }

func chwirut(b, x []*Node) *Node {
	return Div(Exp(Neg(Mul(b[0], x[0]))), polynomial(x[0], b[1:]...))
}

func lanczos(b, x []*Node) *Node {
	return Add(decay(b[0], b[1], x[0]), Add(decay(b[2], b[3], x[0]), decay(b[4], b[5], x[0])))
}

func gauss(b, x []*Node) *Node {
	peak := func(b []*Node) *Node { return Mul(b[0], Exp(Neg(Square(Div(Sub(x[0], b[1]), b[2]))))) }
	return Add(decay(b[0], b[1], x[0]), Add(peak(b[2:]), peak(b[5:])))
}

// arctan halves the angle until a short series is exact to rounding.
func arctan(z *Node) *Node {
	const halvings = 8
	for range halvings {
		z = Div(z, OnePlus(Sqrt(OnePlus(Square(z)))))
	}
	term := func(c float64) *Node { return Scalar(z.Graph(), z.DType(), c) }
	return MulScalar(Mul(z, polynomial(Square(z), term(1), term(-1.0/3), term(1.0/5), term(-1.0/7))), 1<<halvings)
}

var nistModels = map[string]model{
	"Bennett5": func(b, x []*Node) *Node { return Mul(b[0], Pow(Add(b[1], x[0]), Neg(Reciprocal(b[2])))) },
	"BoxBOD":   saturation, "Misra1a": saturation,
	"Chwirut1": chwirut, "Chwirut2": chwirut,
	"DanWood": func(b, x []*Node) *Node { return Mul(b[0], Pow(x[0], b[1])) },
	"ENSO": func(b, x []*Node) *Node {
		turns := MulScalar(x[0], 2*math.Pi)
		wave := func(angle *Node, b []*Node) *Node { return Add(Mul(b[0], Cos(angle)), Mul(b[1], Sin(angle))) }
		year := Add(b[0], wave(DivScalar(turns, 12), b[1:]))
		return Add(year, Add(wave(Div(turns, b[3]), b[4:]), wave(Div(turns, b[6]), b[7:])))
	},
	"Eckerle4": func(b, x []*Node) *Node {
		return Mul(Div(b[0], b[1]), Exp(MulScalar(Square(Div(Sub(x[0], b[2]), b[1])), -0.5)))
	},
	"Gauss1": gauss, "Gauss2": gauss, "Gauss3": gauss,
	"Hahn1": rational, "Kirby2": rational, "Thurber": rational,
	"Lanczos1": lanczos, "Lanczos2": lanczos, "Lanczos3": lanczos,
	"MGH09": func(b, x []*Node) *Node {
		return Div(Mul(b[0], Mul(x[0], Add(x[0], b[1]))), Add(Mul(x[0], Add(x[0], b[2])), b[3]))
	},
	"MGH10": func(b, x []*Node) *Node { return Mul(b[0], Exp(Div(b[1], Add(x[0], b[2])))) },
	"MGH17": func(b, x []*Node) *Node { return Add(b[0], Add(decay(b[1], b[3], x[0]), decay(b[2], b[4], x[0]))) },
	"Misra1b": func(b, x []*Node) *Node {
		return Sub(b[0], Div(b[0], Square(OnePlus(MulScalar(Mul(b[1], x[0]), 0.5)))))
	},
	"Misra1c": func(b, x []*Node) *Node { return Sub(b[0], Div(b[0], Sqrt(OnePlus(MulScalar(Mul(b[1], x[0]), 2))))) },
	"Misra1d": func(b, x []*Node) *Node { return Div(Mul(b[0], Mul(b[1], x[0])), OnePlus(Mul(b[1], x[0]))) },
	"Nelson":  func(b, x []*Node) *Node { return Sub(b[0], decay(Mul(b[1], x[0]), b[2], x[1])) },
	"Rat42":   func(b, x []*Node) *Node { return Div(b[0], OnePlus(Exp(Sub(b[1], Mul(b[2], x[0]))))) },
	"Rat43": func(b, x []*Node) *Node {
		return Div(b[0], Pow(OnePlus(Exp(Sub(b[1], Mul(b[2], x[0])))), Reciprocal(b[3])))
	},
	"Roszman1": func(b, x []*Node) *Node {
		return Sub(Sub(b[0], Mul(b[1], x[0])), DivScalar(arctan(Div(b[2], Sub(x[0], b[3]))), math.Pi))
	},
}

// A regression is one of the files in testdata/nist.
type regression struct {
	model     model
	names     []string
	starts    [2][]float64
	certified []float64
	energy    float64
	columns   [][]float64 // the response, then the predictors
}

func readRegression(name string) regression {
	r := regression{model: nistModels[name]}
	number := func(s string) float64 { return must(strconv.ParseFloat(s, 64)) }
	const firstDataLine = 60
	for i, line := range strings.Split(string(must(os.ReadFile(filepath.Join("testdata", "nist", name+".dat")))), "\n") {
		switch f := strings.Fields(line); {
		case i >= firstDataLine:
			for j, value := range f {
				if j == len(r.columns) {
					r.columns = append(r.columns, nil)
				}
				r.columns[j] = append(r.columns[j], number(value))
			}
		case len(f) == 6 && f[0][0] == 'b' && f[1] == "=":
			r.names, r.certified = append(r.names, f[0]), append(r.certified, number(f[4]))
			r.starts[0], r.starts[1] = append(r.starts[0], number(f[2])), append(r.starts[1], number(f[3]))
		case strings.HasPrefix(line, "Residual Sum of Squares:"):
			r.energy = number(f[4])
		}
	}
	if name == "Nelson" { // Its model is for the logarithm of the response.
		for i, y := range r.columns[0] {
			r.columns[0][i] = math.Log(y)
		}
	}
	return r
}

func (r regression) residuals(b []*Node) *Node {
	var columns []*Node
	for _, c := range r.columns {
		columns = append(columns, Const(b[0].Graph(), c))
	}
	return Sub(r.model(b, columns[1:]), columns[0])
}

// agrees reports whether an end has the certified parameters to six digits. They are compared in
// order of size, since a model that adds two terms of one form fits just as well with them exchanged.
func (r regression) agrees(end descent.End) bool {
	got := slices.Sorted(slices.Values(end.X))
	for i, want := range slices.Sorted(slices.Values(r.certified)) {
		if !(math.Abs(got[i]-want) <= 1e-6*math.Abs(want)) {
			return false
		}
	}
	return true
}

func TestCertifiedRegressions(t *testing.T) {
	for _, unit := range []float64{1, 1e-9, 1e9} {
		right := 0
		for name := range nistModels {
			r := readRegression(name)
			s := must(sumnet.NewLeastSquares(r.names, func(b []*Node) []*Node {
				return []*Node{MulScalar(r.residuals(b), unit)}
			}))
			for i, end := range must(descent.Descend(t.Context(), s, r.starts[:]...)) {
				// Lanczos1's least energy is 1.4e-25, of which rounding leaves two or three digits.
				fits := r.agrees(end) && math.Abs(end.Energy/unit/unit-r.energy) <= 1e-8*r.energy+2e-27
				switch {
				case end.Status != descent.Converged:
					t.Logf("%s times %g from start %d ends as %+v", name, unit, i+1, end)
				case fits:
					right++
				default:
					t.Errorf("%s times %g from start %d ends as %+v, want %v at %v", name, unit, i+1, end, r.energy, r.certified)
				}
			}
		}
		if right < 53 {
			t.Errorf("with residuals times %g, %d of the 54 fits are right, want 53", unit, right)
		}
	}
}

func TestCertifiedRegressionsByNewtonAlone(t *testing.T) {
	right := 0
	for name := range nistModels {
		r := readRegression(name)
		s := must(sumnet.NewSurface(r.names, func(b []*Node) *Node { return ReduceAllSum(Square(r.residuals(b))) }))
		for i, end := range must(descent.Descend(t.Context(), s, r.starts[:]...)) {
			switch {
			case end.Status != descent.Converged:
				t.Logf("%s from start %d ends as %+v", name, i+1, end)
			case r.agrees(end):
				right++
			case strings.HasPrefix(name, "Lanczos") && math.Abs(end.X[1]-end.X[3]) < 1e-6 && end.X[0]*end.X[2] < 0:
				// Two of the three exponentials have merged, with opposite signs. That is a true local minimum.
			default:
				t.Errorf("%s from start %d ends as %+v, want %v at %v", name, i+1, end, r.energy, r.certified)
			}
		}
	}
	if right < 49 {
		t.Errorf("%d of the 54 fits are right, want 49", right)
	}
}
