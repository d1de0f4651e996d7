package sumnet

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
)

// A Recipe is an [Energy] as plain data, from which it can be built again. It can be saved as JSON.
// Of a [Dataset] it holds only a fingerprint, unless [Recipe.WithData] adds the rows.
type Recipe struct {
	Network *Network `json:"network"`
	Decay   float64  `json:"decay,omitempty"`

	// Unscaled says that the energy had the option of that name.
	Unscaled bool `json:"unscaled,omitempty"`

	// If the training set is a table, Fingerprint is the SHA-256 digest of its rows, and Data may hold
	// the rows themselves. The four fields after them are then not set.
	Fingerprint string   `json:"fingerprint,omitempty"`
	Data        *Dataset `json:"data,omitempty"`

	Examples  [][2]int  `json:"examples,omitempty"` // pairs of addends; none means every pattern
	Answers   []int     `json:"answers,omitempty"`  // the task's answer to each example; none means their sums
	Weighting Weighting `json:"weighting,omitempty"`
	Delta     float64   `json:"delta,omitempty"`

	// A Go function cannot be saved. These say that the energy had an [Activation] or a [Loss] of its own.
	OwnActivation bool `json:"own_activation,omitempty"`
	OwnLoss       bool `json:"own_loss,omitempty"`
}

// Recipe returns the description of the energy. A [Task] is recorded by its answers on the training set.
func (e *Energy) Recipe() Recipe {
	r := Recipe{Network: new(*e.network), Decay: e.decay, OwnActivation: e.network.ownActivation, OwnLoss: e.loss != nil}
	r.Network.activation = nil // A recipe is the same before and after it is saved.
	if e.data != nil {
		r.Fingerprint, r.Unscaled = e.fingerprint(), e.unscaled
		return r
	}
	r.Weighting, r.Delta = e.weighting, e.delta
	adds := true
	for _, example := range e.examples {
		answer := e.answer(example)
		r.Examples, r.Answers = append(r.Examples, [2]int{example.A, example.B}), append(r.Answers, answer)
		adds = adds && answer == example.Sum()
	}
	if adds {
		r.Answers = nil
	}
	if bits := e.network.bits; bits <= maxTrainingBits {
		if all, _ := AllPatterns(bits); slices.Equal(all, e.examples) {
			r.Examples = nil
		}
	}
	return r
}

// fingerprint returns a digest of the rows as the network meets them. So it does not depend
// on the order of the columns, on those that are not used, or on whether they were standardised.
func (e *Energy) fingerprint() string {
	digest := sha256.New()
	for _, t := range e.terms {
		_, _ = fmt.Fprintf(digest, "%x %x %x\n", t.Count, t.Inputs, t.Targets) // A hash never fails.
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// WithData returns the recipe with the rows of its table in it, in natural units, after checking that they are
// the right ones. Only the columns that the network uses are kept. Whoever gets the recipe then gets the data.
func (r Recipe) WithData(data Dataset) (Recipe, error) {
	if r.Network == nil || r.Fingerprint == "" && r.Data == nil {
		return r, errors.New("the energy is not one of a table, so there are no rows to add")
	}
	e, err := r.withoutFunctions().Energy(data)
	if err != nil {
		return r, err
	}
	if r.Data == nil {
		r.Data = new(e.table.clone())
	}
	return r, nil
}

// withoutFunctions returns the recipe of the same network and rows, with the sigmoid and the squared error.
func (r Recipe) withoutFunctions() Recipe {
	r.Network = new(*r.Network)
	r.Network.ownActivation, r.OwnActivation, r.OwnLoss = false, false, false
	return r
}

// Energy builds the energy. The options apply after the recipe's own. They must supply what the recipe
// lacks: the [Dataset], which is checked against the fingerprint, and an activation or a loss of the
// energy's own. Nothing can check that those are the functions that it had.
func (r Recipe) Energy(options ...Option) (*Energy, error) {
	if r.Network == nil {
		return nil, errors.New("the recipe has no network")
	}
	recorded, err := r.trainingSet()
	if err != nil {
		return nil, err
	}
	if r.Fingerprint == "" && r.Data != nil { // A census of format 1 has rows and no fingerprint.
		own, err := NewEnergy(r.withoutFunctions().Network, recorded...)
		if err != nil {
			return nil, err
		}
		r.Fingerprint, r.Unscaled = own.fingerprint(), own.checkOrderOne() != nil
	}
	if r.Unscaled {
		recorded = append(recorded, Unscaled())
	}
	needsData := option(func(e *Energy) error {
		if r.Fingerprint != "" && e.data == nil {
			return errors.New("the rows of the data were not saved, only their fingerprint; " +
				"pass the training set again, as in Rebuild(data)")
		}
		return nil
	})
	e, err := NewEnergy(r.Network, slices.Concat(recorded, []Option{Decay(r.Decay)}, options, []Option{needsData})...)
	switch {
	case err != nil:
		return nil, err
	case r.OwnActivation && e.network.activation == nil:
		return nil, errOwnActivation
	case r.OwnLoss && e.loss == nil:
		return nil, errors.New("the energy had its own loss, which cannot be saved; pass that sumnet.Loss again")
	case r.Fingerprint != "" && e.fingerprint() != r.Fingerprint:
		return nil, errors.New("these are not the data that the energy had: a value differs, or the rows or their order")
	}
	return e, nil
}

// trainingSet returns the options that say what is to be learnt.
func (r Recipe) trainingSet() ([]Option, error) {
	// The network has the scale of the data. One that was saved without a scale met them as they are.
	if r.Data != nil {
		return []Option{*r.Data}, nil
	}
	if r.Fingerprint != "" {
		return nil, nil
	}
	options := []Option{r.Weighting, Delta(r.Delta)}
	var examples []Example
	for _, pair := range r.Examples {
		examples = append(examples, Example{Bits: r.Network.bits, A: pair[0], B: pair[1]})
	}
	if examples != nil {
		options = append(options, Examples(examples...))
	}
	if r.Answers == nil {
		return options, nil
	}
	if examples == nil {
		examples, _ = AllPatterns(r.Network.bits) // If there are too many, the count below is wrong.
	}
	if len(r.Answers) != len(examples) {
		return nil, fmt.Errorf("the recipe has %d answers for %d examples", len(r.Answers), len(examples))
	}
	answers := map[[2]int]int{}
	for i, example := range examples {
		answers[[2]int{example.A, example.B}] = r.Answers[i]
	}
	return append(options, option(func(e *Energy) error {
		e.task = func(a, b int) int { return answers[[2]int{a, b}] }
		e.taskKnown = func(example Example) bool {
			_, ok := answers[[2]int{example.A, example.B}]
			return ok
		}
		return nil
	})), nil
}
