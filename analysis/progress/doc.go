// Package progress lets a long analysis say how far it has come, through the
// context that also cancels it. Notebooks and the command draw a bar from it.
package progress
