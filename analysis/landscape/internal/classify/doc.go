// Package classify decides what kind of point a place on a surface is.
//
// One rule governs it. A minimum or a channel needs evidence for it, a saddle or a plateau needs a lower point
// that is reached without climbing, and everything else is undecided. Each kind of evidence is tried once.
// A test that has no objection "passes", and returns a nil verdict.
//
// All the evidence is about the profile φ(h) = min E(h, f), in which some coordinates h are held and the others
// minimised over. Package continuation follows it, and defines the words valley, section, wall, ridge, dam and well.
// The other words are these.
//
//	site      the point under examination, with its derivatives and its measured rounding
//	unit      the typical energy there, as a size is the typical magnitude of a coordinate (typf and typx in
//	          Dennis and Schnabel, "Numerical Methods for Unconstrained Optimization", 1983)
//	typed     the precision to which a reader gives a coordinate; nearer points count as one place
//	null      a coordinate whose pivot in the Hessian's Cholesky factorisation is lost in rounding
//	bowl      a neighbourhood in which the quadratic model holds and is positive definite
//	floor     a manifold of minima, along which φ is constant
//	channel   a valley to infinity along which φ falls to a finite limit like a power
//	seam      a boundary between two analytic pieces of a formula, such as a kink
//	tail      an exponentially small term, such as what a saturated sigmoid lacks of 0 or 1
//
// Begin with [site.examine] and [site.judge] in classify.go, which try the evidence in this order.
//
//	Question                                      Files
//	What are the sizes and the rounding?          size.go, noise.go
//	Is the site stationary, and what is null?     site.go, typed.go, kink.go
//	Does the profile lead down?                   saddle.go, walk.go
//	Is it constant along the null coordinates?    redundancy.go, floor.go, inwards.go
//	Is there a bowl in the others?                seam.go, bowl.go
//	Do a network's saturated units hide a fall?   easing.go, tail.go, posynomial.go, network.go
//	Is the site in a channel?                     channel.go, ladder.go, powerlaw.go, faded.go, diverging.go
//
// What is known of a surface, such as the size of a network's energies, is data. It is all in knowledge.go.
package classify
