package figure

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sumlab-go/sumlab/sumnet"
)

// maxLabelled is the number of synapses beyond which their names would hide the wiring.
const maxLabelled = 16

// Network draws a network from its description, inputs at the bottom. With no
// weights, synapses and thresholds carry their names. With weights they carry their
// values, and a synapse is [High] if positive, [Low] if negative, and thicker if stronger.
// Inputs that always share their synapses are shown adding up first. If the network has tanh or
// linear units, every unit names its transfer function, with σ for the sigmoid.
func Network(net *sumnet.Network, weights ...float64) *Figure {
	f := New("The network", "", "")
	if net == nil || len(net.Units()) == 0 {
		return f.fail(errors.New("there is no network"))
	}
	values := map[string]float64{}
	if params := net.Params(); len(weights) > 0 {
		if len(weights) != len(params) {
			return f.fail(fmt.Errorf("the network has %d parameters, not %d", len(params), len(weights)))
		}
		for i, p := range params {
			if values[p] = weights[i]; !chart.Finite(weights[i]) {
				return f.fail(fmt.Errorf("%s is %g, which cannot be drawn", p, weights[i]))
			}
		}
	}
	w := wire(net)
	w.values, f.chart.Diagram = values, w.draw
	f.chart.Width = float64(min(max(520, 170*max(net.Bits(), len(net.Outputs())), 60*w.widest), 2400))
	f.chart.Height = min(150+105*w.depth, 2400)
	f.chart.BackdropData = func() []chart.Layer { return parameterLayers(net, values) }
	var reads []string
	for _, u := range net.Units() {
		var from []string
		for _, s := range u.Synapses {
			from = append(from, strings.Join(s.From, " + ")+" through "+w.label(s.Weight, false))
		}
		kind := ""
		if u.Transfer != sumnet.Logistic {
			kind = fmt.Sprintf(" (%v)", u.Transfer)
		}
		reads = append(reads, u.Name+kind+" reads "+strings.Join(from, ", "))
	}
	return f.Alt("A feed-forward network. " + strings.Join(reads, "; ") + ".")
}

// parameterLayers lists a network's synapses and thresholds, with their values if there are any.
func parameterLayers(net *sumnet.Network, values map[string]float64) []chart.Layer {
	parameter := func(from any, into, name string) chart.Datum {
		d := chart.Datum{X: from, Y: into, Label: name}
		if v, ok := values[name]; ok {
			d.Value = v
		}
		return d
	}
	synapses, thresholds := chart.Layer{Mark: "synapses"}, chart.Layer{Mark: "thresholds"}
	for _, u := range net.Units() {
		for _, s := range u.Synapses {
			synapses.Data = append(synapses.Data, parameter(strings.Join(s.From, " + "), u.Name, s.Weight))
		}
		if u.Threshold != "" {
			thresholds.Data = append(thresholds.Data, parameter(nil, u.Name, u.Threshold))
		}
	}
	return []chart.Layer{synapses, thresholds}
}

type nodeKind int

const (
	inputNode nodeKind = iota
	sumNode
	hiddenNode
	outputNode
)

// A node is a circle in the diagram. It stands at a share x of the width, and at height y in layers.
type node struct {
	kind            nodeKind
	name, threshold string
	transfer        string // written under the name, unless it is empty
	x, y            float64
}

func (n *node) radius() vg.Length {
	if n.transfer != "" {
		return 22
	}
	return map[nodeKind]vg.Length{inputNode: 13, sumNode: 8, hiddenNode: 17, outputNode: 17}[n.kind]
}

type edge struct {
	from, to *node
	weight   string // empty for the wires into a sum
}

// A wiring is a network as it is laid out for drawing.
type wiring struct {
	nodes  []*node
	edges  []edge
	depth  float64
	widest int // the most nodes in one layer of a network with real inputs
	values map[string]float64
}

// transferMark returns what a unit's circle says of its transfer function. The paper's networks have only
// sigmoid units, and need no marks.
func transferMark(u sumnet.Unit, all []sumnet.Unit) string {
	switch {
	case u.Transfer != sumnet.Logistic:
		return u.Transfer.String()
	case slices.ContainsFunc(all, func(u sumnet.Unit) bool { return u.Transfer != sumnet.Logistic }):
		return "σ"
	}
	return ""
}

// wire lays a network out in layers, the most significant column on the left.
// Real inputs, and the units that read them, run from left to right in their own order.
func wire(net *sumnet.Network) *wiring {
	w, named := &wiring{}, map[string]*node{}
	add := func(key string, n node) *node {
		named[key], w.nodes = &n, append(w.nodes, &n)
		return &n
	}
	columns := float64(max(net.Bits(), len(net.Outputs())))
	inputs, ofBits := net.Inputs(), net.Bits() > 0
	for k, i := range net.Places() {
		name := inputs[k]
		x := 1 - (float64(i/2)+0.7-0.4*float64(i%2))/columns
		if !ofBits {
			x, w.widest = (float64(i)+0.5)/float64(len(inputs)), len(inputs)
		}
		add(name, node{kind: inputNode, name: name, x: x})
	}
	layers := map[float64][]*node{}
	units := net.Units()
	for _, u := range units {
		unit := add(u.Name, node{kind: hiddenNode, name: u.Name, threshold: u.Threshold, transfer: transferMark(u, units)})
		if u.Output {
			unit.kind = outputNode
		}
		for _, s := range u.Synapses {
			key := strings.Join(s.From, "\x00")
			if named[key] == nil {
				sum := add(key, node{kind: sumNode, name: "+"})
				for _, from := range s.From {
					sum.x, sum.y = sum.x+named[from].x/float64(len(s.From)), max(sum.y, named[from].y+0.5)
					w.edges = append(w.edges, edge{from: named[from], to: sum})
				}
			}
			unit.x, unit.y = unit.x+named[key].x/float64(len(u.Synapses)), max(unit.y, named[key].y+1)
			w.edges = append(w.edges, edge{named[key], unit, s.Weight})
		}
		if !ofBits {
			unit.x = float64(len(w.nodes))
		} else if u.Output {
			unit.x = -float64(u.Bit) // only the order counts
		}
		layers[unit.y], w.depth = append(layers[unit.y], unit), max(w.depth, unit.y)
	}
	for _, layer := range layers {
		slices.SortStableFunc(layer, func(a, b *node) int { return cmp.Compare(a.x, b.x) })
		if !ofBits {
			w.widest = max(w.widest, len(layer))
		}
		for i, n := range layer {
			n.x = (float64(i) + 0.5) / float64(len(layer))
			if ofBits && float64(len(layer)) == columns-1 && len(net.Outputs()) > 1 {
				n.x = float64(i+1) / columns // carries, between the columns
			}
		}
	}
	// Nudge each unit off the wires that pass it.
	for _, n := range w.nodes {
		home, best, least := n.x, n.x, math.Inf(1)
		for _, shift := range []float64{0, 1, -1, 2, -2, 3, -3, 4, -4} {
			if n.kind < hiddenNode {
				break
			}
			n.x = home + 0.1*shift/float64(len(layers[n.y]))
			if crowding := w.crowding(0.2 / columns); crowding < least-1e-3 {
				best, least = n.x, crowding
			}
		}
		n.x = best
	}
	return w
}

// crowding measures how badly wires cut across units. A wire that passes a unit should keep the sideways
// distance room from it, and the result is the sum of the shortfalls.
func (w *wiring) crowding(room float64) (sum float64) {
	for _, e := range w.edges {
		for _, n := range w.nodes {
			if n.kind >= hiddenNode && e.from.y < n.y && n.y < e.to.y {
				sum += max(0, room-math.Abs(e.from.x+(e.to.x-e.from.x)*(n.y-e.from.y)/(e.to.y-e.from.y)-n.x))
			}
		}
	}
	return sum
}

var indexed = regexp.MustCompile(`^(\pL)(\d+)(′*)$`)

// subscript sets a name such as w1 as w₁.
func subscript(name string) string { return indexed.ReplaceAllString(name, "${1}_{$2}$3") }

func (w *wiring) label(param string, typeset bool) string {
	if v, ok := w.values[param]; ok {
		return chart.Number(v, 3)
	}
	if typeset {
		return subscript(param)
	}
	return param
}

func (w *wiring) draw(c draw.Canvas) {
	area := draw.Crop(c, 0, 0, 14, -20)
	at := func(n *node) vg.Point { return vg.Point{X: area.X(n.x), Y: area.Y(n.y / w.depth)} }
	if w.widest > 0 {
		area = draw.Crop(area, 0, 0, 18, -5) // This leaves room for names under the inputs, and for larger units.
	}
	taken := chart.NewOccupancy(c.Rectangle)
	strongest := 1.0
	for _, e := range w.edges {
		strongest = max(strongest, math.Abs(w.values[e.weight]))
	}
	var synapses []chart.Label
	for _, e := range w.edges {
		colour, width := Grey, 1.4
		if v, ok := w.values[e.weight]; ok && v != 0 {
			colour, width = High, 0.8+3.7*math.Abs(v)/strongest
			if v < 0 {
				colour = Low
			}
		}
		from, to := at(e.from), at(e.to)
		length := chart.Distance(from, to)
		from, to = chart.Between(from, to, float64(e.from.radius()/length)),
			chart.Between(to, from, float64((e.to.radius()+1.5)/length))
		taken.Line([]vg.Point{from, to})
		if e.weight == "" {
			c.StrokeLines(Solid.Line(colour, 1), []vg.Point{from, to})
			continue
		}
		arrow(c, from, to, colour, width)
		l := chart.Label{Text: w.label(e.weight, true), Colour: colour}
		if colour == Grey {
			l.Colour = Black
		}
		for _, share := range []float64{0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2} {
			l.Anchors = append(l.Anchors, chart.Between(from, to, share))
		}
		synapses = append(synapses, l)
	}
	for _, n := range w.nodes {
		fill := [...]Colour{
			inputNode: chart.White, sumNode: chart.White, hiddenNode: chart.Faint, outputNode: Grey.Pale(),
		}[n.kind]
		Dot.Draw(c, at(n), chart.Muted, n.radius())
		Dot.Draw(c, at(n), fill, n.radius()-1.1)
		style, place := chart.Aligned(chart.LabelText, draw.XCenter, draw.YCenter), at(n)
		if n.kind == inputNode && style.Width(n.name) > 2*n.radius() { // The heading of a column may be a long word.
			place.Y -= n.radius() + 9
		}
		if n.transfer != "" {
			c.FillText(chart.Aligned(chart.SmallText, draw.XCenter, draw.YCenter), place.Sub(vg.Point{Y: 7}), n.transfer)
			place.Y += 8
		}
		c.FillText(style, place, subscript(n.name))
		taken.Fill(chart.Around(at(n), 0.85*n.radius(), 0.85*n.radius()), chart.TextWeight)
	}
	if len(synapses) > maxLabelled {
		return
	}
	for _, n := range w.nodes {
		if n.threshold == "" {
			continue
		}
		text, side := w.label(n.threshold, true), vg.Point{X: n.radius() - 1}
		if len(w.values) > 0 {
			text = "h = " + text
		}
		taken.Write(c, chart.Label{Text: text, Colour: chart.Muted, Anchors: []vg.Point{at(n).Add(side), at(n).Sub(side)}})
	}
	for _, l := range synapses {
		writeOnWire(c, taken, l)
	}
}

// writeOnWire sets a label across its own wire, where fewest others cross, so that it is clear whose it is.
func writeOnWire(c draw.Canvas, taken chart.Occupancy, l chart.Label) {
	style := chart.Aligned(chart.LabelText, draw.XCenter, draw.YCenter)
	style.Color = l.Colour.Mix(Black, 0.2)
	box := func(at vg.Point) vg.Rectangle { return chart.Around(at, style.Width(l.Text)/2+2, 8) }
	cost := func(at vg.Point) float64 {
		return taken.Cost(chart.Around(at, style.Width(l.Text)/2+5, 11)) + 2*float64(slices.Index(l.Anchors, at))
	}
	best := slices.MinFunc(l.Anchors, func(a, b vg.Point) int { return cmp.Compare(cost(a), cost(b)) })
	c.SetColor(chart.White)
	c.Fill(box(best).Path())
	c.FillText(style, best, l.Text)
	taken.Fill(box(best), chart.TextWeight)
}

func arrow(c draw.Canvas, from, to vg.Point, colour Colour, width float64) {
	along := to.Sub(from).Scale(vg.Length(6+1.3*width) / max(chart.Distance(from, to), 1))
	base, side := to.Sub(along), vg.Point{X: -along.Y, Y: along.X}.Scale(0.42)
	c.StrokeLines(Solid.Line(colour, width), []vg.Point{from, base.Add(along.Scale(0.1))})
	c.FillPolygon(colour, []vg.Point{to, base.Add(side), base.Sub(side)})
}
