package memo

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A Misuse is an error that the cell's author must mend, as opposed to a passing
// reason why nothing can be kept.
type Misuse struct{ error }

func misuse(format string, args ...any) error { return Misuse{fmt.Errorf(format, args...)} }

// Key returns the key of the call of Cache on a line of the running program's
// source file, given the values of the variables listed in that call. An error
// that is not a [Misuse] means that the result should be computed and not kept.
func Key[T any](path string, line int, variables []any) (string, error) {
	cell, err := readCell(path, line)
	if err != nil {
		return "", err
	}
	values, err := cell.encode(variables)
	if err != nil {
		return "", err
	}
	code, err := cell.code()
	if err != nil {
		return "", err
	}
	library, err := cell.libraryDigest(path)
	if err != nil {
		return "", err
	}
	everything := fmt.Appendf(nil, "%q %q %q %q", reflect.TypeFor[T](), library, code, values)
	return fmt.Sprintf("%x", sha256.Sum256(everything)), nil
}

// Fingerprint returns a digest of a value and of all that it points to, by which
// to tell whether it has changed. The value must be one that [Key] has accepted.
func Fingerprint(variable any) [sha256.Size]byte {
	e := newComparer(&cell{})
	_ = e.encode(reflect.ValueOf(&variable).Elem()) // a value that no longer encodes has changed, and its bytes stop short
	return sha256.Sum256(e.out)
}

// newComparer returns an encoder for listed values, which tells the cell what it meets in them.
func newComparer(c *cell) *encoder {
	c.noted = map[reflect.Type]bool{}
	e := &encoder{seen: map[reference]int{}}
	e.identify = func(v reflect.Value) (bool, error) { return identify(e, c, v) }
	return e
}

// encode returns bytes that stand for the values of the listed variables.
func (c *cell) encode(variables []any) ([]byte, error) {
	e := newComparer(c)
	for i := range variables {
		if !c.call.Ellipsis.IsValid() {
			c.types = append(c.types, reflect.TypeOf(variables[i]))
		}
		if err := e.encode(reflect.ValueOf(&variables[i]).Elem()); err != nil {
			return nil, misuse("%s cannot be compared with an earlier value, since it holds %w; "+
				"make it inside the function", c.argument(i), err)
		}
	}
	return e.out, nil
}

// ownName matches a name that the cell declares, within the name of a type or a function.
var ownName = regexp.MustCompile(`\bmain\.\(?\*?([\pL\d_]+)`)

// noteNames records the cell's own names in a type such as map[string]*main.box[main.well]. Their methods
// can be called even if no value of theirs is there, on a nil pointer or through a type argument.
func (c *cell) noteNames(text string) {
	for _, match := range ownName.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(c.named, match[1]) {
			c.named = append(c.named, match[1])
		}
	}
}

// qualifiedName matches an import path and a name, within the name of a type or a function.
var qualifiedName = regexp.MustCompile(`([\w.~/-]+?)\.\(?\*?([\pL\d_]+)(?:$|[\]\[,)])`)

// noteHeld records the names of other packages in a text such as example.com/wells.Box[time.Time].
func (c *cell) noteHeld(text string) {
	for _, match := range qualifiedName.FindAllStringSubmatch(text, -1) {
		c.held = append(c.held, use{match[1], match[2]})
	}
}

// noteType records a type and its parts, whose methods can be called even if no value of theirs is there.
func (c *cell) noteType(t reflect.Type) {
	if c.noted[t] {
		return
	}
	c.noted[t] = true
	c.noteHeld(t.PkgPath() + "." + t.Name())
	switch t.Kind() {
	case reflect.Map:
		c.noteType(t.Key())
		fallthrough
	case reflect.Pointer, reflect.Slice, reflect.Array:
		c.noteType(t.Elem())
	}
}

// isStandardContext reports whether a value is a context of Go's own. A type of the
// reader's that embeds one has fields and methods too, and is compared like any other.
func isStandardContext(value any) bool {
	if _, ok := value.(context.Context); !ok {
		return false
	}
	t := reflect.TypeOf(value)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.PkgPath() == "context" || t.PkgPath() == "os/signal"
}

// closure matches the names of functions that may carry variables or type arguments with them.
var closure = regexp.MustCompile(`\.func\d|-fm$|\[`)

// identify writes what stands for a value that is more than its data, and reports whether that is all of it.
func identify(e *encoder, cell *cell, v reflect.Value) (done bool, err error) {
	cell.noteType(v.Type())
	energy, _ := v.Interface().(*sumnet.Energy)
	switch {
	case isStandardContext(v.Interface()):
		cell.hasContext = true
		return true, nil
	case v.Kind() == reflect.Interface && !v.IsNil():
		cell.noteNames(v.Elem().Type().String()) // the source of these types leads to all others, up to the next interface
		e.text(v.Elem().Type().PkgPath() + " " + v.Elem().Type().String())
		return true, e.encode(addressable(v.Elem()))
	case energy != nil && (energy.Recipe().OwnActivation || energy.Recipe().OwnLoss):
		return false, errors.New("an energy with its own activation or loss")
	case energy != nil:
		description := []any{energy.Network(), energy.Terms(), energy.Weighting(), energy.Delta(), energy.Decay()}
		return true, e.encode(reflect.ValueOf(&description).Elem())
	case v.Kind() == reflect.Func && !v.IsNil():
		name := runtime.FuncForPC(v.Pointer()).Name()
		if closure.MatchString(name) {
			return false, errors.New("a function literal")
		}
		cell.noteNames(name)
		cell.noteHeld(strings.ReplaceAll(name, "%2e", ".")) // The linker escapes dots in the last part of a path.
		e.text(name)
		return true, nil
	}
	return false, nil
}
