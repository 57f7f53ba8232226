/* Every crossing between lifted code and native code.
 *
 * The guest stack is the thread's real one, and libraries run on it in place, so no argument is ever copied. Lifted code
 * keeps its own frames on a host stack, above which lie its CSVs. Each call from native code gets a host stack to itself.
 * So threads, signals, contexts and other recompiled files need no care: none of them shares any state with another.
 *
 * With the passing NATURAL, there is no crossing: compiled C runs on the real stack, as any C does.
 *
 * constants.s and program.s are generated. The first sets PASSING to one of the seven below, and the offset of each CSV. */
#include "layout.h"

.set PROGRAM_COUNTER, 0
.set CSVS, 1
.set REGISTERS, 2
.set PROMOTED, 3
.set SEGREGATED, 4
.set FROM_C, 5
.set NATURAL, 6

.include "constants.s"

.macro find_state register
.if PASSING == NATURAL
    push %rax
    call pipeline.thread_state
    pop %\register
.else
    mov %rsp, %\register
    or $STACK_MASK, %\register
.endif
.endm

.macro begin name
    .text
    .p2align 4
    .globl \name
    .hidden \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

.macro shared name
    .globl \name
    .hidden \name
\name:
.endm

/* Between a register and the CSV of its upper part. A loop inside a macro cannot paste a suffix itself. */
.macro take_upper instruction, register
    \instruction $1, %\register, state.\register\()h(%rax)
.endm

.macro give_upper instruction, register
    \instruction $1, state.\register\()h(%rax), %\register, %\register
.endm

.macro gather_upper register
    vpor state.\register\()h(%rax), %xmm8, %xmm8
.endm

/* The upper parts of wide vector arguments and results are in their CSVs whatever the passing. rax is the state. */
.macro upper_parts_to_cpu numbers:vararg
.if VECTOR_WIDTH
    cmpb $1, pipeline_vector_width(%rip)
    jb .Ldone\@
    /* Upper parts that are in use slow down a library's SSE code, even if they hold zeros. */
    vzeroupper
    vpxor %xmm8, %xmm8, %xmm8
.irp number, \numbers
    gather_upper ymm\number
.endr
    vptest %xmm8, %xmm8
    jz .Lzmm\@
.irp number, \numbers
    give_upper vinsertf128, ymm\number
.endr
.Lzmm\@:
    cmpb $2, pipeline_vector_width(%rip)
    jb .Ldone\@
.irp number, \numbers
    give_upper vinserti64x4, zmm\number
.endr
.Ldone\@:
.endif
.endm

.macro upper_parts_from_cpu
.if VECTOR_WIDTH
    cmpb $1, pipeline_vector_width(%rip)
    jb .Ldone\@
    je .Lymm\@
.irp number, 0, 1, 2, 3, 4, 5, 6, 7
    take_upper vextracti64x4, zmm\number
.endr
.Lymm\@:
.irp number, 0, 1, 2, 3, 4, 5, 6, 7
    take_upper vextractf128, ymm\number
.endr
    vzeroupper
.Ldone\@:
.endif
.endm

/* The directives that program.s is written in. */

/* The instruction is mov for a slot, and lea for code that stays in the original. If the file defines the function itself,
 * and nothing has taken its place, the call stays in lifted code. */
.macro import name, instruction, address, through, own, lifted
    .type \name, @function
    shared \name
    \instruction pipeline.image+\address(%rip), %r11
.if PASSING >= REGISTERS
    mov $8, %r10d /* a variadic callee may find arguments in every vector register */
.endif
.ifnb \own
    lea pipeline.image+\own(%rip), %rax
    cmp %rax, %r11
    je \lifted
.endif
    jmp \through
    .size \name, . - \name
.endm

/* A patch is native code, so there is no crossing to it, or from it to a library. */
.macro forward name, target:vararg
    .type \name, @function
    shared \name
    jmp \target
    .size \name, . - \name
.endm

.macro bind name, address
    .globl \name
    .hidden \name
    .set \name, pipeline.image + \address
.endm

.macro jump_if_holds slot, label
    cmp pipeline.image+\slot(%rip), %r11
    je \label
.endm

.macro thunk name, address, code
    .type \name, @function
\name:
.if PASSING == NATURAL
    jmp \code
.else
    movabs $\address, %r11
    jmp pipeline.gate
.endif
    .size \name, . - \name
.endm

/* What the original's PLT does on an import's first call. */
.macro bind_lazily name, row
\name:
    push $\row
    push pipeline.image+PLT_GOT+8(%rip)
    jmp *pipeline.image+PLT_GOT+16(%rip)
.endm

.macro destination address, code
    .quad \address
    .quad \code - . + 8
.endm

.macro no_destination
    .quad 1 << 63, 0
.endm

/* A row of unwinding.c's table. */
.macro handlers start, end, table, personality, is_indirect
    .long \start, \end, \table, \personality, \is_indirect
.endm

    .section .pipeline.base, "a"
.Lbase:
    .byte 0

.include "program.s"

/* What a return adds to csv.rsp. */
.if PASSING >= SEGREGATED
    .set POPPED, 0
.else
    .set POPPED, 8
.endif

    .globl pipeline.image
    .hidden pipeline.image
    .set pipeline.image, .Lbase - BASE

/* Room for the original's thread-local data, in case an object has some too. A program's code counts back from the end
 * of the block, and a library's on from its start. */
.if IS_LIBRARY
    .section .pipeline.leading_tls, "awT", @progbits
.else
    .section .pipeline.trailing_tls, "awT", @progbits
.endif
    .balign ORIGINAL_TLS_ALIGNMENT
    .zero ORIGINAL_TLS_SIZE

    .section .rodata
    .p2align 2
    shared pipeline_code
    .long CODE_START, CODE_END
    shared pipeline_is_natural
    .byte PASSING == NATURAL
    shared pipeline_wanted_width
    .byte VECTOR_WIDTH

    .bss
    .p2align 3
    shared pipeline_roots
    .zero 8 << ROOT_BITS
    shared pipeline_table
    .zero 8
.Lfirst_sp:
    .zero 8
    shared pipeline_vector_width
    .zero 1
    shared pipeline_has_handled_signal
    .zero 1

#include "start.inc"
#include "gate.inc"
#include "dispatcher.inc"
#include "calls.inc"
#include "builtins.inc"

    .section .note.GNU-stack, "", @progbits
