package spreadsheet

import (
	"math"
	"os"
	"path/filepath"
	"testing"
)

func TestInfinitiesStayNumbersAndGreekIsMarked(t *testing.T) {
	for want, record := range map[string][]any{
		"Inf,-Inf,-Inf,NaN,'-Inf+A1\n": {math.Inf(1), math.Inf(-1), float32(math.Inf(-1)), math.NaN(), "-Inf+A1"},
		"\xEF\xBB\xBFσ,1\n":            {"σ", 1},
	} {
		path := filepath.Join(t.TempDir(), "a.csv")
		if err := Save(path, [][]any{record}); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%v is saved as %q, want %q", record, got, want)
		}
	}
}

func TestAnotherEndingIsRefused(t *testing.T) {
	if Save(filepath.Join(t.TempDir(), "a.xlsx"), [][]any{{1}}) == nil {
		t.Error("a CSV file was saved as a workbook")
	}
}
