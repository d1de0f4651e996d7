package landscape

import (
	"cmp"
	"context"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/classify"
	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Census says where descents from random starts end.
type Census struct {
	Settings Settings `json:"settings"`
	Groups   []Group  `json:"groups"`   // by ascending energy
	Diverged int      `json:"diverged"` // starts at which the energy was not finite; they are in no group
	Ends     []End    `json:"ends,omitempty"`

	// Cause says why a start diverged, for the first that has a [descent.End.Cause].
	Cause string `json:"cause,omitempty"`

	// Correct is the share of starts whose end gets every example right once the outputs are rounded. Such a network
	// does its task, whether or not its energy is low. It is nil unless the energy is [sumnet.Energy.Labelled].
	Correct *stats.Estimate `json:"correct,omitempty"`
}

// A Group is the end points of one kind and one energy. On a network that makes symmetry copies one group.
// Where no copies are expected, as on an adder with a decay, isolated points must also be in the same place.
// Descents that were stopped while still moving have no level, and are grouped to within 1%.
type Group struct {
	Classification                // of a typical member: the one whose weights are of median length
	X              []float64      `json:"weights"` // that member
	Count          int            `json:"count"`
	Share          stats.Estimate `json:"share"` // of all starts

	// Correct counts the members that get every example right; see [Census.Correct].
	Correct int `json:"correct,omitempty"`
}

// An End is where one start ended.
type End struct {
	X      []float64      `json:"weights"`
	Energy float64        `json:"energy"` // 0 if it diverged
	Status descent.Status `json:"status"`
	Group  int            `json:"group"` // an index of the groups, or −1 if it diverged
}

// TakeCensus descends from each start with [descent.Descend], classifies every end point with [Classify], and groups
// them. A network's descent that runs out of steps is mostly creeping along a channel, and is first brought down to
// the channel's floor. TakeCensus uses all cores, and gives the same result on any number.
func TakeCensus(ctx context.Context, s sumnet.Surface, starts descent.Starts) (Census, error) {
	return TakeCensusWith(ctx, s, starts, Search{})
}

// TakeCensusWith is [TakeCensus] with another optimiser, or another meaning of a solution. To see where Adam ends:
//
//	landscape.TakeCensusWith(ctx, energy, starts, landscape.Search{Optimiser: descent.Adam{}})
func TakeCensusWith(ctx context.Context, s sumnet.Surface, starts descent.Starts, search Search) (Census, error) {
	settings, err := settingsOf(s, starts)
	if err != nil {
		return Census{}, err
	}
	if search, err = search.filled(s); err != nil {
		return Census{}, err
	}
	settings.recordSearch(search)
	starts, dim := settings.Starts, len(settings.Params)
	settings.Starts.Transform = nil

	c := Census{Settings: settings, Ends: make([]End, starts.N)}
	classifier, findings := classify.New(s), make([]finding, starts.N)
	causes := make([]string, starts.N)
	err = descent.Each(ctx, s, starts.N, func(i int, p *descent.Probe) error {
		end, err := search.run(classifier, p, starts.Seed, i, starts.At(i, dim))
		if err != nil || end.Status == descent.Diverged {
			c.Ends[i], causes[i] = End{Status: end.Status, Group: -1}, end.Cause
			return err
		}
		findings[i], err = search.examine(s, classifier, p, end)
		// Only a long walk tells a channel from a valley that ends far out, and the classifier has just made it.
		v := findings[i].verdict
		if search.settles(classifier, end) && v.Rest != nil && v.Rest.Energy < end.Energy-v.Resolution {
			end.X, end.Energy = v.Rest.X, v.Rest.Energy
			findings[i], err = search.examine(s, classifier, p, end)
		}
		c.Ends[i] = End{X: end.X, Energy: end.Energy, Status: end.Status}
		return err
	})
	if err != nil {
		return Census{}, err
	}
	typical := c.group(findings, !hasCopies(s, classifier))
	c.Cause = cmp.Or(causes...)
	if labelled(s) {
		c.countCorrect(findings)
	}
	for i := range c.Groups {
		g := &c.Groups[i]
		if g.Classification, err = describe(s, g.X, findings[typical[i]].verdict); err != nil {
			return Census{}, err
		}
	}
	return c, ctx.Err()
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
	groups := slices.DeleteFunc(slices.Clone(c.Groups), func(g Group) bool {
		return len(kinds) > 0 && !slices.Contains(kinds, g.Kind)
	})
	slices.SortStableFunc(groups, func(a, b Group) int { return b.Count - a.Count })
	return groups
}

// Discovery returns the discovery curve of the solutions, minima and channels: after starts[k]
// starts, found[k] of their groups had been seen. The last entry is the whole census.
func (c Census) Discovery() (starts, found []float64) {
	seen := map[int]bool{}
	for i, end := range c.Ends {
		fresh := end.Group >= 0 && !seen[end.Group] && c.Groups[end.Group].Kind.endsDescent()
		if fresh {
			seen[end.Group] = true
		}
		if fresh || i == len(c.Ends)-1 {
			starts, found = append(starts, float64(i+1)), append(found, float64(len(seen)))
		}
	}
	return starts, found
}

// Unseen estimates the chance that one more start ends somewhere new. Good and Turing's estimate of that is the share
// of starts that found a minimum which no other start did. But an end that is undecided, or was still moving, may be
// a new minimum too. So the value and the upper bound count all such ends as new, and the lower bound none of them.
func (c Census) Unseen() stats.Estimate {
	singles, unknown := 0, 0
	for _, g := range c.Groups {
		switch {
		case g.Kind == NotStationary || g.Kind == Undecided:
			unknown += g.Count
		case g.Count == 1 && g.Kind.endsDescent():
			singles++
		}
	}
	unseen := stats.Wilson(singles+unknown, c.Settings.Starts.N)
	unseen.Low = stats.Wilson(singles, c.Settings.Starts.N).Low
	return unseen
}
