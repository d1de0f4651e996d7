// Package descent goes downhill on a [sumnet.Surface].
//
// [Descend] is the workhorse: a second-order descent that runs until the gradient
// vanishes. [Race] compares optimisers on the same [Starts] with the same budget;
// [Optimisers] lists the ten that are built in, and any [Optimiser] can join them.
//
// A surface is fastest on batches, while searches are easiest to write one point at a
// time. [Each] reconciles the two, and everything here is built on it. Results depend
// on the seed alone, not on the number of cores.
package descent
