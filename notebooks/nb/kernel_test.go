package nb_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type output struct {
	Data     map[string]any
	Metadata map[string]map[string]any
}

// execute runs cells under the real kernel, and returns each one's outputs or why the notebook failed.
func execute(t *testing.T, sources ...string) (outputs [][]output, failure string) {
	if testing.Short() {
		t.Skip("-short skips tests under the kernel")
	}
	sources = append([]string{labtest.Imports + sources[0]}, sources[1:]...)
	path := labtest.WriteNotebook(t, filepath.Join(t.TempDir(), "test.ipynb"), sources...)
	report := func(r lab.Result) { failure = r.Failure }
	if err := must(lab.Open(".", t.Output())).Run(t.Context(), []string{path}, lab.RunOptions{}, report); err != nil {
		t.Fatal(err)
	}
	var notebook struct{ Cells []struct{ Outputs []output } }
	if err := json.Unmarshal(must(os.ReadFile(path)), &notebook); err != nil {
		t.Fatal(err)
	}
	for _, cell := range notebook.Cells {
		outputs = append(outputs, cell.Outputs)
	}
	return outputs, failure
}

func plainText(outputs []output) string {
	var texts []string
	for _, o := range outputs {
		if lines, ok := o.Data["text/plain"].([]any); ok {
			texts = append(texts, fmt.Sprint(lines...))
		}
	}
	return strings.Join(texts, " ")
}

func TestCacheUnderTheKernel(t *testing.T) {
	t.Parallel()
	const scale = "func scale() float64 { return %d }\n%%%%\nnb.Say(\"%%v\", height(3))"
	cells := [][2]string{
		{`import "example.com/library"
func scale() float64 { return 1 }
var bowl = nb.Must(sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node {
	return graph.MulScalar(graph.Square(p[0]), scale())
}))
func height(x float64) float64 {
	return nb.Cache(func() float64 {
		nb.Say("computing")
		return nb.Must(sumnet.At(bowl, []float64{x})).Energy + library.Offset
	}, x)
}
%%
nb.Say("%v", height(3))`, "computing 9"},
		{"func unrelated() {}\n%%\nnb.Say(\"%v\", height(3))\nnb.Say(\"%v\", height(4))", "9 computing 16"},
		{fmt.Sprintf(scale, 2), "computing 18"},
		{fmt.Sprintf(scale, 1), "9"},
		{"!sed -i.old s/0/100/ $GONB_TMP_DIR/../library/library.go\n%%\nnb.Say(\"%v\", height(3))", "computing 109"},
		{`%%
for _, delta := range []float64{0.1, 0.2, 0.1} {
	energy := nb.Must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Delta(delta)))
	nb.Say("%v", nb.Cache(func() float64 { nb.Say("computing"); return energy.Delta() }, energy))
}`, "computing 0.1 computing 0.2 0.1"},
	}
	// A module of the reader's own stands in for the library, whose source a test must not edit.
	cells[0][0] = `!cd $GONB_TMP_DIR && mkdir ../library && echo "module example.com/library" >../library/go.mod
!cd $GONB_TMP_DIR && go work use ../library
!echo "package library; const Offset = 0" >$GONB_TMP_DIR/../library/library.go
` + cells[0][0]
	var sources []string
	for _, cell := range cells {
		sources = append(sources, cell[0])
	}
	outputs, failure := execute(t, sources...)
	if failure != "" {
		t.Fatal(failure)
	}
	for i, cell := range cells {
		if got := plainText(outputs[i]); got != cell[1] {
			t.Errorf("cell %d shows %q, want %q", i+1, got, cell[1])
		}
	}
}

// A package of the reader's own reads or embeds a file, which changes between two cells.
func TestCacheFollowsFilesAndChance(t *testing.T) {
	t.Parallel()
	const show = `%%
nb.Say("%d", nb.Cache(func() int { nb.Say("embedding"); return len(embeds.Data) }))
nb.Say("%d", nb.Cache(func() int { return reads.Size() }))
nb.Cache(func() int { nb.Say("drawing"); return rand.Int() })
nb.Cache(func() int64 { nb.Say("timing"); return time.Now().Unix() })
var sizer *reads.Sizer
nb.Say("%d", nb.Cache(func() int { return sizer.Size() }, sizer))`
	outputs, failure := execute(t, `!mkdir -p $GONB_TMP_DIR/../own/embeds $GONB_TMP_DIR/../own/reads
!cd $GONB_TMP_DIR && printf 'module own\ngo 1.26' >../own/go.mod && go work use ../own
!cd $GONB_TMP_DIR/../own/embeds && printf 'package embeds\nimport _ "embed"\n//go:embed data\nvar Data string' >a.go
!cd $GONB_TMP_DIR/../own/reads && echo 'package reads; import "os"; type Sizer struct{}' >a.go
!cd $GONB_TMP_DIR/../own/reads && echo 'func Size() int { b, _ := os.ReadFile("data"); return len(b) }' >>a.go
!cd $GONB_TMP_DIR/../own/reads && echo 'func (*Sizer) Size() int { return Size() }' >>a.go
!printf a | tee data >$GONB_TMP_DIR/../own/embeds/data
import ("math/rand/v2"; "own/embeds"; "own/reads")
`+show, show, "!printf ab | tee data >$GONB_TMP_DIR/../own/embeds/data\n"+show)
	if failure != "" {
		t.Fatal(failure)
	}
	for i, want := range []string{
		"embedding 1 1 drawing timing 1", "1 1 drawing timing 1", "embedding 2 2 drawing timing 2",
	} {
		if got := plainText(outputs[i]); got != want {
			t.Errorf("cell %d shows %q, want %q", i+1, got, want)
		}
	}
}

// Each way of hiding a method from the cache is tried before and after an edit to the method.
func TestCacheIsNeverStale(t *testing.T) {
	t.Parallel()
	const methods = `func (j job) value() int { return N }
func (nothing *empty) value() int { return N }
func (a alias) value() int { return N }
func (i inner) get() int { return N }
func (b box[T]) value() int { var t T; return t.get() }
%%
rng, list, count := rand.New(rand.NewPCG(1, 2)), []int{0}, 0
nb.Cache(func() uint64 { return rng.Uint64() }, rng)
nb.Cache(func() int { list[0]++; return 0 }, list)
nb.Cache(func() int { count++; return 0 }, count)
fresh := rand.New(rand.NewPCG(1, 2))
nb.Say("%v %v %v", rng.Uint64() != fresh.Uint64(), list, count)
for _, v := range []valuer{job{nb.Context()}, (*empty)(nil), plain{}, box[inner]{}} {
	nb.Say("%d", valueOf(v))
}`
	outputs, failure := execute(t, `import "math/rand/v2"
type valuer interface{ value() int }
type job struct{ context.Context }
type empty struct{}
type plain struct{}
type alias = plain
type inner struct{}
type box[T interface{ get() int }] struct{}
func valueOf(v valuer) int {
	return nb.Cache(func() int { nb.Say("computing"); return v.value() }, v)
}`, strings.ReplaceAll(methods, "return N", "return 1"), strings.ReplaceAll(methods, "return N", "return 2"),
		strings.ReplaceAll(methods, "return N", "return 1"))
	if failure != "" {
		t.Fatal(failure)
	}
	for i, each := range []string{" computing 1", " computing 2", " 1"} {
		if got, want := plainText(outputs[i+1]), "true [1] 1"+strings.Repeat(each, 4); got != want {
			t.Errorf("cell %d shows %q, want %q", i+2, got, want)
		}
	}
}

func TestShowUnderTheKernel(t *testing.T) {
	t.Parallel()
	outputs, failure := execute(t, `%%
nb.Show(figure.New("", "", "").Mark(0, 0, "").Size(300, 200).Alt("one point"), nb.NewTable("a").Row(1))
nb.Check(true, "100% true")`)
	if failure != "" || len(outputs[0]) != 3 {
		t.Fatalf("%d outputs; %s", len(outputs[0]), failure)
	}
	picture, table := outputs[0][0], outputs[0][1]
	image := picture.Metadata["image/png"]
	if picture.Data["image/png"] == nil || image["width"] != 300.0 || image["alt"] != "one point" {
		t.Errorf("the picture's metadata are %v", picture.Metadata)
	}
	if !strings.Contains(fmt.Sprint(picture.Data["text/html"]), `alt="one point"`) {
		t.Error("the HTML that JupyterLab shows has no text alternative")
	}
	if !strings.Contains(fmt.Sprint(table.Data["text/html"]), "<table") ||
		plainText(outputs[0]) != "one point a\n1 ✓ 100% true" {
		t.Errorf("the cell shows %q", plainText(outputs[0]))
	}
}

func TestMistakesFailTheCellInOneLine(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		`nb.Check(1 > 2, "one is more than two")`:   "✗ This does not hold: one is more than two",
		`nb.Must(sumnet.Adder(0, sumnet.Tied))`:     "Error: the number of bits",
		"n := 1\nnb.Cache(func() int { return n })": "list it, as in nb.Cache(f, n)",
	} {
		_, failure := execute(t, "%%\n"+source)
		if !strings.Contains(failure, want) || strings.Contains(failure, "goroutine") || strings.Contains(failure, "panic") {
			t.Errorf("%s fails with: %s", source, failure)
		}
	}
}

func TestPanelMovesOnWithNoBrowser(t *testing.T) {
	t.Parallel()
	outputs, failure := execute(t, `%%
os.Unsetenv("SUMLAB_HEADLESS") // as under plain nbconvert
nb.NewPanel().Play(func() { nb.Say("still") })`)
	if got := strings.TrimSpace(plainText(outputs[0])); failure != "" || got != "still" {
		t.Errorf("the cell shows %q; %s", got, failure)
	}
}
