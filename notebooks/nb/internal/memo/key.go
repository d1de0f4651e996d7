package memo

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"strings"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A Misuse is an error that the cell's author must mend, as opposed to a passing
// reason why nothing can be kept.
type Misuse struct{ error }

func misuse(format string, args ...any) error { return Misuse{fmt.Errorf(format, args...)} }

// Key returns the key of the call of Cache on a line of the running program's
// source file, given the values of the variables listed in that call.
func Key[T any](path string, line int, variables []any) (string, error) {
	cell, err := readCell(path, line)
	if err != nil {
		return "", err
	}
	values := encoder{seen: map[reference]int{}}
	values.identify = func(v reflect.Value) (bool, error) { return identify(&values, cell, v) }
	for i := range variables {
		if err := values.encode(reflect.ValueOf(&variables[i]).Elem()); err != nil {
			return "", misuse("%s cannot be compared with an earlier value, since it holds %w; make it inside the function", cell.argument(i), err)
		}
	}
	code, err := cell.code()
	if err != nil {
		return "", err
	}
	library, err := libraryDigest(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", reflect.TypeFor[T](), library, code, values.out))), nil
}

// closure matches the names of functions that may carry variables or type arguments with them.
var closure = regexp.MustCompile(`\.func\d|-fm$|\[`)

// identify writes what stands for a value that is more than its data, and reports whether that is all of it.
func identify(e *encoder, cell *cell, v reflect.Value) (done bool, err error) {
	if t := v.Type(); t.PkgPath() == "main" {
		cell.reachNamed(t.Name())
	}
	switch value := v.Interface().(type) {
	case context.Context:
		return true, nil
	case *sumnet.Energy:
		if value == nil || v.Kind() == reflect.Interface {
			break
		}
		if !value.Standard() {
			return false, errors.New("an energy with its own activation or loss")
		}
		description := []any{value.Network(), value.Terms(), value.Weighting(), value.Delta(), value.Decay()}
		return true, e.encode(reflect.ValueOf(&description).Elem())
	}
	switch {
	case v.Kind() == reflect.Interface && !v.IsNil():
		e.text(v.Elem().Type().PkgPath() + " " + v.Elem().Type().String())
		return true, e.encode(addressable(v.Elem()))
	case v.Kind() == reflect.Func && !v.IsNil():
		name := runtime.FuncForPC(v.Pointer()).Name()
		if closure.MatchString(name) {
			return false, errors.New("a function literal")
		}
		if declared, ok := strings.CutPrefix(name, "main."); ok {
			cell.reachNamed(strings.Trim(strings.Split(declared, ".")[0], "(*)"))
		}
		e.text(name)
		return true, nil
	}
	return false, nil
}
