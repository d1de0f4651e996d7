package sumnet

// MaxStep implements [StepLimited]. It is 2, which takes a sigmoid from ½ to 0.88, still short of saturation.
// One limit suits every weight because [NewEnergy] brings the data to order 1.
func (e *Energy) MaxStep() float64 { return 2 }
