/* Part of crossings.S: from lifted code into native code, whose address is in r11. */

/* Leaves the state in rax, and the guest's rax in r10. */
.macro load_arguments
    find_state rax
.if PASSING < REGISTERS
.irp register, rdi, rsi, rdx, rcx, r8, r9
    mov state.\register(%rax), %\register
.endr
.irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movaps state.xmm\number(%rax), %xmm\number
.endr
    mov state.rax(%rax), %r10
.elseif PASSING == FROM_C
    mov $8, %r10d /* C has no way to set it */
.endif
.endm

.macro store_results
.if VECTOR_WIDTH || PASSING != SEGREGATED
    mov %rax, %rsi
    find_state rax
    upper_parts_from_cpu
.if POPPED
    addq $POPPED, state.rsp(%rax)
.endif
.if PASSING < REGISTERS || PASSING == FROM_C
    mov %rsi, state.rax(%rax)
    mov %rdx, state.rdx(%rax)
    movaps %xmm0, state.xmm0(%rax)
    movaps %xmm1, state.xmm1(%rax)
.endif
    mov %rsi, %rax
.endif
.endm

/* Makes the call on the guest stack. Only rbx remembers the host stack, so the callee may come back on another thread. */
    .text
    .p2align 12
    .skip RETURN_MARK - (.Lreturned - pipeline.call_out), TRAP_BYTE
    .type pipeline.call_out, @function
    shared pipeline.call_out
    .cfi_startproc
.if PASSING == NATURAL
    jmp *%r11
.endif
    push %rbx
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbx, 0
    load_arguments
    upper_parts_to_cpu 0, 1, 2, 3, 4, 5, 6, 7
    mov state.rsp(%rax), %rax
    mov %rsp, %rbx
    .cfi_def_cfa_register %rbx
    lea 8(%rax), %rsp
    mov %r10, %rax
    /* GDB follows a backtrace onto a lower stack only from a function of this name. */
    .type __morestack, @function
__morestack:
    call *%r11
    .size __morestack, . - __morestack
.Lreturned:
    mov %rbx, %rsp
    .cfi_def_cfa_register %rsp
    store_results
    pop %rbx
    .cfi_adjust_cfa_offset -8
    .cfi_restore %rbx
    ret
end pipeline.call_out

.macro for_each_preserved action, at
    .set .Lat, \at
.irp register, rbx, rbp, r12, r13, r14, r15
    \action \register
    .set .Lat, .Lat + 8
.endr
.endm

.macro record_register register
    mov %\register, .Lat(%rax)
.endm

.macro restore_register register
    mov .Lat(%rdi), %\register
.endm

.macro record_csv register
    mov state.\register(%rcx), %rdx
    mov %rdx, .Lat(%rax)
.endm

.macro restore_csv register
    mov .Lat(%rdi), %rsi
    mov %rsi, state.\register(%rcx)
.endm

/* Calls setjmp or one of its kin, and leaves the return address in csv.pc. The second return finds only the preserved
 * registers as they were, so rbx points to a record of the rest. */
begin pipeline.call_twice
    load_arguments
.irp register, rdi, rsi, rdx, rcx, r8, r9, r11
    push %\register
    .cfi_adjust_cfa_offset 8
.endr
    lea 56(%rsp), %rdi
    mov state.rsp(%rax), %rsi
.if PASSING == PROGRAM_COUNTER
    mov (%rsi), %rdx
.else
    xor %edx, %edx /* the host's return address tells the call sites apart */
.endif
    call pipeline_record
    for_each_preserved record_register, RECORD_REGISTERS
.if PASSING < PROMOTED
    find_state rcx
    for_each_preserved record_csv, RECORD_CSVS
.endif
.irp register, r11, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
    .cfi_adjust_cfa_offset -8
.endr
    mov %rax, %rbx
    .cfi_undefined %rip
    mov RECORD_GUEST_SP(%rbx), %rax
    lea 8(%rax), %rsp
    mov RECORD_GENERATION(%rbx), %r12
    call *%r11
    push %rax
    push %rdx
    mov %rbx, %rdi
    mov %r12, %rsi
    call pipeline_resume
    pop %rdx
    pop %rax
    mov %rbx, %rdi
    mov RECORD_HOST_SP(%rdi), %rsp
    find_state rcx
    mov RECORD_HOST_RETURN(%rdi), %rsi
    mov %rsi, (%rsp)
    mov RECORD_GUEST_SP(%rdi), %rsi
    mov %rsi, state.rsp(%rcx)
    mov RECORD_GUEST_RETURN(%rdi), %rsi
    lea pipeline.image(%rip), %r8
    sub %r8, %rsi
    mov %rsi, state.pc(%rcx)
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
    cmpb $0, pipeline_has_handled_signal(%rip)
    cmovne siglongjmp@GOTPCREL(%rip), %r11
    jmp pipeline.call_out
end pipeline.call_checked_jump
.endif

begin pipeline.call_sigaltstack
    find_state rax
    mov %r11, %rdx
    mov %r11, state.rdx(%rax)
    lea pipeline_sigaltstack(%rip), %r11
    jmp pipeline.call_out
end pipeline.call_sigaltstack

/* A program's code counts from the start of its own thread-local data, and the dynamic linker from that of ours. */
begin pipeline.call_tls_address
.if !IS_LIBRARY
.if PASSING < REGISTERS
    find_state rax
    mov state.rdi(%rax), %rdi
.endif
    cmpq $1, (%rdi) /* the program is module 1 */
    jne pipeline.call_out
    lea 1f(%rip), %r11
.endif
    jmp pipeline.call_out
1:  mov %fs:0, %rax
    add 8(%rdi), %rax
    sub $ORIGINAL_TLS_DISTANCE, %rax
    ret
end pipeline.call_tls_address

/* Our SIGTRAP handler goes before the program can see it. */
begin pipeline.call_signal
.if PASSING < REGISTERS
    find_state rax
    mov state.rdi(%rax), %rdi
.endif
    cmp $TRAP_SIGNAL, %edi
    jne pipeline.call_out
.irp register, rdi, rsi, rdx, r10, r11
    push %\register
    .cfi_adjust_cfa_offset 8
.endr
    call pipeline_leave_traps
.irp register, r11, r10, rdx, rsi, rdi
    pop %\register
    .cfi_adjust_cfa_offset -8
.endr
    jmp pipeline.call_out
end pipeline.call_signal
