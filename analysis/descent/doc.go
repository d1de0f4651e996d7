// Package descent goes downhill on a [sumnet.Surface].
//
// Four calls answer four questions:
//
//   - Where does this start lead? [Descend] is a second-order descent that runs until the gradient
//     vanishes. It also fits curves; see [sumnet.NewLeastSquares].
//   - How does learning go? [Train] runs any [Optimiser] and returns its [History].
//   - Which optimiser is best? [Race] compares them on the same [Starts] with the same budget.
//   - May I have a network that works? [Solve] restarts until it has one.
//
// [Optimisers] lists the standard field. [GradientFlow] and [VariableProjection] are built in too,
// and an optimiser of your own needs only two methods.
//
// A surface is fastest on many points at once, while a search is easiest to write for one point at a
// time. [Each] reconciles the two, and everything here is built on it. Results depend
// on the seed alone, not on the number of cores.
package descent
