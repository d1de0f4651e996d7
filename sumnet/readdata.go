package sumnet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A ReadOption changes how a table is read.
type ReadOption int

// CompleteRows leaves out the rows in which a value is missing. Without it they are an error.
const CompleteRows ReadOption = 1

// LoadData reads a CSV file with [ReadData].
func LoadData(path string, inputs, targets []string, options ...ReadOption) (Dataset, error) {
	file, err := os.Open(path)
	if err != nil {
		return Dataset{}, err
	}
	defer func() { _ = file.Close() }() // It is only read.
	data, err := ReadData(file, inputs, targets, options...)
	if err != nil {
		return Dataset{}, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// ReadData reads some columns of a table, with one example a row. They are given by their headings, or by
// their numbers as "#1", "#2", …. The file may have up to 16 MB and [MaxRows] rows.
//
// The header is the first row that holds all the headings, and what stands above it is a title. With columns by
// number alone, the table starts at the first row that holds a number. Cells are separated by tabs, semicolons,
// bars, commas or spaces. Empty rows and comments are skipped, and a row that cannot be read is an error.
//
// Numbers may have a decimal point or a decimal comma, and TRUE and FALSE are 1 and 0. A column of words becomes
// columns of 0 and 1, as [Dataset.Categories] describes. docs/networks.md lists the files that are refused.
func ReadData(file io.Reader, inputs, targets []string, options ...ReadOption) (Dataset, error) {
	names := slices.Concat(inputs, targets)
	if len(inputs) == 0 || len(targets) == 0 || slices.Contains(names, "") {
		return Dataset{}, errors.New("name at least one column of inputs and one of targets, and leave no name empty")
	}
	text, err := readText(file)
	if err != nil {
		return Dataset{}, err
	}
	fields, rows, err := readFields(text, names)
	if err != nil {
		return Dataset{}, err
	}
	var complete []int
	var missing error
	for i, r := range rows {
		if k := slices.IndexFunc(fields, func(f field) bool { return math.IsNaN(f.values[i]) }); k < 0 {
			complete = append(complete, i)
		} else if missing == nil {
			missing = fields[k].errorf(r, "stands for a missing value")
		}
	}
	if len(complete) == 0 || missing != nil && !slices.Contains(options, CompleteRows) {
		return Dataset{}, fmt.Errorf("%w; %d of the %d rows are incomplete: fill them in, "+
			"or pass sumnet.CompleteRows to leave them out", missing, len(rows)-len(complete), len(rows))
	}
	d := Dataset{Inputs: make([][]float64, len(complete)), Targets: make([][]float64, len(complete))}
	for k, f := range fields {
		d.add(f, complete, k >= len(inputs))
	}
	return d, checkTotals(fields, rows)
}

// readFields finds the rows of data, and reads the named columns.
func readFields(text string, names []string) (fields []field, rows []row, err error) {
	number := func(name string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(name, "#"))
		return n * strings.Count(name[:1], "#")
	}
	headed := slices.ContainsFunc(names, func(name string) bool { return number(name) < 1 })
	nearest, missing := row{line: 1}, names // The row with the most of the names tells the user what to correct.
	t, found := findTable(text, func(r row, separator rune) (bool, bool) {
		var absent []string
		fields, err = nil, nil
		for _, name := range names {
			columns := r.columnsNamed(name, names)
			if n := number(name); n >= 1 && n <= len(r.cells) && columns == nil {
				columns = []int{n - 1}
			}
			if columns == nil {
				absent = append(absent, name)
			} else if fields = append(fields, field{name: name, column: columns[0]}); len(columns) > 1 {
				err = r.errorf("columns %d and %d are both named %q; rename one", columns[0]+1, columns[1]+1, name)
			}
		}
		if separator != ' ' && cmp.Or(len(missing)-len(absent), len(r.cells)-len(nearest.cells)) > 0 {
			nearest, missing = r, absent
		}
		return absent == nil && (headed || slices.ContainsFunc(r.cells, isNumber)), headed
	})
	switch {
	case nearest.cells == nil:
		return nil, nil, errors.New("the file is empty")
	case !found || t.above.cells != nil && !slices.ContainsFunc(slices.Concat(t.above.cells, t.first.cells), isWord):
		return nil, nil, fmt.Errorf("no row names the columns %q; the nearest to a header is line %d, with %.200s. Without "+
			`a header, give the columns by number, as "#1"`, missing, nearest.line, fmt.Sprintf("%q", nearest.cells))
	}
	rows, unreadable := t.body(len(t.first.cells), MaxRows)
	if err = cmp.Or(err, unreadable); err != nil {
		return nil, nil, err
	}
	return fields, rows, parseFields(fields, rows, t.separator)
}
