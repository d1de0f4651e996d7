package sumnet

import (
	"errors"
	"fmt"
	"slices"
)

// Split replaces a hidden unit of a trained network by two, and keeps the network's function. The twin gets the
// unit's incoming weights and threshold, and the given share of each of its outgoing weights; the unit keeps the rest.
// It returns the larger network and its weights. The twin's name has a prime, and the new parameters come last.
//
// Without decay, splitting a unit at a minimum gives a stationary point of the same energy for every share,
// even one below 0 or above 1. It is often a saddle, and then the wider network has a way down that the
// narrower one lacked (Fukumizu and Amari, Neural Networks 13, 2000). [Energy.WithNetwork] gives the energy to ask.
//
// The curvature in the directions that move the twins apart changes sign as the share passes 0 or 1, so try a share
// outside that range too.
func (n *Network) Split(weights []float64, unit string, share float64) (*Network, []float64, error) {
	if err := checkPoint([]string{"the share"}, []float64{share}); err != nil {
		return nil, nil, err
	}
	t, err := n.twin(weights, unit)
	if err != nil {
		return nil, nil, err
	}
	for _, p := range t.outgoing {
		if n.uses(p.old) > 1 {
			return nil, nil, fmt.Errorf("unit %s cannot be split, because its outgoing weight %s also weighs something else",
				unit, n.params[p.old])
		}
		t.weights[p.new] = share * weights[p.old]
		t.weights[p.old] -= t.weights[p.new]
	}
	return t.network, t.weights, nil
}

// Grow adds a hidden unit to a trained network, and keeps the network's function, because the new unit's outgoing
// weights are zero. The unit is wired like the one named. It gets the incoming values: one weight for each
// of that unit's synapses, and then a threshold. The results are as for [Network.Split].
//
// The new point is usually not stationary, since raising an outgoing weight from zero changes the energy.
func (n *Network) Grow(weights []float64, like string, incoming ...float64) (*Network, []float64, error) {
	t, err := n.twin(weights, like)
	if err != nil {
		return nil, nil, err
	}
	var names []string
	for _, p := range t.incoming {
		names = append(names, t.network.params[p.new])
	}
	if err := checkPoint(names, incoming); err != nil {
		return nil, nil, err
	}
	for i, p := range t.incoming {
		t.weights[p.new] = incoming[i]
	}
	return t.network, t.weights, nil
}

// A twinned network has a copy of one unit, with the same incoming weights and outgoing weights of zero.
type twinned struct {
	network            *Network
	weights            []float64
	incoming, outgoing []paramPair // The threshold is the last of the incoming.
}

// A paramPair holds the indices of one of a unit's parameters and of its twin's.
type paramPair struct{ old, new int }

func (n *Network) twin(weights []float64, name string) (twinned, error) {
	if n == nil {
		return twinned{}, errors.New("there is no network")
	}
	if err := checkPoint(n.params, weights); err != nil {
		return twinned{}, err
	}
	units, hidden := n.Units(), []string(nil)
	taken := nameSet(slices.Concat(n.inputs, n.params))
	for _, u := range units {
		if taken = append(taken, u.Name); !u.Output {
			hidden = append(hidden, u.Name)
		}
	}
	if !slices.Contains(hidden, name) {
		return twinned{}, fmt.Errorf("%q is none of the network's hidden units, which are %v", name, hidden)
	}
	// The new parameters are listed as they are made, so that they follow the old ones in this order.
	frame, t := *n, twinned{weights: slices.Clone(weights)}
	frame.params = n.Params()
	copyOf := func(param string, pairs *[]paramPair) string {
		*pairs = append(*pairs, paramPair{slices.Index(n.params, param), len(frame.params)})
		frame.params, t.weights = append(frame.params, taken.claim(param)), append(t.weights, 0)
		return frame.params[len(frame.params)-1]
	}
	at := slices.IndexFunc(units, func(u Unit) bool { return u.Name == name })
	twin := n.Units()[at]
	twin.Name = taken.claim(name)
	for i, s := range twin.Synapses {
		twin.Synapses[i].Weight = copyOf(s.Weight, &t.incoming)
	}
	twin.Threshold = copyOf(twin.Threshold, &t.incoming)
	for _, p := range t.incoming {
		t.weights[p.new] = weights[p.old]
	}
	for i, u := range n.units {
		for _, s := range u.Synapses {
			if slices.Contains(s.From, name) {
				feed := Synapse{Weight: copyOf(s.Weight, &t.outgoing), From: []string{twin.Name}}
				units[i].Synapses = append(units[i].Synapses, feed)
			}
		}
	}
	var err error
	t.network, err = frame.with(slices.Insert(units, at+1, twin))
	return t, err
}

// uses returns the number of signals that a parameter weighs, with a threshold counted as one.
func (n *Network) uses(param int) (count int) {
	for _, u := range n.wiring {
		if u.threshold == param {
			count++
		}
		for _, s := range u.synapses {
			if s.weight == param {
				count += len(s.from)
			}
		}
	}
	return count
}
