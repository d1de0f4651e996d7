package sumnet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Limits on a file of examples or data. A row takes more memory than its text, and so does a cell.
const (
	maxFileBytes  = 16 << 20
	maxFileLines  = 2_000_000 // more than a spreadsheet holds, or AllPatterns or AllClasses returns
	maxLineBytes  = 1 << 20
	maxTitleLines = 1000
)

var lineEnds, lastSpaces = strings.NewReplacer("\r\n", "\n", "\r", "\n"), regexp.MustCompile(` +(\n|$)`)

// readText returns the text of a file, with every line ended by a line feed alone, and no spaces before that.
// Accents are composed with their letters, since some programs save the two apart and the text looks the same.
func readText(file io.Reader) (string, error) {
	if file == nil {
		return "", errors.New("there is no file")
	}
	decoded := transform.NewReader(file, encoding.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	text := lastSpaces.ReplaceAllLiteralString(lineEnds.Replace(string(data)), "\n")
	switch {
	case err != nil:
		return "", err
	case len(data) > maxFileBytes || strings.Count(text, "\n") > maxFileLines:
		return "", fmt.Errorf("the file is above the limit of %d MB and %d lines", maxFileBytes>>20, maxFileLines)
	case slices.Contains(data, 0) || !utf8.Valid(data):
		return "", errors.New(`the file is not plain text in UTF-8 or UTF-16; save it as "CSV UTF-8"`)
	}
	for line := range strings.Lines(text) {
		if len(line) > maxLineBytes {
			return "", fmt.Errorf("a line is longer than %d MB; keep one example a row", maxLineBytes>>20)
		}
	}
	return norm.NFC.String(text), nil
}

// A row is one record of a table. Its cells have lost their spaces, and the marks that guard text: '012 or ="012".
type row struct {
	line   int
	cells  []string
	quoted bool // its first cell is
	runsOn bool // a stray quotation mark has joined cells or rows
}

func (r row) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", r.line, fmt.Errorf(format, args...))
}

func (r row) cell(k int) string {
	if k >= len(r.cells) {
		return ""
	}
	return r.cells[k]
}

func (r row) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

// rowsOf parses the text, which begins on the given line, and passes over empty rows.
func rowsOf(text string, line int, separator rune) iter.Seq[row] {
	return func(yield func(row) bool) {
		file, between := csv.NewReader(strings.NewReader(text)), string(separator)
		file.Comma, file.FieldsPerRecord, file.LazyQuotes, file.TrimLeadingSpace = separator, -1, true, separator != '\t'
		for from := int64(0); ; from = file.InputOffset() {
			cells, err := file.Read()
			if err != nil {
				return // With lazy quotes and any number of cells, the only error is the end of the text.
			}
			at, _ := file.FieldPos(0)
			raw := strings.Trim(text[from:file.InputOffset()], "\n")
			r, unclosed := row{line: line + at - 1, cells: cells, quoted: raw[0] == '"'}, strings.Count(raw, `"`)%2 == 1
			for k, cell := range cells {
				// A ditto mark opens a cell that starts with the end of its own. An unclosed one holds whole rows.
				r.runsOn = r.runsOn || strings.IndexAny(cell, between+"\n") == 0 && cell != "\n" ||
					strings.Contains(cell, "\n") && (strings.Count(cell, between) >= len(cells)-1 || unclosed)
				cells[k] = strings.TrimSpace(strings.Trim(strings.TrimSpace(cell), `"'=`))
			}
			if len(r.filled()) > 0 && !yield(r) {
				return
			}
		}
	}
}

// A table is the part of a file from its first row, which is a header or an example, to its end.
type table struct {
	separator rune
	above     row // the last row of the title, if there is one
	first     row
	headed    bool          // the first row is a header
	rest      iter.Seq[row] // without comments, and without copies of a header
}

// findTable tries each separator on each line, until it finds a row that the caller takes for the first.
func findTable(text string, isFirst func(r row, separator rune) (first, header bool)) (table, bool) {
	line, tried, above := 0, 0, ""
	for this := range strings.Lines(text) {
		from := strings.TrimPrefix(text, "# ") // NumPy writes its header as a comment.
		if line, text = line+1, text[len(this):]; slices.Contains([]string{"", "sep="}, strings.Trim(this, " \t,;|\n")) {
			continue // It is empty, or is Excel's note of the separator.
		}
		for _, separator := range "\t;|, " {
			t := table{separator: separator, above: firstOf(rowsOf(above, line-1, separator))}
			t.first = firstOf(rowsOf(from[:min(len(from), len(this)+1<<16)], line, separator))
			var found bool
			if separator == ',' || len(t.first.cells) > 1 {
				found, t.headed = isFirst(t.first, separator)
			}
			t.rest = func(yield func(row) bool) {
				for r := range rowsOf(from, line, separator) {
					if r.line > t.first.line && (r.runsOn || !t.skips(r)) && !yield(r) {
						return
					}
				}
			}
			// Spaces divide any title into words, so they count only if the next row is of the same shape.
			if found && separator == ' ' {
				next := firstOf(t.rest).cells
				found = next == nil || len(next) >= len(t.first.cells) && slices.ContainsFunc(next, isNumber)
			}
			if found {
				return t, true
			}
		}
		if tried, above = tried+1, this; tried == maxTitleLines {
			break
		}
	}
	return table{}, false
}

// skips reports whether a row is a comment or a copy of the header. A label such as #00ff00 starts no comment.
func (t table) skips(r row) bool {
	after, marked := strings.CutPrefix(r.cells[0]+" ", "#")
	return marked && (strings.TrimLeft(after, "#")[0] == ' ' || len(r.cells) == 1 && len(t.first.cells) > 1) ||
		slices.Equal(r.cells, t.first.cells) && t.headed
}

func firstOf(rows iter.Seq[row]) row {
	for r := range rows {
		return r
	}
	return row{}
}

// body returns the rows of data, with their cells under the right headings. Unless width is 0, a row
// has no more cells than that. Without a header, a first row of 0, 1, 2, … may be the one that pandas writes.
func (t table) body(width, limit int) (rows []row, err error) {
	for k, cell := range t.first.filled() {
		if !t.headed && cell != strconv.Itoa(k) {
			rows = []row{t.first}
		}
	}
	if !t.headed && rows == nil {
		return nil, t.first.errorf("this may be an example, or the header that pandas writes; name the columns in a header")
	}
	// R leaves out the heading of its row names, which are distinct, and are text or whole numbers.
	rowNames, lastEmpty, seen := t.headed, true, map[string]bool{}
	for r := range t.rest {
		name := r.cells[0]
		switch {
		case r.runsOn:
			return nil, r.errorf("a quoted cell runs on into the next; close its quotation mark, or spell out a ditto mark")
		case len(rows) == limit:
			return nil, fmt.Errorf("the file has more than %d rows, which is the limit; take a sample of them", limit)
		case rows != nil && strings.HasPrefix(name, "#") && isNumber(name[1:]) && isNumber(rows[len(rows)-1].cells[0]):
			return nil, r.errorf("%q may start a row or a comment; remove the #, or put a space after it", name)
		}
		rows = append(rows, r)
		rowNames = rowNames && len(r.cells) == width+1 && !seen[name] && (digits(name) != "" || !isNumber(name))
		if rowNames {
			seen[name], lastEmpty = true, lastEmpty && r.cells[width] == ""
		}
	}
	if rows == nil {
		return nil, t.first.errorf("there are no rows below the header, and so no examples")
	}
	for t.headed && t.first.cells[width-1] == "" {
		width--
	}
	for i, r := range rows {
		switch beyond := strings.Join(r.cells[min(width, len(r.cells)):], ""); {
		case rowNames && lastEmpty:
			return nil, r.errorf("the rows have one cell more than the header; add a heading for their first or their last")
		case rowNames && (t.separator != ',' || r.quoted || !isNumber(r.cells[0])): // 1,5 may be one number.
			rows[i].cells = r.cells[1:]
		case width > 0 && (beyond != "" || t.separator == ' ' && len(r.cells) < width):
			return nil, r.errorf("the row has %d cells, but the table has %d columns; give each a heading and, if the "+
				"numbers have decimal commas, separate the cells with semicolons", len(r.cells), width)
		}
	}
	return rows, nil
}

// columnsNamed returns the columns that have a name for their heading: exactly, or else apart from
// letter case and what stands between words. A heading that is exactly one of the others is not taken.
func (r row) columnsNamed(name string, others []string) (columns []int) {
	words := func(s string) []string { return strings.Fields(strings.ToLower(strings.ReplaceAll(s, "_", " "))) }
	name = norm.NFC.String(name)
	exact := slices.Contains(r.cells, name)
	for k, heading := range r.cells {
		if heading == name || !exact && !slices.Contains(others, heading) && slices.Equal(words(heading), words(name)) {
			columns = append(columns, k)
		}
	}
	return columns
}
