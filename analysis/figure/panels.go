package figure

import (
	"errors"
	"fmt"
	"slices"
)

// Row returns the figures side by side. A legend common to all is drawn once.
func Row(panels ...*Figure) *Figure {
	f := &Figure{panels: slices.Clone(panels)}
	if len(panels) == 0 || slices.Contains(panels, nil) {
		f.panels = nil
		return f.fail(errors.New("a row needs panels, and none may be nil"))
	}
	return f
}

// ShareX gives all the panels of a [Row] one x axis, wide enough for the data of each.
// The axes must be all linear or all logarithmic, and bars must have the same categories.
func (f *Figure) ShareX() *Figure {
	f.shareX = true
	return f
}

// ShareY gives all the panels of a [Row] one y axis, so that their heights can be compared.
// The axes must be all linear or all logarithmic. An upright label that they all have is written once.
func (f *Figure) ShareY() *Figure {
	f.shareY = true
	return f
}

// leaves returns the charts and diagrams of a figure, from left to right.
func (f *Figure) leaves() (leaves []*Figure) {
	if f.panels == nil {
		return []*Figure{f}
	}
	for _, panel := range f.panels {
		leaves = append(leaves, panel.leaves()...)
	}
	return leaves
}

// withSharedAxes returns a copy of the figure in which the panels have their common axes.
// The panels themselves are left alone, since they may also be drawn alone or in another row.
func (f *Figure) withSharedAxes() (*Figure, error) {
	copied := *f
	copied.panels = slices.Clone(f.panels)
	for i, panel := range f.panels {
		var err error
		if copied.panels[i], err = panel.withSharedAxes(); err != nil {
			return nil, err
		}
	}
	if f.shareX {
		if err := share(copied.leaves(), true); err != nil {
			return nil, fmt.Errorf("cannot share the x axis: %w", err)
		}
	}
	if f.shareY {
		if err := share(copied.leaves(), false); err != nil {
			return nil, fmt.Errorf("cannot share the y axis: %w", err)
		}
	}
	return &copied, nil
}

// share fixes the x or the y axis of each chart to the least range that holds those of all.
func share(charts []*Figure, x bool) error {
	var common axis
	axes := make([]*axis, len(charts))
	for i, chart := range charts {
		if chart.diagram != nil {
			return fmt.Errorf("panel %d has no axes", i+1)
		}
		fittedX, fitted, _ := chart.fitAxes() // the panels' own mistakes have been reported
		if axes[i] = &chart.y; x {
			fitted, axes[i] = fittedX, &chart.x
		}
		switch {
		case i == 0:
			common = fitted
		case fitted.log != common.log:
			return fmt.Errorf("only one of panels 1 and %d is logarithmic", i+1)
		case x && !slices.Equal(chart.categories, charts[0].categories):
			return fmt.Errorf("panels 1 and %d have different categories", i+1)
		}
		common.min, common.max = min(common.min, fitted.min), max(common.max, fitted.max)
	}
	labelled := slices.ContainsFunc(charts, func(c *Figure) bool { return c.lowerAxis().label != "" })
	for i, a := range axes {
		if err := a.setRange(common.min, common.max); err != nil {
			return err
		}
		upright := charts[i].horizontal == x
		if i > 0 && upright && a.label == common.label {
			a.label = ""
		}
		if lower := charts[i].lowerAxis(); upright && labelled && lower.label == "" {
			lower.label = " " // it takes the same room as the others' labels, so that the charts line up
		}
	}
	return nil
}

// lowerAxis returns the axis that runs along the bottom of a chart.
func (f *Figure) lowerAxis() *axis {
	if f.horizontal {
		return &f.y
	}
	return &f.x
}
