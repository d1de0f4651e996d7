// Package figuretest lets tests look at a drawing as a reader would, dot by dot.
package figuretest

import (
	"bytes"
	"image"
	"image/png"
	"testing"
)

// Raster draws a figure or a chart, and fails the test if it cannot.
func Raster(t *testing.T, drawing interface{ PNG() ([]byte, error) }) image.Image {
	t.Helper()
	data, err := drawing.PNG()
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// Ink returns the bounds and the number of the dots that have exactly a colour, which is 0xRRGGBB.
func Ink[Colour ~uint32](img image.Image, colour Colour) (box image.Rectangle, dots int) {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if r, g, b, _ := img.At(x, y).RGBA(); Colour(r>>8<<16|g>>8<<8|b>>8) == colour {
				box, dots = box.Union(image.Rect(x, y, x+1, y+1)), dots+1
			}
		}
	}
	return box, dots
}
