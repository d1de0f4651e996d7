// Package jsonfile reads the JSON files that sumlab saves, after a person may have opened them in an editor.
//
// The byte-order mark that editors on Windows add is accepted. A mistake is reported with its line and column.
package jsonfile
