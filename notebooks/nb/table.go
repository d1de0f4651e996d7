package nb

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"html"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// A Table is built row by row, and then given to [Show] or saved. Its first mistake stays with it.
type Table struct {
	header  []string
	formats []string
	rows    [][]any
	err     error
}

// NewTable returns a table with the given column headings.
func NewTable(header ...string) *Table {
	t := &Table{header: slices.Clone(header)}
	if len(header) == 0 {
		t.err = errors.New("a table needs at least one column")
	}
	return t
}

// Formats gives the columns formats for [fmt.Sprintf], such as "%.3f". A column
// with none, or with "", shows floating-point numbers to six significant digits.
// Strings are always shown as they are, and CSV keeps every digit.
func (t *Table) Formats(formats ...string) *Table {
	if len(formats) > len(t.header) && t.err == nil {
		t.err = fmt.Errorf("the table has %d columns but %d formats", len(t.header), len(formats))
	}
	t.formats = slices.Clone(formats)
	return t
}

// Row adds a row of one value for each column.
func (t *Table) Row(values ...any) *Table {
	if len(values) != len(t.header) {
		if t.err == nil {
			t.err = fmt.Errorf("row %d of the table has %d values for the %d columns %q", len(t.rows)+1, len(values), len(t.header), t.header)
		}
		return t
	}
	row := slices.Clone(values)
	for i, v := range row {
		if floats, ok := v.([]float64); ok {
			row[i] = slices.Clone(floats) // loops reuse their vectors
		}
	}
	t.rows = append(t.rows, row)
	return t
}

// Err returns the first mistake made in building the table.
func (t *Table) Err() error {
	if t == nil {
		return errors.New("the table is nil")
	}
	return t.err
}

// negativeZero matches a number such as -0 or -0.000, with the characters on either side of it.
var negativeZero = regexp.MustCompile(`(^|[\s\[(])-(0(?:\.0*)?(?:e[+-]0+)?)($|[^\d.])`)

// text returns a value as it is shown. A small negative number that rounds to zero loses its sign.
func (t *Table) text(column int, value any) string {
	text := t.formatted(column, value)
	if _, vector := value.([]float64); vector || isNumber(value) {
		for negativeZero.MatchString(text) { // neighbours share the space between them, so one pass is not enough
			text = negativeZero.ReplaceAllString(text, "$1$2$3")
		}
	}
	return text
}

func (t *Table) formatted(column int, value any) string {
	if s, ok := value.(string); ok {
		return s
	}
	if column < len(t.formats) && t.formats[column] != "" {
		return fmt.Sprintf(t.formats[column], value)
	}
	switch value := value.(type) {
	case float64, float32, []float64:
		return fmt.Sprintf("%.6g", value)
	case bool:
		return map[bool]string{true: "yes", false: "no"}[value]
	case nil:
		return ""
	}
	return fmt.Sprint(value)
}

// isNumber says whether a value is printed as a number: a named constant is not.
func isNumber(value any) bool {
	switch value.(type) {
	case fmt.Stringer, fmt.Formatter, error:
		return false
	}
	v := reflect.ValueOf(value)
	return v.CanInt() || v.CanUint() || v.CanFloat()
}

// String returns the table as aligned plain text.
func (t *Table) String() string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	oneLine := strings.NewReplacer("\t", " ", "\n", " ")
	line := func(cell func(column int) string) {
		cells := make([]string, len(t.header))
		for j := range cells {
			cells[j] = oneLine.Replace(cell(j))
		}
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t")) // a Builder never fails
	}
	line(func(j int) string { return t.header[j] })
	for _, row := range t.rows {
		line(func(j int) string { return t.text(j, row[j]) })
	}
	_ = w.Flush()
	return strings.TrimRight(out.String(), "\n")
}

func (t *Table) html() string {
	var out strings.Builder
	align := make([]string, len(t.header))
	cell := func(tag string, column int, text string) {
		fmt.Fprintf(&out, `<%s style="text-align:%s">%s</%[1]s>`, tag, align[column], html.EscapeString(text))
	}
	out.WriteString(`<table class="tex2jax_ignore mathjax_ignore" style="margin-left:0;font-variant-numeric:tabular-nums">` + "\n<thead><tr>")
	for j, heading := range t.header {
		align[j] = "left"
		if slices.ContainsFunc(t.rows, func(row []any) bool { return isNumber(row[j]) }) {
			align[j] = "right"
		}
		cell("th", j, heading)
	}
	out.WriteString("</tr></thead>\n<tbody>\n")
	for _, row := range t.rows {
		out.WriteString("<tr>")
		for j, value := range row {
			cell("td", j, t.text(j, value))
		}
		out.WriteString("</tr>\n")
	}
	return out.String() + "</tbody></table>"
}

var (
	formula = regexp.MustCompile(`^(\s*[=+\-@]|[\t\r])`)
	decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?$`)
)

// SaveCSV writes the table to a file, numbers with all their digits. Text that a
// spreadsheet would run as a formula gets a leading apostrophe, and so stays text.
func (t *Table) SaveCSV(path string) error {
	if err := t.Err(); err != nil {
		return err
	}
	field := func(value any) string {
		if value == nil {
			return ""
		}
		text := fmt.Sprint(value)
		if formula.MatchString(text) && !decimal.MatchString(text) {
			return "'" + text
		}
		return text
	}
	records := make([][]string, 1+len(t.rows))
	for j, heading := range t.header {
		records[0] = append(records[0], field(heading))
		for i, row := range t.rows {
			records[i+1] = append(records[i+1], field(row[j]))
		}
	}
	var out bytes.Buffer
	if err := csv.NewWriter(&out).WriteAll(records); err != nil {
		return err
	}
	if err := atomicfile.WriteFile(path, out.Bytes(), 0o644); err != nil {
		return fmt.Errorf("cannot save %q: %w", path, err)
	}
	return nil
}
