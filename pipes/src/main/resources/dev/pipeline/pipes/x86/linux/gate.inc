/* Part of crossings.S: from native code into lifted code. crossings.S says how a call finds its host stack. The register that
 * pipeline.call_out has pointed at the calling host frame is rbx. */

/* Runs the lifted function at the address in r11 for a native caller. */
begin pipeline.gate
    mov %rax, -8(%rsp)
    mov %r10, -16(%rsp)
    mov %r11, -24(%rsp)
    mov %rcx, -32(%rsp)
    /* The kernel puts a handler's context right above its return address. */
    lea 8(%rsp), %rax
    cmp %rax, %rdx
    je .Lperhaps_signal
.Lcalled:
    mov (%rsp), %eax
    and $0xfff, %eax
    xor %r10d, %r10d
    imul $HASH_FACTOR, %rbx, %rcx
    cmp $RETURN_MARK, %eax
    cmovne %r10, %rcx
    add %rsp, %rcx
    /* Threads seldom share a tree, and the first three steps are the same for all keys, so that few stacks are in use. */
    mov %rsp, %r10
    shr $23, %r10
    imul $HASH_FACTOR, %r10d, %r10d
    shr $32 - ROOT_BITS, %r10d
    lea pipeline_roots(%rip), %rax
    lea (%rax, %r10, 8), %r10
    imul $HASH_FACTOR, %ecx, %r11d
    shr $3, %r11d
    jmp 2f
1:  rol %r11d
    mov %r11d, %eax
    and $1, %eax
    lea STACK_CHILDREN(%r10, %rax, 8), %r10
2:  cmpq $0, (%r10)
    je .Lmap
    mov (%r10), %r10
    mov STACK_KEY(%r10), %rax
    cmp %rax, %rcx
    je 3f
    test %rax, %rax
    jnz 1b
    lock cmpxchg %rcx, STACK_KEY(%r10)
    jne 1b

3:  lea 8(%rsp), %rax
    mov %rax, STACK_CALLER_SP(%r10)
    xor %eax, %eax
    cmp .Lfirst_sp(%rip), %rsp /* the entry point has no return address, and 0 ends a backtrace */
    cmovne (%rsp), %rax
    mov %rax, STACK_RETURN(%r10)
    lea STATE_START(%r10), %rax
    mov %r10, %rcx
    shr $4, %rcx
    neg %rcx
    add %rsp, %rcx
    mov %rcx, state.bias(%rax) /* see GuestFrame.java */
    mov %rsp, state.rsp(%rax)
    mov -24(%rsp), %rcx
    mov %rcx, state.pc(%rax)
    mov -16(%rsp), %rcx
    mov %rcx, state.r10(%rax) /* the static chain of a nested function */
    movb $0, state.df(%rax)
    mov -32(%rsp), %rcx
    mov -8(%rsp), %r11
    .cfi_remember_state
    mov %r10, %rsp
    /* An unwinder tells frames apart by their CFA. The caller's stack pointer would be that of a library's function too,
     * if lifted code calls one with nothing on the guest stack. */
    .cfi_def_cfa_offset 16
    .cfi_offset %rsp, STACK_CALLER_SP - 16
    .cfi_offset %rip, STACK_RETURN - 16
    upper_parts_from_cpu
.if PASSING >= REGISTERS
    mov %r11, %r10
.else
    mov %r11, state.rax(%rax)
.irp register, rdi, rsi, rdx, rcx, r8, r9
    mov %\register, state.\register(%rax)
.endr
.irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\number, state.xmm\number(%rax)
.endr
.endif
4:  call function_dispatcher
.if PASSING == PROGRAM_COUNTER
    jmp 4b
.endif
.Lleave:
    mov %rax, %rsi
    lea STATE_START(%rsp), %rax
.if PASSING < REGISTERS
    mov state.rax(%rax), %rsi
.endif
.if PASSING < REGISTERS || PASSING == FROM_C
    mov state.rdx(%rax), %rdx
    movaps state.xmm0(%rax), %xmm0
    movaps state.xmm1(%rax), %xmm1
.endif
    upper_parts_to_cpu 0, 1
    mov %rsi, %rax
    mov %rsp, %rdi
    mov STACK_CALLER_SP(%rdi), %rsi
    mov STACK_RETURN(%rdi), %rcx
    mov %rcx, -8(%rsi) /* a call of a library may have put its own return address there */
    lea -8(%rsi), %rsp
    .cfi_restore_state
    movq $0, STACK_KEY(%rdi)
    ret

.Lperhaps_signal:
    mov (%rsp), %r10
    movabs $SIGNAL_RETURN, %rax
    cmp (%r10), %rax
    jne .Lcalled
    mov %r11, %rcx
    jmp pipeline_handle_signal

.Lmap:
    lea -32(%rsp), %rsp
    .cfi_adjust_cfa_offset 32
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    and $-16, %rsp
.irp register, rdi, rsi, rdx, rcx, r8, r9, r10, r11
    push %\register
.endr
    mov %r10, %rdi
    call pipeline_add_stack /* like all the runtime's C, it uses no vector register */
.irp register, r11, r10, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
.endr
    leave
    .cfi_def_cfa %rsp, 40
    .cfi_restore %rbp
    lea 32(%rsp), %rsp
    .cfi_def_cfa_offset 8
    jmp 2b
end pipeline.gate

/* The gate as a C function, with the address as its fourth argument. */
begin pipeline_enter
    mov %rcx, %r11
    xor %eax, %eax
    jmp pipeline.gate
end pipeline_enter

/* Where the unwinder goes on. The call that threw then seems to return, with the flag that helper.unwinding reads. It may
 * have had long double results, so there are two to take, and helper.exception drops what is left. */
begin pipeline_land
    .cfi_undefined %rip
    find_state rcx
    mov %rax, state.exception(%rcx)
    mov %rdx, state.selector(%rcx)
    movb $1, state.unwinding(%rcx)
    fldz
    fldz
    jmp *STACK_RESUME-STATE_START(%rcx)
end pipeline_land

/* Puts the thread's state in the word above the return address, and changes no register. */
begin pipeline.thread_state
.irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push %\register
    .cfi_adjust_cfa_offset 8
.endr
    call pipeline_thread_state
    mov %rax, 80(%rsp)
.irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
.endr
    ret
end pipeline.thread_state
