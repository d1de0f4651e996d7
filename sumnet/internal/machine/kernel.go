package machine

import "github.com/sumlab-go/sumlab/internal/tape"

// Lanes is the number of values in a register. With sixteen, the few hundred registers of a small
// network's Hessian still fit in the processor's fastest cache.
const Lanes = 16

type vector [Lanes]float64

func (v *vector) fill(x float64) {
	for i := range v {
		v[i] = x
	}
}

// sum adds up the lanes, in four chains that need not wait for each other.
func (v *vector) sum() float64 {
	return (v[0] + v[1] + v[2] + v[3] + (v[4] + v[5] + v[6] + v[7])) +
		(v[8] + v[9] + v[10] + v[11] + (v[12] + v[13] + v[14] + v[15]))
}

// signs holds, for each form of a multiplyAdd, the signs of the product and of the addend.
var signs = [4][2]float64{plus: {1, 1}, minus: {1, -1}, minusProduct: {-1, 1}}

// On some processors, arm64 among them, Go fuses x*y + z into one operation that rounds only once. A conversion to
// float64 forbids that, so every product in this package that could round has one. Multiplying by ±1
// is exact, and needs none.

// runOne executes instructions on registers of one lane.
func runOne(code []instruction, r []float64) {
	for i := range code {
		switch in := &code[i]; in.op {
		case multiplyAdd:
			sign := &signs[in.form%4]
			r[in.dst] = float64(sign[0]*r[in.a]*r[in.b]) + sign[1]*r[in.c]
		case tape.Div:
			r[in.dst] = r[in.a] / r[in.b]
		case tape.Exp:
			r[in.dst] = exp(r[in.a])
		default:
			r[in.dst] = in.op.Apply(r[in.a], r[in.b], r[in.c])
		}
	}
}

// runLanes executes instructions on the first lanes of the registers, and leaves anything in the others.
func runLanes(code []instruction, r []vector, lanes int) {
	for i := 0; i < len(code); i++ {
		if hasAVX2 {
			if i += runAVX2(code[i:], r); i == len(code) {
				return
			}
		}
		step(&code[i], r, lanes)
	}
}

// step executes one instruction on the first lanes of the registers.
func step(in *instruction, r []vector, lanes int) {
	dst, a, b, c := r[in.dst][:lanes], &r[in.a], &r[in.b], &r[in.c]
	switch in.op {
	case multiplyAdd:
		sign := signs[in.form%4]
		for i := range dst {
			dst[i] = float64(sign[0]*a[i]*b[i]) + sign[1]*c[i]
		}
	case tape.Div:
		for i := range dst {
			dst[i] = a[i] / b[i]
		}
	case tape.Exp:
		for i := range dst {
			dst[i] = exp(a[i])
		}
	default:
		for i := range dst {
			dst[i] = in.op.Apply(a[i], b[i], c[i])
		}
	}
}

// readLanes copies the listed registers of r, lane by lane, to the slices of dst from the given index on.
func readLanes(registers []int32, r []vector, dst [][]float64, at int) {
	lane, n := 0, len(registers)
	for ; hasAVX2 && lane+4 <= len(dst); lane += 4 {
		readAVX2(registers, &r[0][lane], &[4][]float64{
			dst[lane][at : at+n], dst[lane+1][at : at+n], dst[lane+2][at : at+n], dst[lane+3][at : at+n],
		})
	}
	for ; lane < len(dst); lane++ {
		into := dst[lane][at : at+n]
		for i, register := range registers {
			into[i] = r[register][lane]
		}
	}
}
