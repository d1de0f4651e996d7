package chart

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// density is the number of dots of a PNG to each pixel of the figure's size, along each side.
const density = 2

// PNG returns the figure as an image, sharp on a high-density screen.
func (f *Chart) PNG() ([]byte, error) {
	return f.render(func(size vg.Point) vg.CanvasWriterTo {
		return pngCanvas{vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(density*int(vg.Inch)))}
	})
}

// SVG returns the figure as vector graphics, with real text and its fonts embedded.
func (f *Chart) SVG() ([]byte, error) {
	return f.render(func(size vg.Point) vg.CanvasWriterTo { return newSVG(size, f.String()) })
}

// A pngCanvas is gonum's image, written with 256 colours to keep notebooks small.
type pngCanvas struct{ *vgimg.Canvas }

func (c pngCanvas) WriteTo(w io.Writer) (int64, error) {
	var out bytes.Buffer
	if err := png.Encode(&out, quantise(c.Image().(*image.RGBA))); err != nil {
		return 0, err
	}
	return out.WriteTo(w)
}

// Save writes the figure to a file whose name ends in .png, .svg or .pdf.
func (f *Chart) Save(path string) error {
	var data []byte
	var err error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		data, err = f.PNG()
	case ".pdf":
		data, err = f.render(func(size vg.Point) vg.CanvasWriterTo { return newPDF(size, f.title) })
	case ".svg":
		data, err = f.SVG()
	case ".csv":
		return f.SaveCSV(path)
	default:
		err = fmt.Errorf("cannot save %q: the name must end in .png, .svg, .pdf or .csv", path)
	}
	if err != nil {
		return err
	}
	if err := atomicfile.WriteFile(path, data, 0o644); err != nil {
		return fmt.Errorf("cannot save %q: %w", path, err)
	}
	return nil
}

// render draws the figure on a new canvas, and returns the file that the canvas writes.
func (f *Chart) render(canvas func(size vg.Point) vg.CanvasWriterTo) ([]byte, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	f, err := f.withSharedAxes()
	if err != nil {
		return nil, err
	}
	target := canvas(f.size())
	c := draw.New(target)
	if !isImage(target) { // an image starts white
		c.SetColor(White)
		c.Fill(c.Path())
	}
	f.draw(c, 0, true)
	var out bytes.Buffer
	_, err = target.WriteTo(&out)
	return out.Bytes(), err
}
