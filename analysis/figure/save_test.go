package figure

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

var oneTwo = []float64{1, 2}

func saved(t *testing.T, f *Figure, name string) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, data
}

// lettered needs all three fonts, and has characters that a file format could trip over.
func lettered() *Figure {
	return New("<script>δ</script>", "∇ w₁", "energy 漢😀\x01").Line("a", oneTwo, oneTwo)
}

func TestPDFHasTextAndItsFonts(t *testing.T) {
	_, data := saved(t, lettered(), "figure.PDF")
	_, compressed, _ := bytes.Cut(data, []byte("stream\n")) // the first stream is the page
	reader, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		t.Fatal(err)
	}
	page, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"<script>δ</script>", "∇"} {
		encoded, _ := binary.Append(nil, binary.BigEndian, utf16.Encode([]rune(text)))
		if !bytes.Contains(page, []byte("("+string(encoded)+") Tj")) {
			t.Errorf("the page does not show %q as text", text)
		}
	}
	for key, want := range map[string]int{"/FontFile2": 3, "/ToUnicode": 3, "/FontName /LiberationSans ": 1} {
		if got := bytes.Count(data, []byte(key)); got != want {
			t.Errorf("the file has %q %d times, want %d", key, got, want)
		}
	}
}

func TestSVGHasText(t *testing.T) {
	_, data := saved(t, lettered(), "figure.svg")
	texts, element := map[string]string{}, ""
	for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			element = token.Name.Local
		case xml.CharData:
			texts[element] += string(token)
		}
	}
	const title = "<script>δ</script>"
	if !strings.Contains(texts["text"], title) || !strings.HasPrefix(texts["title"], title+".") {
		t.Errorf("the SVG has the text %q and the title %q", texts["text"], texts["title"])
	}
}

func TestSaveRefusesBadNames(t *testing.T) {
	for _, name := range []string{"figure.gif", "missing/figure.png", "missing/figure.csv"} {
		if err := lettered().Save(filepath.Join(t.TempDir(), name)); err == nil || !strings.Contains(err.Error(), "figure.") {
			t.Errorf("saving as %s gives the error %v", name, err)
		}
	}
}

func TestSaveCSV(t *testing.T) {
	bars := New("=bars", "", "").HLine(0.5, "half").
		Bars("b", []string{"p"}, []float64{1.0 / 3}, Interval([]float64{-1}, []float64{2}), Labels("a, b"))
	matrix := Matrix("", []string{"r"}, []string{"c", "d"}, [][]float64{oneTwo})
	_, data := saved(t, Row(bars, Row(matrix, Contours(square).Title("map"))), "figure.csv")
	const want = `panel,series,name,mark,x,y,low,high,value,label
'=bars,1,half,rule,,0.5,,,,
'=bars,2,b,bars,p,0.3333333333333333,-1,2,,"a, b"
2,1,,cells,c,r,,,1,
2,1,,cells,d,r,,,2,
map,1,energy,cells,0,0,,,1,
map,1,energy,cells,3,0,,,2,
map,1,energy,cells,0,2,,,3,
map,1,energy,cells,3,2,,,4,
`
	if string(data) != want {
		t.Errorf("got\n%s\nwant\n%s", data, want)
	}
	picked := ClassGroup{Name: "picked", Examples: []sumnet.Example{{Bits: 1, A: 1, B: 1}}}
	_, data = saved(t, Row(Network(sumnet.Figure1(), 1, 2, 3, 4, 5, 6, 7, 8, 9), Classes("", 1, picked)), "figure.csv")
	for _, row := range []string{"synapses,H2,S,,,5,w5\n", "thresholds,,H1,,,8,h1\n", "cells,2,0,,,picked,2\n"} {
		if !strings.Contains(string(data), row) {
			t.Errorf("there is no row that ends in %q in\n%s", row, data)
		}
	}
}

func TestEverySaveIsTheSame(t *testing.T) {
	for _, name := range []string{"figure.pdf", "figure.svg", "figure.png", "figure.csv"} {
		draw := func() *Figure { return Row(lettered(), Network(sumnet.Figure1()), Contours(square)) }
		_, first := saved(t, draw(), name)
		if bytes.Contains(first, []byte("(D:"+time.Now().Format("2006"))) {
			t.Errorf("%s holds the date", name)
		}
		for range 4 {
			if _, again := saved(t, draw(), name); !bytes.Equal(first, again) {
				t.Fatalf("%s differs between two saves", name)
			}
		}
	}
}

// A figure may round a number, or move it to where it can be seen. Its CSV may not.
func TestCSVHoldsTheResultsThemselves(t *testing.T) {
	var census landscape.Census
	addGroup(&census, landscape.MinimumAtInfinity, 0.8070544495, 91)
	for i := range 9 {
		addGroup(&census, landscape.Plateau, float64(1+i), 1)
	}
	spectrum := landscape.Spectrum{
		Params: []string{"a"}, Values: []float64{-1.23456, 1e-17}, Vectors: [][]float64{{1}, {0.5}},
	}
	examples := profile("", 3, 2, 3)
	examples.Terms, examples.PerExample = []sumnet.Term{{Name: "1+1", On: []bool{true}}}, [][]float64{{3, 2, 3}}
	terrain := landscape.Terrain{Minima: make([]landscape.Stop, 1)}
	for f, rows := range map[*Figure][]string{
		Census(census):                {"bars,0.8070544495,91,", "bars,,2,", `"2 other levels: 2.0% (2), plateau"`},
		Spectrum(spectrum):            {"points,1,1.23456,,,-1.23456,", "points,2,1e-17,,,1e-17,"},
		Eigenvectors(spectrum):        {"cells,a,-1.23456,,,1,", "cells,a,1e-17,,,0.5,"},
		ExampleProfile(examples):      {"ON examples,line,0.5,2,,,,1+1"},
		Disconnectivity(terrain, "A"): {"minimum,points,0,0,,,,A"},
	} {
		_, data := saved(t, f, "figure.csv")
		for _, row := range rows {
			if !strings.Contains(string(data), row) {
				t.Errorf("there is no %q in\n%s", row, data)
			}
		}
	}
}
