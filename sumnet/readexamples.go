package sumnet

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// exampleHeadings are the ways in which a header can say where the examples are.
var exampleHeadings = [][]string{{"a", "b"}, {"x", "y"}, {"class"}, {"example"}, {"addition"}, {"column sums"}}

// exampleLike matches column sums, an addition or addends, whether or not they are in range.
var exampleLike = regexp.MustCompile(`^[0-9][0-9.,eE+\s\pZ]*$`)

// ReadExamples reads a file with one example a row: column sums ("120"), an addition ("6+2"), or two addends ("6,2").
// It finds the table as [ReadData] does. The file may have up to 16 MB and two million lines.
//
// A header may name the columns to read: a and b, or class. Without one, the table starts at the first row that starts
// with a number. Any later row that is not an example is an error that names its line. Duplicates are kept.
func ReadExamples(bits int, file io.Reader) ([]Example, error) {
	text, err := readText(file)
	if err := cmp.Or(checkBits(bits, MaxBits), err); err != nil {
		return nil, err
	}
	var columns []int
	t, found := findTable(text, func(r row, separator rune) (bool, bool) {
		for _, names := range exampleHeadings {
			first, last := r.columnsNamed(names[0], nil), r.columnsNamed(names[len(names)-1], nil)
			if columns = slices.Compact(slices.Concat(first, last)); first != nil && last != nil {
				return true, true
			}
		}
		columns = nil
		return separator != ' ' && r.cells != nil && exampleLike.MatchString(r.filled()[0]), false
	})
	var rows []row
	switch {
	case found && t.headed:
		rows, err = t.body(t.first, maxFileLines)
	case found:
		rows, columns, err = t.unnamedExamples(bits)
	}
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("the file holds no examples; " +
			"write one a row, as column sums (120), an addition (6+2) or two addends (6,2)")
	}
	isPair := func(r row) bool { return len(r.filled()) == 2 }
	pairs := len(columns) == 2 || columns == nil && slices.ContainsFunc(rows, isPair)
	examples := make([]Example, len(rows))
	for i, r := range rows {
		if examples[i], err = r.example(bits, columns, pairs); err != nil {
			return nil, r.errorf("%w", err)
		}
	}
	return examples, nil
}

// unnamedExamples returns the rows of a table whose header, if it has one, does not name the examples. With
// a header it also returns their columns, which are those that hold neither notes nor an index without a heading.
func (t table) unnamedExamples(bits int) (rows []row, columns []int, err error) {
	// A title is skipped without a word, so a row that is in doubt, such as OO2 or six+2, must not pass for one.
	above, headings := t.above.cells, t.above.filled()
	title := strings.Join(headings, " ")
	length, digit := utf8.RuneCountInString(title), strings.ContainsAny(title, "0123456789")
	oneWord := len(strings.Fields(title)) == 1 && (!isWord(title) || length == bits || length < bits && digit)
	if oneWord || slices.ContainsFunc(headings, isNumber) || digit && strings.Contains(title, "+") {
		return nil, nil, t.above.errorf("%.40q may be a mistyped example; correct it, or put a header below it", title)
	}
	if len(above) != len(t.first.cells) || len(headings) < 2 && above[0] != "" {
		rows, err = t.body(row{}, maxFileLines)
		return rows, nil, cmp.Or(err, t.checkFirstExample())
	}
	rows, err = t.body(t.above, maxFileLines)
	var stems []string // Two columns are addends if their headings are a pair, such as n1 and n2, and not id and sums.
	for k, heading := range above {
		holdsExample := func(r row) bool { return exampleLike.MatchString(r.cell(k)) }
		if (k > 0 || heading != "") && slices.ContainsFunc(rows, holdsExample) {
			columns, stems = append(columns, k), append(stems, heading[:max(0, len(heading)-1)])
		}
	}
	if err == nil && (len(columns) > 2 || len(columns) == 2 && !strings.EqualFold(stems[0], stems[1])) {
		err = t.above.errorf("%.80q does not say where the examples are; name their columns a and b, or class", title)
	}
	return rows, columns, err
}

// example reads the given columns of a row, or all its cells.
func (r row) example(bits int, columns []int, pairs bool) (Example, error) {
	cells := r.filled()
	if columns != nil {
		cells = nil
		for _, k := range columns {
			cells = append(cells, row{cells: []string{r.cell(k)}}.filled()...)
		}
	} else if len(cells) == 1 && !isAddition(cells[0]) {
		cells = strings.Fields(cells[0])
	}
	for i, cell := range cells {
		cells[i] = strings.Replace(cell, ",", ".", 1) // 6,0 is 6 where the comma is the decimal sign.
	}
	switch {
	case len(cells) == 0:
		return Example{}, errors.New("the example is missing")
	case len(cells) == 1 && pairs && len(r.cells)+len(columns) > 1 && !isAddition(cells[0]):
		return Example{}, errors.New("one number, in a file of pairs of addends; add the other, or write it as 6+2")
	case len(cells) == 1:
		return ParseExample(bits, cells[0])
	case len(cells) == 2:
		return parseAddends(bits, cells[0], cells[1])
	}
	return Example{}, errors.New("the row has more than two values; " +
		"keep one example a row, or add a header that names the columns a and b, or class")
}
