package memo

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// An encoder writes a value so that it can be restored exactly. Gob and JSON would
// not do: between them they lose unexported fields, −0, NaN, empty slices and shared pointers.
// The bytes mean something only to a program with the same types, which the key sees to.
type encoder struct {
	out  []byte
	seen map[reference]int

	// identify, if set, is offered every value first. The output is then only fit for comparing.
	identify func(reflect.Value) (done bool, err error)
}

// A reference is a pointer or a map that has been met before.
type reference struct {
	address unsafe.Pointer
	of      reflect.Type
}

// boxed lists the types that can be restored from inside an interface.
var boxed = []reflect.Type{
	nil, reflect.TypeFor[bool](), reflect.TypeFor[int](), reflect.TypeFor[int64](), reflect.TypeFor[uint64](),
	reflect.TypeFor[float64](), reflect.TypeFor[string](), reflect.TypeFor[[]float64](), reflect.TypeFor[[]any](),
}

func (e *encoder) count(n int) { e.out = binary.AppendUvarint(e.out, uint64(n)) }

func (e *encoder) text(s string) {
	e.count(len(s))
	e.out = append(e.out, s...)
}

// encode writes an addressable value.
func (e *encoder) encode(v reflect.Value) error {
	if e.identify != nil {
		if done, err := e.identify(v); done || err != nil {
			return err
		}
	}
	switch kind := v.Kind(); {
	case kind <= reflect.Complex128:
		e.out = append(e.out, memory(v)...)
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Struct || kind == reflect.Array:
		return eachPart(v, e.encode)
	case v.IsNil():
		e.count(0)
	case kind == reflect.Slice:
		e.count(1 + v.Len())
		return eachPart(v, e.encode)
	case kind == reflect.Pointer || kind == reflect.Map:
		ref := reference{v.UnsafePointer(), v.Type()}
		if n, ok := e.seen[ref]; ok {
			e.count(2 + n)
			return nil
		}
		e.seen[ref] = len(e.seen)
		e.count(1)
		if kind == reflect.Map {
			return e.entries(v)
		}
		return e.encode(v.Elem())
	case kind == reflect.Interface:
		i := slices.Index(boxed, v.Elem().Type())
		if i < 0 {
			return fmt.Errorf("a %v inside an interface", v.Elem().Type())
		}
		e.count(i)
		return e.encode(addressable(v.Elem()))
	default:
		return fmt.Errorf("a %v", v.Type())
	}
	return nil
}

// entries writes a map in the order of its keys' bytes, so that equal maps give equal bytes.
func (e *encoder) entries(v reflect.Value) error {
	type entry struct {
		order      []byte
		key, value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		alone := encoder{seen: map[reference]int{}}
		_ = alone.encode(addressable(key)) // a key that cannot be written fails below
		entries = append(entries, entry{alone.out, addressable(key), addressable(value)})
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	e.count(len(entries))
	for _, entry := range entries {
		if err := e.encode(entry.key); err != nil {
			return err
		}
		if err := e.encode(entry.value); err != nil {
			return err
		}
	}
	return nil
}

// A decoder reads what an encoder wrote for the same type. The store's checksum vouches for its input.
type decoder struct {
	in   []byte
	seen []reflect.Value
}

func (d *decoder) count() int {
	n, size := binary.Uvarint(d.in)
	d.in = d.in[size:]
	return int(n)
}

// decode fills an addressable zero value.
func (d *decoder) decode(v reflect.Value) {
	parts := func() {
		_ = eachPart(v, func(part reflect.Value) error { d.decode(part); return nil })
	}
	fresh := func(t reflect.Type) reflect.Value {
		value := reflect.New(t).Elem()
		d.decode(value)
		return value
	}
	kind := v.Kind()
	if kind <= reflect.Complex128 {
		d.in = d.in[copy(memory(v), d.in):]
		return
	}
	if kind == reflect.Struct || kind == reflect.Array {
		parts()
		return
	}
	switch n := d.count(); {
	case n == 0:
	case kind == reflect.String:
		v.SetString(string(d.in[:n]))
		d.in = d.in[n:]
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), n-1, n-1))
		parts()
	case kind == reflect.Interface:
		v.Set(fresh(boxed[n]))
	case n > 1:
		v.Set(d.seen[n-2])
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.seen = append(d.seen, v)
		d.decode(v.Elem())
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		d.seen = append(d.seen, v)
		for range d.count() {
			v.SetMapIndex(fresh(v.Type().Key()), fresh(v.Type().Elem()))
		}
	}
}

// eachPart visits the elements of an array or slice, or the fields of a struct, exported or not.
func eachPart(v reflect.Value, visit func(reflect.Value) error) error {
	n, part := v.NumField, v.Field
	if v.Kind() != reflect.Struct {
		n, part = v.Len, v.Index
	}
	for i := range n() {
		p := part(i)
		if !p.CanSet() {
			p = reflect.NewAt(p.Type(), p.Addr().UnsafePointer()).Elem()
		}
		if err := visit(p); err != nil {
			return err
		}
	}
	return nil
}

// memory returns the bytes of a number or a bool.
func memory(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
