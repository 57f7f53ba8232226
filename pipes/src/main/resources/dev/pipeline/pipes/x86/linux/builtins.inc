/* Part of crossings.S: the functions that a compiler may call of its own accord. */

begin memmove
    mov %rdi, %rax
    sub %rsi, %rax
    cmp %rdx, %rax
    jae memcpy
1:  movzbl -1(%rsi, %rdx), %eax
    mov %al, -1(%rdi, %rdx)
    dec %rdx
    jnz 1b
    mov %rdi, %rax
    ret
end memmove

/* Stack arguments are a few words, for which a loop is quicker to start than the string instruction. */
begin memcpy
    mov %rdi, %rax
    mov %rdx, %rcx
    test $~0xf8, %rdx
    jz 2f
    rep movsb
    ret
1:  mov (%rsi), %rdx
    mov %rdx, (%rdi)
    add $8, %rsi
    add $8, %rdi
2:  sub $8, %rcx
    jae 1b
    ret
end memcpy

begin memset
    mov %rdi, %r8
    mov %esi, %eax
    mov %rdx, %rcx
    rep stosb
    mov %r8, %rax
    ret
end memset

begin strcpy
    mov %rdi, %rax
1:  cmpb $0, (%rsi)
    movsb
    jne 1b
    ret
end strcpy
