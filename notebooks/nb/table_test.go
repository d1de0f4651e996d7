package nb

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTableKeepsTextAsText(t *testing.T) {
	table := NewTable("<b>name</b>", "=value").
		Row("<script>alert(1)</script>", -0.1234567890123).
		Row("=1+1", -3).
		Row("@SUM(A1)", math.Inf(-1)).
		Row(" -2+3", "-1.5e-3").
		Row("a,\"b\"\nc", nil)
	if page := table.html(); strings.Contains(page, "<script>") || strings.Contains(page, "<b>") || !strings.Contains(page, "&lt;script&gt;") {
		t.Errorf("markup got through: %s", page)
	}
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := table.SaveCSV(path); err != nil {
		t.Fatal(err)
	}
	got := Must(csv.NewReader(strings.NewReader(string(Must(os.ReadFile(path))))).ReadAll())
	want := [][]string{
		{"<b>name</b>", "'=value"}, {"<script>alert(1)</script>", "-0.1234567890123"}, {"'=1+1", "-3"},
		{"'@SUM(A1)", "'-Inf"}, {"' -2+3", "-1.5e-3"}, {"a,\"b\"\nc", ""},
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
