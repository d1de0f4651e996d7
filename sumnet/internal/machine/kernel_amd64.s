//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A register of the machine is 128 bytes long, and an AVX2 register holds a quarter of it. Each macro below handles
// the quarter at the given offset. It reads the operands at AX, BX and CX, and writes the result at DX.

// ADDRESS finds the register that a field of the current instruction names.
#define ADDRESS(field, into) \
	MOVL field(SI), into \
	SHLQ $7, into        \
	ADDQ DI, into

// Y14 and Y13 hold the sign bits of the product and of the addend.
#define MULTIPLY_ADD(at) \
	VXORPD  at(AX), Y14, Y0 \
	VXORPD  at(CX), Y13, Y1 \
	VMULPD  at(BX), Y0, Y0  \
	VADDPD  Y1, Y0, Y0      \
	VMOVUPD Y0, at(DX)

#define DIVIDE(at) \
	VMOVUPD at(AX), Y0     \
	VDIVPD  at(BX), Y0, Y0 \
	VMOVUPD Y0, at(DX)

#define SQRT(at) \
	VSQRTPD at(AX), Y0 \
	VMOVUPD Y0, at(DX)

// Y15 holds 0, and the comparison 0 is "equal".
#define SELECT(at) \
	VCMPPD    $0, at(AX), Y15, Y0 \
	VMOVUPD   at(BX), Y1          \
	VBLENDVPD Y0, at(CX), Y1, Y1  \
	VMOVUPD   Y1, at(DX)

// The exponential follows exp in exp.go. Its steps depend on each other, so each step is taken for all four quarters
// before the next. A quarter has three AVX2 registers, here called p, q and r, and the stack holds its k.
#define QUARTERS(step) \
	step(0, Y0, Y4, Y8)   \
	step(32, Y1, Y5, Y9)  \
	step(64, Y2, Y6, Y10) \
	step(96, Y3, Y7, Y11)

#define CONSTANTS(table, at) \
	VBROADCASTSD table+(at)(SB), Y12 \
	VBROADCASTSD table+(at+8)(SB), Y13

// The operands are in the order that lets a NaN through.
#define CLAMP(at, p, q, r) \
	VMAXPD at(AX), Y12, r \
	VMINPD r, Y13, r

#define NEAREST(at, p, q, r) \
	VMULPD  Y12, r, p \
	VADDPD  Y13, p, p \
	VSUBPD  Y13, p, p \
	VMOVUPD p, at(SP)

// REDUCE parks r in the result, and leaves its square in its place.
#define REDUCE(at, p, q, r) \
	VMULPD  Y12, p, q \
	VSUBPD  q, r, r   \
	VMULPD  Y13, p, q \
	VSUBPD  q, r, r   \
	VMOVUPD r, at(DX) \
	VMULPD  r, r, r

#define FIRST_TERMS(at, p, q, r) \
	VMOVAPD Y12, p \
	VMOVAPD Y13, q

#define NEXT_TERMS(at, p, q, r) \
	VMULPD r, p, p   \
	VADDPD Y12, p, p \
	VMULPD r, q, q   \
	VADDPD Y13, q, q

// Y12 holds 1, Y13 holds one half, and Y14 holds expShift.
#define FINISH(at, p, q, r) \
	VMULPD  at(DX), p, p \
	VADDPD  q, p, p      \
	VMULPD  r, p, p      \
	VADDPD  at(DX), p, p \
	VADDPD  Y12, p, p    \
	VMOVUPD at(SP), r    \
	VMULPD  Y13, r, q    \
	VADDPD  Y14, q, q    \
	VSUBPD  Y14, q, Y15  \
	VSUBPD  Y15, r, r    \
	VADDPD  Y14, r, r    \
	VPSLLQ  $52, q, q    \
	VPSLLQ  $52, r, r    \
	VMULPD  q, p, p      \
	VMULPD  r, p, p      \
	VMOVUPD p, at(DX)

// func runAVX2(code []instruction, r []vector) int
TEXT ·runAVX2(SB), NOSPLIT, $128-56
	MOVQ code_base+0(FP), SI
	MOVQ code_len+8(FP), R8
	MOVQ r_base+24(FP), DI
	LEAQ ·signBits(SB), R10
	XORQ R9, R9              // the number of instructions executed
	JMP  check

	PCALIGN $32

loop:
	ADDRESS(instruction_a, AX)
	ADDRESS(instruction_b, BX)
	ADDRESS(instruction_dst, DX)
	CMPB instruction_op(SI), $const_multiplyAdd
	JNE  other

	ADDRESS(instruction_c, CX)
	MOVBQZX      instruction_form(SI), R11
	ADDQ         R11, R11
	VBROADCASTSD (R10)(R11*8), Y14
	VBROADCASTSD 8(R10)(R11*8), Y13
	MULTIPLY_ADD(0)
	MULTIPLY_ADD(32)
	MULTIPLY_ADD(64)
	MULTIPLY_ADD(96)

next:
	ADDQ $instruction__size, SI
	INCQ R9

check:
	CMPQ R9, R8
	JLT  loop

done:
	VZEROUPPER
	MOVQ R9, ret+48(FP)
	RET

other:
	CMPB instruction_op(SI), $const_opDiv
	JEQ  divide
	CMPB instruction_op(SI), $const_opExp
	JEQ  exponential
	CMPB instruction_op(SI), $const_opSelect
	JEQ  choose
	CMPB instruction_op(SI), $const_opSqrt
	JNE  done
	SQRT(0)
	SQRT(32)
	SQRT(64)
	SQRT(96)
	JMP  next

choose:
	ADDRESS(instruction_c, CX)
	VXORPD Y15, Y15, Y15
	SELECT(0)
	SELECT(32)
	SELECT(64)
	SELECT(96)
	JMP    next

divide:
	DIVIDE(0)
	DIVIDE(32)
	DIVIDE(64)
	DIVIDE(96)
	JMP next

exponential:
	CONSTANTS(·expConstants, 0)
	QUARTERS(CLAMP)
	CONSTANTS(·expConstants, 16)
	VMOVAPD Y13, Y14
	QUARTERS(NEAREST)
	CONSTANTS(·expConstants, 32)
	QUARTERS(REDUCE)
	CONSTANTS(·expSeries, 0)
	QUARTERS(FIRST_TERMS)
	CONSTANTS(·expSeries, 16)
	QUARTERS(NEXT_TERMS)
	CONSTANTS(·expSeries, 32)
	QUARTERS(NEXT_TERMS)
	CONSTANTS(·expSeries, 48)
	QUARTERS(NEXT_TERMS)
	CONSTANTS(·expSeries, 64)
	QUARTERS(NEXT_TERMS)
	CONSTANTS(·expSeries, 80)
	QUARTERS(NEXT_TERMS)
	CONSTANTS(·expConstants, 48)
	QUARTERS(FINISH)
	JMP next

// LANES loads the four lanes of the register that the list names at the given offset from its entry CX.
#define LANES(offset, into) \
	MOVL    offset(SI)(CX*4), AX \
	SHLQ    $7, AX               \
	VMOVUPD (DI)(AX*1), into

// func readAVX2(registers []int32, lanes *float64, dst *[4][]float64)
TEXT ·readAVX2(SB), NOSPLIT, $0-40
	MOVQ registers_base+0(FP), SI
	MOVQ registers_len+8(FP), DX
	MOVQ lanes+24(FP), DI
	MOVQ dst+32(FP), AX
	MOVQ 0(AX), R8
	MOVQ 24(AX), R9
	MOVQ 48(AX), R10
	MOVQ 72(AX), R11
	XORQ CX, CX                   // the number of registers copied
	LEAQ -4(DX), BX
	JMP  checkFour

	// Four lanes of four registers are a square, which is transposed.
four:
	LANES(0, Y0)
	LANES(4, Y1)
	LANES(8, Y2)
	LANES(12, Y3)
	VUNPCKLPD  Y1, Y0, Y4
	VUNPCKHPD  Y1, Y0, Y5
	VUNPCKLPD  Y3, Y2, Y6
	VUNPCKHPD  Y3, Y2, Y7
	VPERM2F128 $0x20, Y6, Y4, Y0
	VPERM2F128 $0x20, Y7, Y5, Y1
	VPERM2F128 $0x31, Y6, Y4, Y2
	VPERM2F128 $0x31, Y7, Y5, Y3
	VMOVUPD    Y0, (R8)(CX*8)
	VMOVUPD    Y1, (R9)(CX*8)
	VMOVUPD    Y2, (R10)(CX*8)
	VMOVUPD    Y3, (R11)(CX*8)
	ADDQ       $4, CX

checkFour:
	CMPQ CX, BX
	JLE  four
	JMP  checkOne

one:
	LANES(0, Y0)
	VEXTRACTF128 $1, Y0, X1
	VMOVLPD      X0, (R8)(CX*8)
	VMOVHPD      X0, (R9)(CX*8)
	VMOVLPD      X1, (R10)(CX*8)
	VMOVHPD      X1, (R11)(CX*8)
	INCQ         CX

checkOne:
	CMPQ CX, DX
	JLT  one
	VZEROUPPER
	RET
