// Package exercise reads the "Things to try" at the end of a notebook, and works out which cells
// a test must run in order to do them. The edits are taken from the text that the reader sees,
// so the text and the test cannot drift apart. docs/notebooks.md describes the form.
package exercise
