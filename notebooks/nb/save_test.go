package nb

import (
	"os"
	"testing"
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

	Try(os.RemoveAll(receiptFolder))
	save("fourth run", "a-2.csv")
	if text := string(Must(os.ReadFile("a.csv"))); text != "the reader's" {
		t.Errorf("the reader's file now holds %q", text)
	}
}
