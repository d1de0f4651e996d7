package nb

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/internal/spreadsheet"
)

// SaveCSV writes the table to a file, numbers with all their digits. Text that a
// spreadsheet would run as a formula gets a leading apostrophe, and so stays text.
//
// A column that holds a [stats.Estimate] becomes three columns of numbers: the value under the
// column's own heading, and the ends of its interval under that heading with " low" and " high".
// Shares run from 0 to 1, however they are shown.
func (t *Table) SaveCSV(path string) error {
	if err := t.Err(); err != nil {
		return err
	}
	records := make([][]any, 1+len(t.rows))
	for j, heading := range t.header {
		split := slices.ContainsFunc(t.rows, func(row []any) bool {
			_, ok := asEstimate(row[j])
			return ok
		})
		records[0] = append(records[0], heading)
		if split {
			records[0] = append(records[0], heading+" low", heading+" high")
		}
		for i, row := range t.rows {
			fields := []any{row[j]}
			if e, ok := asEstimate(row[j]); ok {
				fields = []any{e.Value, e.Low, e.High}
			} else if split {
				fields = append(fields, nil, nil)
			}
			records[i+1] = append(records[i+1], fields...)
		}
	}
	return spreadsheet.Save(path, records)
}

// printedShare matches what [stats.Estimate.Percent] returns.
var printedShare = regexp.MustCompile(`^(\d+\.\d+)% \((\d+\.\d+)–(\d+\.\d+)\)$`)

// asEstimate returns a cell's estimate, if it holds one. A share that was put in
// the table as text counts too, though it has only the digits that were printed.
func asEstimate(value any) (stats.Estimate, bool) {
	text, _ := value.(string)
	if match := printedShare.FindStringSubmatch(text); match != nil {
		share := func(percent string) float64 {
			v, _ := strconv.ParseFloat(percent+"e-2", 64) // the pattern admits only numbers
			return v
		}
		return stats.Estimate{Value: share(match[1]), Low: share(match[2]), High: share(match[3])}, true
	}
	e, ok := value.(stats.Estimate)
	return e, ok
}
