// Package descent goes downhill on a [sumnet.Surface].
//
// Four calls answer four questions:
//
//   - Where does this start lead? [Descend] uses the curvature as well as the slope, and runs until
//     the gradient vanishes. It also fits curves; see [sumnet.NewLeastSquares].
//   - How does learning go? [Train] runs any [Optimiser] and returns its [History].
//   - Which optimiser is best? [Race] compares them on the same [Starts] with the same budget.
//   - May I have a network that works? [Solve] restarts until it has one.
//
// Every search gives an [End], which is the place that it reached and the reason that it stopped. A [History]
// and a race's [Trial] add some of the places passed, each an [Iterate].
//
// [Optimisers] lists ten standard methods, from gradient descent to basin hopping. [GradientFlow] and
// [VariableProjection] are built in too, and an optimiser of your own needs only two methods.
//
// A surface is fastest on many points at once, while a search is easiest to write for one point at a
// time. [Each] reconciles the two: it runs many searches side by side, and gathers their points into
// batches. Everything here is built on it. Results depend on the seed alone, not on the number of cores.
package descent
