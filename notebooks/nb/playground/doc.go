// Package playground holds the three toys of notebook 12: nine weights to move, a census to
// take, and examples to pick.
//
// Each toy is a function from the state of its controls to a [View]. A panel in JupyterLab
// calls it after every change. So does the HTML book, which carries this package compiled to
// WebAssembly, and for that reason nothing here knows about Jupyter or about the browser.
package playground

import "github.com/sumlab-go/sumlab/analysis/figure"

// A View is what a toy shows: some sentences, and below them some figures side by side.
type View struct {
	Sentences []string
	Figures   []*figure.Figure
}

// Row joins the figures into one, for a screen that is wide enough to hold them all.
func (v View) Row() *figure.Figure {
	if len(v.Figures) == 1 {
		return v.Figures[0]
	}
	return figure.Row(v.Figures...).Size(880, height)
}

// height is that of each figure in a view that has several.
const height = 300
