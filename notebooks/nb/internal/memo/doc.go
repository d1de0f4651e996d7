// Package memo keeps results between the cells of a notebook. A [Key] is a digest
// of everything that a computation depends on, and a [Store] maps keys to values.
package memo
