package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

var (
	formula = regexp.MustCompile(`^(\s*[=+\-@]|[\t\r])`)
	decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?$`)
)

// Save writes the records to a CSV file. Numbers keep all their digits, and nil is an empty field.
// Text that a spreadsheet would run as a formula gets a leading apostrophe, and so stays text.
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
	if err := atomicfile.WriteFile(path, out.Bytes(), 0o644); err != nil {
		return fmt.Errorf("cannot save %q: %w", path, err)
	}
	return nil
}

func field(value any) string {
	if value == nil {
		return ""
	}
	text := fmt.Sprint(value)
	if formula.MatchString(text) && !decimal.MatchString(text) {
		return "'" + text
	}
	return text
}
