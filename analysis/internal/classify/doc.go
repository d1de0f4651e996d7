// Package classify decides what kind of point a place on a surface is.
//
// One rule governs it. A minimum needs evidence for it, a saddle or a plateau needs a lower
// point, and everything else is undecided. A search that finds nothing is never evidence.
//
// The work is a sequence of steps, listed in classify.go. Each looks at a site, which is a point
// with its derivatives, and either returns a verdict or passes. No step changes the site.
// The evidence for a minimum has three parts, and a file for each:
//
//   - The bowl: the gradient around the point is what a positive definite Hessian predicts.
//   - The floor: along zero eigenvalues, the point lies in a manifold of stationary points.
//   - Easing: where a network's units are saturated, leaving saturation costs energy.
//
// A channel needs the same evidence across its valley, and a power law along it.
// Every threshold is in thresholds.go, with its reason.
package classify
