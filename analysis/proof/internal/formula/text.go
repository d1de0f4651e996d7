package formula

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// Lines writes out a formula that came from [FromProgram] or [Parse], one operation to a line, as in "v5 = mul v0 v4".
// The inputs are v0, v1 and so on, and need no line.
func (f *Formula) Lines() []string {
	lines := make([]string, f.Operations())
	for i, s := range f.steps[f.inputs:] {
		lines[i] = fmt.Sprintf("v%d = %v", f.inputs+i, s.Op)
		if s.Op == tape.Const {
			lines[i] += " " + strconv.FormatFloat(s.Value, 'g', -1, 64)
		}
		for _, r := range s.written.Operands() {
			lines[i] += fmt.Sprintf(" v%d", r)
		}
	}
	return lines
}

// Parse reads what [Formula.Lines] wrote. It trusts nothing in the lines.
func Parse(inputs int, lines []string) (*Formula, error) {
	if inputs == 0 || len(lines) == 0 {
		return nil, errors.New("a formula needs at least one parameter and one line")
	}
	b, _ := NewBuilder(inputs)
	for i, line := range lines {
		if err := b.parse(strings.Fields(line)); err != nil {
			return nil, fmt.Errorf("line %d of the formula, %.60q: %w", i+1, line, err)
		}
	}
	return &b.Formula, b.checkSize()
}

func (b *Builder) parse(words []string) error {
	if name := fmt.Sprint("v", len(b.steps)); len(words) < 4 || words[0] != name || words[1] != "=" {
		return fmt.Errorf("it must be %q, then an operation and its operands", name+" =")
	}
	op, err := tape.ParseOp(words[2])
	if err != nil || op == tape.Input {
		return fmt.Errorf("there is no operation %.20q", words[2])
	}
	if want := max(op.Arity(), 1); len(words[3:]) != want {
		return fmt.Errorf("the number of operands of %v is %d, not %d", op, want, len(words[3:]))
	}
	if op == tape.Const {
		value, err := strconv.ParseFloat(words[3], 64)
		if err != nil {
			return errors.New("the constant is not a float64")
		}
		b.add(tape.Instruction{Op: op, Value: value})
		return nil
	}
	var operands []tape.Ref
	for _, word := range words[3:] {
		r, err := strconv.Atoi(strings.TrimPrefix(word, "v"))
		if err != nil || r < 0 || r >= len(b.steps) || word != fmt.Sprint("v", r) {
			return fmt.Errorf("%.20q is neither a parameter nor the result of an earlier line", word)
		}
		operands = append(operands, tape.Ref(r))
	}
	b.Apply(op, operands...)
	return nil
}

// How tightly an expression holds together, which decides where it needs brackets.
const (
	sum = iota
	product
	atom
)

// An expression is a result written in the usual notation.
type expression struct {
	text    string
	binding int
}

func (e expression) bracketed(binding int) string {
	if e.binding < binding {
		return "(" + e.text + ")"
	}
	return e.text
}

var plainName = regexp.MustCompile(`^\pL[\pL0-9_.]*$`)

// Expression writes the formula in the usual notation, if that takes at most limit bytes.
func (f *Formula) Expression(names []string, limit int) (text string, ok bool) {
	// A name such as "1" or "x + y" would make the expression say something else.
	if slices.ContainsFunc(names, func(name string) bool { return !plainName.MatchString(name) }) {
		return "", false
	}
	written := make([]expression, len(f.steps))
	for i, s := range f.steps {
		a, b, e := written[s.A], written[s.B], &written[i]
		switch {
		case s.logAddExp:
			*e = expression{fmt.Sprintf("log(exp(%s) + exp(%s))", a.text, b.text), atom}
		case s.Op == tape.Input:
			*e = expression{names[i], atom}
		case s.Op == tape.Const && s.Value < 0:
			*e = expression{fmt.Sprint("−", -s.Value), sum}
		case s.Op == tape.Const:
			*e = expression{fmt.Sprint(s.Value + 0), atom}
		case s.Op == tape.Neg:
			*e = expression{"−" + a.bracketed(product), sum}
		case s.Op == tape.Add && strings.HasPrefix(b.text, "−"):
			*e = expression{a.text + " − " + strings.TrimPrefix(b.text, "−"), sum}
		case s.Op == tape.Add:
			*e = expression{a.text + " + " + b.text, sum}
		case s.Op == tape.Sub:
			*e = expression{a.text + " − " + b.bracketed(product), sum}
		case s.Op == tape.Mul && s.A == s.B:
			*e = expression{a.bracketed(atom) + "²", product}
		case s.Op == tape.Mul:
			*e = expression{a.bracketed(product) + "·" + b.bracketed(product), product}
		case s.Op == tape.Div:
			*e = expression{"(" + a.bracketed(product) + "/" + b.bracketed(atom) + ")", atom}
		default:
			var operands []string
			for _, r := range s.Operands() {
				operands = append(operands, written[r].text)
			}
			*e = expression{fmt.Sprintf("%v(%s)", s.Op, strings.Join(operands, ", ")), atom}
		}
		if len(e.text) > limit {
			return "", false
		}
	}
	return written[len(written)-1].text, true
}
