//go:build !purego

#include "textflag.h"

// PREPARE takes a bitmap's words in R9. It leaves there the last place, in lanes of 32 bits, at which a
// window of 256 bits fits; in Y13 the last such lane; in Y14 the bits above 7; and in Y15 the number 31.
#define PREPARE \
	LEAL         -1(R9)(R9*1), AX; \
	VMOVD        AX, X13;          \
	VPBROADCASTD X13, Y13;         \
	LEAL         -7(AX), R9;       \
	VPCMPEQD     Y15, Y15, Y15;    \
	VPSLLD       $3, Y15, Y14;     \
	VPSRLD       $27, Y15, Y15

// LOOKUP loads 8 positions from SI into Y0, and puts their bits of the bitmap at R8 in AX. Positions are
// mostly near the first of them, and then one load serves all.
#define LOOKUP \
	VMOVDQU      (SI), Y0;           \
	VPSRLD       $5, Y0, Y1;         \
	MOVL         (SI), AX;           \
	SHRL         $5, AX;             \
	CMPL         AX, R9;             \
	CMOVLHI      R9, AX;             \
	VMOVD        AX, X2;             \
	VPBROADCASTD X2, Y2;             \
	VPSUBD       Y2, Y1, Y2;         \
	VPTEST       Y14, Y2;            \
	JNZ          scattered;          \
	VPERMD       (R8)(AX*4), Y2, Y3; \
found:                               \
	VPANDN       Y15, Y0, Y1;        \
	VPSLLVD      Y1, Y3, Y3;         \
	VMOVMSKPS    Y3, AX

#define SCATTERED \
scattered:                         \
	VPCMPGTD   Y13, Y1, Y2;        \
	VPTEST     Y2, Y2;             \
	JNZ        done;               \
	VPCMPEQD   Y2, Y2, Y2;         \
	VPXOR      Y3, Y3, Y3;         \
	VPGATHERDD Y2, (R8)(Y1*4), Y3; \
	JMP        found

// func gatherBitsAVX2(out, bitmap *uint64, words int, from *int32, groups int) (groupsDone int)
TEXT ·gatherBitsAVX2(SB), NOSPLIT, $0-48
	MOVQ out+0(FP), DI
	MOVQ bitmap+8(FP), R8
	MOVQ words+16(FP), R9
	MOVQ from+24(FP), SI
	MOVQ groups+32(FP), CX
	XORL BX, BX
	PREPARE

group:
	LOOKUP
	MOVB AX, (DI)(BX*1)
	ADDQ $32, SI
	INCQ BX
	CMPQ BX, CX
	JB   group

done:
	MOVQ BX, groupsDone+40(FP)
	VZEROUPPER
	RET
	SCATTERED

// func keepAVX2(into *int32, bitmap *uint64, words int, rows *int32, groups int) (done, kept int)
TEXT ·keepAVX2(SB), NOSPLIT, $0-56
	MOVQ into+0(FP), DI
	MOVQ bitmap+8(FP), R8
	MOVQ words+16(FP), R9
	MOVQ rows+24(FP), SI
	MOVQ groups+32(FP), CX
	MOVQ $0x0101010101010101, R10
	MOVQ $0x0706050403020100, R11
	XORL BX, BX
	PREPARE

group:
	LOOKUP
	PDEPQ     R10, AX, DX
	IMUL3Q    $255, DX, DX
	PEXTQ     DX, R11, DX  // the numbers of the lanes to keep
	VMOVQ     DX, X1
	VPMOVZXBD X1, Y1
	VPERMD    Y0, Y1, Y0
	VMOVDQU   Y0, (DI)(BX*4)
	POPCNTL   AX, AX
	ADDQ      AX, BX
	ADDQ      $32, SI
	DECQ      CX
	JNZ       group

done:
	SUBQ rows+24(FP), SI
	SHRQ $2, SI
	MOVQ SI, done+40(FP)
	MOVQ BX, kept+48(FP)
	VZEROUPPER
	RET
	SCATTERED

// func unnestAVX2(parents, positions *int32, room int, spans *Span, lists int, rows *int32, n int) (done, elements int)
// It writes 8 entries without asking how long a list is: most are short, and a loop that ends at random is mispredicted.
TEXT ·unnestAVX2(SB), NOSPLIT, $0-72
	MOVQ         parents+0(FP), DI
	MOVQ         positions+8(FP), R8
	MOVQ         room+16(FP), R9
	MOVQ         spans+24(FP), R10
	MOVQ         lists+32(FP), R11
	MOVQ         rows+40(FP), SI
	MOVQ         n+48(FP), R12
	MOVQ         $0x0706050403020100, AX
	VMOVQ        AX, X2
	VPMOVZXBD    X2, Y2
	MOVL         $8, AX
	VMOVD        AX, X3
	VPBROADCASTD X3, Y3
	XORL         BX, BX
	XORL         CX, CX

row:
	MOVL         (SI)(CX*4), AX
	CMPQ         AX, R11
	JAE          done
	MOVL         4(R10)(AX*8), DX
	ADDQ         BX, DX
	CMPQ         DX, R9
	JA           done
	VPBROADCASTD (SI)(CX*4), Y0
	VPBROADCASTD (R10)(AX*8), Y1
	VPADDD       Y2, Y1, Y1

eight:
	VMOVDQU Y0, (DI)(BX*4)
	VMOVDQU Y1, (R8)(BX*4)
	VPADDD  Y3, Y1, Y1
	ADDQ    $8, BX
	CMPQ    BX, DX
	JB      eight
	MOVQ    DX, BX
	INCQ    CX
	CMPQ    CX, R12
	JB      row

done:
	MOVQ CX, done+56(FP)
	MOVQ BX, elements+64(FP)
	VZEROUPPER
	RET

// func prefetch(base unsafe.Pointer, width uintptr, at []int32, rows Rows)
TEXT ·prefetch(SB), NOSPLIT, $0-64
	MOVQ base+0(FP), R8
	MOVQ width+8(FP), R9
	MOVQ at_base+16(FP), R10
	MOVQ at_len+24(FP), R11
	MOVQ rows_base+40(FP), SI
	MOVQ rows_len+48(FP), CX
	LEAQ (SI)(CX*4), CX
	JMP  next

row:
	MOVL       (SI), AX
	CMPQ       AX, R11
	JAE        done
	MOVLQSX    (R10)(AX*4), AX
	IMULQ      R9, AX
	PREFETCHT0 (R8)(AX*1)
	ADDQ       $4, SI

next:
	CMPQ SI, CX
	JB   row

done:
	RET
