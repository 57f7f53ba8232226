/* Every crossing between lifted code and native code.
 *
 * The guest stack is the thread's real one, and libraries run on it in place, so no argument is ever copied. Lifted code
 * keeps its own frames on a host stack, above which lie its CSVs. Each call from native code gets a host stack to itself.
 * So threads, signals, contexts and other recompiled files need no care: none of them shares any state with another.
 *
 * The host stacks form binary trees, and a call walks down one by the bits of its key until it finds a stack that is free.
 * The key is the caller's stack pointer. A longjmp or an exception may leave a call without a word to us, and its stack
 * then stays taken. But no two live calls have one stack pointer, so the next call with that key knows the stack is its own.
 *
 * The exception is a call that lifted code makes in place of its own caller. For those the key includes the register that
 * pipeline.call_out has pointed at the host frame that calls.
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

/* The directives that program.s is written in. */
#include "directives.inc"

.macro bind name, address
    .globl \name
    .hidden \name
    .set \name, pipeline.image + \address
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

/* What a return adds to the stack pointer. */
.if PASSING >= SEGREGATED
    .set POPPED, 0
.else
    .set POPPED, RETURN_SLOT
.endif

    .globl pipeline.image
    .hidden pipeline.image
    .set pipeline.image, .Lbase - BASE

/* Room for the original's thread-local data, in case an object has some too. Code counts either on from the start
 * of the block, or back from its end. */
.if ORIGINAL_TLS_LEADS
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
