// Package figure draws results with gonum/plot, in one style for the whole book.
//
// A figure is built by chaining, and then shown in a notebook or saved:
//
//	err := figure.New("The logistic function", "x", "σ(x)").
//		Line("σ", xs, ys).
//		HLine(0.5, "undecided").
//		Mark(0, 0.5, "steepest here").
//		Save("sigmoid.pdf")
//
// The first mistake, such as a NaN or slices of different lengths, stays with the
// figure and is returned by [Figure.Err], [Figure.PNG] and [Figure.Save].
//
// A series with a name gets an entry in the legend, which stands above the data.
// Series of one name share their entry and colour. [Row] joins figures as panels,
// which can share their axes.
//
// Text may hold Greek and mathematical symbols, Unicode subscripts and
// superscripts, and any others written as x_{j} and e^{−k}. In a PDF or an SVG
// it stays text, and its fonts are embedded. [Figure.SaveCSV] saves the numbers that a figure draws.
//
// [Census], [Network], [Spectrum], [Contours], [Training] and their like each turn one of
// sumlab's results into a figure, to which more can be added.
package figure
