/* Part of crossings.S: from native code into lifted code. crossings.S says how a call finds its host stack. The register that
 * pipeline.call_out has pointed at the calling host frame is x19. */

/* Runs the lifted function at the address in x16 for a native caller. */
begin pipeline.gate
    cbz x30, .Lcalled
    ldr w9, [x30]
    set_number x10, SIGNAL_RETURN
    cmp w9, w10
    b.eq .Lperhaps_signal
.Lcalled:
    set_number x13, HASH_FACTOR
    and x9, x30, #0xfff
    mul x12, x19, x13
    cmp x9, #RETURN_MARK
    csel x12, x12, xzr, eq
    mov x14, sp
    add x12, x12, x14
    /* Threads seldom share a tree, and the first three steps are the same for all keys, so that few stacks are in use. */
    lsr x10, x14, #23
    mul w10, w10, w13
    lsr w10, w10, #32 - ROOT_BITS
    set_address x9, pipeline_roots
    add x10, x9, x10, lsl #3
    mul w11, w12, w13
    lsr w11, w11, #3
    b 2f
1:  ror w11, w11, #31
    and x9, x11, #1
    add x10, x17, x9, lsl #3
    add x10, x10, #STACK_CHILDREN
2:  ldar x17, [x10]
    cbz x17, .Lmap
    add x10, x17, #STACK_KEY
3:  ldaxr x9, [x10]
    cmp x9, x12
    b.eq 4f
    cbnz x9, 1b
    stxr w9, x12, [x10]
    cbnz w9, 3b

4:  stp x14, x30, [x17, #STACK_CALLER_SP]
    sub x9, x14, x17, lsr #4
    at_state str, x9, bias /* see GuestFrame.java */
    at_state str, x14, sp
    at_state str, x16, pc
.irp register, x8, x18, x30
    at_state str, \register, \register
.endr
    .cfi_remember_state
    mov sp, x17
    /* An unwinder tells frames apart by their CFA. The caller's stack pointer would be that of a library's function too,
     * if lifted code calls one with nothing on the guest stack. */
    .cfi_def_cfa_offset 16
    .cfi_offset sp, STACK_CALLER_SP - 16
    .cfi_offset x30, STACK_RETURN - 16
.if PASSING < REGISTERS
    for_each_argument str
.endif
5:  bl function_dispatcher
.if PASSING == PROGRAM_COUNTER
    b 5b
.endif
.Lleave:
    mov x17, sp
.if PASSING < REGISTERS
    at_state ldr, x0, x0
.endif
.if PASSING < REGISTERS || PASSING == FROM_C
    for_later_results ldr
.endif
    ldp x9, x30, [x17, #STACK_CALLER_SP]
    mov sp, x9
    .cfi_restore_state
    add x17, x17, #STACK_KEY
    stlr xzr, [x17]
    ret

.Lperhaps_signal:
    ldr x9, [x30]
    cmp x9, x10
    b.ne .Lcalled
    mov x1, sp
    add x2, sp, #SIGNAL_CONTEXT
    mov x3, x16
    b pipeline_handle_signal

.Lmap:
    save_general
    mov x0, x10
    bl pipeline_add_stack
    restore_general
    b 2b
end pipeline.gate

/* The gate as a C function, with the address as its fourth argument. */
begin pipeline_enter
    mov x16, x3
    b pipeline.gate
end pipeline_enter

/* Where the unwinder goes on. The call that threw then seems to return, with the flag that helper.unwinding reads. */
begin pipeline_land
    .cfi_undefined x30
    find_state
    at_state str, x0, exception
    at_state str, x1, selector
    mov w9, #1
    at_state strb, w9, unwinding
    ldr x9, [x17, #STACK_RESUME]
    br x9
end pipeline_land

/* Puts the thread's state in x17, and changes no other register. */
begin pipeline.thread_state
    save_general
    bl pipeline_thread_state
    mov x17, x0
    restore_general
    ret
end pipeline.thread_state
