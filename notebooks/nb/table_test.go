package nb

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/stats"
)

func TestTableKeepsTextAsText(t *testing.T) {
	table := NewTable("<b>name</b>", "=value").
		Row("<script>alert(1)</script>", -0.1234567890123).
		Row("=1+1", -3).
		Row("@SUM(A1)", math.Inf(-1)).
		Row(" -2+3", "-1.5e-3").
		Row("a,\"b\"\nc", nil)
	page := table.html()
	if strings.Contains(page, "<script>") || strings.Contains(page, "<b>") || !strings.Contains(page, "&lt;script&gt;") {
		t.Errorf("markup got through: %s", page)
	}
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := table.SaveCSV(path); err != nil {
		t.Fatal(err)
	}
	got := Must(csv.NewReader(strings.NewReader(string(Must(os.ReadFile(path))))).ReadAll())
	want := [][]string{
		{"<b>name</b>", "'=value"}, {"<script>alert(1)</script>", "-0.1234567890123"}, {"'=1+1", "-3"},
		{"'@SUM(A1)", "-Inf"}, {"' -2+3", "-1.5e-3"}, {"a,\"b\"\nc", ""},
	}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTableShowsNoNegativeZero(t *testing.T) {
	zero := math.Copysign(0, -1)
	for _, c := range []struct {
		format string
		value  any
		want   string
	}{
		{"", zero, "0"}, {"%.3f", -1e-9, "0.000"}, {"%.1e", zero, "0.0e+00"}, {"%.0f%%", -0.2, "0%"},
		{"%.1f", []float64{-0.01, -0.01, -0.5}, "[0.0 0.0 -0.5]"}, {"%.3f", -0.001, "-0.001"}, {"", "-0", "-0"},
	} {
		if got := NewTable("x").Formats(c.format).text(0, c.value); got != c.want {
			t.Errorf("%v with the format %q shows as %q, want %q", c.value, c.format, got, c.want)
		}
	}
}

func TestSharesAreSavedAsNumbers(t *testing.T) {
	share := stats.Estimate{Value: 1.0 / 3, Low: 0.25, High: 0.5}
	table := NewTable("run", "solved").Formats("", Percent).
		Row("a", share).Row("b", share.Percent()).Row("c", 0.125).Row("d", nil)
	if got := table.lines(); got[1][1] != "33.3% (25.0–50.0)" || got[3][1] != "12.5%" || got[4][1] != "" {
		t.Errorf("the table shows %q", got)
	}
	path := filepath.Join(t.TempDir(), "table.csv")
	Try(table.SaveCSV(path))
	const want = "run,solved,solved low,solved high\na,0.3333333333333333,0.25,0.5\nb,0.333,0.25,0.5\nc,0.125,,\nd,,,\n"
	if got := string(Must(os.ReadFile(path))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSaveLaTeX(t *testing.T) {
	table := NewTable("a & b", "χ² ≤ 10⁻³", "solved").Formats("", "%.2f", Percent).
		Row(`\input{x} 5% $_#^~`, -1.5, stats.Estimate{Value: 0.5, Low: 0.4, High: 0.6}).
		Row("[1] <x|y> --a flat-minimum", 2.0, nil)
	path := filepath.Join(t.TempDir(), "table.tex")
	Try(table.SaveLaTeX(path))
	const want = `\begin{tabular}{lrr}
\toprule
a \& b & $\chi$$^2$ $\le$ 10$^-$$^3$ & solved \\
\midrule
\textbackslash{}input\{x\} 5\% \$\_\#\textasciicircum{}\textasciitilde{} & $-$1.50 & 50.0\% (40.0–60.0) \\
{}[1] \textless{}x\textbar{}y\textgreater{} -{}-{}a flat-minimum & 2.00 &  \\
\bottomrule
\end{tabular}
`
	if got := string(Must(os.ReadFile(path))); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTableMistakes(t *testing.T) {
	for want, table := range map[string]*Table{
		"row 2":      NewTable("a", "b").Row(1, 2).Row(1),
		"one column": NewTable(),
		"2 formats":  NewTable("a").Formats("%d", "%d"),
		"nil":        nil,
	} {
		if err := table.SaveCSV(filepath.Join(t.TempDir(), "table.csv")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// pdfLaTeX stops at any of these if it meets them as UTF-8.
func TestLaTeXNamesCommonSymbols(t *testing.T) {
	for _, symbol := range "←↔⇒⇔↦ℓ∑∏∫∝∼≃≪≫⊕⊗∧∨∀∃∅∪∩⊂⊆∉∓⋅ϵϕϑ⁽⁾ⁿ₊₋ᵢⱼₖₙ" {
		if got := escapeLaTeX(string(symbol)); strings.ContainsRune(got, symbol) {
			t.Errorf("%c is written as %s", symbol, got)
		}
	}
}
