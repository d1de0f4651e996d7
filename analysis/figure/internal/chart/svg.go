package chart

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An svgCanvas is gonum's, with a title for screen readers and with the fonts embedded.
// gonum can embed fonts too, but only whole, which would add a megabyte or two to every figure.
type svgCanvas struct {
	*vgsvg.Canvas
	title string
	used  map[*typeface][]rune
}

func newSVG(size vg.Point, title string) svgCanvas {
	return svgCanvas{vgsvg.New(size.X, size.Y), title, map[*typeface][]rune{}}
}

func (c svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	t := typefaceOf(face)
	for _, r := range basicPlane(text) {
		if t.has(r) && !slices.Contains(c.used[t], r) {
			c.used[t] = append(c.used[t], r)
		}
	}
	c.Canvas.FillString(face, at, text)
}

func (c svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var head, body bytes.Buffer
	fmt.Fprintf(&head, "<title>%s</title>\n<style>\n", html.EscapeString(strings.Map(printable, c.title)))
	// The viewer must set the text as it was measured: with all its spaces, and letter by letter.
	head.WriteString("text{white-space:pre;font-kerning:none;font-variant-ligatures:none!important}\n")
	for _, t := range typefaces() {
		if len(c.used[t]) > 0 {
			subset := fpdf.UTF8CutFont(slices.Clone(t.ttf), string(c.used[t]))
			fmt.Fprintf(&head, "@font-face{font-family:%q;font-weight:%d;src:url(data:font/ttf;base64,%s)}\n",
				t.family, 400+100*int(t.weight), base64.StdEncoding.EncodeToString(subset))
		}
	}
	if _, err := c.Canvas.WriteTo(&body); err != nil {
		return 0, err
	}
	// A letter that an editor adds is not in the embedded subset. Arial has the same widths as Liberation Sans.
	text := strings.ReplaceAll(body.String(), `style="font-family:Liberation Sans;`,
		`style="font-family:Liberation Sans,Arial,sans-serif;`)
	n, err := io.WriteString(w, strings.Replace(text, "<g ", head.String()+"</style>\n<g ", 1))
	return int64(n), err
}
