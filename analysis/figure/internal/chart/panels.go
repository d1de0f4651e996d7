package chart

import (
	"errors"
	"fmt"
	"slices"
)

// Row returns the figures side by side. A legend common to all is drawn once.
func Row(panels ...*Chart) *Chart {
	f := &Chart{panels: slices.Clone(panels)}
	if len(panels) == 0 || slices.Contains(panels, nil) {
		f.panels = nil
		return f.Fail(errors.New("a row needs panels, and none may be nil"))
	}
	return f
}

// ShareX gives all the panels of a [Row] one x axis, wide enough for the data of each.
func (f *Chart) ShareX() *Chart {
	f.shareX = true
	return f
}

// ShareY gives all the panels of a [Row] one y axis, so that their heights can be compared.
func (f *Chart) ShareY() *Chart {
	f.shareY = true
	return f
}

// Leaves returns the charts and diagrams of a figure, from left to right.
func (f *Chart) Leaves() (leaves []*Chart) {
	if f.panels == nil {
		return []*Chart{f}
	}
	for _, panel := range f.panels {
		leaves = append(leaves, panel.Leaves()...)
	}
	return leaves
}

// withSharedAxes returns a copy of the figure in which the panels have their common axes.
// The panels themselves are left alone, since they may also be drawn alone or in another row.
func (f *Chart) withSharedAxes() (*Chart, error) {
	copied := *f
	copied.panels = slices.Clone(f.panels)
	for i, panel := range f.panels {
		var err error
		if copied.panels[i], err = panel.withSharedAxes(); err != nil {
			return nil, err
		}
	}
	if f.shareX {
		if err := share(copied.Leaves(), true); err != nil {
			return nil, fmt.Errorf("cannot share the x axis: %w", err)
		}
	}
	if f.shareY {
		if err := share(copied.Leaves(), false); err != nil {
			return nil, fmt.Errorf("cannot share the y axis: %w", err)
		}
	}
	return &copied, nil
}

// share fixes the x or the y axis of each chart to the least range that holds those of all.
func share(charts []*Chart, x bool) error {
	var common Axis
	axes := make([]*Axis, len(charts))
	for i, chart := range charts {
		if chart.Diagram != nil {
			return fmt.Errorf("panel %d has no axes", i+1)
		}
		fittedX, fitted, _ := chart.fitAxes() // the panels' own mistakes have been reported
		if axes[i] = &chart.Y; x {
			fitted, axes[i] = fittedX, &chart.X
		}
		switch {
		case i == 0:
			common = fitted
		case fitted.Log != common.Log:
			return fmt.Errorf("only one of panels 1 and %d is logarithmic", i+1)
		case x && !slices.Equal(chart.Categories, charts[0].Categories):
			return fmt.Errorf("panels 1 and %d have different categories", i+1)
		}
		common.Min, common.Max = min(common.Min, fitted.Min), max(common.Max, fitted.Max)
	}
	labelled := slices.ContainsFunc(charts, func(c *Chart) bool { return c.lowerAxis().Label != "" })
	for i, a := range axes {
		if err := a.setRange(common.Min, common.Max); err != nil {
			return err
		}
		upright := charts[i].horizontal == x
		if i > 0 && upright && a.Label == common.Label {
			a.Label = ""
		}
		if lower := charts[i].lowerAxis(); upright && labelled && lower.Label == "" {
			lower.Label = " " // it takes the same room as the others' labels, so that the charts line up
		}
	}
	return nil
}

// lowerAxis returns the axis that runs along the bottom of a chart.
func (f *Chart) lowerAxis() *Axis {
	if f.horizontal {
		return &f.Y
	}
	return &f.X
}
