/* Part of crossings.S: to an address that is known only when the program runs. */

/* Goes to the address in csv.pc. It leaves every argument register alone. */
begin function_dispatcher
    find_state
    at_state ldr, x16, pc
    set_number x9, HASH_FACTOR
    mul w9, w9, w16
    lsr w9, w9, #32 - HASH_BITS
    set_address x10, pipeline_destinations
    add x9, x10, x9, lsl #4
1:  ldp x10, x11, [x9]
    cmp x10, x16
    b.ne 2f
    add x9, x9, x11
    br x9
2:  add x9, x9, #16
    cbnz x11, 1b

    find_target 0, 0, x14
    mov x13, x16
    add x16, x16, x14
    set_number x9, CODE_START
    set_number x10, CODE_END
    cmp x13, x9
    ccmp x13, x10, #2, hs
    b.hs 3f
    ldr w9, [x16]
    cbz w9, .Lnot_lifted
    /* The address of an import is that of three instructions: adrp x17, page; ldr x17, [x17, offset]; br x17. */
    and w10, w9, #0x1f
    cmp w10, #17
    b.ne 3f
    ldp w10, w11, [x16, #4]
    set_number x12, 0xd61f0220
    cmp w11, w12
    b.ne 3f
    sbfx x11, x9, #5, #19
    extr w12, w9, w9, #29
    and x12, x12, #3
    orr x11, x12, x11, lsl #2
    and x16, x16, #-4096
    add x16, x16, x11, lsl #12
    ubfx x10, x10, #10, #12
    ldr x16, [x16, x10, lsl #3]
3:
.if PASSING == PROGRAM_COUNTER
    ldp x9, x10, [x17, #STACK_CALLER_SP]
    at_state ldr, x11, sp
    cmp x10, x16
    ccmp x9, x11, #0, eq
    b.ne 4f
    mov sp, x17
    b .Lleave
4:  if_returns_twice pipeline.call_twice
    at_state ldr, x9, x30
    sub x9, x9, x14
    stp x9, x30, [sp, #-16]!
    .cfi_adjust_cfa_offset 16
    .cfi_rel_offset x30, 8
    bl pipeline.call_out
    ldp x9, x30, [sp], #16
    .cfi_adjust_cfa_offset -16
    .cfi_restore x30
    find_state
    at_state str, x9, pc
    ret
.else
    if_returns_twice pipeline.call_twice
    b pipeline.call_out
.endif

.Lnot_lifted:
    mov w0, #UNKNOWN_CALLEE
    at_state ldr, x1, source
    mov x2, x13
    b raise_exception_helper
end function_dispatcher
