package landscape

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/classify"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Search says how a census gets from a start to an end, and which ends are solutions.
// The zero value is what [TakeCensus] does.
type Search struct {
	// Optimiser takes the place of [descent.Descend]. A start's end is that of its run; see [descent.End].
	Optimiser descent.Optimiser `json:"-"`

	// Budget and Batch are the optimiser's, as in [descent.Training].
	Budget float64 `json:"budget,omitempty"`
	Batch  int     `json:"batch,omitempty"`

	// Settle lets [descent.Descend] go on from where the optimiser stops. Most optimisers run out
	// of budget while they still creep, so that their ends are not stationary and have no kind.
	// With Settle, the census says instead which end each run was heading for.
	Settle bool `json:"settle,omitempty"`

	// Target, if it is not 0, makes every end with a lower energy a [Solution], besides those that
	// are below a network's tolerance. An optimiser stops on reaching it.
	Target float64 `json:"target,omitempty"`

	// Rounded makes every end a [Solution] that gets all examples right once the outputs are rounded.
	Rounded bool `json:"rounded,omitempty"`
}

// Search returns the search with which the census was taken, for [TakeCensusWith].
// It is an error if the optimiser was not a built-in one.
func (s Settings) Search() (search Search, err error) {
	if s.Rules != nil {
		search = *s.Rules
	}
	if slices.Contains(s.Unrecorded, "optimiser") && s.Optimiser != nil {
		return search, fmt.Errorf("the optimiser %q is not built in, and only its name was recorded", s.Optimiser.Name)
	}
	if s.Optimiser != nil {
		search.Optimiser, err = s.Optimiser.Optimiser()
	}
	return search, err
}

// recordSearch notes as much of a search as is data.
func (s *Settings) recordSearch(search Search) {
	if search.Optimiser != nil {
		recipe, known := descent.RecipeOf(search.Optimiser)
		if s.Optimiser, search.Optimiser = &recipe, nil; !known {
			s.Unrecorded = append(s.Unrecorded, "optimiser")
		}
	}
	if search != (Search{}) {
		s.Rules = &search
	}
}

// labelled reports whether the surface is a network whose answers are right or wrong.
func labelled(s sumnet.Surface) bool {
	network, ok := sumnet.As[sumnet.Neural](s)
	return ok && network.Labelled()
}

// filled returns the search with its default budget filled in, or says why it does not suit the surface.
func (search Search) filled(s sumnet.Surface) (Search, error) {
	switch {
	case math.IsNaN(search.Target) || math.IsInf(search.Target, 0):
		return search, fmt.Errorf("the target must be a finite number, not %v", search.Target)
	case search.Rounded && !labelled(s):
		return search, errors.New("the surface has no outputs to round")
	case search.Optimiser == nil && (search.Budget != 0 || search.Batch != 0 || search.Settle):
		return search, errors.New("a budget, minibatches and settling apply only to an optimiser, so choose one")
	case search.Optimiser == nil:
		return search, nil
	}
	training, err := search.training(0).Filled(s)
	search.Budget = training.Budget
	return search, err
}

func (search Search) training(seed uint64) descent.Training {
	return descent.Training{
		Optimiser: search.Optimiser, Budget: search.Budget, Batch: search.Batch, Target: search.Target, Seed: seed,
	}
}

// run takes start i to its end.
func (search Search) run(
	c *classify.Classifier, p *descent.Probe, seed uint64, i int, x []float64,
) (descent.End, error) {
	if search.Optimiser != nil {
		end, err := p.Train(search.training(seed), i, x)
		if err != nil || !search.Settle || end.Status == descent.Diverged {
			return end, err
		}
		x = end.X
	}
	end := p.Descend(x)
	if search.settles(c, end) {
		end = settle(p, c, end)
	}
	return end, nil
}

// settles reports whether an end is that of a network's unfinished descent, which the census takes on along its valley.
// An optimiser's own end stays where it is.
func (search Search) settles(c *classify.Classifier, end descent.End) bool {
	return (search.Optimiser == nil || search.Settle) && end.Status == descent.OutOfBudget && c.Saturates()
}

// solves returns the reason for which the search counts an end as a solution, or "" if it has none of its own.
func (search Search) solves(energy float64, correct bool) string {
	switch {
	case search.Target != 0 && energy < search.Target:
		return fmt.Sprintf("the energy is below the target of %g", search.Target)
	case search.Rounded && correct:
		return "every example is right once the outputs are rounded"
	}
	return ""
}
