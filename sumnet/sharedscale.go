package sumnet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A pastTables is what a [Dense] network and its edits remember of the energies that were made from them. Weights are
// plain numbers, and mean something only on the scale of their training set. So the first table fixes the scale for
// later ones and for predictions, and weights can pass between them.
type pastTables struct {
	sync.Mutex
	columns       []*columns // one for each scale; there are several only if the reader asked for them
	ownActivation bool
}

// scalesFor returns the different scales on which the network's inputs and outputs have been.
func (p *pastTables) scalesFor(n *Network) (known []*columns) {
	for _, c := range p.columns {
		if c.check(n) == nil && !slices.ContainsFunc(known, c.sameScale(n)) {
			known = append(known, c)
		}
	}
	return known
}

// sameScale returns a test of whether other columns give the network's weights the meaning that these do.
func (c *columns) sameScale(n *Network) func(*columns) bool {
	return func(other *columns) bool {
		differs := func(u Unit) bool { return u.Output && c.Targets[u.Bit].scale != other.Targets[u.Bit].scale }
		return slices.Equal(c.Inputs, other.Inputs) && !slices.ContainsFunc(n.units, differs)
	}
}

// settled returns the network with all that the meaning of its weights depends on, or says what is in doubt.
func (n *Network) settled() (*Network, error) {
	if n.ownActivation && n.activation == nil {
		return nil, errOwnActivation
	}
	if n.past == nil {
		return n, nil
	}
	n.past.Lock()
	defer n.past.Unlock()
	known := n.past.scalesFor(n)
	if len(known) == 0 {
		return nil, errNoScale
	}
	if len(known) > 1 || n.past.ownActivation {
		return nil, errors.New("energies have given this network their own scale or activation, and weights do not say " +
			"whose they are; use energy.Network() or energy.Model(weights)")
	}
	settled := *n
	settled.columns, settled.past = known[0], nil
	return &settled, nil
}

// described returns the settled network if there is one, for a caller that wants only names.
func (n *Network) described() *Network {
	settled, _ := n.settled()
	return cmp.Or(settled, n)
}

var errNoScale = errors.New("this network has met no training set, so it does not know the scale of its weights; " +
	"pass it to NewEnergy with that set first, or use the Test or the Model of the energy that was fitted")

// setColumns gives the energy's copy of the network its scale and labels, and arranges the table for it.
func (e *Energy) setColumns() (err error) {
	n := e.network
	if n.past != nil && n.columns == nil {
		return e.shareColumns(n.past.scalesFor(n))
	}
	if e.table, err = e.data.arrangedFor(n); err == nil && n.columns == nil {
		n.columns = e.measureColumns(e.table)
	}
	return err
}

// remember tells the reader's network of an energy that has been made from it, and parts the energy's copy from it.
func (n *Network) remember() {
	past := n.past
	if n.past = nil; past == nil {
		return
	}
	if !slices.ContainsFunc(past.scalesFor(n), n.columns.sameScale(n)) {
		past.columns = append(past.columns, n.columns)
	}
	past.ownActivation = past.ownActivation || n.ownActivation
}

// shareColumns puts the table on the scale that the network already has, unless it has none or the reader
// asked for another. Nothing shows whether the table is a test set or a new training set, so it must suit both.
func (e *Energy) shareColumns(known []*columns) (err error) {
	n := e.network
	// The first table's headings and labels find the columns in a file that has fewer labels, or another order.
	if len(known) > 0 && e.data.holdsTargets(n, known[0]) {
		n.columns = known[0]
	}
	if e.table, err = e.data.arrangedFor(n); err != nil {
		return err
	}
	n.columns = e.measureColumns(e.table)
	asked := e.unscaled || len(e.data.standardised) > 0 && !e.data.heldOut
	switch {
	case len(known) == 0 && e.data.heldOut:
		return fmt.Errorf("these rows are the test set of a split, and %w", errNoScale)
	case len(known) == 0 || asked || len(known) > 1 && slices.ContainsFunc(known, n.columns.sameScale(n)):
	case len(known) > 1:
		return errors.New("this network has been on several scales; " + twoCures)
	default:
		if err := e.adopt(known[0]); err != nil {
			return err
		}
	}
	if err := e.checkOrderOne(); err != nil && !e.unscaled {
		return fmt.Errorf("%w, which is far from order 1 on this network's scale; to fit these rows pass "+
			"data.Standardised(), which still predicts in their own units, or add sumnet.Unscaled() for weights in "+
			"those units; to measure a fit on them use its energy's Test", err)
	}
	return nil
}

// adopt replaces the scales that the table would have had by those of the first table,
// and its labels too if it has no others.
func (e *Energy) adopt(first *columns) error {
	n := e.network
	n.columns.Inputs = first.Inputs
	for k, unit := range n.Outputs() {
		bit := n.units[unit].Bit
		t, was := n.columns.Targets[bit], first.Targets[bit]
		if t.scale != was.scale && e.loss != nil {
			return errors.New("a Loss takes the targets as they are, but this network has them standardised; " + twoCures)
		}
		isNew := func(v float64) bool { return !slices.Contains(was.Labels, v) }
		if !slices.ContainsFunc(columnOf(e.table.Targets, k), isNew) {
			t.Labels = was.Labels
		}
		t.scale = was.scale
		n.columns.Targets[bit] = t
	}
	return nil
}

// holdsTargets reports whether the data have the columns that the network's outputs had in another table.
func (d Dataset) holdsTargets(n *Network, other *columns) bool {
	return !slices.ContainsFunc(n.Outputs(), func(unit int) bool {
		name := other.Targets[n.units[unit].Bit].Name
		heading, _, _ := categoryOf(name, other.Categories)
		return !slices.Contains(d.TargetNames, name) && d.Categories[heading] == nil
	})
}

const twoCures = "to measure a fit on these rows use its energy's Test, and to fit them afresh call Dense again"
