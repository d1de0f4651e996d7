package landscape

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/classify"
	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	movingSpread = 0.01 // ends that were still moving have no level, and are grouped to this share of their energy

	// Descents to one isolated point end far closer together than samePlace,
	// or that share of a size below 1. But a large parameter is found only to eight digits.
	samePlace, sameDigits = 1e-3, 1e-7
)

// A finding is what a census keeps of one end.
type finding struct {
	verdict classify.Verdict
	level   float64 // the energy, or its limit
	correct bool    // every example is right once the outputs are rounded
}

func (f finding) kind() Kind { return Kind(f.verdict.Kind) }

// examine classifies the end of a search.
func (search Search) examine(
	s sumnet.Surface, classifier *classify.Classifier, p *descent.Probe, end descent.End,
) (finding, error) {
	f := finding{level: end.Energy}
	if network, ok := sumnet.As[sumnet.Neural](s); ok && network.Labelled() {
		accuracy, err := network.Accuracy(end.X)
		if err != nil {
			return f, err
		}
		f.correct = accuracy == 1
	}
	// A solution by the search's own rule may be anywhere, so the classifier has nothing to say of it.
	f.verdict = classify.Verdict{Kind: classify.Solution, Reason: search.solves(end.Energy, f.correct)}
	if f.verdict.Reason == "" {
		f.verdict = classifier.Classify(p, end.X)
	}
	if f.verdict.Limit != nil {
		f.level = *f.verdict.Limit
	}
	return f, nil
}

// hasCopies reports whether each minimum of a surface comes with copies, in which hidden units are negated or
// change places. A decay spoils the first symmetry, and only a dense network, which has no bits, has the second.
func hasCopies(s sumnet.Surface, classifier *classify.Classifier) bool {
	n, ok := sumnet.As[sumnet.Neural](s)
	return classifier.Saturates() || ok && n.Network().Bits() == 0
}

// countCorrect counts the ends that get every example right, by group and in all.
func (c *Census) countCorrect(findings []finding) {
	total := 0
	for i, f := range findings {
		if f.correct {
			c.Groups[c.Ends[i].Group].Correct++
			total++
		}
	}
	share := stats.Wilson(total, len(c.Ends))
	c.Correct = &share
}

// group sorts the ends into groups, and returns the typical end of each.
// With byPlace, isolated points must be in one place as well as on one level.
func (c *Census) group(findings []finding, byPlace bool) (typical []int) {
	var order []int
	for i, end := range c.Ends {
		if end.Group < 0 {
			c.Diverged++
		} else {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(findings[i].level, findings[j].level) })
	var firsts []int         // the lowest member of each group
	open := map[Kind][]int{} // the groups that a later end may still join
	for _, i := range order {
		f, x := findings[i], c.Ends[i].X
		open[f.kind()] = slices.DeleteFunc(open[f.kind()], func(g int) bool { return !f.sharesLevel(findings[firsts[g]]) })
		isolated := byPlace && (f.kind() == StrictMinimum || f.kind() == Saddle)
		k := slices.IndexFunc(open[f.kind()], func(g int) bool {
			return !isolated || isSamePlace(x, c.Ends[firsts[g]].X, f.verdict.Sizes)
		})
		if k < 0 {
			k, open[f.kind()] = len(open[f.kind()]), append(open[f.kind()], len(firsts))
			firsts, c.Groups = append(firsts, i), append(c.Groups, Group{Classification: Classification{Kind: f.kind()}})
		}
		c.Ends[i].Group = open[f.kind()][k]
		c.Groups[c.Ends[i].Group].Count++
	}
	return c.chooseTypical(order)
}

// sharesLevel reports whether an end is on the level of a lower one of its kind.
func (f finding) sharesLevel(lower finding) bool {
	switch f.kind() {
	case Solution:
		return true
	case NotStationary:
		return f.level-lower.level <= movingSpread*math.Abs(f.level)
	}
	return f.level-lower.level <= max(f.verdict.Resolution, lower.verdict.Resolution)
}

func isSamePlace(x, y, sizes []float64) bool {
	for i, size := range sizes {
		if math.Abs(x[i]-y[i]) >= max(samePlace*min(1, size), sameDigits*math.Abs(x[i])) {
			return false
		}
	}
	return true
}

// chooseTypical gives each group its share, and the member whose weights are of median length.
func (c *Census) chooseTypical(members []int) (typical []int) {
	lengths := make([]float64, len(c.Ends))
	for _, i := range members {
		lengths[i] = floats.Norm(c.Ends[i].X, 2)
	}
	slices.SortStableFunc(members, func(i, j int) int { return cmp.Compare(lengths[i], lengths[j]) })
	seen, typical := make([]int, len(c.Groups)), make([]int, len(c.Groups))
	for _, i := range members {
		g := c.Ends[i].Group
		if group := &c.Groups[g]; seen[g] == group.Count/2 {
			typical[g] = i
			group.X, group.Share = c.Ends[i].X, stats.Wilson(group.Count, len(c.Ends))
		}
		seen[g]++
	}
	return typical
}
