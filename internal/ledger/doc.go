// Package ledger records which files sumlab wrote, so that it never replaces a reader's work.
//
// A ledger is a JSON object in a hidden file. It maps the name of each file that was written in that
// folder to a digest of its contents. A file that still has its digest holds nobody's work.
package ledger
