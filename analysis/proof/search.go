package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	defaultBudget = 200_000
	// maxWaiting bounds the sides of all the boxes that wait to be examined, and so the memory: about 400 MB.
	maxWaiting = 1 << 23
)

// SearchSettings limits [FindAll]. The zero value looks for every stationary point, with the default budget.
type SearchSettings struct {
	// Ceiling, unless it is nil, leaves out the stationary points whose energy is above it.
	Ceiling *float64
	// Budget is the most boxes to examine. The default is 200,000.
	Budget int
}

// A StationaryPoint is a point at which the gradient is proved to be zero, and the Hessian to be regular.
type StationaryPoint struct {
	Box         interval.Box      // holds the point, and as a rule is a few floats wide
	Energy      interval.Interval // holds its energy
	Index       int               // the number of negative eigenvalues, which is 0 at a minimum
	Certificate *Certificate
}

// A Search is what [FindAll] proved. Every stationary point that it was asked for is either one of the Points, or lies
// in one of the Undecided boxes.
type Search struct {
	Points    []StationaryPoint // distinct, in order of rising energy
	Undecided []interval.Box
	Examined  int // the number of boxes
}

// Complete reports whether the list of points is proved to be complete.
func (s Search) Complete() bool { return len(s.Undecided) == 0 }

// FindAll finds every stationary point of a surface in a box, by branch and prune. It discards each part of the box in
// which the gradient cannot vanish, keeps each in which Krawczyk's test finds exactly one point, and halves the rest.
//
// A part is left undecided when the budget runs out, or when it is too small to halve again. The second happens round
// a point whose Hessian is singular, at a kink, and at the edge of the function's domain. The work grows exponentially
// with the number of parameters, so a wide box is practical for five or so.
//
// A point that is within rounding error of the box's edge, or of the ceiling, is listed even if it may lie beyond.
//
// With a decay λ the energy is at least λ·Σp², so every point with E ≤ E(0) has |p| ≤ √(E(0)/λ). A search of that
// box, with E(0) as its ceiling, covers all weights. On the tied one-bit network that takes 8,100 boxes at λ = 0.1,
// and 3,500,000 at λ = 0.006 (BenchmarkFindAllOnOneBit).
//
// Completeness has no certificate: to check it, run the search again.
func FindAll(ctx context.Context, surface sumnet.Surface, box interval.Box, settings SearchSettings) (Search, error) {
	o, err := objectiveOn(surface, box)
	if err != nil {
		return Search{}, err
	}
	p := &pruner{objective: o, region: box, ceiling: math.Inf(1)}
	if settings.Ceiling != nil {
		p.ceiling = *settings.Ceiling
	}
	if math.IsNaN(p.ceiling) {
		return Search{}, errors.New("the ceiling is NaN")
	}
	if settings.Budget < 0 {
		return Search{}, fmt.Errorf("the budget must not be negative, and is %d", settings.Budget)
	}
	budget := cmp.Or(settings.Budget, defaultBudget)

	// The boxes are taken in the order in which they were made. So one hard spot cannot use up the budget while
	// easy parts wait, and the result does not depend on the number of cores.
	const batchSize = 4096
	var search Search
	var roots []root
	waiting := []interval.Box{slices.Clone(box)}
	for len(waiting) > 0 && search.Examined < budget && (len(waiting)+len(search.Undecided))*len(box) < maxWaiting {
		n := min(len(waiting), batchSize, budget-search.Examined)
		outcomes := p.examineAll(ctx, waiting[:n])
		if err := ctx.Err(); err != nil {
			return Search{}, err
		}
		waiting, search.Examined = waiting[n:], search.Examined+n
		for _, outcome := range outcomes {
			waiting = append(waiting, outcome.parts...)
			if outcome.undecided != nil {
				search.Undecided = append(search.Undecided, outcome.undecided)
			}
			if outcome.root != nil {
				roots = append(roots, *outcome.root)
			}
		}
		progress.Report(ctx, search.Examined, budget)
	}
	progress.Report(ctx, budget, budget)
	search.Undecided = append(search.Undecided, waiting...)
	p.list(roots, &search)
	return search, nil
}

// examineAll examines the boxes on all cores.
func (p *pruner) examineAll(ctx context.Context, boxes []interval.Box) []outcome {
	outcomes := make([]outcome, len(boxes))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(boxes)) {
		workers.Go(func() {
			workspace := p.energy.Workspace()
			for i := int(next.Add(1)) - 1; i < len(boxes) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				outcomes[i] = p.examine(workspace, boxes[i])
			}
		})
	}
	workers.Wait()
	return outcomes
}

// list adds each root that was asked for to the search, once. A point near the face between two boxes is found by both.
func (p *pruner) list(roots []root, search *Search) {
	var listed []root
	for _, r := range roots {
		same := func(other root) bool { return other.unique.Surrounds(r.Box) || r.unique.Surrounds(other.Box) }
		overlaps := func(other root) bool { return intersect(r.Box, other.Box) != nil }
		switch {
		case intersect(r.Box, p.region) == nil, r.Energy.Lo > p.ceiling, slices.ContainsFunc(listed, same):
		case slices.ContainsFunc(listed, overlaps): // it may or may not be a new point
			search.Undecided = append(search.Undecided, r.Box)
		default:
			listed, search.Points = append(listed, r), append(search.Points, r.StationaryPoint)
		}
	}
	slices.SortStableFunc(search.Points, func(a, b StationaryPoint) int { return cmp.Compare(a.Energy.Lo, b.Energy.Lo) })
}
