package jsonfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/internal/jsonfile"
)

func load(t *testing.T, text string) (int, error) {
	path := filepath.Join(t.TempDir(), "file.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := jsonfile.Read(path, 1<<20)
	if err != nil {
		return 0, err
	}
	var v struct {
		N    int
		List []string
	}
	err = file.DecodeStrictly(&v)
	return v.N, err
}

func TestAByteOrderMarkChangesNothing(t *testing.T) {
	for _, text := range []string{`{"n":7}`, "\ufeff{\r\n\"n\":7}", "\xff\xfe{\x00\"\x00n\x00\"\x00:\x007\x00}\x00"} {
		if n, err := load(t, text); n != 7 || err != nil {
			t.Errorf("%q: got %d, %v", text, n, err)
		}
	}
}

func TestAMistakeHasItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"n\": 7,\n}":            "line 3, column 1: invalid character '}'",
		"\ufeff{\"list\": [\"δ\",]}":  "line 1, column 15: invalid character ']'",
		"{\r\n\"n\": 7,,\r\n\"m\":1}": "line 2, column 8: invalid character ','",
		"{\n\"n\": 7\n\"list\": []}":  "line 3, column 1: invalid character",
		"{\n\n\"n\": \"7\"}":          "line 3",
		"{\n\"n\": 7":                 "line 2, column 6: unexpected end",
		"{}\n{}":                      "line 2, column 1",
		"":                            "unexpected end",
		`{"m": 1}`:                    `unknown field "m"`,
		strings.Repeat(" ", 1<<20+1):  "larger than 1 MiB",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}
