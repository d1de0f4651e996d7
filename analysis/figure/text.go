package figure

import (
	"slices"
	"strings"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Heights in units of the font size.
const (
	ascender  = 0.86
	descender = 0.24
	leading   = 1.25
)

var (
	titleText = textStyle(14.5, Black, xfont.WeightBold)
	labelText = textStyle(13, Black, xfont.WeightNormal)
	smallText = textStyle(12, muted, xfont.WeightNormal)
)

func textStyle(size vg.Length, colour Colour, weight xfont.Weight) text.Style {
	return text.Style{Color: colour, Font: font.Font{Size: size, Weight: weight}, Handler: typesetter{}}
}

func aligned(style text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	style.XAlign, style.YAlign = x, y
	return style
}

// fonts holds the regular face, the bold one, and one for the symbols that they lack.
var fonts = sync.OnceValue(func() (faces [3]*sfnt.Font) {
	for i, ttf := range [][]byte{liberationsansregular.TTF, liberationsansbold.TTF, dejavusans.TTF} {
		face, err := sfnt.Parse(ttf)
		if err != nil {
			panic(err) // the fonts are compiled in
		}
		faces[i] = face
	}
	return faces
})

// A typesetter is a [text.Handler] that draws outlines. gonum's own would lose
// Greek in PDF, and has no subscripts outside LaTeX.
type typesetter struct {
	shift vg.Point // move the text from where gonum asks for it
}

func (typesetter) Cache() *font.Cache { return font.DefaultCache }

func (typesetter) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: ascender * f.Size, Descent: descender * f.Size, Height: leading * f.Size}
}

func (typesetter) Lines(s string) []string { return strings.Split(s, "\n") }

func (typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	return typeset(line, f, nil), ascender * f.Size, descender * f.Size
}

func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	var path vg.Path
	baseline := style.Height(s)*vg.Length(1+style.YAlign) - ascender*style.Font.Size
	for _, line := range t.Lines(s) {
		origin := vg.Point{X: vg.Length(style.XAlign) * typeset(line, style.Font, nil), Y: baseline}
		typeset(line, style.Font, func(glyph sfnt.Segments, at vg.Point, scale vg.Length) {
			outline(&path, glyph, origin.Add(at), scale)
		})
		baseline -= leading * style.Font.Size
	}
	if len(path) == 0 {
		return
	}
	c.Push()
	defer c.Pop()
	c.Translate(at.Add(t.shift))
	c.Rotate(style.Rotation)
	c.SetColor(style.Color)
	c.Fill(path)
}

// typeset returns the width of a line, and passes each glyph to draw if that is not nil.
func typeset(line string, f font.Font, draw func(glyph sfnt.Segments, at vg.Point, scale vg.Length)) (width vg.Length) {
	const em = fixed.Int26_6(2048)
	var buffer sfnt.Buffer
	for _, l := range letters(line) {
		face := fonts()[0]
		if f.Weight == xfont.WeightBold {
			face = fonts()[1]
		}
		// A glyph that no font has comes back as index 0, the empty box.
		index, _ := face.GlyphIndex(&buffer, l.r)
		if index == 0 {
			face = fonts()[2]
			index, _ = face.GlyphIndex(&buffer, l.r)
		}
		scale := f.Size / vg.Length(em)
		if l.rise != 0 {
			scale *= 0.74
		}
		if draw != nil {
			glyph, _ := face.LoadGlyph(&buffer, index, em, nil)
			draw(glyph, vg.Point{X: width, Y: l.rise * f.Size}, scale)
		}
		advance, _ := face.GlyphAdvance(&buffer, index, em, xfont.HintingNone)
		width += vg.Length(advance) * scale
	}
	return width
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

func letters(line string) []letter {
	const raised, lowered = 0.38, -0.18
	var out []letter
	var rise vg.Length
	runes := []rune(line)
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

// outline appends a glyph to a path. Quadratic curves become cubic, which is all that PDF has.
func outline(path *vg.Path, glyph sfnt.Segments, origin vg.Point, scale vg.Length) {
	for _, segment := range glyph {
		var p [3]vg.Point
		for i, arg := range segment.Args {
			p[i] = origin.Add(vg.Point{X: vg.Length(arg.X), Y: -vg.Length(arg.Y)}.Scale(scale))
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(p[0])
		case sfnt.SegmentOpLineTo:
			path.Line(p[0])
		case sfnt.SegmentOpQuadTo:
			from := (*path)[len(*path)-1].Pos
			path.CubeTo(between(from, p[0], 2.0/3), between(p[1], p[0], 2.0/3), p[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
	}
}

func between(a, b vg.Point, share float64) vg.Point {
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
