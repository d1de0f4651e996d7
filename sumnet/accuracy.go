package sumnet

// Accuracy returns the share of the examples on which every output is right once it is rounded to on or off.
// Examples count as they do in the energy. A network can be right on all of them while its energy is far from zero.
func (e *Energy) Accuracy(weights []float64) (float64, error) {
	states, err := e.States(weights)
	if err != nil {
		return 0, err
	}
	outputs := e.network.Outputs()
	var right, all float64
	for i, t := range e.terms {
		count := t.Count
		for k, unit := range outputs {
			// An output exactly half-way has given no answer, and is wrong for either target.
			if net := states[unit].Net[i]; net == 0 || (net > 0) != t.On[k] {
				count = 0
			}
		}
		right, all = right+count, all+t.Count
	}
	return right / all, nil
}
