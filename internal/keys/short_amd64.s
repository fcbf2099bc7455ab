//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A row is searched for this many turns after its line was asked for. Meanwhile it waits in a ring on the
// stack, as its key (16 bytes), the address of its line (8) and its number (4 of 8).
#define DELAY 32

DATA salts<>+0(SB)/8, $const_headSalt
DATA salts<>+8(SB)/8, $const_tailSalt
GLOBL salts<>(SB), RODATA|NOPTR, $16

// func searchLineAVX2(s *lineSearch) (others int)
// SI is the turn, and DI its place in the ring.
TEXT ·searchLineAVX2(SB), 0, $1024-16
	MOVQ s+0(FP), R8
	MOVQ lineSearch_text(R8), R9
	MOVQ lineSearch_spans(R8), R10
	MOVQ lineSearch_rows(R8), R11
	MOVQ lineSearch_ids(R8), R12
	MOVQ lineSearch_others(R8), R13
	MOVQ lineSearch_shift(R8), R14
	LEAQ ·shortMasks(SB), R15
	XORL SI, SI

turn:
	MOVL SI, DI
	ANDL $(DELAY-1), DI
	SHLL $5, DI
	ADDQ SP, DI
	CMPQ SI, $DELAY
	JB   ask

	// A slot matches if its first three lanes do, and then its fourth is the number plus one.
	MOVQ           16(DI), BX
	VBROADCASTI128 (DI), Y0
	VPCMPEQD       (BX), Y0, Y1
	VPCMPEQD       32(BX), Y0, Y2
	VMOVMSKPS      Y1, AX
	VMOVMSKPS      Y2, CX
	SHLL           $8, CX
	ORL            CX, AX
	ANDL           $0x7777, AX
	ADDL           $0x1111, AX
	ANDL           $0x8888, AX
	TZCNTL         AX, CX
	ANDL           $15, CX
	TESTL          AX, AX
	CMOVLNE        (BX)(CX*4), AX
	DECL           AX
	MOVL           24(DI), DX
	MOVL           AX, (R12)(DX*4)
	MOVL           DX, (R13)
	SHRL           $31, AX
	LEAQ           (R13)(AX*4), R13

ask:
	CMPQ    SI, lineSearch_n(R8)
	JAE     drain
	MOVL    (R11)(SI*4), AX
	CMPQ    AX, lineSearch_limit(R8)
	JAE     outOfRange
	MOVL    AX, 24(DI)
	MOVL    (R10)(AX*8), BX
	MOVL    4(R10)(AX*8), AX
	MOVL    $(const_maxShort+1), CX
	CMPL    AX, CX
	CMOVLHI CX, AX
	CMPQ    BX, lineSearch_lastWindow(R8)
	JA      noWindow

pack:
	SHLL       $4, AX
	MOVQ       (R9)(BX*1), DX
	MOVL       8(R9)(BX*1), BX
	ANDQ       shortMask_head(R15)(AX*1), DX
	ANDL       shortMask_tail(R15)(AX*1), BX
	ORL        shortMask_length(R15)(AX*1), BX
	MOVQ       DX, (DI)
	MOVQ       BX, 8(DI)
	XORQ       salts<>+0(SB), DX
	XORQ       salts<>+8(SB), BX
	MULXQ      BX, AX, BX
	XORQ       BX, AX
	SHRXQ      R14, AX, AX
	ADDQ       lineSearch_skip(R8), AX
	ANDQ       lineSearch_mask(R8), AX
	SHLQ       $4, AX
	ADDQ       lineSearch_slots(R8), AX
	PREFETCHT0 (AX)
	MOVQ       AX, 16(DI)
	INCQ       SI
	JMP        turn

noWindow:
	// A text too near the end to be loaded whole passes for a long one.
	XORL BX, BX
	MOVL CX, AX
	JMP  pack

drain:
	INCQ SI
	LEAQ -DELAY(SI), AX
	CMPQ AX, lineSearch_n(R8)
	JLT  turn
	SUBQ lineSearch_others(R8), R13
	SHRQ $2, R13
	MOVQ R13, others+8(FP)
	VZEROUPPER
	RET

outOfRange:
	MOVQ $-1, others+8(FP)
	VZEROUPPER
	RET
