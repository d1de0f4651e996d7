// Package sumlab carries the project's own source, so that an installed command can
// lay out the notebooks and the library far from any clone. The library itself is in
// packages sumnet and analysis.
package sumlab

import "embed"

// Source holds the notebooks, and the part of this module that they import.
//
//go:embed go.mod go.sum sumnet analysis notebooks
var Source embed.FS
