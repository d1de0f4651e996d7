package machine

import (
	"cmp"
	"slices"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// An instruction applies an operation to the registers a, b and c, and writes the register dst.
type instruction struct {
	op           tape.Op
	form         form // of a multiplyAdd
	dst, a, b, c int32
}

// multiplyAdd computes ±a·b ± c, and rounds both the product and the sum. Additions, subtractions, multiplications
// and negations are nearly all of a tape. Writing them all as this one operation makes the kernel's branch on the
// operation easy for the processor to predict.
const multiplyAdd = tape.Add

// A form gives the signs of a multiplyAdd.
type form uint8

const (
	plus         form = iota // a·b + c
	minus                    // a·b − c
	minusProduct             // c − a·b
)

// The first registers hold the constants that turn a multiplyAdd into a plain product or sum.
const (
	zero = iota
	one
	reserved
)

// An assembler turns instructions of a tape into instructions on registers.
type assembler struct {
	code     []tape.Instruction
	register []int32 // of each result
	readers  []int32 // how many instructions have yet to read each result
	fused    []bool  // marks a product that its only reader computes
	chain    []int32 // the scratch space of interleave
	free     []int32
	size     int32 // the number of registers
}

// newAssembler prepares to assemble the instructions in work. Those in given, whose values come from outside, and
// those in kept, whose values are read from outside, keep their registers for good.
func newAssembler(code []tape.Instruction, given, work, kept []tape.Ref) *assembler {
	n := len(code)
	as := &assembler{
		code: code, size: reserved,
		register: make([]int32, n), readers: make([]int32, n), fused: make([]bool, n), chain: make([]int32, n),
	}
	// A register is freed when its count of readers falls to 0, and a product with one reader is fused
	// with that reader. Adding two readers that never come prevents both.
	const forever = 2
	for _, r := range given {
		as.register[r] = as.allocate()
		as.readers[r] += forever
	}
	for _, r := range kept {
		as.readers[r] += forever
	}
	for _, r := range work {
		for _, operand := range code[r].Operands() {
			as.readers[operand]++
		}
		if code[r].Op == tape.Sum {
			as.register[r] = as.allocate() // A sum keeps its register from one block of rows to the next.
		}
	}
	for _, r := range work {
		if op := code[r].Op; op != tape.Add && op != tape.Sub && op != tape.Neg && op != tape.Sum {
			continue
		}
		for _, operand := range code[r].Operands() {
			if code[operand].Op == tape.Mul && as.readers[operand] == 1 {
				as.fused[operand] = true
				break
			}
		}
	}
	return as
}

func (as *assembler) allocate() int32 {
	if n := len(as.free); n > 0 {
		r := as.free[n-1]
		as.free = as.free[:n-1]
		return r
	}
	as.size++
	return as.size - 1
}

// read returns the register of a result, and frees it if this was its last reader.
func (as *assembler) read(r tape.Ref) int32 {
	if as.readers[r]--; as.readers[r] == 0 {
		as.free = append(as.free, as.register[r])
	}
	return as.register[r]
}

// factors returns two registers whose product is the result.
func (as *assembler) factors(r tape.Ref) (a, b int32) {
	if as.fused[r] {
		return as.read(as.code[r].A), as.read(as.code[r].B)
	}
	return as.read(r), one
}

// interleave returns the instructions of the work in the order in which to run them, without the fused products.
//
// On a tape most instructions read the result of the one before, and the processor would wait for it. So each stretch
// is sorted by the length of the chain that leads to an instruction there, which lets independent chains take turns.
// Longer stretches would keep more results alive at once, and push the registers out of the cache.
func (as *assembler) interleave(work []tape.Ref) []tape.Ref {
	const stretch = 256
	order := make([]tape.Ref, 0, len(work))
	for part := range slices.Chunk(work, stretch) {
		first := len(order)
		for _, r := range part {
			for _, operand := range as.code[r].Operands() {
				as.chain[r] = max(as.chain[r], as.chain[operand])
			}
			if !as.fused[r] {
				as.chain[r]++
				order = append(order, r)
			}
		}
		slices.SortStableFunc(order[first:], func(r, s tape.Ref) int { return cmp.Compare(as.chain[r], as.chain[s]) })
		for _, r := range part {
			as.chain[r] = 0
		}
	}
	return order
}

// assemble translates the next stretch of the work.
func (as *assembler) assemble(work []tape.Ref) []instruction {
	var code []instruction
	for _, r := range as.interleave(work) {
		in, out := as.code[r], instruction{op: multiplyAdd}
		switch in.Op {
		case tape.Mul:
			out.a, out.b, out.c = as.read(in.A), as.read(in.B), zero
		case tape.Neg:
			out.a, out.b = as.factors(in.A)
			out.form, out.c = minusProduct, zero
		case tape.Add, tape.Sub:
			product, other, difference := in.A, in.B, minus
			if as.fused[in.B] {
				product, other, difference = in.B, in.A, minusProduct
			}
			out.a, out.b = as.factors(product)
			out.c = as.read(other)
			if in.Op == tape.Sub {
				out.form = difference
			}
		case tape.Sum:
			out.a, out.b = as.factors(in.A)
			out.c = as.register[r]
		default:
			var operands [3]int32
			for i, operand := range in.Operands() {
				operands[i] = as.read(operand)
			}
			out = instruction{op: in.Op, a: operands[0], b: operands[1], c: operands[2]}
		}
		if in.Op != tape.Sum {
			as.register[r] = as.allocate()
		}
		out.dst = as.register[r]
		code = append(code, out)
	}
	return code
}

func (as *assembler) registers(results []tape.Ref) []int32 {
	registers := make([]int32, len(results))
	for i, r := range results {
		registers[i] = as.register[r]
	}
	return registers
}
