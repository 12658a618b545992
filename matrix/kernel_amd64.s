//go:build !purego

// One tile of c += a·b; addProductGo is its twin. The tile's ten vectors of c
// stay in registers while the sum runs. Each term loads two vectors from a
// row of b, and adds them, times one number of a, to each of the five rows.
// Masks keep loads and stores within the tile's columns.
//
// The body is written once and assembled at two widths, which give the same bits.

#include "go_asm.h"
#include "textflag.h"

// GET and PUT move row r of the tile between memory and two registers.
#define GET(r, left, right) MOVQ (tile_c+8*r)(DI), BX; LOAD(BX, left, right)
#define PUT(r, left, right) MOVQ (tile_c+8*r)(DI), BX; STORE(left, right, BX)

// TERM adds a[row, p] · (b0, b1) to (left, right).
#define TERM(row, s, b0, b1, left, right) \
	VBROADCASTSD (row)(AX*1), s; \
	VFMADD231PD  s, b0, left;    \
	VFMADD231PD  s, b1, right

// DI is the tile, R8 to R12 the rows of a, AX the offset along them, SI the
// row of b, and CX the number of terms left.
#define TILE(c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, b0, b1, s) \
	GET(0, c0, c1); MOVQ (tile_a+0)(DI), R8;   \
	GET(1, c2, c3); MOVQ (tile_a+8)(DI), R9;   \
	GET(2, c4, c5); MOVQ (tile_a+16)(DI), R10; \
	GET(3, c6, c7); MOVQ (tile_a+24)(DI), R11; \
	GET(4, c8, c9); MOVQ (tile_a+32)(DI), R12; \
	MOVQ tile_b(DI), SI;          \
	MOVQ tile_aStep(DI), DX;      \
	MOVQ tile_bStep(DI), BX;      \
	MOVQ tile_depth(DI), CX;      \
	XORQ AX, AX;                  \
term:                                 \
	LOAD(SI, b0, b1);             \
	TERM(R8, s, b0, b1, c0, c1);  \
	TERM(R9, s, b0, b1, c2, c3);  \
	TERM(R10, s, b0, b1, c4, c5); \
	TERM(R11, s, b0, b1, c6, c7); \
	TERM(R12, s, b0, b1, c8, c9); \
	ADDQ DX, AX;                  \
	ADDQ BX, SI;                  \
	DECQ CX;                      \
	JNZ  term;                    \
	PUT(0, c0, c1); PUT(1, c2, c3); PUT(2, c4, c5); PUT(3, c6, c7); PUT(4, c8, c9); \
	VZEROUPPER

// AVX-512: bit i of K1, then of K2, says whether column i is in use.
#define LOAD(at, left, right) VMOVUPD.Z (at), K1, left; VMOVUPD.Z 64(at), K2, right
#define STORE(left, right, at) VMOVUPD left, K1, (at); VMOVUPD right, K2, 64(at)

TEXT ·tileAVX512(SB), NOSPLIT, $0-8
	MOVQ     t+0(FP), DI
	MOVQ     tile_cols(DI), CX
	MOVL     $1, AX
	SHLL     CX, AX
	DECL     AX                // 2^cols − 1
	KMOVW    AX, K1
	KSHIFTRW $8, K1, K2
	TILE(Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11, Z12)
	RET

// AVX2: lane i of Y13, then of Y14, is all ones if column i is in use.
#undef LOAD
#undef STORE
#define LOAD(at, left, right) VMASKMOVPD (at), Y13, left; VMASKMOVPD 32(at), Y14, right
#define STORE(left, right, at) VMASKMOVPD left, Y13, (at); VMASKMOVPD right, Y14, 32(at)

DATA  columns<>(SB)/8, $0x0706050403020100
GLOBL columns<>(SB), RODATA|NOPTR, $8

TEXT ·tileAVX2(SB), NOSPLIT, $0-8
	MOVQ         t+0(FP), DI
	VPBROADCASTQ tile_cols(DI), Y0
	VPMOVZXBQ    columns<>+0(SB), Y13
	VPMOVZXBQ    columns<>+4(SB), Y14
	VPCMPGTQ     Y13, Y0, Y13         // cols > i
	VPCMPGTQ     Y14, Y0, Y14
	TILE(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11, Y12)
	RET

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
