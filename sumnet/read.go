package sumnet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var errOneAddend = errors.New("one number, in a file of pairs of addends; " +
	"add the other, or write the example as an addition such as 6+2")

// ReadExamples reads a file with one example a row: column sums ("120"), an addition ("6+2"),
// or two addends ("6,2"). Cells are separated by commas, semicolons, tabs or spaces.
// The file may have up to 16 MB and two million lines.
//
// Empty rows are skipped, and so are rows of words above the data. The last of those is the
// header, which may name the columns to read: a and b, or class. Any other row that is not an
// example is an error that names its line. Duplicates are kept.
func ReadExamples(bits int, file io.Reader) ([]Example, error) {
	if err := checkBits(bits, MaxBits); err != nil {
		return nil, err
	}
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	rows := csv.NewReader(strings.NewReader(text))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = separator(text), -1, true
	s := exampleReader{bits: bits, comma: rows.Comma}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return s.finish()
		}
		if err != nil {
			return nil, err
		}
		line, _ := rows.FieldPos(0)
		if err := s.read(line, row); err != nil {
			return nil, fmt.Errorf("line %d: %w", cmp.Or(s.suspectLine, line), err)
		}
	}
}

// separator returns the separator that most lines hold. A title may hold any punctuation, so a line
// that starts with words counts for much less than one that does not.
func separator(text string) rune {
	candidates, lines := []rune("\t;,"), map[rune]int{}
	for line := range strings.Lines(text) {
		for _, r := range candidates {
			if first, _, ok := strings.Cut(line, string(r)); ok {
				if lines[r]++; !isWords(strings.Trim(first, `" `)) {
					lines[r] += 10
				}
			}
		}
	}
	return slices.MaxFunc(candidates, func(a, b rune) int { return lines[a] - lines[b] })
}

var (
	// words matches a title or a heading, and not a mistyped example such as 12O or l20.
	words = regexp.MustCompile(`^\PN+$|\pL\pL|^\pL\PN*\pN\PN*$|^\pL.*[=: ]`)
	// noValue matches what programs write in place of a number.
	noValue = regexp.MustCompile(`(?i)^(-?inf(inity)?|nan|n/?a|null|none|[-?]|#[a-z/0]+[!?]|#n/a)$`)
	// lookalikes matches digits, and the Latin, Greek and Cyrillic letters that get typed for 0, 1 and 2.
	lookalikes = regexp.MustCompile(`^[0-9+ OoIl|ΟοОо]+$|^[0-9+ OoIl|Zz]{2,}$`)
	// nearMiss matches letters mixed with the digits of column sums, as when a finger slips.
	nearMiss = regexp.MustCompile(`^\pL*[012][\pL012]*$`)
)

func isWords(cell string) bool { return words.MatchString(cell) && !noValue.MatchString(cell) }

// isMistyped reports whether a row that starts with letters is more likely a mistyped example, such
// as OO2, than a title. A title is skipped without a word, so a row in doubt must not pass for one.
func isMistyped(bits int, cells []string) bool {
	if len(cells) == 1 && utf8.RuneCountInString(cells[0]) == bits && nearMiss.MatchString(cells[0]) {
		return true
	}
	return !slices.ContainsFunc(cells, func(cell string) bool { return !lookalikes.MatchString(cell) })
}

// An exampleReader collects the examples of a file, one row at a time.
type exampleReader struct {
	bits        int
	comma       rune
	header      []string
	skip        []bool // the columns that the header rules out
	reversed    bool   // the header names the second addend first
	suspectLine int    // the line of the header, if it may be a mistyped example instead
	examples    []Example

	pairs      bool // the header or some row has two addends
	singleLine int  // the first line with column sums where the file has room for two addends
}

func (s *exampleReader) read(line int, row []string) error {
	var filled, cells []string
	for i := range row {
		if row[i] = trimCell(row[i]); row[i] == "" {
			continue
		}
		if filled = append(filled, row[i]); i >= len(s.skip) || !s.skip[i] {
			cells = append(cells, row[i])
		}
	}
	switch {
	case len(filled) == 0:
		return nil
	case s.examples == nil && len(cells) > 0 && isWords(cells[0]) && !isMistyped(s.bits, cells):
		s.takeHeader(line, row, filled)
		return nil
	case s.suspectLine > 0:
		return fmt.Errorf("%.40q is neither an example nor a header; correct it, or put a header below it",
			strings.Join(s.header, " "))
	case slices.ContainsFunc(filled, func(cell string) bool { return strings.Contains(cell, "\n") }):
		return errors.New("a quoted cell runs on into the next line")
	}
	if len(row) == 1 && len(cells) == 1 && !isAddition(cells[0]) && !isWords(cells[0]) {
		cells = strings.Fields(cells[0])
	}
	e, err := s.parse(line, cells, len(row))
	s.examples = append(s.examples, e)
	return err
}

// takeHeader treats a row that starts with words as the header. If another such row follows, that one replaces it.
func (s *exampleReader) takeHeader(line int, row, cells []string) {
	isValue := func(cell string) bool { return digits(cell) != "" || noValue.MatchString(cell) }
	belowHeader := len(cells) == len(s.header) && namedColumns(s.header) != nil && namedColumns(cells) == nil
	if s.suspectLine = 0; belowHeader || slices.ContainsFunc(cells, isValue) {
		s.suspectLine = line
	}
	names := namedColumns(cells)
	place := func(name string) int {
		return slices.IndexFunc(cells, func(heading string) bool { return strings.EqualFold(heading, name) })
	}
	s.header, s.skip, s.pairs = cells, columnsToSkip(row), len(names) == 2
	s.reversed = s.pairs && place(names[1]) < place(names[0])
}

func (s *exampleReader) parse(line int, cells []string, width int) (Example, error) {
	for i, cell := range cells {
		if whole, fraction, _ := strings.Cut(cell, ","); s.comma != ',' && (fraction == "0" || fraction == "00") {
			cells[i] = whole // 6,0 where the comma is the decimal sign
		}
	}
	switch len(cells) {
	case 0:
		return Example{}, errors.New("the example is missing")
	case 1:
		if s.singleLine == 0 && digits(cells[0]) != "" && (width > 1 || len(s.header) > 1) {
			s.singleLine = line
		}
		if s.pairs && s.singleLine == line {
			return Example{}, errOneAddend
		}
		return ParseExample(s.bits, cells[0])
	case 2:
		if s.pairs = true; s.reversed {
			slices.Reverse(cells)
		}
		return parseAddends(s.bits, cells[0], cells[1])
	}
	return Example{}, fmt.Errorf("%.40q has %d values, and an example has one or two; "+
		"keep one example a row, or add a header that names the columns a and b, or class",
		strings.Join(cells, " "), len(cells))
}

func (s *exampleReader) finish() ([]Example, error) {
	switch {
	case s.pairs && s.singleLine > 0:
		return nil, fmt.Errorf("line %d: %w", s.singleLine, errOneAddend)
	case len(s.examples) == 0:
		return nil, errors.New("the file holds no examples; " +
			"write one a row, as column sums (120), an addition (6+2) or two addends (6,2)")
	}
	return s.examples, nil
}

// namedColumns returns the headings, in lower case, that say where the examples are.
func namedColumns(header []string) []string {
	absent := func(name string) bool {
		return !slices.ContainsFunc(header, func(heading string) bool { return strings.EqualFold(heading, name) })
	}
	for _, names := range [][]string{{"a", "b"}, {"x", "y"}, {"class"}, {"example"}, {"addition"}, {"column sums"}} {
		if !slices.ContainsFunc(names, absent) {
			return names
		}
	}
	return nil
}

// columnsToSkip returns the columns that a header shows to hold something other than the examples.
func columnsToSkip(header []string) []bool {
	extras := []string{
		"#", "id", "index", "no", "no.", "row", "sum", "total", "result", "answer", "note", "notes", "comment", "comments",
	}
	indexed := len(header) > 1 && header[0] == "" && header[1] != "" // as pandas and R write their row numbers
	filled := slices.DeleteFunc(slices.Clone(header), func(h string) bool { return h == "" })
	if len(filled) < 2 && !indexed {
		return nil // it may be a title
	}
	wanted, skip := namedColumns(header), make([]bool, len(header))
	for i, heading := range header {
		name := strings.ToLower(heading)
		skip[i] = wanted != nil && !slices.Contains(wanted, name) || slices.Contains(extras, name) || i == 0 && indexed
	}
	return skip
}
