package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

var (
	formula = regexp.MustCompile(`^(\s*[=+\-@]|[\t\r])`)
	decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?$`)
)

// Save writes the records to a CSV file. Numbers keep all their digits, and nil is an empty field.
// Text that a spreadsheet would run as a formula gets a leading apostrophe, and so stays text.
//
// Infinities are written Inf and -Inf, which pandas and R read as numbers. A file that is not plain ASCII
// begins with a byte-order mark, without which Excel does not take it for UTF-8.
func Save(path string, records [][]any) error {
	lines := make([][]string, len(records))
	for i, record := range records {
		for _, value := range record {
			lines[i] = append(lines[i], field(value))
		}
	}
	var out bytes.Buffer
	if err := csv.NewWriter(&out).WriteAll(lines); err != nil {
		return err
	}
	text := out.Bytes()
	if utf8.RuneCount(text) < len(text) {
		text = append([]byte("\uFEFF"), text...)
	}
	return atomicfile.WriteText(path, ".csv", text)
}

func field(value any) string {
	if value == nil {
		return ""
	}
	text := fmt.Sprint(value)
	switch {
	case text == "+Inf":
		return "Inf"
	case formula.MatchString(text) && !decimal.MatchString(text) && text != "-Inf":
		return "'" + text
	}
	return text
}
