/* Part of crossings.S: the directives that are machine code. */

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

.macro find_target is_slot, address
.if \is_slot
    mov pipeline.image+\address(%rip), %r11
.else
    lea pipeline.image+\address(%rip), %r11
.endif
.endm

/* The place is a slot, or code that stays in the original. If the file defines the function itself,
 * and nothing has taken its place, the call stays in lifted code. */
.macro import name, is_slot, address, through, own, lifted
    .type \name, @function
    shared \name
    find_target \is_slot, \address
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

/* A leaf runs on the host stack, unless vectors have upper parts to hand over. */
.macro import_leaf name, address
.if VECTOR_WIDTH
    import \name, 1, \address, pipeline.call_out
.else
    .type \name, @function
    shared \name
    jmp *pipeline.image+\address(%rip)
    .size \name, . - \name
.endif
.endm

/* A patch is native code, so there is no crossing to it, or from it to a library. */
.macro forward name, target
    .type \name, @function
    shared \name
    jmp \target
    .size \name, . - \name
.endm

.macro forward_import name, is_slot, address
    .type \name, @function
    shared \name
    find_target \is_slot, \address
    jmp *%r11
    .size \name, . - \name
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
.macro bind_lazily name, row, slot
\name:
    push $\row
    push pipeline.image+PLT_GOT+8(%rip)
    jmp *pipeline.image+PLT_GOT+16(%rip)
.endm
