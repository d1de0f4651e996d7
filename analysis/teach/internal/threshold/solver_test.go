package threshold

import (
	"context"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
)

// cube returns a unit's variables at the corners of the n-cube.
func cube(s *Solver, n int) (*Unit, []Lit) {
	u := s.NewUnit(make([]int64, n+1)...)
	var corners []Lit
	for corner := range 1 << n {
		x := []int64{-1}
		for j := range n {
			x = append(x, int64(corner>>j&1))
		}
		corners = append(corners, u.Fires(x...))
	}
	return u, corners
}

func truth(s *Solver) Lit {
	l := s.NewVariable()
	s.Add(l)
	return l
}

// The counts are sequence A000609 of the OEIS. Every function is tried on its own.
func TestSeparabilityCountsThresholdFunctions(t *testing.T) {
	for i, want := range []int{4, 14, 104, 1882} {
		n, count := i+1, 0
		for table := range 1 << (1 << n) {
			var s Solver
			u, corners := cube(&s, n)
			for k, l := range corners {
				s.Add(l.Is(table>>k&1 == 1))
			}
			separable, err := s.Solve(t.Context().Err, truth(&s))
			if err != nil || !separable && s.Refutations != 1 {
				t.Fatalf("table %b: %v after %d refutations", table, err, s.Refutations)
			}
			if !separable {
				continue
			}
			count++
			for k := range corners {
				net := -u.Weights()[0]
				for j, w := range u.Weights()[1:] {
					net += w * int64(k>>j&1)
				}
				if (net > 0) != (table>>k&1 == 1) {
					t.Fatalf("the weights %v do not give the table %b", u.Weights(), table)
				}
			}
		}
		if count != want {
			t.Errorf("%d threshold functions of %d inputs, want %d", count, n, want)
		}
	}
}

// Here one solver finds them all, so a clause learnt in error would lose some.
func TestSearchEnumeratesThresholdFunctions(t *testing.T) {
	var s Solver
	_, corners := cube(&s, 4)
	count := 0
	for yes := truth(&s); ; count++ {
		found, err := s.Solve(t.Context().Err, yes)
		if err != nil {
			t.Fatal(err)
		}
		if !found {
			break
		}
		var differs []Lit
		for _, l := range corners {
			differs = append(differs, l.Is(s.value[l] == isFalse))
		}
		s.Add(differs...)
	}
	if count != 1882 {
		t.Errorf("found %d functions", count)
	}
}

func TestClausesAgreeWithBruteForce(t *testing.T) {
	const n = 9
	property.Check(t, func(t *rapid.T) {
		var s Solver
		var models []int
		for range n {
			s.NewVariable()
		}
		for m := range 1 << n {
			models = append(models, m)
		}
		holds := func(m int, l Lit) bool { return m>>(l/2)&1 != int(l&1) }
		literal := rapid.Map(rapid.IntRange(0, 2*n-1), func(i int) Lit { return Lit(i) })
		for range 60 {
			clause := rapid.SliceOfNDistinct(literal, 2, 4, func(l Lit) Lit { return l / 2 }).Draw(t, "clause")
			s.Add(clause...)
			models = slices.DeleteFunc(models, func(m int) bool {
				return !slices.ContainsFunc(clause, func(l Lit) bool { return holds(m, l) })
			})
			assumed := literal.Draw(t, "assumed")
			got, err := s.Solve(context.Background().Err, assumed)
			if want := slices.ContainsFunc(models, func(m int) bool { return holds(m, assumed) }); got != want || err != nil {
				t.Fatalf("got %v, %v", got, err)
			}
		}
	})
}

func TestFalseFarkasVectorsAreRefused(t *testing.T) {
	rows := []row{{a: []int64{1, 0}}, {a: []int64{-1, 1}}, {a: []int64{-1, -1}}}
	if !refutes(rows, []int64{2, 1, 1}) {
		t.Error("a true vector was refused")
	}
	for _, y := range [][]int64{{1, 1, 1}, {0, 0, 0}, {-2, -1, -1}, {1 << 62, 1 << 61, 1 << 61}} {
		if refutes(rows, y) {
			t.Errorf("%v was accepted", y)
		}
	}
	if refutes([]row{{[]int64{1}, 1}, {[]int64{-1}, 3}}, []int64{1, 1}) {
		t.Error("w ≥ 0 and −w ≥ 0 were taken for a contradiction")
	}
	if refutes(nil, nil) {
		t.Error("no rows were accepted")
	}
}

// Each weight must exceed the sum of those before it, which takes integers of 2^n.
func TestOverflowIsAnError(t *testing.T) {
	for n, want := range map[int]error{20: nil, 70: errOverflow} {
		var s Solver
		u := s.NewUnit(make([]int64, n)...)
		for j := range n {
			x := append(slices.Repeat([]int64{-1}, j), make([]int64, n-j)...)
			x[j] = 1
			s.Add(u.Fires(x...))
		}
		if found, err := s.Solve(t.Context().Err, truth(&s)); !errors.Is(err, want) || found != (want == nil) {
			t.Errorf("%d weights: %v, %v", n, found, err)
		}
	}
}
