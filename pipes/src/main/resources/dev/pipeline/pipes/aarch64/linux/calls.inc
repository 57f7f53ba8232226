/* Part of crossings.S: from lifted code into native code, whose address is in x16. */

/* Leaves the state in x17. */
.macro load_arguments
    find_state
.if PASSING < REGISTERS
    for_each_argument ldr
.endif
    at_state ldr, x8, x8
.endm

.macro store_results
.if PASSING < REGISTERS || PASSING == FROM_C
    find_state
    at_state str, x0, x0
    for_later_results str
.endif
.endm

/* Makes the call on the guest stack. Only x19 remembers the host stack, so the callee may come back on another thread. */
    .text
    .p2align 12
    .skip RETURN_MARK - (.Lreturned - pipeline.call_out), TRAP_BYTE
    .type pipeline.call_out, @function
    shared pipeline.call_out
    .cfi_startproc
.if PASSING == NATURAL
    br x16
.endif
    stp x19, x30, [sp, #-16]!
    .cfi_adjust_cfa_offset 16
    .cfi_rel_offset x19, 0
    .cfi_rel_offset x30, 8
    load_arguments
    at_state ldr, x9, sp
    mov x19, sp
    .cfi_def_cfa_register x19
    mov sp, x9
    /* GDB follows a backtrace onto a lower stack only from a function of this name. */
    .type __morestack, @function
__morestack:
    blr x16
    .size __morestack, . - __morestack
.Lreturned:
    mov sp, x19
    .cfi_def_cfa_register sp
    store_results
    ldp x19, x30, [sp], #16
    .cfi_adjust_cfa_offset -16
    .cfi_restore x19
    .cfi_restore x30
    ret
end pipeline.call_out

/* The record is in x10. */
.macro for_each_preserved action, at
    .set .Lat, \at
.irp number, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
    \action x\number, x\number
    .set .Lat, .Lat + 8
.endr
.irp number, 8, 9, 10, 11, 12, 13, 14, 15
    \action d\number, v\number
    .set .Lat, .Lat + 8
.endr
.endm

.macro record_register register, csv
    str \register, [x10, #.Lat]
.endm

.macro restore_register register, csv
    ldr \register, [x10, #.Lat]
.endm

.macro record_csv register, csv
    at_state ldr, x9, \csv
    str x9, [x10, #.Lat]
.endm

.macro restore_csv register, csv
    ldr x9, [x10, #.Lat]
    at_state str, x9, \csv
.endm

/* Calls setjmp or one of its kin, and leaves the return address in csv.pc. The second return finds only x19 as it was, so
 * that points to a record of the rest. */
begin pipeline.call_twice
    load_arguments
    str x30, [sp, #-HOST_RETURN_ROOM]!
    .cfi_adjust_cfa_offset HOST_RETURN_ROOM
    mov x9, sp
    save_general
    mov x0, x9
    at_state ldr, x1, sp
.if PASSING == PROGRAM_COUNTER
    at_state ldr, x2, x30
.else
    mov x2, #0 /* the host's return address tells the call sites apart */
.endif
    bl pipeline_record
    mov x17, x0
    restore_general
    mov x10, x17
    for_each_preserved record_register, RECORD_REGISTERS
.if PASSING < PROMOTED
    find_state
    for_each_preserved record_csv, RECORD_CSVS
.endif
    mov x19, x10
    .cfi_undefined x30
    ldr x9, [x19, #RECORD_GUEST_SP]
    mov sp, x9
    ldr x20, [x19, #RECORD_GENERATION]
    blr x16
    mov x21, x0
    mov x0, x19
    mov x1, x20
    bl pipeline_resume
    mov x0, x21
    mov x10, x19
    ldr x9, [x10, #RECORD_HOST_SP]
    add sp, x9, #HOST_RETURN_ROOM
    find_state
    ldp x9, x11, [x10, #RECORD_GUEST_SP]
    at_state str, x9, sp
    find_target 0, 0, x9
    sub x11, x11, x9
    at_state str, x11, pc
.if PASSING < PROMOTED
    for_each_preserved restore_csv, RECORD_CSVS
.endif
    for_each_preserved restore_register, RECORD_REGISTERS
    store_results
    ret
end pipeline.call_twice

/* __longjmp_chk refuses a jump to a lower address, but a handler that interrupted lifted code runs on a host stack, and the
 * kernel does not know the alternate stack that is in use. */
.if CHECKS_JUMPS
begin pipeline.call_checked_jump
    adrp x9, pipeline_has_handled_signal
    ldrb w9, [x9, :lo12:pipeline_has_handled_signal]
    cbz w9, pipeline.call_out
    adrp x16, :got:siglongjmp
    ldr x16, [x16, :got_lo12:siglongjmp]
    b pipeline.call_out
end pipeline.call_checked_jump
.endif

begin pipeline.call_sigaltstack
    find_state
    mov x2, x16
    at_state str, x2, x2
    set_address x16, pipeline_sigaltstack
    b pipeline.call_out
end pipeline.call_sigaltstack

/* The original's thread-local data comes first, so its offsets stand. */
begin pipeline.call_tls_address
    b pipeline.call_out
end pipeline.call_tls_address

/* Our handler for traps goes before the program can see it. */
begin pipeline.call_signal
.if PASSING < REGISTERS
    load_arguments
.endif
    cmp w0, #TRAP_SIGNAL
    b.ne pipeline.call_out
    save_general
    bl pipeline_leave_traps
    restore_general
    b pipeline.call_out
end pipeline.call_signal
