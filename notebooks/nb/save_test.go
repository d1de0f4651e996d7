package nb

import (
	"os"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/internal/ledger"
)

func TestSaveReplacesOnlyWhatItWrote(t *testing.T) {
	t.Chdir(t.TempDir())
	save := func(text, want string) {
		t.Helper()
		name, err := saveSafely("a.csv", func(path string) error { return os.WriteFile(path, []byte(text), 0o600) })
		if err != nil || name != want || string(Must(os.ReadFile(name))) != text {
			t.Fatalf("saving %q gave %s, %v; want %s", text, name, err, want)
		}
	}
	save("first run", "a.csv")
	save("second run", "a.csv")
	Try(os.WriteFile("a.csv", []byte("the reader's"), 0o600))
	save("third run", "a-2.csv")
	save("fourth run", "a-2.csv")

	Try(os.RemoveAll(string(ledger.Cells)))
	save("fourth run", "a-2.csv")
	if text := string(Must(os.ReadFile("a.csv"))); text != "the reader's" {
		t.Errorf("the reader's file now holds %q", text)
	}
}

func TestSaveRefusesANameOfAnotherFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	table := NewTable("a").Row(1)
	for name, save := range map[string]func(string) error{"a.tex": table.SaveCSV, "a.csv": table.SaveLaTeX} {
		if _, err := saveSafely(name, save); err == nil || !strings.HasPrefix(err.Error(), `cannot save "`+name) {
			t.Errorf("saving %s gives the error %v", name, err)
		}
	}
	if left := Must(os.ReadDir(".")); len(left) > 0 {
		t.Errorf("%v was written", left)
	}
}
