// Package jsonfile reads the JSON files that sumlab saves, after a person may have opened them in an editor.
//
// Editors on Windows add a byte-order mark, and an edit by hand easily leaves a stray comma. The mark
// is no mistake, so it is accepted. A mistake is reported with its line and column.
package jsonfile
