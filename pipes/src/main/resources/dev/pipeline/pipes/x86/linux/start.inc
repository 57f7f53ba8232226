/* Part of crossings.S: where the loader enters the file. */

.if IS_LIBRARY

/* Takes the place of the original's DT_INIT. */
begin pipeline.start
.irp register, rdi, rsi, rdx
    push %\register
    .cfi_adjust_cfa_offset 8
.endr
    call pipeline_construct
.irp register, rdx, rsi, rdi
    pop %\register
    .cfi_adjust_cfa_offset -8
.endr
.if ENTRY
    jmp pipeline.image + ENTRY
.else
    ret
.endif
end pipeline.start

.else

begin pipeline.start
    .cfi_undefined %rip
    mov %rsp, .Lfirst_sp(%rip)
    mov %rdx, %rbx
.if WATCHES_TRAPS
    call pipeline_watch_traps
.endif
    mov (%rsp), %edi
    lea 8(%rsp), %rsi
    lea 8(%rsi, %rdi, 8), %rdx
    call pipeline_construct
.if HAS_HARNESS
    mov %rbx, %r9
    xor %r8d, %r8d
    xor %ecx, %ecx
    lea 8(%rsp), %rdx
    mov (%rsp), %esi
    lea pipeline_drive(%rip), %rdi
    push %rsp
    push %rsp
    call *__libc_start_main@GOTPCREL(%rip)
.else
    mov %rbx, %rdx
    jmp pipeline.image + ENTRY
.endif
end pipeline.start

.endif
