package landscape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Limits on an exploration.
const (
	maxMinima   = 2000
	maxSearches = 1000
)

// ExploreSettings say how hard to look. The zero value works.
type ExploreSettings struct {
	Starts   descent.Starts // of the descents that find the first minima; its seed serves the whole search
	Searches int            // for saddles around each minimum; 0 means 40
	Minima   int            // the most minima to search around, lowest first; 0 means 200
}

// A Terrain is a network of minima and the passes between them, each sorted by energy.
// It holds what a search found: there may be more of both, and so lower routes.
type Terrain struct {
	Params []string
	Minima []Stop // strict: every eigenvalue is positive
	Passes []Pass

	Searches   int // for saddles
	Failed     int // of those, how many found no saddle with one negative eigenvalue and none zero
	Unjoined   int // saddles left out because a path down from them reached no strict minimum
	Unexplored int // minima around which no search was made
}

// A Pass is a saddle of index 1, with the minima that its two steepest-descent paths reach.
type Pass struct {
	Stop
	From, To int // indices in Terrain.Minima; From ≤ To
}

// Explore finds minima by descent, saddles around them by eigenvector following, and
// the minima on both sides of each saddle by steepest descent. It goes on around each new minimum.
//
// It needs isolated stationary points. A network's energy has them only under weight decay.
func Explore(ctx context.Context, s sumnet.Surface, settings ExploreSettings) (Terrain, error) {
	starts, err := settings.Starts.Filled()
	if err != nil {
		return Terrain{}, err
	}
	searches, most := cmp.Or(settings.Searches, 40), cmp.Or(settings.Minima, 200)
	if searches < 1 || searches > maxSearches || most < 1 || most > maxMinima {
		return Terrain{}, fmt.Errorf("an exploration takes from 1 to %d searches around each of 1 to %d minima, not %d and %d", maxSearches, maxMinima, searches, most)
	}
	if s == nil {
		return Terrain{}, errors.New("there is no surface")
	}
	e := explorer{Terrain: Terrain{Params: s.Params()}, surface: s, starts: starts}
	if err := e.firstMinima(progress.Stage(ctx, 0, 4)); err != nil {
		return Terrain{}, err
	}
	explored := map[int]bool{}
	for round := 1; len(explored) < min(most, len(e.Minima)); round++ {
		waiting := slices.DeleteFunc(e.byEnergy(), func(i int) bool { return explored[i] })
		waiting = waiting[:min(len(waiting), most-len(explored))]
		for _, i := range waiting {
			explored[i] = true
		}
		// The number of rounds is not known ahead, so each fills half of what is left of the bar.
		parts := 1 << min(round, 16)
		if err := e.searchAround(progress.Stage(ctx, parts-1, parts+1), waiting, searches); err != nil {
			return Terrain{}, err
		}
	}
	progress.Report(ctx, 1, 1)
	e.Unexplored = len(e.Minima) - len(explored)
	e.sort()
	return e.Terrain, nil
}

type explorer struct {
	Terrain
	surface         sumnet.Surface
	starts          descent.Starts
	minima, saddles catalogue
}

func (s Stop) isolated(index int) bool {
	return s.Status == descent.Converged && s.Index == index && s.Flat == 0
}

func (e *explorer) firstMinima(ctx context.Context) error {
	ends := make([]Stop, e.starts.N)
	err := descent.Each(ctx, e.surface, len(ends), func(i int, p *descent.Probe) error {
		if end := p.Descend(e.starts.At(i, len(e.Params))); end.Status == descent.Converged {
			ends[i] = follow(p, end.X, 0, 1e-3)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, end := range ends {
		if end.isolated(0) {
			e.addMinimum(end)
		}
	}
	if len(e.Minima) == 0 {
		return fmt.Errorf("none of %d descents ended at a strict minimum; a network's energy needs weight decay to have any", len(ends))
	}
	return nil
}

func (e *explorer) addMinimum(m Stop) int {
	i, isNew := e.minima.add(m.X)
	if isNew {
		e.Minima = append(e.Minima, m)
	}
	return i
}

// searchAround looks for saddles around some minima, and joins the new ones to the terrain.
func (e *explorer) searchAround(ctx context.Context, minima []int, searches int) error {
	stops := make([]Stop, len(minima)*searches)
	err := descent.Each(progress.Stage(ctx, 0, 2), e.surface, len(stops), func(i int, p *descent.Probe) error {
		start, reach := e.setOut(minima[i/searches], i%searches)
		stops[i] = follow(p, start, 1, reach/4)
		return nil
	})
	if err != nil {
		return err
	}
	e.Searches += len(stops)
	var saddles []Stop
	for _, stop := range stops {
		if !stop.isolated(1) {
			e.Failed++
		} else if _, isNew := e.saddles.add(stop.X); isNew {
			saddles = append(saddles, stop)
		}
	}
	ends := make([][2]Stop, len(saddles))
	err = descent.Each(progress.Stage(ctx, 1, 2), e.surface, len(saddles), func(i int, p *descent.Probe) error {
		sides := bothSides(p, saddles[i].X)
		ends[i] = [2]Stop{sides[0].End, sides[1].End}
		return nil
	})
	for i, end := range ends {
		if end[0].isolated(0) && end[1].isolated(0) {
			e.Passes = append(e.Passes, Pass{saddles[i], e.addMinimum(end[0]), e.addMinimum(end[1])})
		} else {
			e.Unjoined++
		}
	}
	return err
}

// setOut returns the k-th start of a search around a minimum, and how far off it is.
// Starts alternate between a random direction and the way to another minimum, most often a near one.
func (e *explorer) setOut(minimum, k int) (start []float64, reach float64) {
	rng := rand.New(rand.NewPCG(e.starts.Seed, uint64(minimum*maxSearches+k)))
	x := e.Minima[minimum].X
	direction := make([]float64, len(x))
	for i := range direction {
		direction[i] = rng.NormFloat64()
	}
	other := displaced(x, slices.Max(e.starts.Scales), unitVector(direction))
	for try, nearest := 0, math.Inf(1); try <= k/2%4 && len(e.Minima) > 1; try++ {
		y := e.Minima[(minimum+1+rng.IntN(len(e.Minima)-1))%len(e.Minima)].X
		if d := floats.Distance(x, y, 2); d < nearest {
			other, nearest = y, d
		}
	}
	share := 0.05 + 0.5*rng.Float64()
	reach = share * floats.Distance(x, other, 2)
	if k%2 == 0 {
		return displaced(partWay(x, other, share), reach/10, direction), reach
	}
	return displaced(x, reach, direction), reach
}

func (e *explorer) byEnergy() []int {
	order := make([]int, len(e.Minima))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(e.Minima[i].Energy, e.Minima[j].Energy) })
	return order
}

func (e *explorer) sort() {
	rank, sorted := make([]int, len(e.Minima)), make([]Stop, len(e.Minima))
	for r, i := range e.byEnergy() {
		rank[i], sorted[r] = r, e.Minima[i]
	}
	e.Minima = sorted
	for i, p := range e.Passes {
		e.Passes[i].From, e.Passes[i].To = min(rank[p.From], rank[p.To]), max(rank[p.From], rank[p.To])
	}
	slices.SortStableFunc(e.Passes, func(a, b Pass) int { return cmp.Compare(a.Energy, b.Energy) })
}

// A catalogue numbers points, and takes those that differ only by rounding for one.
// It keeps them in order of their distance from the origin, so that few need comparing.
type catalogue []catalogued

type catalogued struct {
	x      []float64
	norm   float64
	number int
}

func (c *catalogue) add(x []float64) (number int, isNew bool) {
	norm := floats.Norm(x, 2)
	near := 1e-6 * (1 + norm)
	from := func(norm float64) int {
		i, _ := slices.BinarySearchFunc(*c, norm, func(p catalogued, norm float64) int { return cmp.Compare(p.norm, norm) })
		return i
	}
	for _, p := range (*c)[from(norm-near):from(norm+near)] {
		if floats.Distance(p.x, x, 2) < near {
			return p.number, false
		}
	}
	*c = slices.Insert(*c, from(norm), catalogued{x, norm, len(*c)})
	return len(*c) - 1, true
}
