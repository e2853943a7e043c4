#include "go_asm.h"
#include "textflag.h"

#define SYS_write 1
#define SYS_pause 34
#define SYS_exit_group 231

// The child shares its parent's memory and stack, so it keeps to registers:
// R12 is the child structure, R13 the next step and BX the number of steps left.
TEXT ·clone(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ c+0(FP), R12
	MOVQ child_steps(R12), R13
	MOVQ child_count(R12), BX
	MOVQ child_call(R12), AX
	MOVQ child_args(R12), DI
	MOVQ (child_args+8)(R12), SI
	XORL DX, DX
	XORL R10, R10
	XORL R8, R8
	XORL R9, R9
	SYSCALL
	TESTQ AX, AX
	JEQ  next
	MOVQ AX, ret+8(FP)
	RET

next:
	MOVQ 0(R13), AX
	MOVQ 8(R13), DI
	MOVQ 16(R13), SI
	MOVQ 24(R13), DX
	MOVQ 32(R13), R10
	MOVQ 40(R13), R8
	SYSCALL
	TESTQ AX, AX
	JMI  failed
	ADDQ $48, R13
	DECQ BX
	JNE  next

sleep:
	MOVL $SYS_pause, AX
	SYSCALL
	JMP  sleep

failed:
	NEGQ AX
	LEAQ child_failure(R12), SI
	MOVQ AX, 8(SI)
	MOVQ 0(R13), AX
	MOVQ AX, 0(SI)
	MOVQ child_report(R12), DI
	MOVL $16, DX
	MOVL $SYS_write, AX
	SYSCALL

exit:
	MOVL $127, DI
	MOVL $SYS_exit_group, AX
	SYSCALL
	JMP  exit
