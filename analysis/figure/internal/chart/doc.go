// Package chart draws charts with gonum/plot, and writes them as PNG, SVG, PDF and CSV. It knows nothing
// of networks or landscapes.
//
// Readers reach it through package figure, which documents the methods that build a [Chart]. The
// exported fields are for that package's figures of results. One may draw on a [Frame] under the series,
// or draw a diagram in place of the chart, and then says which numbers it drew as a [Layer].
package chart
