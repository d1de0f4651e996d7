//go:build !purego

package machine

import (
	"math"

	"golang.org/x/sys/cpu"

	"github.com/sumlab-go/sumlab/internal/tape"
)

var hasAVX2 = cpu.X86.HasAVX2

// The assembly sees only the constants of its own package.
//
//nolint:unused // the linter does not read assembly
const (
	opDiv    = tape.Div
	opSqrt   = tape.Sqrt
	opExp    = tape.Exp
	opSelect = tape.Select
)

// expConstants lists the constants of exp, in the order in which the assembly expects them.
//
//nolint:unused // the linter does not read assembly
var expConstants = [...]float64{expLowest, expHighest, math.Log2E, expShift, ln2High, ln2Low, 1, 0.5}

// signBits holds the sign bits of signs, by which the assembly negates without multiplying.
//
//nolint:unused // the linter does not read assembly
var signBits = [4][2]uint64{minus: {0, 1 << 63}, minusProduct: {1 << 63, 0}}

// runAVX2 executes instructions on all lanes until it meets one that it does not know, and returns how many it has
// executed. It does not check that the registers exist.
//
//go:noescape
func runAVX2(code []instruction, r []vector) int

// readAVX2 copies four neighbouring lanes of the listed registers, each lane to its own slice.
// The pointer is to the first of those lanes in register 0. It checks neither the registers nor the lengths.
//
//go:noescape
func readAVX2(registers []int32, lanes *float64, dst *[4][]float64)
