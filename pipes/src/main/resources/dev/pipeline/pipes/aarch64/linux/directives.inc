/* Part of crossings.S: the directives that are machine code. x9 to x17 are free at every crossing. */

/* Leaves the start of the state in x17. */
.macro find_state
.if PASSING == NATURAL
    mov x15, x30
    bl pipeline.thread_state
    mov x30, x15
.else
    mov x17, sp
    orr x17, x17, #STACK_MASK
.endif
    sub x17, x17, #STATE_START
.endm

/* Loads or stores a variable of the state. */
.macro at_state instruction, register, variable
    \instruction \register, [x17, #state.\variable + STATE_START]
.endm

.macro set_number register, number
    movz \register, #(\number) & 0xffff
.irp shift, 16, 32, 48
.if ((\number) >> \shift) & 0xffff
    movk \register, #((\number) >> \shift) & 0xffff, lsl #\shift
.endif
.endr
.endm

.macro set_address register, symbol
    adrp \register, \symbol
    add \register, \register, :lo12:\symbol
.endm

.macro find_target is_slot, address, register=x16
.if \is_slot
    adrp \register, pipeline.image+\address
    ldr \register, [\register, :lo12:pipeline.image+\address]
.else
    set_address \register, pipeline.image+\address
.endif
.endm

/* A frame for a call of the runtime's C, which like all of that uses no vector register. */
.macro save_general
    stp x29, x30, [sp, #-176]!
    .cfi_adjust_cfa_offset 176
    .cfi_rel_offset x30, 8
.irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18
    str x\number, [sp, #16 + 8 * \number]
.endr
.endm

.macro restore_general
.irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18
    ldr x\number, [sp, #16 + 8 * \number]
.endr
    ldp x29, x30, [sp], #176
    .cfi_adjust_cfa_offset -176
    .cfi_restore x30
.endm

.macro for_each_argument instruction
.irp number, 0, 1, 2, 3, 4, 5, 6, 7
    at_state \instruction, x\number, x\number
    at_state \instruction, q\number, v\number
.endr
.endm

/* C returns the first result, and leaves the others in the state. */
.macro for_later_results instruction
    at_state \instruction, x1, x1
.irp number, 0, 1, 2, 3
    at_state \instruction, q\number, v\number
.endr
.endm

/* The place is a slot, or code that stays in the original. If the file defines the function itself, and nothing has taken
 * its place, the call stays in lifted code. */
.macro import name, is_slot, address, through, own, lifted
    .type \name, @function
    shared \name
    find_target \is_slot, \address
.ifnb \own
    find_target 0, \own, x9
    cmp x9, x16
    b.ne 1f
    b \lifted
.endif
1:  b \through
    .size \name, . - \name
.endm

/* A leaf runs on the host stack. */
.macro import_leaf name, address
    forward_import \name, 1, \address
.endm

/* A patch is native code, so there is no crossing to it, or from it to a library. */
.macro forward name, target
    .type \name, @function
    shared \name
    b \target
    .size \name, . - \name
.endm

.macro forward_import name, is_slot, address
    .type \name, @function
    shared \name
    find_target \is_slot, \address
    br x16
    .size \name, . - \name
.endm

.macro jump_if_holds slot, label
    find_target 1, \slot, x9
    cmp x9, x16
    b.eq \label
.endm

.macro thunk name, address, code
    .type \name, @function
\name:
.if PASSING == NATURAL
    b \code
.else
    set_number x16, \address
    b pipeline.gate
.endif
    .size \name, . - \name
.endm

/* What the original's PLT does on an import's first call. */
.macro bind_lazily name, row, slot
\name:
    find_target 0, \slot
    stp x16, x30, [sp, #-16]!
    find_target 0, PLT_GOT+16
    ldr x17, [x16]
    br x17
.endm
