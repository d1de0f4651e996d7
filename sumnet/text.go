package sumnet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file of examples or data. A row takes more memory than its text, and so does a cell,
// so all three are limited. They are checked before any row is parsed, so that a refusal is quick.
const (
	maxFileBytes = 16 << 20
	maxFileLines = 2_000_000 // more than a spreadsheet holds, or AllPatterns or AllClasses returns
	maxLineBytes = 1 << 20
)

// readText returns the text of a file, with every line ended by a line feed alone.
func readText(file io.Reader) (string, error) {
	if file == nil {
		return "", errors.New("there is no file")
	}
	decoded := transform.NewReader(file, encoding.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxFileBytes:
		return "", fmt.Errorf("the file is larger than %d MB, which is the limit", maxFileBytes>>20)
	case bytes.IndexByte(data, 0) >= 0:
		return "", errors.New("the file is not plain text; save it as CSV in UTF-8")
	}
	text, lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), 0
	for line := range strings.Lines(text) {
		if lines++; lines > maxFileLines {
			return "", fmt.Errorf("the file has more than %d lines, which is the limit", maxFileLines)
		}
		if len(line) > maxLineBytes {
			return "", fmt.Errorf("line %d is longer than %d MB; keep one example a row", lines, maxLineBytes>>20)
		}
	}
	return text, nil
}

// trimCell removes the spaces around a cell, and the marks with which a spreadsheet guards text: '012 or ="012".
func trimCell(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'=`, r) })
}
