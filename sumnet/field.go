package sumnet

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/floats"
)

// A field is a column of a table that was asked for.
type field struct {
	name   string
	column int
	values []float64 // for each row its number, or the index of its label; NaN if it is missing
	labels []string  // nil in a column of numbers
}

func (f field) errorf(r row, format string, args ...any) error {
	return fmt.Errorf("line %d, column %q: %.40q %s", r.line, f.name, r.cell(f.column), fmt.Sprintf(format, args...))
}

var (
	plainNumber = regexp.MustCompile(`^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$`)
	// thousands matches a whole number in groups of three digits, once its marks have been made commas.
	thousands  = regexp.MustCompile(`^[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+$`)
	groupMarks = strings.NewReplacer(".", ",", " ", ",", "\u00a0", ",", "\u202f", ",", "\u2009", ",", "'", ",", "’", ",")
	minusSigns = strings.NewReplacer("−", "-", "–", "-")
	// A word starts with a letter, unlike 5%, $5 or a date. Among words, only NA, NaN or a dash is no value.
	word, noValue = regexp.MustCompile(`^\pL`), regexp.MustCompile(`^(?i:#?n/?a|nan|\pP?)$`)
)

func isWord(cell string) bool {
	return word.MatchString(cell) && !noValue.MatchString(cell) && !isNumber(cell)
}

func isNumber(cell string) bool {
	return !math.IsNaN(parseNumber(cell, ".")) || !math.IsNaN(parseNumber(cell, ","))
}

// parseNumber reads a finite number that has the given decimal sign, if any. It returns NaN for anything else.
func parseNumber(text, decimalSign string) float64 {
	if truth, err := strconv.ParseBool(strings.ToLower(text)); err == nil && len(text) > 1 {
		return indicator(truth)
	}
	whole, decimals, _ := strings.Cut(minusSigns.Replace(text), decimalSign)
	if grouped := groupMarks.Replace(whole); thousands.MatchString(grouped) {
		whole = strings.ReplaceAll(grouped, ",", "")
	}
	if text = whole; decimals != "" {
		text += "." + decimals
	}
	value, err := strconv.ParseFloat(text, 64)
	if err == nil && plainNumber.MatchString(text) && !strings.Contains(whole, ".") {
		return value
	}
	return math.NaN()
}

// parseFields reads the values of each field. A thousand and a bit is 1,234 in English and 1.234 in German, and each
// is a little over one in the other language. So the cells that can be read in one way only settle the decimal sign.
func parseFields(fields []field, rows []row, separator rune) error {
	var point, comma, either error // each names a cell of its kind
	withComma := make([][]float64, len(fields))
	for k := range fields {
		f := &fields[k]
		if err := f.findLabels(rows); err != nil {
			return err
		}
		for _, r := range rows {
			text := r.cell(f.column)
			english, german := parseNumber(text, "."), parseNumber(text, ",")
			switch at, isLabel := slices.BinarySearch(f.labels, text); {
			case isLabel:
				english, german = float64(at), float64(at)
			case f.labels != nil && !noValue.MatchString(text):
				return f.errorf(r, "is in a column of words, and does not start with a letter")
			case !strings.ContainsFunc(text, unicode.IsNumber) && math.IsNaN(english): // The value is missing.
			case math.IsNaN(english) && math.IsNaN(german):
				return f.errorf(r, "is not a finite number; correct it, or delete the row")
			case math.IsNaN(german) && point == nil:
				point = f.errorf(r, "has a decimal point")
			case math.IsNaN(english) && comma == nil:
				comma = f.errorf(r, "has a decimal comma")
			// Only where commas separate the cells is 1.234 surely a little over one.
			case either == nil && math.Abs(english-german) > 0 && (separator != ',' || strings.Contains(text, ",")):
				either = f.errorf(r, "may have decimals or a mark between thousands; remove the mark, or add a fourth decimal")
			}
			f.values, withComma[k] = append(f.values, english), append(withComma[k], german)
		}
	}
	switch {
	case point != nil && comma != nil:
		return fmt.Errorf("%w, but %w; use one of them", point, comma)
	case comma != nil:
		for k := range fields {
			fields[k].values = withComma[k]
		}
	case point == nil:
		return either
	}
	return nil
}

// checkTotals refuses a row that sums up others, in whatever language. It has a label that no row above has, and each
// of its numbers is the sum of all the others, or of three or more above it, or in the last row the mean of those.
func checkTotals(fields []field, rows []row) error {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.labels != nil })
	matches := make([]int, len(rows))
	for _, f := range fields {
		present := slices.DeleteFunc(slices.Clone(f.values), math.IsNaN)
		total, above, n := floats.Sum(present), 0.0, 0.0
		for i, v := range f.values {
			if math.IsNaN(v) {
				continue
			}
			_, decimals, shown := strings.Cut(strconv.FormatFloat(v, 'f', -1, 64), ".")
			rounding := 1e-12*math.Abs(v) + indicator(shown)*math.Pow10(-len(decimals))/2
			near := func(to float64) bool { return math.Abs(v-to) <= rounding }
			if len(present) > 2 && near(total-v) || n >= 3 && (near(above) || i == len(rows)-1 && near(above/n)) {
				matches[i]++
			}
			above, n = above+v, n+1
		}
	}
	seen := map[string]bool{}
	for i, r := range rows {
		// Zeros and constant columns agree with their sums or means by chance.
		telling := func(f field) bool { return math.Abs(f.values[i]) > 0 && f.values[i] != f.values[(i+1)%len(rows)] }
		for _, cell := range r.cells {
			if matches[i] == len(fields) && !seen[cell] && isWord(cell) && slices.ContainsFunc(fields, telling) {
				return r.errorf("the row %.40q holds totals or means of others; delete it or, if it is data, its label", cell)
			}
			seen[cell] = true
		}
	}
	return nil
}
