package landscape

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Census says where descents from random starts end.
type Census struct {
	Settings Settings `json:"settings"`
	Groups   []Group  `json:"groups"`   // by ascending energy
	Diverged int      `json:"diverged"` // starts at which the energy was not finite; they are in no group
	Ends     []End    `json:"ends,omitempty"`
}

// A Group is the end points of one kind and one energy. On a network without decay that
// makes symmetry copies one group. Elsewhere, isolated points must also be in the same place.
// Descents that were stopped while still moving have no level, and are grouped to within 1%.
type Group struct {
	Classification                // of a typical member: the one whose weights are of median length
	X              []float64      `json:"weights"` // that member
	Count          int            `json:"count"`
	Share          stats.Estimate `json:"share"` // of all starts
}

// An End is where one start ended.
type End struct {
	X      []float64      `json:"weights"`
	Energy float64        `json:"energy"` // 0 if it diverged
	Status descent.Status `json:"status"`
	Group  int            `json:"group"` // an index of the groups, or −1 if it diverged
}

// TakeCensus descends from each start with [descent.Descend], classifies every end point
// with [Classify], and groups them. It uses all cores, and gives the same result on any number.
func TakeCensus(ctx context.Context, s sumnet.Surface, starts descent.Starts) (Census, error) {
	settings, err := settingsOf(s, starts)
	if err != nil {
		return Census{}, err
	}
	starts, dim := settings.Starts, len(settings.Params)
	settings.Starts.Transform = nil
	c := Census{Settings: settings, Ends: make([]End, starts.N)}
	judge := newClassifier(s)
	kinds, levels := make([]Kind, starts.N), make([]float64, starts.N)
	err = descent.Each(ctx, s, starts.N, func(i int, p *descent.Probe) error {
		end := p.Descend(starts.At(i, dim))
		if end.Status == descent.Diverged {
			c.Ends[i] = End{Status: end.Status, Group: -1}
			return nil
		}
		c.Ends[i] = End{X: end.X, Energy: end.Energy, Status: end.Status}
		if judge.solves(end.Energy) {
			kinds[i], levels[i] = Solution, end.Energy
			return nil
		}
		class, err := judge.classify(p, end.X, false)
		kinds[i], levels[i] = class.Kind, class.Energy
		return err
	})
	if err != nil {
		return Census{}, err
	}
	c.group(kinds, levels, judge)
	err = descent.Each(progress.With(ctx, nil), s, len(c.Groups), func(i int, p *descent.Probe) (err error) {
		c.Groups[i].Classification, err = judge.classify(p, c.Groups[i].X, true)
		return err
	})
	if err != nil {
		return Census{}, err
	}
	return c, nil
}

// group sorts the ends into groups.
func (c *Census) group(kinds []Kind, levels []float64, judge *classifier) {
	var order []int
	for i, end := range c.Ends {
		if end.Group < 0 {
			c.Diverged++
		} else {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(levels[i], levels[j]) })
	var firsts []int         // the lowest member of each group
	open := map[Kind][]int{} // the groups that a later end may still join
	for _, i := range order {
		x, kind, tolerance := c.Ends[i].X, kinds[i], sameLevel*max(judge.unit, math.Abs(levels[i]))
		if kind == NotStationary {
			tolerance = 0.01 * math.Abs(levels[i])
		}
		open[kind] = slices.DeleteFunc(open[kind], func(g int) bool { return levels[i]-levels[firsts[g]] > tolerance })
		isolated := judge.network == nil && (kind == StrictMinimum || kind == Saddle)
		k := slices.IndexFunc(open[kind], func(g int) bool {
			return !isolated || floats.Distance(x, c.Ends[firsts[g]].X, math.Inf(1)) < 1e-3
		})
		if k < 0 {
			k, open[kind] = len(open[kind]), append(open[kind], len(firsts))
			firsts, c.Groups = append(firsts, i), append(c.Groups, Group{})
		}
		g := open[kind][k]
		c.Ends[i].Group = g
		c.Groups[g].Count++
	}
	lengths := make([]float64, len(c.Ends))
	for _, i := range order {
		lengths[i] = floats.Norm(c.Ends[i].X, 2)
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(lengths[i], lengths[j]) })
	seen := make([]int, len(c.Groups))
	for _, i := range order {
		g := c.Ends[i].Group
		if group := &c.Groups[g]; seen[g] == group.Count/2 {
			group.X, group.Share = c.Ends[i].X, stats.Wilson(group.Count, len(c.Ends))
		}
		seen[g]++
	}
}

// Share returns the share of all starts that ended on any of the given kinds.
func (c Census) Share(kinds ...Kind) stats.Estimate {
	count := 0
	for _, g := range c.Groups {
		if slices.Contains(kinds, g.Kind) {
			count += g.Count
		}
	}
	return stats.Wilson(count, c.Settings.Starts.N)
}

// Commonest returns the groups of the given kinds, or all if none is given, with the largest first.
func (c Census) Commonest(kinds ...Kind) []Group {
	groups := slices.DeleteFunc(slices.Clone(c.Groups), func(g Group) bool { return len(kinds) > 0 && !slices.Contains(kinds, g.Kind) })
	slices.SortStableFunc(groups, func(a, b Group) int { return b.Count - a.Count })
	return groups
}

// Discovery returns the discovery curve of the solutions and minima: after starts[k]
// starts, found[k] of their groups had been seen. The last entry is the whole census.
func (c Census) Discovery() (starts, found []float64) {
	seen := map[int]bool{}
	for i, end := range c.Ends {
		fresh := end.Group >= 0 && !seen[end.Group] && c.Groups[end.Group].isMinimum()
		if fresh {
			seen[end.Group] = true
		}
		if fresh || i == len(c.Ends)-1 {
			starts, found = append(starts, float64(i+1)), append(found, float64(len(seen)))
		}
	}
	return starts, found
}

// Unseen estimates the chance that one more start finds a new minimum, as Good and
// Turing do: by the share of starts that found one which no other start did.
func (c Census) Unseen() stats.Estimate {
	singles := 0
	for _, g := range c.Groups {
		if g.Count == 1 && g.isMinimum() {
			singles++
		}
	}
	return stats.Wilson(singles, c.Settings.Starts.N)
}

func (g Group) isMinimum() bool { return g.Kind == Solution || g.Kind.IsLocalMinimum() }
