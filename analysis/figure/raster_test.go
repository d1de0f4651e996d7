package figure

import (
	"bytes"
	"image"
	"image/png"
	"testing"
)

var oneTwo = []float64{1, 2}

func raster(t *testing.T, f *Figure) image.Image {
	t.Helper()
	data, err := f.PNG()
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// ink returns the bounds and the number of the dots that have exactly a colour.
func ink(img image.Image, colour Colour) (box image.Rectangle, dots int) {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if r, g, b, _ := img.At(x, y).RGBA(); Colour(r>>8<<16|g>>8<<8|b>>8) == colour {
				box, dots = box.Union(image.Rect(x, y, x+1, y+1)), dots+1
			}
		}
	}
	return box, dots
}
