package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A File is the text of a JSON file. It can be decoded more than once, so that a caller can look at
// the format number before it asks for fields that a later format may not have.
type File []byte

// Read returns the text of the file, or an error if the file is larger than limit bytes.
func Read(path string, limit int64) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // It is only read.
	tooLarge := fmt.Errorf("%s is larger than %d MiB, which is the limit for a file of its kind", path, limit>>20)
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	// A pipe has no size, so the reading is limited too.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limit+1))
	if int64(len(text)) > limit {
		return nil, tooLarge
	}
	return text, err
}

// Decode stores the file's value in v, and ignores the keys for which v has no field.
func (f File) Decode(v any) error { return f.locate(json.Unmarshal(f, v)) }

// DecodeStrictly is like Decode, but a key for which v has no field is an error.
func (f File) DecodeStrictly(v any) error {
	if err := f.Decode(new(json.RawMessage)); err != nil {
		return err // A decoder would not notice text after the value.
	}
	decoder := json.NewDecoder(bytes.NewReader(f))
	decoder.DisallowUnknownFields()
	return f.locate(decoder.Decode(v))
}

// locate adds the line and the column to an error that holds an offset into the file.
func (f File) locate(err error) error {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
	}
	if offset < 1 || offset > int64(len(f)) {
		return err
	}
	at := int(offset) - 1
	line := 1 + bytes.Count(f[:at], []byte("\n"))
	column := 1 + utf8.RuneCount(f[bytes.LastIndexByte(f[:at], '\n')+1:at])
	return fmt.Errorf("line %d, column %d: %w", line, column, err)
}
