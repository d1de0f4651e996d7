package atomicfile

import (
	"fmt"
	"regexp"
	"strings"
)

// ending matches the part of a name that says its format. The ".1" of "delta_0.1" says none.
var ending = regexp.MustCompile(`\.\pL[\pL\d]*$`)

// CheckEnding returns an error if a file's name promises another format than the text that it is to
// hold, whose own ending is want, such as ".json". A name with no ending, or with ".txt", promises none.
func CheckEnding(path, want string) error {
	got := strings.ToLower(ending.FindString(path))
	if got == want || got == "" || got == ".txt" {
		return nil
	}
	return fmt.Errorf("cannot save %q: the contents are in the format %s and not %s, so end the name in %[2]s",
		path, want, got)
}

// WriteText is [WriteFile] for text in a format whose ending is want. It refuses what [CheckEnding] does.
func WriteText(path, want string, text []byte) error {
	if err := CheckEnding(path, want); err != nil {
		return err
	}
	return WriteFile(path, text, 0o644)
}
