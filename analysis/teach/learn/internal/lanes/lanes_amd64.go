//go:build !purego

package lanes

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2

//go:noescape
func fireAVX2(out, reference Row, terms []Term) (differences int)
