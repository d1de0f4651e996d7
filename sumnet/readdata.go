package sumnet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
)

// LoadData reads a CSV file with [ReadData].
func LoadData(path string, inputs, targets []string) (Dataset, error) {
	file, err := os.Open(path)
	if err != nil {
		return Dataset{}, err
	}
	defer func() { _ = file.Close() }() // It is only read.
	data, err := ReadData(file, inputs, targets)
	if err != nil {
		return Dataset{}, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// ReadData reads the named columns of a table, with one example a row. The file may have up to 16 MB
// and [MaxRows] rows.
//
// The header is the first row that holds all the names, in any order and any letter case. What stands above it
// is a title. Cells are separated by commas, semicolons, tabs, bars or spaces. Other columns, empty rows and
// comments that start with # are skipped. Numbers may have a decimal point or a decimal comma, and TRUE and FALSE
// are 1 and 0. No row is ever dropped or guessed at: one that cannot be read is an error that names its line.
func ReadData(file io.Reader, inputs, targets []string) (Dataset, error) {
	names := slices.Concat(inputs, targets)
	if len(inputs) == 0 || len(targets) == 0 || slices.Contains(names, "") {
		return Dataset{}, errors.New("name at least one column of inputs and one of targets, and leave no name empty")
	}
	text, err := readText(file)
	if err != nil {
		return Dataset{}, err
	}
	t, err := findHeader(text, names)
	if err != nil {
		return Dataset{}, err
	}
	cells, err := t.readCells()
	if err != nil {
		return Dataset{}, err
	}
	values, err := parseNumbers(cells, t.separator)
	if err != nil {
		return Dataset{}, err
	}
	d := Dataset{InputNames: slices.Clone(inputs), TargetNames: slices.Clone(targets)}
	for row := range slices.Chunk(values, len(names)) {
		d.Inputs, d.Targets = append(d.Inputs, slices.Clip(row[:len(inputs)])), append(d.Targets, row[len(inputs):])
	}
	return d, nil
}

// A table is a file whose header has been found.
type table struct {
	separator rune
	header    []string
	line      int    // of the header
	columns   []int  // of the names that were asked for
	body      string // the text below the header
}

// maxTitleLines is how many lines of text may stand above a header.
const maxTitleLines = 1000

// findHeader tries each separator on each line, until the cells hold all the names.
func findHeader(text string, names []string) (table, error) {
	var nearest table // The row with the most of the names tells the user what to correct.
	missing, line, tried := names, 0, 0
	for rest := text; rest != "" && tried < maxTitleLines; {
		var first string
		first, rest, _ = strings.Cut(rest, "\n")
		if line++; strings.Trim(first, " \t,;") == "" {
			continue
		}
		tried++
		for _, separator := range "\t;,| " {
			t := table{separator: separator, line: line, body: rest}
			t.header, _ = rowReader(strings.TrimPrefix(first, "# "), separator).Read() // NumPy's header is a comment.
			t.header = tidy(t.header)
			absent, err := t.match(names)
			// A title can mention every name too, but then the row below it is the real header.
			if len(absent) == 0 && (separator != ' ' || t.fitsFirstRow()) {
				return t, err
			}
			wider := len(absent) == len(missing) && separator != ' ' && len(t.header) > len(nearest.header)
			if len(absent) > 0 && (len(absent) < len(missing) && separator != ' ' || wider) {
				nearest, missing = t, absent
			}
		}
	}
	if nearest.line == 0 {
		return table{}, errors.New("the file is empty")
	}
	return table{}, fmt.Errorf("no row names the columns %q; the nearest to a header is line %d, with %.200s",
		missing, nearest.line, fmt.Sprintf("%q", nearest.header))
}

// match finds the column of each name, and returns the names that have none.
func (t *table) match(names []string) (absent []string, err error) {
	for _, name := range names {
		var exact, loose []int
		for i, heading := range t.header {
			if heading == name {
				exact = append(exact, i)
			}
			if fold(heading) == fold(name) {
				loose = append(loose, i)
			}
		}
		if len(exact) == 0 {
			// x must not find X if that is asked for too.
			exact = slices.DeleteFunc(loose, func(i int) bool { return slices.Contains(names, t.header[i]) })
		}
		if len(exact) == 0 {
			absent = append(absent, name)
			continue
		}
		if t.columns = append(t.columns, exact[0]); len(exact) > 1 {
			err = fmt.Errorf("line %d: columns %d and %d are both named %q; rename one", t.line, exact[0]+1, exact[1]+1, name)
		}
	}
	return absent, err
}

// fold returns a heading without what people vary when they type it: letter case, and what stands between words.
func fold(heading string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(heading), "_", " ")), " ")
}

// fitsFirstRow reports whether the first row below the header has as many cells, and a number in a named one.
func (t table) fitsFirstRow() bool {
	row, err := rowReader(strings.TrimSpace(t.body), t.separator).Read()
	row = tidy(row)
	return err != nil || len(row) == len(t.header) && slices.ContainsFunc(t.columns, func(k int) bool {
		return strings.ContainsAny(row[k], "0123456789") && row[k] != t.header[k]
	})
}

func rowReader(text string, separator rune) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(text))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = separator, -1, true
	rows.TrimLeadingSpace = separator != '\t' // With tabs it would swallow empty cells.
	return rows
}

// tidy trims the cells of a row, and drops the empty ones at its end.
func tidy(row []string) []string {
	for i := range row {
		row[i] = trimCell(row[i])
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}

// summary matches the label of a row that a spreadsheet computes from the others.
var summary = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum|mean|average):?$`)

// readCells returns the cells of the named columns, row after row.
func (t table) readCells() ([]cell, error) {
	var cells []cell
	rows := rowReader(t.body, t.separator)
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		line, _ := rows.FieldPos(0)
		line, row = line+t.line, tidy(row)
		if len(row) == 0 || slices.Equal(row, t.header) || t.isComment(row) {
			continue
		}
		if err := t.checkRow(row); err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		if len(cells) == MaxRows*len(t.columns) {
			return nil, fmt.Errorf("the file has more than %d rows, which is the limit; take a sample of them", MaxRows)
		}
		row = append(row, make([]string, len(t.header)-len(row))...)
		for _, k := range t.columns {
			cells = append(cells, cell{text: row[k], line: line, column: t.header[k]})
		}
	}
	if len(cells) == 0 {
		return nil, fmt.Errorf("there are no rows below the header on line %d", t.line)
	}
	return cells, nil
}

// isComment tells a comment from a row that starts with a label such as #1, or with a spreadsheet's #N/A.
func (t table) isComment(row []string) bool {
	if !strings.HasPrefix(row[0], "#") || noValue.MatchString(row[0]) {
		return false
	}
	return row[0] == "#" && t.separator == ' ' || !slices.ContainsFunc(t.columns, func(k int) bool {
		return k < len(row) && plainNumber.MatchString(strings.ReplaceAll(row[k], ",", "."))
	})
}

// checkRow refuses the rows that would otherwise be read as something that they are not.
func (t table) checkRow(row []string) error {
	if len(row) > len(t.header) || t.separator == ' ' && len(row) < len(t.header) {
		return fmt.Errorf("the row has %d cells, but the header has %d; if the numbers have decimal commas, "+
			"separate the cells with semicolons", len(row), len(t.header))
	}
	// A row's label is its first cell with any text, since a table need not start in the first column.
	if label := cmp.Or(row...); summary.MatchString(label) {
		return fmt.Errorf("the row %q looks like a summary of the others; delete it, or change its label", label)
	}
	for _, text := range row {
		if _, below, ok := strings.Cut(text, "\n"); ok && strings.Count(below, string(t.separator)) >= len(t.header)-1 {
			return errors.New("a quoted cell runs on into the rows below it; close its quotation mark")
		}
	}
	return nil
}
