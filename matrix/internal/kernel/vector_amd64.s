//go:build !purego

// Each loop is written once, as a macro, and assembled for vectors of 8, 4, 2
// and 1 numbers, which all give the same bits. No load or store is masked,
// because a processor may fault on the part that a mask leaves out.
//
// A macro's arguments are its labels; the instructions that move a vector,
// fill one with a number, and multiply and add; and its vector registers.

#include "go_asm.h"
#include "textflag.h"

// PICK jumps to the label for the width in AX.
#define PICK(w1, w2, w4, w8) CMPQ AX, $2; JLT w1; JEQ w2; CMPQ AX, $4; JEQ w4; JMP w8

// ROW points reg at row i of one of the Product's matrices. DI is the Product.
#define ROW(matrix, i, reg) MOVQ i, reg; IMULQ (matrix+Matrix_Down)(DI), reg; SHLQ $3, reg; ADDQ (matrix+Matrix_Data)(DI), reg

// A dense strip is computed in tiles of five rows, whose ten vectors stay in
// registers. Each term loads two vectors from a row of B and adds them, times
// one element of A, to each row. R15 is the tile's first row, and R13 and R14
// are the first columns of the two vectors.
//
// NUMBER gives the number of the tile's row r. Below the bottom edge the last
// row stands in, and is computed more than once with the same result.
#define NUMBER(r) LEAQ r(R15), AX; CMPQ AX, last-8(SP); CMOVQGT last-8(SP), AX
#define GET(MOVE, r, a, left, right) NUMBER(r); ROW(Product_A, AX, a); ROW(Product_Start, AX, BX); MOVE (BX)(R13*8), left; MOVE (BX)(R14*8), right
#define PUT(MOVE, r, left, right) NUMBER(r); ROW(Product_C, AX, BX); MOVE left, (BX)(R13*8); MOVE right, (BX)(R14*8)

#define DENSE(tile, term, MOVE, FILL, FMA, c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, b0, b1, v) \
tile: \
	GET(MOVE, 0, R8, c0, c1); GET(MOVE, 1, R9, c2, c3); GET(MOVE, 2, R10, c4, c5); \
	GET(MOVE, 3, R11, c6, c7); GET(MOVE, 4, R12, c8, c9); \
	MOVQ (Product_B+Matrix_Data)(DI), SI; MOVQ (Product_B+Matrix_Down)(DI), BX; \
	MOVQ Product_Terms(DI), CX; XORQ AX, AX; \
term: \
	MOVE (SI)(R13*8), b0; MOVE (SI)(R14*8), b1; \
	FILL (R8)(AX*8), v; FMA v, b0, c0; FMA v, b1, c1; \
	FILL (R9)(AX*8), v; FMA v, b0, c2; FMA v, b1, c3; \
	FILL (R10)(AX*8), v; FMA v, b0, c4; FMA v, b1, c5; \
	FILL (R11)(AX*8), v; FMA v, b0, c6; FMA v, b1, c7; \
	FILL (R12)(AX*8), v; FMA v, b0, c8; FMA v, b1, c9; \
	ADDQ DX, AX; LEAQ (SI)(BX*8), SI; DECQ CX; JNZ term; \
	PUT(MOVE, 0, c0, c1); PUT(MOVE, 1, c2, c3); PUT(MOVE, 2, c4, c5); PUT(MOVE, 3, c6, c7); PUT(MOVE, 4, c8, c9); \
	ADDQ $5, R15; CMPQ R15, last-8(SP); JLE tile; \
	VZEROUPPER; RET

TEXT ·denseStrip(SB), NOSPLIT, $8-32
	MOVQ p+0(FP), DI; MOVQ first+8(FP), R13; MOVQ cols+16(FP), R14; MOVQ width+24(FP), AX
	ADDQ R13, R14; SUBQ AX, R14 // the second vector ends where the strip does
	MOVQ Product_Rows(DI), BX; DECQ BX; MOVQ BX, last-8(SP)
	MOVQ (Product_A+Matrix_Across)(DI), DX; XORQ R15, R15
	PICK(w1, w2, w4, w8)
	DENSE(w8, t8, VMOVUPD, VBROADCASTSD, VFMADD231PD, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11, Z12)
	DENSE(w4, t4, VMOVUPD, VBROADCASTSD, VFMADD231PD, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11, Y12)
	DENSE(w2, t2, VMOVUPD, VMOVDDUP, VFMADD231PD, X0, X1, X2, X3, X4, X5, X6, X7, X8, X9, X10, X11, X12)
	DENSE(w1, t1, VMOVSD, VMOVSD, VFMADD231SD, X0, X1, X2, X3, X4, X5, X6, X7, X8, X9, X10, X11, X12)

// A sparse strip is computed row by row, with four vectors in registers. Each
// non-zero element of A picks a row of B. R15 is the row, AX the element, CX
// the end of the row's elements, and R8 to R11 the vectors' first columns.
// FMA takes no operand from memory, where QEMU would read two numbers for one.
#define SPARSE(row, term, done, MOVE, FILL, FMA, c0, c1, c2, c3, v, b) \
row: \
	ROW(Product_Start, R15, BX); \
	MOVE (BX)(R8*8), c0; MOVE (BX)(R9*8), c1; MOVE (BX)(R10*8), c2; MOVE (BX)(R11*8), c3; \
	MOVL (R12)(R15*4), AX; MOVL 4(R12)(R15*4), CX; CMPQ AX, CX; JEQ done; \
term: \
	MOVL (R13)(AX*4), BX; IMULQ DX, BX; ADDQ SI, BX; FILL (R14)(AX*8), v; \
	MOVE (BX)(R8*8), b; FMA b, v, c0; MOVE (BX)(R9*8), b; FMA b, v, c1; \
	MOVE (BX)(R10*8), b; FMA b, v, c2; MOVE (BX)(R11*8), b; FMA b, v, c3; \
	INCQ AX; CMPQ AX, CX; JNE term; \
done: \
	ROW(Product_C, R15, BX); \
	MOVE c0, (BX)(R8*8); MOVE c1, (BX)(R9*8); MOVE c2, (BX)(R10*8); MOVE c3, (BX)(R11*8); \
	INCQ R15; CMPQ R15, Product_Rows(DI); JLT row; \
	VZEROUPPER; RET

TEXT ·sparseStrip(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), DI; MOVQ first+8(FP), R8; MOVQ cols+16(FP), R11; MOVQ width+24(FP), AX
	ADDQ R8, R11; SUBQ AX, R11 // the last vector ends where the strip does, and no other starts after it
	LEAQ (R8)(AX*1), R9; CMPQ R9, R11; CMOVQGT R11, R9
	LEAQ (R9)(AX*1), R10; CMPQ R10, R11; CMOVQGT R11, R10
	MOVQ Product_Sparse(DI), BX; MOVQ Sparse_Starts(BX), R12; MOVQ Sparse_Columns(BX), R13; MOVQ Sparse_Values(BX), R14
	MOVQ (Product_B+Matrix_Data)(DI), SI; MOVQ (Product_B+Matrix_Down)(DI), DX; SHLQ $3, DX; XORQ R15, R15
	PICK(w1, w2, w4, w8)
	SPARSE(w8, t8, d8, VMOVUPD, VBROADCASTSD, VFMADD231PD, Z0, Z1, Z2, Z3, Z4, Z5)
	SPARSE(w4, t4, d4, VMOVUPD, VBROADCASTSD, VFMADD231PD, Y0, Y1, Y2, Y3, Y4, Y5)
	SPARSE(w2, t2, d2, VMOVUPD, VMOVDDUP, VFMADD231PD, X0, X1, X2, X3, X4, X5)
	SPARSE(w1, t1, d1, VMOVSD, VMOVSD, VFMADD231SD, X0, X1, X2, X3, X4, X5)

// EACH runs STEP on the CX numbers at SI and DI, with the widest vectors that
// fit in what is left. AX is the width to start with.
#define EACH(STEP) \
	CMPQ AX, $8; JLT w4; \
	w8: CMPQ CX, $8; JLT w4; STEP(VMOVUPD, Z0, Z1, Z2, Z3, Z4, Z5); ADDQ $64, SI; ADDQ $64, DI; SUBQ $8, CX; JMP w8; \
	w4: CMPQ CX, $4; JLT w1; STEP(VMOVUPD, Y0, Y1, Y2, Y3, Y4, Y5); ADDQ $32, SI; ADDQ $32, DI; SUBQ $4, CX; JMP w4; \
	w1: CMPQ CX, $1; JLT end; STEP(VMOVSD, X0, X1, X2, X3, X4, X5); ADDQ $8, SI; ADDQ $8, DI; DECQ CX; JMP w1; \
	end: VZEROUPPER; RET

#define CONSTANT(name, value) DATA name<>(SB)/8, $value; GLOBL name<>(SB), RODATA|NOPTR, $8
#define SET(name, v) VPBROADCASTQ name<>(SB), v

CONSTANT(most, 700.0); CONSTANT(least, -700.0); CONSTANT(rounder, 6755399441056767.0)
CONSTANT(log2E, 1.4426950408889634); CONSTANT(ln2High, 0.6931471526622772); CONSTANT(ln2Low, 2.7897668087737545e-08)
CONSTANT(one, 1.0); CONSTANT(r2, 0.11363636363636363); CONSTANT(r4, 0.0012626262626262627); CONSTANT(r6, 1.503126503126503e-06)
CONSTANT(r1, 0.5); CONSTANT(r3, 0.015151515151515152); CONSTANT(r5, 6.313131313131313e-05)

// SIGMOID follows sigmoidGo, which explains the method. Its lines clamp z in a
// way that lets NaN through, and then find 2ᵏ, r, even, odd/r and the quotient.
#define SIGMOID(MOVE, r, power, s, even, odd, t) \
	MOVE (SI), r; SET(most, t); VMINPD r, t, r; SET(least, t); VMAXPD r, t, r; \
	SET(rounder, s); VMOVAPD s, power; SET(log2E, t); VFNMADD231PD t, r, power; VSUBPD s, power, s; VPSLLQ $52, power, power; \
	SET(ln2High, t); VFNMSUB231PD t, s, r; SET(ln2Low, t); VFNMADD231PD t, s, r; VMULPD r, r, s; \
	SET(r6, even); SET(r4, t); VFMADD213PD t, s, even; SET(r2, t); VFMADD213PD t, s, even; SET(one, t); VFMADD213PD t, s, even; \
	SET(r5, odd); SET(r3, t); VFMADD213PD t, s, odd; SET(r1, t); VFMADD213PD t, s, odd; \
	VMOVAPD even, t; VFNMADD231PD r, odd, t; VFMADD231PD r, odd, even; VFMADD213PD t, power, even; VDIVPD even, t, t; \
	MOVE t, (DI)

TEXT ·sigmoidVector(SB), NOSPLIT, $0-56
	MOVQ out_base+0(FP), DI; MOVQ in_base+24(FP), SI; MOVQ in_len+32(FP), CX; MOVQ width+48(FP), AX
	EACH(SIGMOID)

#define TIMES_SLOPE(MOVE, g, slope, delta, unused3, unused4, unused5) \
	MOVE (SI), g; MOVE (DI), delta; SET(one, slope); \
	VSUBPD g, slope, slope; VMULPD g, slope, slope; VMULPD slope, delta, delta; MOVE delta, (DI)

TEXT ·timesSlopeVector(SB), NOSPLIT, $0-56
	MOVQ out_base+0(FP), DI; MOVQ in_base+24(FP), SI; MOVQ in_len+32(FP), CX; MOVQ width+48(FP), AX
	EACH(TIMES_SLOPE)

TEXT ·cpuid(SB), NOSPLIT, $0-20
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL AX, eax+8(FP)
	MOVL BX, ebx+12(FP)
	MOVL CX, ecx+16(FP)
	RET

TEXT ·xcr0(SB), NOSPLIT, $0-4
	XORL CX, CX
	XGETBV
	MOVL AX, ret+0(FP)
	RET
