package nb

import (
	"errors"
	"fmt"
	"html"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sumlab-go/sumlab/analysis/stats"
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

// Percent is the format that shows a share in per cent: a number from 0 to 1, or a [stats.Estimate] of one.
const Percent = "%"

// Formats gives the columns formats for [fmt.Sprintf], such as "%.3f", or [Percent]. A column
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
			t.err = fmt.Errorf("row %d of the table has %d values for the %d columns %q",
				len(t.rows)+1, len(values), len(t.header), t.header)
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
	format := ""
	if column < len(t.formats) {
		format = t.formats[column]
	}
	estimate, isEstimate := value.(stats.Estimate)
	share, isFloat := value.(float64)
	switch {
	case format == Percent && isEstimate:
		return estimate.Percent()
	case format == Percent && isFloat:
		text, _, _ := strings.Cut(stats.Estimate{Value: share}.Percent(), " ")
		return text
	case isEstimate && strings.ContainsAny(format, "efg"): // a format for a number
		return fmt.Sprintf(format+" ("+format+" to "+format+")", estimate.Value, estimate.Low, estimate.High)
	case format != "" && format != Percent && value != nil:
		return fmt.Sprintf(format, value)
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

// lines returns the headings and then each row, as they are shown.
func (t *Table) lines() [][]string {
	lines := [][]string{slices.Clone(t.header)}
	for _, row := range t.rows {
		line := make([]string, len(row))
		for j, value := range row {
			line[j] = t.text(j, value)
		}
		lines = append(lines, line)
	}
	return lines
}

// alignment returns "right" for a column that holds numbers, and otherwise "left".
func (t *Table) alignment(column int) string {
	numeric := func(row []any) bool {
		_, isEstimate := row[column].(stats.Estimate)
		return isEstimate || isNumber(row[column])
	}
	if slices.ContainsFunc(t.rows, numeric) {
		return "right"
	}
	return "left"
}

// String returns the table as aligned plain text.
func (t *Table) String() string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	oneLine := strings.NewReplacer("\t", " ", "\n", " ")
	for _, line := range t.lines() {
		for j, text := range line {
			line[j] = oneLine.Replace(text)
		}
		_, _ = fmt.Fprintln(w, strings.Join(line, "\t")) // a Builder never fails
	}
	_ = w.Flush()
	return strings.TrimRight(out.String(), "\n")
}

func (t *Table) html() string {
	var out strings.Builder
	align := make([]string, len(t.header))
	for j := range align {
		align[j] = t.alignment(j)
	}
	row := func(tag string, line []string) {
		out.WriteString("<tr>")
		for j, text := range line {
			fmt.Fprintf(&out, `<%s style="text-align:%s">%s</%[1]s>`, tag, align[j], html.EscapeString(text))
		}
		out.WriteString("</tr>\n")
	}
	lines := t.lines()
	out.WriteString(`<table class="` + noFormulas + `" style="margin-left:0;font-variant-numeric:tabular-nums"><thead>`)
	row("th", lines[0])
	out.WriteString("</thead><tbody>\n")
	for _, line := range lines[1:] {
		row("td", line)
	}
	return out.String() + "</tbody></table>"
}
