// Package notebooks is the book: the .ipynb files beside this one. Its test runs them all.
package notebooks
