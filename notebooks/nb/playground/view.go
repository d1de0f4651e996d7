package playground

import "github.com/sumlab-go/sumlab/analysis/figure"

// A View is what a toy shows: some sentences, and below them some figures side by side.
type View struct {
	Sentences []string
	Figures   []*figure.Figure

	// Mistakes are the classes on which the network drawn by [Examples] is wrong, so that a picker can mark them.
	Mistakes []string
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
