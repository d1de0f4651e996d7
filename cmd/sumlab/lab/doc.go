// Package lab sets up what the notebooks need, and runs them.
//
// A [Lab] joins three things. The library is the Go module that cells import: the
// clone that the user is in, or else a copy of the source embedded in the command.
// The kernel is the pinned GoNB, told where that library is. Jupyter is a private
// one, which pip installs.
//
// Whatever has to be built goes into the user's cache folder, under a name made from
// its inputs, so that versions never mix and a second start needs no network.
package lab
