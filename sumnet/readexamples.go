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
var exampleHeadings = [][]string{
	{"a", "b"}, {"x", "y"}, {"x1", "x2"}, {"first", "second"},
	{"class"}, {"example"}, {"addition"}, {"column sums"}, {"sums"},
}

// exampleLike matches column sums, an addition or addends, whether or not they are in range.
var exampleLike = regexp.MustCompile(`^[0-9][0-9.,eE+\s\pZ]*$`)

// longWord matches a word of four letters, which a title has and a mistyped example such as OO2 or O,l has not.
var longWord = regexp.MustCompile(`\pL{4}`)

// ReadExamples reads a file with one example a row: column sums ("120"), an addition ("6+2"), or two addends ("6,2").
// It finds the table as [ReadData] does. The file may have up to 16 MB and two million lines.
//
// A header may name the columns to read: a and b, or class. Without one, the table starts at the first row that starts
// with a number. Any later row that is not an example is an error that names its line. Duplicates are kept.
// docs/teaching.md lists the other headers, and says what passes for a title.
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
	if !found {
		return nil, errors.New("the file holds no examples; " +
			"write one a row, as column sums (120), an addition (6+2) or two addends (6,2)")
	}
	width := 0 // Without a header, rows may be of either form.
	if t.headed {
		width = len(t.first.cells)
	}
	rows, err := t.body(width, maxFileLines)
	if err := cmp.Or(t.checkTitle(bits), err); err != nil {
		return nil, err
	}
	pairs := !t.headed && slices.ContainsFunc(rows, func(r row) bool { return len(r.filled()) == 2 })
	examples := make([]Example, len(rows))
	for i, r := range rows {
		if examples[i], err = r.example(bits, columns, pairs); err != nil {
			return nil, r.errorf("%w", err)
		}
	}
	return examples, nil
}

// checkTitle refuses the row above the first example unless it is plainly a title, since a title is skipped without
// a word. A title has a long word and no addition, is not as long as column sums, and heads no second column.
func (t table) checkTitle(bits int) error {
	title := strings.Join(t.above.filled(), " ")
	heads := len(t.above.cells) == len(t.first.cells) && title != t.above.cell(0)
	likeSums := utf8.RuneCountInString(title) == bits && !strings.Contains(title, " ")
	if t.headed || title == "" || longWord.MatchString(title) && !strings.Contains(title, "+") && !likeSums && !heads {
		return nil
	}
	return t.above.errorf("%.40q is a mistyped example, or does not say where the examples are; "+
		"correct it, or name their columns a and b, or class", title)
}

// example reads the given columns of a row, or all its cells.
func (r row) example(bits int, columns []int, pairs bool) (Example, error) {
	cells := r.filled()
	if columns != nil {
		cells = nil
		for _, k := range columns {
			cells = append(cells, r.cell(k))
		}
	} else if len(cells) == 1 && !isAddition(cells[0]) {
		cells = strings.Fields(cells[0])
	}
	for i, cell := range cells {
		cells[i] = strings.Replace(cell, ",", ".", 1) // 6,0 is 6 where the comma is the decimal sign.
	}
	switch {
	case len(cells) == 1 && pairs && len(r.cells) > 1 && !isAddition(cells[0]):
		return Example{}, errors.New("one number, in a file of pairs of addends; add the other, or write it as 6+2")
	case len(cells) == 1:
		return ParseExample(bits, cells[0])
	case len(cells) == 2:
		return parseAddends(bits, cells[0], cells[1])
	}
	return Example{}, errors.New("the row has more than two values; " +
		"keep one example a row, or add a header that names the columns a and b, or class")
}
