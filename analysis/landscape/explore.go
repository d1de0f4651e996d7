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
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/classify"
	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// The usual size of an exploration, and its limits.
const (
	defaultMinima, maxMinima     = 200, 2000
	defaultSearches, maxSearches = 40, 1000
)

// ExploreSettings say how hard to look. The zero value works.
type ExploreSettings struct {
	Starts descent.Starts // of the descents that find the first minima; its seed serves the whole search
	Minima int            // the most minima to search around, lowest first; 0 means 200

	// Searches is the number of searches for saddles around each minimum. 0 means 40, or 80 if there are minima at
	// infinity. If the lowest minimum has zero modes, it stands for many that are not searched around,
	// and 0 means 20 for each parameter.
	Searches int

	// Same, if not nil, says whether two points are copies of each other under a symmetry, in place of
	// the rule that [Explore] would choose. It is asked only about stationary points of equal energy that
	// are in different places, and never concurrently. To keep every copy, return false.
	Same func(a, b []float64) bool
}

// A Terrain is a network of minima and the passes between them, each sorted by energy.
// It holds what a search found: there may be more of both, and so lower routes.
type Terrain struct {
	Params []string
	Minima []Stop // each has its Kind; on a network without decay they include the solution and any channels
	Passes []Pass

	FailedStarts int // starts whose descent reached no such minimum
	Searches     int // searches for saddles
	Failed       int // of those, how many found no saddle of index 1, or one with a zero mode that does not stay zero
	Unjoined     int // saddles left out because a path down from them reached no such minimum
	Unexplored   int // minima around which no search was made

	// On a network without decay, Branches counts the passes that were found under a decay and followed as it vanished.
	// Lost counts those of them that did not arrive with index 1. Searches and Unexplored are counts under that decay.
	Branches, Lost int
}

// A Pass is a saddle of index 1, or a limit of such saddles, with the minima below it on either side.
// From and To are equal if the pass joins two copies of one minimum.
type Pass struct {
	Stop
	From, To int // indices in Terrain.Minima; From ≤ To
}

// Explore finds minima by descent, saddles around them by eigenvector following, and
// the minima on both sides of each saddle by steepest descent. It goes on around each new minimum.
//
// A symmetry makes copies of every point, and the terrain holds one of each:
//
//   - A continuous symmetry gives zero modes, and a level valley of stationary points. A valley is one point.
//   - On a [sumnet.Neural] surface, points with the same energy and the same outputs on every example are one,
//     as they are when hidden units are permuted or negated.
//   - If the energy does not change when the parameters are read as the places of atoms and turned, points
//     with the same energy and the same distances between atoms are one. There must be three atoms or more, in
//     space or in a plane, in the order x₁ y₁ z₁ x₂ … or x₁ x₂ … y₁ y₂ ….
//
// [ExploreSettings.Same] replaces the last two rules. A point is left out unless [Classify] calls it a minimum and
// its zero modes stay zero. So are an inflection and a point on a kink, but also the bottom of x⁴.
//
// Without a decay, most of a network's minima and passes lie at infinite weights. Explore then takes the minima from a
// census, finds passes under a small decay, and follows each as the decay vanishes. It goes down both sides again
// at the end, since what a pass joins may have changed on the way. The terrain holds the limiting energies.
//
// Two limits count as one if their energies agree to 10⁻⁶ and their outputs to 0.01, so all solutions are one minimum.
// Limits that are approached slowly, as in a channel, need agree only as closely as they are known.
// A pass of index 0 is the place where the level floor of a flat minimum has a way down.
// On any other surface minima at infinity are left out, and it is an error if no minimum is left.
func Explore(ctx context.Context, s sumnet.Surface, settings ExploreSettings) (Terrain, error) {
	if err := settings.check(s); err != nil {
		return Terrain{}, err
	}
	if classify.New(s).Saturates() {
		census, err := TakeCensus(percent(ctx, 0, 10), s, settings.Starts)
		if err != nil {
			return Terrain{}, err
		}
		if census.Share(Solution, MinimumAtInfinity, Channel).Value > 0 {
			t, err := exploreLimit(percent(ctx, 10, 100), s, census, settings)
			progress.Report(ctx, 100, 100)
			return t, err
		}
		ctx = progress.Stage(ctx, 1, 2)
	}
	e, err := explore(ctx, s, settings, (*explorer).byEnergy)
	if err != nil {
		return Terrain{}, err
	}
	e.sort()
	return e.Terrain, nil
}

// check fills in the defaults of the starts, or says what is wrong with the arguments of an exploration.
func (settings *ExploreSettings) check(s sumnet.Surface) (err error) {
	if settings.Starts, err = settings.Starts.Filled(); err != nil {
		return err
	}
	searches, most := cmp.Or(settings.Searches, defaultSearches), cmp.Or(settings.Minima, defaultMinima)
	if searches < 1 || searches > maxSearches || most < 1 || most > maxMinima {
		return fmt.Errorf("an exploration takes from 1 to %d searches around each of 1 to %d minima, "+
			"not %d and %d", maxSearches, maxMinima, searches, most)
	}
	if s == nil {
		return errors.New("there is no surface")
	}
	return nil
}

// explore maps the minima at finite places. In each round, wanted lists those to search around, most urgent first.
func explore(
	ctx context.Context, s sumnet.Surface, settings ExploreSettings, wanted func(*explorer) []int,
) (*explorer, error) {
	searches, most := cmp.Or(settings.Searches, defaultSearches), cmp.Or(settings.Minima, defaultMinima)
	e := &explorer{Terrain: Terrain{Params: s.Params()}, surface: s, classifier: classify.New(s), starts: settings.Starts}
	if err := e.firstMinima(progress.Stage(ctx, 0, 4), settings.Same); err != nil {
		return nil, err
	}
	if settings.Searches == 0 && e.lowest.Flat > 0 {
		searches = min(20*len(e.Params), maxSearches)
	}
	explored := map[int]bool{}
	for round := 1; ; round++ {
		waiting := slices.DeleteFunc(wanted(e), func(i int) bool { return explored[i] })
		if waiting = waiting[:min(len(waiting), most-len(explored))]; len(waiting) == 0 {
			break
		}
		for _, i := range waiting {
			explored[i] = true
		}
		// The number of rounds is not known ahead, so each fills half of what is left of the bar.
		parts := 1 << min(round, 16)
		if err := e.searchAround(progress.Stage(ctx, parts-1, parts+1), waiting, searches); err != nil {
			return nil, err
		}
	}
	progress.Report(ctx, 1, 1)
	e.Unexplored = len(e.Minima) - len(explored)
	return e, nil
}

// An explorer is a terrain while it grows.
type explorer struct {
	Terrain
	surface         sumnet.Surface
	classifier      *classify.Classifier
	starts          descent.Starts
	lowest          Stop  // of the first minima
	below           []int // for each start, the minimum that it reached, or leftOut
	minima, saddles catalogue
}

// leftOut is the number, in a catalogue, of a point that is neither a minimum nor a pass of the terrain.
const leftOut = -1

func (s Stop) hasIndex(index int) bool { return s.Status == descent.Converged && s.Index == index }

// inOrder runs a job alone. The catalogues are filled that way, since the first copy to arrive
// stands for the rest, and that must not depend on the number of cores.
func (e *explorer) inOrder(ctx context.Context, job func(p *descent.Probe) error) error {
	return descent.Each(progress.With(ctx, nil), e.surface, 1, func(_ int, p *descent.Probe) error { return job(p) })
}

// firstMinima descends from the starts, and chooses the rule for copies by looking at the lowest end.
func (e *explorer) firstMinima(ctx context.Context, same func(a, b []float64) bool) error {
	ends := make([]Stop, e.starts.N)
	err := descent.Each(ctx, e.surface, len(ends), func(i int, p *descent.Probe) error {
		ends[i] = minimumBelow(p, e.starts.At(i, len(e.Params)))
		return nil
	})
	if err != nil {
		return err
	}
	reached := math.Inf(1)
	for _, end := range ends {
		if end.Status != descent.Diverged {
			reached = min(reached, end.Energy)
		}
	}
	e.FailedStarts = e.starts.N
	if minima := slices.DeleteFunc(slices.Clone(ends), func(end Stop) bool { return !end.hasIndex(0) }); len(minima) > 0 {
		e.lowest = slices.MinFunc(minima, func(a, b Stop) int { return cmp.Compare(a.Energy, b.Energy) })
		// A plain, or the bottom of x⁴, is a parabola in no units, so it says nothing for or against these.
		curved := slices.DeleteFunc(minima, func(m Stop) bool { return m.Flat == len(m.X) })
		err = e.inOrder(ctx, func(p *descent.Probe) error {
			if len(curved) > 0 && !slices.ContainsFunc(curved, func(m Stop) bool { return isResolved(p, m) }) {
				return fmt.Errorf("no minimum is a parabola even within %.0e, which is as closely as places are told apart; "+
					"shift or rescale the parameters so that the surface's features are of order 1", samePlaceWithin(e.lowest.X))
			}
			bottom, m := modesAt(p, e.lowest.X)
			rules := catalogue{same: same, noise: energyNoise(bottom, m.stiffest(), 1)}
			if same == nil {
				rules.invariant = invariantOf(p, e.surface, e.lowest)
			}
			e.minima, e.saddles = rules, rules
			for _, end := range ends {
				i, err := e.addMinimum(p, end)
				if err != nil {
					return err
				}
				if e.below = append(e.below, i); i != leftOut {
					e.FailedStarts--
				}
			}
			return nil
		})
	}
	return cmp.Or(err, e.checkFirstMinima(reached))
}

// isResolved reports whether a minimum is a parabola, along its stiffest mode, over more than counts as one place.
func isResolved(p *descent.Probe, minimum Stop) bool {
	here, m := modesAt(p, minimum.X)
	way, near := m.vector(len(minimum.X)-1), samePlaceWithin(minimum.X)
	fits := func(length float64) bool { return harmonicRange(p, here, way, length) == length }
	return fits(1.1*near) && fits(1.5*near) // At one distance alone, the wall of another well might fit by chance.
}

// checkFirstMinima says why there is no terrain to map, if there is none. The descents reached the given energy.
func (e *explorer) checkFirstMinima(reached float64) error {
	// Without a decay, a network often has a level valley high above its real minima, which lie at infinity.
	// A map of that valley alone would mislead.
	_, isNetwork := sumnet.As[sumnet.Neural](e.surface)
	worthMapping := func(m Stop) bool {
		return !isNetwork || m.Flat == 0 || m.Energy <= reached+e.minima.noise+1e-6*math.Abs(reached)
	}
	switch {
	case slices.ContainsFunc(e.Minima, worthMapping):
		return nil
	case isNetwork:
		return fmt.Errorf("none of %d descents ended at a strict minimum, and the lowest did not end in a level valley; "+
			"more starts may help, or a larger weight decay (sumnet.Decay)", e.starts.N)
	}
	return fmt.Errorf("none of %d descents ended at a known minimum that curves up in every direction but those of a "+
		"symmetry; TakeCensus says where they end and why, and it may help to scale the starts, "+
		"or give the parameters like sizes", e.starts.N)
}

// addMinimum returns the index of the minimum, or of its copy, among the terrain's minima, or else leftOut.
func (e *explorer) addMinimum(p *descent.Probe, m Stop) (int, error) {
	if !m.hasIndex(0) {
		return leftOut, nil
	}
	entry, isNew, err := e.minima.add(p, m)
	if err != nil {
		return leftOut, err
	}
	if isNew {
		// A search stops at an inflection or on a kink too, and the Hessian there may have no negative eigenvalue.
		m.Kind = Kind(e.classifier.Classify(p, m.X).Kind)
		if entry.number = leftOut; (m.Kind.IsLocalMinimum() || m.Kind == Solution) && staysFlat(p, m, e.lowest.X) {
			entry.number, e.Minima = len(e.Minima), append(e.Minima, m)
		}
	}
	return entry.number, nil
}

// searchAround looks for saddles around some minima, and joins the new ones to the terrain.
func (e *explorer) searchAround(ctx context.Context, minima []int, searches int) error {
	stops := make([]Stop, len(minima)*searches)
	err := descent.Each(progress.Stage(ctx, 0, 2), e.surface, len(stops), func(i int, p *descent.Probe) error {
		minimum := minima[i/searches]
		start, radius := e.searchStart(p, minimum, i%searches)
		stops[i] = follow(p, start, goal{index: 1, symmetries: e.Minima[minimum].Flat}, radius)
		return nil
	})
	if err != nil {
		return err
	}
	saddles, err := e.newSaddles(ctx, stops)
	if err != nil {
		return err
	}
	ends := make([][2]Stop, len(saddles))
	err = descent.Each(progress.Stage(ctx, 1, 2), e.surface, len(saddles), func(i int, p *descent.Probe) error {
		sides := bothSides(p, saddles[i].X)
		ends[i] = [2]Stop{sides[0].End, sides[1].End}
		return nil
	})
	if err != nil {
		return err
	}
	return e.inOrder(ctx, func(p *descent.Probe) error {
		for i, end := range ends {
			from, fromErr := e.addMinimum(p, end[0])
			to, toErr := e.addMinimum(p, end[1])
			if err := cmp.Or(fromErr, toErr); err != nil {
				return err
			}
			if from == leftOut || to == leftOut {
				e.Unjoined++
			} else {
				e.Passes = append(e.Passes, Pass{saddles[i], from, to})
			}
		}
		return nil
	})
}

// newSaddles counts the searches, and returns the saddles among their ends that have not been seen before.
func (e *explorer) newSaddles(ctx context.Context, stops []Stop) (saddles []Stop, err error) {
	e.Searches += len(stops)
	err = e.inOrder(ctx, func(p *descent.Probe) error {
		for _, stop := range stops {
			if !stop.hasIndex(1) {
				e.Failed++
				continue
			}
			entry, isNew, err := e.saddles.add(p, stop)
			switch {
			case err != nil:
				return err
			case isNew && staysFlat(p, stop, e.lowest.X):
				stop.Kind = Saddle
				saddles = append(saddles, stop)
			case isNew || entry.number == leftOut:
				entry.number = leftOut
				e.Failed++
			}
		}
		return nil
	})
	return saddles, err
}

// searchStart returns the k-th start of a search around a minimum, and a trust radius for the search.
// Starts alternate between a random direction and the way to another minimum, most often a near one.
func (e *explorer) searchStart(p *descent.Probe, minimum, k int) (start []float64, radius float64) {
	rng := rand.New(rand.NewPCG(e.starts.Seed, uint64(minimum*maxSearches+k)))
	if e.Minima[minimum].Flat > 0 {
		return activate(p, e.Minima[minimum], k, rng)
	}
	x := e.Minima[minimum].X
	direction := randomHeading(rng, len(x))
	other := displaced(x, slices.Max(e.starts.Scales), direction)
	for try, nearest := 0, math.Inf(1); try <= k/2%4 && len(e.Minima) > 1; try++ {
		y := e.Minima[(minimum+1+rng.IntN(len(e.Minima)-1))%len(e.Minima)].X
		if d := floats.Distance(x, y, 2); d < nearest {
			other, nearest = y, d
		}
	}
	share := 0.05 + 0.5*rng.Float64()
	reach := share * floats.Distance(x, other, 2)
	if k%2 == 0 {
		return displaced(partWay(x, other, share), reach/10, direction), reach / 4
	}
	return displaced(x, reach, direction), reach / 4
}

func (t *Terrain) byEnergy() []int {
	order := make([]int, len(t.Minima))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(t.Minima[i].Energy, t.Minima[j].Energy) })
	return order
}

func (t *Terrain) sort() {
	rank, sorted := make([]int, len(t.Minima)), make([]Stop, len(t.Minima))
	for r, i := range t.byEnergy() {
		rank[i], sorted[r] = r, t.Minima[i]
	}
	t.Minima = sorted
	for i, p := range t.Passes {
		t.Passes[i].From, t.Passes[i].To = min(rank[p.From], rank[p.To]), max(rank[p.From], rank[p.To])
	}
	slices.SortStableFunc(t.Passes, func(a, b Pass) int { return cmp.Compare(a.Energy, b.Energy) })
}
