package nb

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// A control is one input element. Its number among the panel's controls names it in the browser.
type control struct {
	get func() float64 // nil for a button
	set func(float64)
}

// A Panel is a set of controls beside a view that they redraw. Add controls, then call [Panel.Play].
type Panel struct {
	controls []control
	markup   strings.Builder
	groups   []func() string // each describes the state of some sliders, or of a picker
}

// NewPanel returns a panel with only the buttons Start again and Done.
func NewPanel() *Panel { return &Panel{} }

// add registers a control, and returns the attribute that ties an element to it.
func (p *Panel) add(c control) string {
	p.controls = append(p.controls, c)
	return fmt.Sprintf(`data-control="%d"`, len(p.controls)-1)
}

// values returns the number of each control, with zero for a button.
func (p *Panel) values() []float64 {
	values := make([]float64, len(p.controls))
	for i, c := range p.controls {
		if c.get != nil {
			values[i] = c.get()
		}
	}
	return values
}

// setValues is the reverse of values, and presses no button.
func (p *Panel) setValues(values []float64) {
	for i, c := range p.controls {
		if c.get != nil && i < len(values) {
			c.set(values[i])
		}
	}
}

// settings describes the controls in a form that a reader can paste into a cell or a command.
func (p *Panel) settings() string {
	var parts []string
	for _, describe := range p.groups {
		parts = append(parts, describe())
	}
	return strings.Join(parts, "; ")
}

// Button adds a button that calls press.
func (p *Panel) Button(label string, press func()) {
	if press == nil {
		Try(fmt.Errorf("the button %q has nothing to do", label))
	}
	id := p.add(control{set: func(float64) { press() }})
	fmt.Fprintf(&p.markup, `<button %s>%s</button>`, id, html.EscapeString(label))
}

// sliderSteps is the number of presses of an arrow key that take a slider from end to end.
const sliderSteps = 400

// Sliders hold one number each.
type Sliders struct{ values []float64 }

// Sliders adds a slider for each name, all with one range.
func (p *Panel) Sliders(names []string, low, high float64, values []float64) *Sliders {
	if width := high - low; !(width > 0) || math.IsInf(width, 0) {
		Try(fmt.Errorf("a slider must go from one finite number up to another, not from %v to %v", low, high))
	}
	s := &Sliders{make([]float64, len(names))}
	s.Set(values)
	for i, name := range names {
		id := p.add(control{func() float64 { return s.values[i] }, func(v float64) { s.values[i] = v }})
		fmt.Fprintf(&p.markup, `<label class="slider"><span>%s</span>`+
			`<input type="range" %s min="%g" max="%g" step="%g" aria-label="%[1]s"><output></output></label>`,
			html.EscapeString(name), id, low, high, (high-low)/sliderSteps)
	}
	label := strings.Join(names, ", ")
	p.groups = append(p.groups, func() string {
		return label + " = " + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.values), "[]"), " ", ", ")
	})
	return s
}

// Values returns the sliders' numbers.
func (s *Sliders) Values() []float64 { return slices.Clone(s.values) }

// Set moves the sliders. A number is kept exactly, even beyond the range, until its own slider is moved.
func (s *Sliders) Set(values []float64) {
	if len(values) != len(s.values) {
		Try(fmt.Errorf("there are %d values for %d sliders", len(values), len(s.values)))
	}
	if slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		Try(errors.New("a slider's value must be finite"))
	}
	copy(s.values, values)
}

// A Picker holds a choice of any number of options.
type Picker struct {
	options []string
	chosen  []bool
}

// Picker adds a switch for each option, so many to a row.
func (p *Panel) Picker(options []string, perRow int, chosen ...string) *Picker {
	picker := &Picker{slices.Clone(options), make([]bool, len(options))}
	picker.Set(chosen...)
	fmt.Fprintf(&p.markup, `<div class="picker" style="grid-template-columns:repeat(%d,1fr)">`, max(perRow, 1))
	for i, option := range options {
		get := func() float64 { return map[bool]float64{true: 1}[picker.chosen[i]] }
		id := p.add(control{get, func(v float64) { picker.chosen[i] = v != 0 }})
		fmt.Fprintf(&p.markup, `<label><input type="checkbox" %s aria-label="%s">%[2]s</label>`, id,
			html.EscapeString(option))
	}
	p.markup.WriteString("</div>")
	p.groups = append(p.groups, func() string {
		return "Picked: " + cmp.Or(strings.Join(picker.Chosen(), " "), "nothing")
	})
	return picker
}

// Chosen returns the options that are switched on, in their order.
func (p *Picker) Chosen() (chosen []string) {
	for i, option := range p.options {
		if p.chosen[i] {
			chosen = append(chosen, option)
		}
	}
	return chosen
}

// Set switches the given options on, and the others off.
func (p *Picker) Set(chosen ...string) {
	clear(p.chosen)
	for _, option := range chosen {
		i := slices.Index(p.options, option)
		if i < 0 {
			Try(fmt.Errorf("%q is not among the options %v", option, p.options))
		}
		p.chosen[i] = true
	}
}
