// Package spreadsheet writes CSV files that are safe to open in a spreadsheet.
package spreadsheet
