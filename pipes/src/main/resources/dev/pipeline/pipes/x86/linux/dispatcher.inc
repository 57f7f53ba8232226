/* Part of crossings.S: to an address that is known only when the program runs. */

/* Goes to the address in csv.pc. It leaves every argument register alone. */
begin function_dispatcher
    find_state r11
    mov state.pc(%r11), %r11
    imul $HASH_FACTOR, %r11d, %eax
    shr $32 - HASH_BITS, %eax
    shl $4, %rax
    add pipeline_table(%rip), %rax
1:  cmp (%rax), %r11
    jne 2f
    add 8(%rax), %rax
    jmp *%rax
2:  add $16, %rax
    cmpq $0, -8(%rax)
    jne 1b

    lea pipeline.image(%rip), %rax
    cmp $CODE_START, %r11
    jb 3f
    cmp $CODE_END, %r11
    jae 3f
    cmpb $TRAP_BYTE, (%rax, %r11)
    je .Lnot_lifted
    cmpw $0x25ff, (%rax, %r11) /* jmp *slot(%rip): the address of an import */
    jne 3f
    add %rax, %r11
    movslq 2(%r11), %rax
    mov 6(%r11, %rax), %r11
    xor %eax, %eax
3:  add %rax, %r11
.if PASSING == PROGRAM_COUNTER
    find_state rax
    lea -STATE_START(%rax), %rcx
    mov state.rsp(%rax), %rdx
    cmp STACK_RETURN(%rcx), %r11
    jne 4f
    cmp STACK_CALLER_SP(%rcx), %rdx
    jne 4f
    mov %rcx, %rsp
    jmp .Lleave
4:  if_returns_twice pipeline.call_twice
    push (%rdx)
    .cfi_adjust_cfa_offset 8
    call pipeline.call_out
    pop %rcx
    .cfi_adjust_cfa_offset -8
    lea pipeline.image(%rip), %rax
    sub %rax, %rcx
    find_state rax
    mov %rcx, state.pc(%rax)
    ret
.else
    if_returns_twice pipeline.call_twice
    jmp pipeline.call_out
.endif

.Lnot_lifted:
    mov $UNKNOWN_CALLEE, %edi
    find_state rax
    mov state.source(%rax), %rsi
    mov %r11, %rdx
    jmp raise_exception_helper
end function_dispatcher
