//go:build !purego

#include "textflag.h"

// TERM adds or subtracts the term at R8 to the net inputs of one block, which are in Y0 to Y3.
#define TERM(OP) \
	MOVQ (R8), R9; MOVQ 8(R8), R10; MOVQ (R10), R10; \
	VPBROADCASTW (R9), Y4; \
	VPMULLW (R10)(AX*1), Y4, Y5; OP Y5, Y0, Y0; \
	VPMULLW 32(R10)(AX*1), Y4, Y5; OP Y5, Y1, Y1; \
	VPMULLW 64(R10)(AX*1), Y4, Y5; OP Y5, Y2, Y2; \
	VPMULLW 96(R10)(AX*1), Y4, Y5; OP Y5, Y3, Y3

// STEP stores which of sixteen net inputs are above zero, and leaves a 1 where that differs from the reference.
#define STEP(Y, OFFSET) \
	VPCMPGTW Y7, Y, Y; VPSRLW $15, Y, Y; VMOVDQU Y, OFFSET(DI)(AX*1); VPXOR OFFSET(SI)(AX*1), Y, Y

// func fireAVX2(out, reference Row, terms []Term) (differences int)
TEXT ·fireAVX2(SB), NOSPLIT, $0-80
	MOVQ  out_base+0(FP), DI
	MOVQ  out_len+8(FP), CX
	SHLQ  $3, CX                    // the length of a row in bytes
	MOVQ  reference_base+24(FP), SI
	MOVQ  terms_base+48(FP), BX
	MOVQ  terms_len+56(FP), DX
	SHLQ  $4, DX
	ADDQ  BX, DX                    // the end of the terms
	XORQ  AX, AX                    // the offset of the block
	VPXOR Y6, Y6, Y6                // the differences, in four parts
	VPXOR Y7, Y7, Y7                // zero

block:
	CMPQ  AX, CX
	JGE   done
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	MOVQ  BX, R8
	TERM(VPSUBW)
	JMP   next

term:
	TERM(VPADDW)

next:
	ADDQ $16, R8
	CMPQ R8, DX
	JLT  term
	STEP(Y0, 0)
	STEP(Y1, 32)
	STEP(Y2, 64)
	STEP(Y3, 96)
	VPADDW  Y1, Y0, Y0
	VPADDW  Y3, Y2, Y2
	VPADDW  Y2, Y0, Y0
	VPSADBW Y7, Y0, Y0
	VPADDQ  Y0, Y6, Y6
	ADDQ    $128, AX
	JMP     block

done:
	VEXTRACTI128 $1, Y6, X0
	VPADDQ       X0, X6, X6
	VPSRLDQ      $8, X6, X0
	VPADDQ       X0, X6, X6
	VMOVQ        X6, differences+72(FP)
	VZEROUPPER
	RET
