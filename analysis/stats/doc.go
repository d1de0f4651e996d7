// Package stats gives measured shares and means their 95% confidence intervals.
package stats
