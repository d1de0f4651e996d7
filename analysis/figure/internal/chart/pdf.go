package chart

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A pdfCanvas draws a page of PDF. It stands in for gonum's, whose text is limited to a Western
// code page and so has no Greek. Only the glyphs that are used are embedded.
type pdfCanvas struct {
	doc     *fpdf.Fpdf
	size    vg.Point
	colours []color.Color // the present colour, above those that Push has saved
	width   vg.Length     // of lines
}

func newPDF(size vg.Point, title string) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: size.X.Points(), Ht: size.Y.Points()}})
	doc.SetTitle(basicPlane(title), true)
	// A figure that has not changed must give the same file, so the dates are fixed and the fonts are kept in order.
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetCatalogSort(true)
	doc.AddPage()
	return &pdfCanvas{doc: doc, size: size, colours: []color.Color{Black}}
}

// basicPlane replaces the characters that fpdf cannot write, such as emoji.
func basicPlane(text string) string {
	return strings.Map(func(r rune) rune {
		if r > 0xFFFF {
			return '\uFFFD'
		}
		return r
	}, text)
}

// place returns a point as fpdf takes it, measured down from the top. fpdf turns
// that back again, so transformations act in PDF's own coordinates, which are gonum's.
func (c *pdfCanvas) place(p vg.Point) (x, y float64) { return p.X.Points(), (c.size.Y - p.Y).Points() }

func (c *pdfCanvas) Size() (width, height vg.Length) { return c.size.X, c.size.Y }

func (c *pdfCanvas) SetLineWidth(width vg.Length) {
	c.width = width
	c.doc.SetLineWidth(width.Points())
}

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	var points []float64
	for _, length := range pattern {
		points = append(points, length.Points())
	}
	c.doc.SetDashPattern(points, offset.Points())
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	if colour == nil {
		colour = color.Black
	}
	c.colours[len(c.colours)-1] = colour
	plain := color.NRGBAModel.Convert(colour).(color.NRGBA)
	r, g, b := int(plain.R), int(plain.G), int(plain.B)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(plain.A)/255, "Normal")
}

func (c *pdfCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) Push() {
	c.colours = append(c.colours, c.colours[len(c.colours)-1])
	c.doc.TransformBegin()
}

func (c *pdfCanvas) Pop() {
	c.doc.TransformEnd()
	c.colours = c.colours[:len(c.colours)-1]
	c.SetColor(c.colours[len(c.colours)-1]) // fpdf does not know that the page has gone back to it
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.width > 0 { // in PDF a width of zero is the thinnest line, and not none
		c.paint(path, "D")
	}
}

func (c *pdfCanvas) Fill(path vg.Path) { c.paint(path, "F") }

// paint strokes or fills a path of lines and arcs. Only the outlines of letters have other curves.
func (c *pdfCanvas) paint(path vg.Path, how string) {
	if len(path) == 0 {
		return
	}
	const degrees = 180 / math.Pi
	for _, part := range path {
		switch x, y := c.place(part.Pos); part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.ArcComp:
			radius := part.Radius.Points()
			c.doc.ArcTo(x, y, radius, radius, 0, part.Start*degrees, (part.Start+part.Angle)*degrees)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.SetError(errors.New("a figure's PDF cannot hold a curved path"))
		}
	}
	c.doc.DrawPath(how)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	t := typefaceOf(face)
	if c.doc.GetFontDesc(t.name, "").Ascent == 0 { // its first use
		c.doc.AddUTF8FontFromBytes(t.name, "", slices.Clone(t.ttf)) // fpdf writes into the bytes that it is given
	}
	c.doc.SetFont(t.name, "", face.Font.Size.Points())
	x, y := c.place(at)
	c.doc.Text(x, y, basicPlane(text))
}

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) {
	c.doc.SetError(errors.New("a figure's PDF cannot hold an image"))
}

func (c *pdfCanvas) WriteTo(w io.Writer) (int64, error) {
	var out bytes.Buffer
	if err := c.doc.Output(&out); err != nil {
		return 0, err
	}
	// fpdf calls a font "utf8liberationsans", by which no editor would know it. The true name
	// is padded to the same length, because a PDF refers to its parts by their offsets.
	data := out.Bytes()
	for _, t := range slices.Backward(typefaces()) { // the bold face's name begins with the regular one's
		given := "/utf8" + strings.ToLower(t.name)
		data = bytes.ReplaceAll(data, []byte(given), []byte("/"+t.name+"    "))
	}
	n, err := w.Write(data)
	return int64(n), err
}
