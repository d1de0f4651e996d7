package chart

import (
	"slices"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A typeface is one of the fonts that are compiled in.
type typeface struct {
	name, family string
	weight       xfont.Weight
	ttf          []byte
	glyphs       *sfnt.Font
}

// typefaces holds the regular face, the bold one, and one for the symbols that they lack.
var typefaces = sync.OnceValue(func() []*typeface {
	faces := []*typeface{
		{name: "LiberationSans", family: "Liberation Sans", ttf: liberationsansregular.TTF},
		{name: "LiberationSans-Bold", family: "Liberation Sans", ttf: liberationsansbold.TTF, weight: xfont.WeightBold},
		{name: "DejaVuSans", family: "DejaVu Sans", ttf: dejavusans.TTF},
	}
	for _, t := range faces {
		var err error
		if t.glyphs, err = sfnt.Parse(t.ttf); err != nil {
			panic(err) // the fonts are compiled in
		}
	}
	return faces
})

// typefaceFor returns the face in which to set a character.
func typefaceFor(r rune, weight xfont.Weight) *typeface {
	t := typefaces()[0]
	if weight == xfont.WeightBold {
		t = typefaces()[1]
	}
	if !t.has(r) {
		return typefaces()[2] // if this lacks it too, it draws an empty box
	}
	return t
}

// typefaceOf undoes [typeface.at].
func typefaceOf(face font.Face) *typeface {
	return typefaces()[slices.IndexFunc(typefaces(), func(t *typeface) bool { return t.glyphs == face.Face })]
}

// at returns the face at a size, as gonum's canvases take it.
func (t *typeface) at(size vg.Length) font.Face {
	return font.Face{Face: t.glyphs, Font: font.Font{Variant: "Sans", Weight: t.weight, Size: size}}
}

func (t *typeface) has(r rune) bool {
	index, _ := t.glyphs.GlyphIndex(nil, r) // an error gives index 0, as a missing glyph does
	return index != 0
}

// em is the size at which glyphs are read. It is the fonts' own grid, so nothing is rounded.
const em = fixed.Int26_6(2048)

// advance returns the width of a character at a size.
func (t *typeface) advance(r rune, size vg.Length) vg.Length {
	var buffer sfnt.Buffer
	index, _ := t.glyphs.GlyphIndex(&buffer, r)
	width, _ := t.glyphs.GlyphAdvance(&buffer, index, em, xfont.HintingNone)
	return vg.Length(width) * size / vg.Length(em)
}

// outline appends a character's outline to a path.
func (t *typeface) outline(path *vg.Path, r rune, size vg.Length, origin vg.Point) {
	var buffer sfnt.Buffer
	index, _ := t.glyphs.GlyphIndex(&buffer, r)
	segments, _ := t.glyphs.LoadGlyph(&buffer, index, em, nil)
	for _, segment := range segments {
		var p [3]vg.Point
		for i, arg := range segment.Args {
			p[i] = origin.Add(vg.Point{X: vg.Length(arg.X), Y: -vg.Length(arg.Y)}.Scale(size / vg.Length(em)))
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(p[0])
		case sfnt.SegmentOpLineTo:
			path.Line(p[0])
		case sfnt.SegmentOpQuadTo:
			path.QuadTo(p[0], p[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
	}
}
