package chart

import (
	"slices"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// These heights are in units of the font size: above the baseline, below it, and from one baseline to the next.
const (
	ascender  = 0.86
	descender = 0.24
	leading   = 1.25
)

var (
	titleText = textStyle(14.5, Black, xfont.WeightBold)
	LabelText = textStyle(13, Black, xfont.WeightNormal)
	SmallText = textStyle(12, Muted, xfont.WeightNormal)
)

func textStyle(size vg.Length, colour Colour, weight xfont.Weight) text.Style {
	return text.Style{Color: colour, Font: font.Font{Size: size, Weight: weight}, Handler: typesetter{}}
}

// Aligned returns the style with another alignment.
func Aligned(style text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	style.XAlign, style.YAlign = x, y
	return style
}

// A typesetter is a [text.Handler] that takes each character from a font that has it,
// and sets subscripts and superscripts. gonum's own has those only inside LaTeX.
type typesetter struct {
	shift vg.Point // move the text from where gonum asks for it
}

func (typesetter) Cache() *font.Cache { return font.DefaultCache }

func (typesetter) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: ascender * f.Size, Descent: descender * f.Size, Height: leading * f.Size}
}

func (typesetter) Lines(s string) []string { return strings.Split(s, "\n") }

func (typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	_, width = typeset(line, f)
	return width, ascender * f.Size, descender * f.Size
}

// Draw writes real text to a PDF or an SVG, where it can be selected and edited. On an
// image it fills the letters' outlines, which places them exactly as they were measured.
func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	if strings.TrimSpace(s) == "" {
		return
	}
	c.Push()
	defer c.Pop()
	c.Translate(at.Add(t.shift))
	c.Rotate(style.Rotation)
	c.SetColor(style.Color)
	var outlines vg.Path
	baseline := style.Height(s)*vg.Length(1+style.YAlign) - ascender*style.Font.Size
	for _, line := range t.Lines(s) {
		runs, width := typeset(line, style.Font)
		for _, r := range runs {
			origin := r.origin.Add(vg.Point{X: vg.Length(style.XAlign) * width, Y: baseline})
			if !isImage(c) {
				c.FillString(r.face.at(r.size), origin, string(r.text))
				continue
			}
			for _, character := range r.text {
				r.face.outline(&outlines, character, r.size, origin)
				origin.X += r.face.advance(character, r.size)
			}
		}
		baseline -= leading * style.Font.Size
	}
	if len(outlines) > 0 {
		c.Fill(outlines)
	}
}

// isImage reports whether a canvas is a PNG's, inside whatever gonum has wrapped around it.
func isImage(c vg.Canvas) bool {
	switch c := c.(type) {
	case draw.Canvas:
		return isImage(c.Canvas)
	case *draw.Canvas:
		return isImage(c.Canvas)
	}
	_, ok := c.(pngCanvas)
	return ok
}

// A run is a stretch of a line that has one face, one size and one baseline.
type run struct {
	text   []rune
	face   *typeface
	size   vg.Length
	origin vg.Point
}

// typeset divides a line into runs, and returns them with the line's width.
func typeset(line string, f font.Font) (runs []run, width vg.Length) {
	const scriptSize = 0.74 // of a subscript or a superscript, relative to the line's
	for _, l := range letters(line) {
		next := run{face: typefaceFor(l.r, f.Weight), size: f.Size, origin: vg.Point{X: width, Y: l.rise * f.Size}}
		if l.rise != 0 {
			next.size *= scriptSize
		}
		if n := len(runs); n == 0 || runs[n-1].face != next.face || runs[n-1].origin.Y != next.origin.Y {
			runs = append(runs, next)
		}
		last := &runs[len(runs)-1]
		last.text = append(last.text, l.r)
		width += next.face.advance(l.r, next.size)
	}
	return runs, width
}

// printable replaces a control character, which no font draws and XML forbids, by a space.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// A letter is a character and the height of its baseline.
type letter struct {
	r    rune
	rise vg.Length
}

var (
	superscripts = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
	subscripts   = []rune("₀₁₂₃₄₅₆₇₈₉₊₋")
	unscripted   = []rune("0123456789+−")
)

// letters reads the subscripts and superscripts of a line, whether they are written as x₁ or as x_{1}.
func letters(line string) []letter {
	const raised, lowered = 0.38, -0.18
	var out []letter
	var rise vg.Length
	runes := []rune(strings.Map(printable, line))
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		opens := rise == 0 && i+1 < len(runes) && runes[i+1] == '{'
		switch up, down := slices.Index(superscripts, r), slices.Index(subscripts, r); {
		case r == '^' && opens:
			rise, i = raised, i+1
		case r == '_' && opens:
			rise, i = lowered, i+1
		case r == '}' && rise != 0:
			rise = 0
		case up >= 0:
			out = append(out, letter{unscripted[up], raised})
		case down >= 0:
			out = append(out, letter{unscripted[down], lowered})
		default:
			out = append(out, letter{r, rise})
		}
	}
	return out
}

// Between returns the point at a share of the way from a to b.
func Between(a, b vg.Point, share float64) vg.Point {
	return a.Add(b.Sub(a).Scale(vg.Length(share)))
}

// wrap breaks a text at spaces so that it fits a width.
func wrap(s string, style text.Style, width vg.Length) string {
	var lines []string
	for paragraph := range strings.SplitSeq(s, "\n") {
		line := ""
		for word := range strings.SplitSeq(paragraph, " ") {
			if line != "" && style.Width(line+" "+word) > width {
				lines, line = append(lines, line), ""
			}
			line = strings.TrimSpace(line + " " + word)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
