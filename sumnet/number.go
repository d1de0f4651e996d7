package sumnet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A cell is the text of one number in a table, with its place.
type cell struct {
	text, column string
	line         int
}

func (c cell) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d, column %q: %s", c.line, c.column, fmt.Sprintf(format, args...))
}

var (
	plainNumber = regexp.MustCompile(`^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$`)
	// thousands matches a whole number in groups of three digits, once its marks have been made commas.
	thousands = regexp.MustCompile(`^[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+$`)
	// groupMarks turns the marks that never start the decimals, such as spaces, into commas.
	groupMarks = strings.NewReplacer(".", ",", " ", ",", "\u00a0", ",", "\u202f", ",", "\u2009", ",", "'", ",", "’", ",")
	minusSigns = strings.NewReplacer("−", "-", "–", "-")
)

// parseNumbers reads the cells of one file. A thousand and a bit is 1,234 in English and 1.234 in German, and
// each is also a little over one in the other language. So the decimal sign is settled for the file as a whole,
// by the cells that can be read in only one way.
func parseNumbers(cells []cell, separator rune) ([]float64, error) {
	values, withComma := make([]float64, len(cells)), make([]float64, len(cells))
	var needsPoint, needsComma, either *cell
	for i := range cells {
		var pointFits, commaFits bool
		c := &cells[i]
		values[i], pointFits = parseNumber(c.text, ".")
		withComma[i], commaFits = parseNumber(c.text, ",")
		switch {
		case c.text == "":
			return nil, c.errorf("the value is missing; fill it in, or delete the row")
		case !pointFits && !commaFits:
			return nil, c.errorf("%.40q is not a finite number; correct it, or delete the row", c.text)
		case !commaFits:
			needsPoint = c
		case !pointFits:
			needsComma = c
		// Semicolons suggest a German file, so 1.234 is in doubt there. Elsewhere it is a little over one.
		case either == nil && values[i] != withComma[i] && (separator == ';' || strings.Contains(c.text, ",")):
			either = c
		}
		if needsPoint != nil && needsComma != nil {
			return nil, c.errorf("%q on line %d has a decimal point, but %q on line %d a decimal comma; use one of them",
				needsPoint.text, needsPoint.line, needsComma.text, needsComma.line)
		}
	}
	switch {
	case needsComma != nil:
		return withComma, nil
	case needsPoint == nil && either != nil:
		return nil, either.errorf("%q may have decimals or a mark between its thousands; "+
			"write it without that mark, or with a fourth decimal", either.text)
	}
	return values, nil
}

// parseNumber reads a finite number that has the given decimal sign, if any.
func parseNumber(text, decimalSign string) (value float64, ok bool) {
	if strings.EqualFold(text, "true") {
		return 1, true
	}
	if strings.EqualFold(text, "false") {
		return 0, true
	}
	text, decimals, hasDecimals := strings.Cut(minusSigns.Replace(text), decimalSign)
	if grouped := groupMarks.Replace(text); thousands.MatchString(grouped) {
		text = strings.ReplaceAll(grouped, ",", "")
	}
	if strings.Contains(text, ".") {
		return 0, false // The point is neither the decimal sign nor a mark between thousands.
	}
	if hasDecimals {
		text += "." + decimals
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && plainNumber.MatchString(text)
}
