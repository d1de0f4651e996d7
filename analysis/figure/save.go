package figure

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// Density is the number of dots of a PNG to each pixel of the figure's size, along each side.
const Density = 2

// PNG returns the figure as an image, sharp on a high-density screen.
func (f *Figure) PNG() ([]byte, error) {
	return f.render(func(w, h vg.Length) vg.CanvasWriterTo {
		return pngCanvas{vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(Density*int(vg.Inch)))}
	})
}

type pngCanvas struct{ *vgimg.Canvas }

func (c pngCanvas) WriteTo(w io.Writer) (int64, error) {
	var out bytes.Buffer
	if err := png.Encode(&out, quantise(c.Image().(*image.RGBA))); err != nil {
		return 0, err
	}
	return out.WriteTo(w)
}

type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor undoes the multiplication by opacity, which gonum passes on to PDF and which turns tints grey.
func (c pdfCanvas) SetColor(colour color.Color) {
	if translucent, ok := colour.(color.NRGBA); ok {
		colour = color.RGBA(translucent)
	}
	c.Canvas.SetColor(colour)
}

// Save writes the figure to a file whose name ends in .png, .svg or .pdf.
func (f *Figure) Save(path string) error {
	var data []byte
	var err error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		data, err = f.PNG()
	case ".pdf":
		data, err = f.render(func(w, h vg.Length) vg.CanvasWriterTo { return pdfCanvas{vgpdf.New(w, h)} })
	case ".svg":
		if data, err = f.render(func(w, h vg.Length) vg.CanvasWriterTo { return vgsvg.New(w, h) }); err == nil {
			data = bytes.Replace(data, []byte("<g "), []byte("<title>"+html.EscapeString(f.String())+"</title>\n<g "), 1)
		}
	default:
		err = fmt.Errorf("cannot save %q: the name must end in .png, .svg or .pdf", path)
	}
	if err != nil {
		return err
	}
	if err := atomicfile.WriteFile(path, data, 0o644); err != nil {
		return fmt.Errorf("cannot save %q: %w", path, err)
	}
	return nil
}

func (f *Figure) render(canvas func(w, h vg.Length) vg.CanvasWriterTo) ([]byte, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	size := f.size()
	target := canvas(size.X, size.Y)
	c := draw.New(target)
	if _, raster := target.(pngCanvas); !raster { // an image starts white
		c.SetColor(white)
		c.Fill(c.Path())
	}
	f.draw(c, 0, true)
	var out bytes.Buffer
	_, err := target.WriteTo(&out)
	return out.Bytes(), err
}
