package interval

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Matrix is a list of rows of intervals. It stands for every matrix whose entries lie in them.
type Matrix [][]Interval

func newMatrix(n int, entry func(i, j int) Interval) Matrix {
	m, entries := make(Matrix, n), make([]Interval, n*n)
	for i := range m {
		m[i] = entries[i*n : (i+1)*n]
		for j := range m[i] {
			m[i][j] = entry(i, j)
		}
	}
	return m
}

// pointMatrix returns a matrix of floats as intervals. An entry that is not finite may be any number.
func pointMatrix(a mat.Matrix) Matrix {
	n, _ := a.Dims()
	return newMatrix(n, func(i, j int) Interval {
		if x := Point(a.At(i, j)); x.Bounded() {
			return x
		}
		return everything()
	})
}

// mid returns the middle of a matrix, which must be square and bounded.
func (m Matrix) mid() (*mat.Dense, error) {
	if len(m) == 0 {
		return nil, errors.New("the matrix is empty")
	}
	mid := mat.NewDense(len(m), len(m), nil)
	for i, row := range m {
		if len(row) != len(m) {
			return nil, errors.New("the matrix is not square")
		}
		for j, x := range row {
			if !x.Bounded() {
				return nil, errors.New("an entry of the matrix has no finite bounds")
			}
			mid.Set(i, j, x.Mid())
		}
	}
	return mid, nil
}

func (m Matrix) mul(other Matrix) Matrix {
	return newMatrix(len(m), func(i, j int) Interval {
		var sum Interval
		for k := range m {
			sum = sum.Add(m[i][k].Mul(other[k][j]))
		}
		return sum
	})
}

// Krawczyk returns the image of a box X under a Newton step for f = 0,
//
//	K = c − Y·f(c) + (I − Y·J)·(X − c),
//
// where c is box.Mid(), atMid encloses f(c), J encloses the Jacobian of f over
// the whole box, and Y is a rough inverse of J. Every zero of f in the box lies
// in K. If box.Surrounds(K), the box holds exactly one (Krawczyk's theorem).
//
// The theorem holds for any Y, so it does no harm that gonum finds Y in floating point.
func Krawczyk(box Box, atMid []Interval, jacobian Matrix) (Box, error) {
	if len(atMid) != len(box) || len(jacobian) != len(box) {
		return nil, errors.New("the box, the values and the Jacobian differ in size")
	}
	for _, x := range box {
		if !x.Bounded() {
			return nil, errors.New("a side of the box has no finite bounds")
		}
	}
	mid, err := jacobian.mid()
	if err != nil {
		return nil, err
	}
	// gonum warns of a large condition number, which may only mean that the variables have very different
	// scales. The inverse is good all the same, so only a matrix that has none is refused.
	var inverse mat.Dense
	if err := inverse.Inverse(mid); errors.Is(err, mat.Condition(math.Inf(1))) {
		return nil, errors.New("the Jacobian is singular to working precision")
	}
	y, centre := pointMatrix(&inverse), box.Mid()
	product := y.mul(jacobian)
	image := make(Box, len(box))
	for i := range image {
		var move Interval
		for j := range box {
			slope := product[i][j].Neg()
			if i == j {
				slope = slope.Add(Point(1))
			}
			move = move.Sub(y[i][j].Mul(atMid[j])).Add(slope.Mul(box[j].Sub(Point(centre[j]))))
		}
		image[i] = Point(centre[i]).Add(move)
	}
	return image, nil
}

// Inertia proves that no symmetric matrix A in m is singular, and returns the
// number of negative eigenvalues, which they all share.
//
// It forms VᵀAV, where the columns of V are rough eigenvectors scaled to put ±1 on
// the diagonal. If no Gershgorin disc of that product holds 0, then V is regular,
// the signs of the diagonal are those of the product's eigenvalues, and by
// Sylvester's law of inertia they are those of A's too.
func Inertia(m Matrix) (negative int, err error) {
	mid, err := m.mid()
	if err != nil {
		return 0, err
	}
	if negative, err = m.inertia(mid, slices.Repeat([]float64{1}, len(m))); err == nil {
		return negative, nil
	}
	// Small eigenvalues drown in the rounding of large ones, unless the variables are first put on one scale.
	return m.inertia(mid, equilibrate(mid))
}

// equilibrate scales a symmetric matrix A to D·A·D, in which the largest entry of each row is near 1, by Ruiz's
// iteration. It returns the diagonal of D.
func equilibrate(a *mat.Dense) []float64 {
	n, _ := a.Dims()
	scales, step := slices.Repeat([]float64{1}, n), make([]float64, n)
	for range 20 {
		for i := range step {
			if step[i] = 1 / math.Sqrt(floats.Norm(a.RawRowView(i), math.Inf(1))); math.IsInf(step[i], 0) {
				step[i] = 1
			}
		}
		a.Apply(func(i, j int, x float64) float64 { return x * step[i] * step[j] }, a)
		floats.Mul(scales, step)
	}
	return scales
}

// inertia takes V from the eigenvectors of scaled, which is near D·m·D for the diagonal D in scales.
func (m Matrix) inertia(scaled *mat.Dense, scales []float64) (negative int, err error) {
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(len(m), scaled.RawMatrix().Data), true) {
		return 0, errors.New("the eigenvalues could not be estimated")
	}
	var v mat.Dense
	eigen.VectorsTo(&v)
	values := eigen.Values(nil)
	v.Apply(func(i, j int, x float64) float64 { return scales[i] * x / math.Sqrt(math.Abs(values[j])) }, &v)

	for i, row := range pointMatrix(v.T()).mul(m.mul(pointMatrix(&v))) {
		var radius Interval
		for j, x := range row {
			if j != i {
				radius = radius.Add(x.Abs())
			}
		}
		switch {
		case row[i].Lo > radius.Hi:
		case row[i].Hi < -radius.Hi:
			negative++
		default:
			return 0, errors.New("an eigenvalue cannot be told from zero")
		}
	}
	return negative, nil
}
