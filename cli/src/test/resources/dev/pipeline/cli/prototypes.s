# Each `case` names a function and its prototype. `driver` functions only call them.
    .intel_syntax noprefix
    .macro driver name
    .type \name, @function
\name:
    .endm
    .macro case name, prototype
    driver \name
    .endm
    # Every argument register gets a value, so that only the callee decides what it takes.
    .macro given callee
    .irp register, edi, esi, edx, ecx, r8d, r9d, eax
    mov \register, 1
    .endr
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    xorps xmm\number, xmm\number
    .endr
    call \callee
    .endm

    .text
    .globl main
driver main
    push rbx
    .irp callee, gap, saves, shrink_wrapped, aligns, idioms, sets_byte, converts, chained, wide, formats, unknown_format, opens, calls_variadic, takes_sine, pushes_argument, kernel, moves_through_stack
    given \callee
    .endr
    given pair
    add rax, rdx
    given wraps_pair
    add [cell], rdx
    given absolute
    movsd [cell], xmm0
    given unused_result
    given custom_result
    mov [cell], rbx
    given keeps_rax
    mov [cell], rax
    given keeps_across_call
    given extended
    fstp st(0)
    given even
    mov [cell], eax
    given spills
    given restarts
    mov [cell], rbx
    given over_uninitialised
    given relays
    given relays_wide
    call sched_yield
    mov edi, 1
    call forwards
    call sched_yield
    mov edi, 1
    call unoptimized_caller
    call stated_outer_caller
    given dies

case gap, "rdi rsi rdx ->"
    mov [cell], rdx
    ret

case saves, "rdi ->"
    push rbx
    sub rsp, 16
    mov [rsp], r12
    mov rbx, rdi
    lea r12, [rbx + 1]
    mov [cell], r12
    mov r12, [rsp]
    add rsp, 16
    pop rbx
    ret

case shrink_wrapped, "rdi ->"
    test edi, edi
    jnz 1f
    ret
1:  push rbx
    mov ebx, edi
    call abort

# A callee may read what was pushed, and a caller that we cannot see may have put it in rax.
case dies, "rax ->"
    push rbp
    push rbx
    push rax
    call abort

case aligns, "rax ->"
    push rax
    call getpid
    pop rcx
    ret

case idioms, "-> xmm0"
    xor edi, edi
    sbb esi, esi
    or edx, -1
    and ecx, 0
    pcmpeqd xmm0, xmm0
    pxor xmm1, xmm1
    nop dword ptr [r8]
    ret

case sets_byte, "rdi ->"
    test edi, edi
    sete cl
    mov [cell], cl
    ret

case converts, "rdi ->"
    cvtsi2sd xmm3, edi
    addsd xmm3, xmm3
    movsd [cell], xmm3
    ret

case chained, "r10 -> rax"
    mov rax, [r10]
    ret

case wide, "xmm0 ymm0h ->"
    vmovups [cell], ymm0
    vzeroupper
    ret

case formats, "rdi rsi ->"
    mov edi, offset one_integer
    xor eax, eax
    jmp printf

case unknown_format, "rdi rsi rdx rcx r8 r9 xmm0 ->"
    mov eax, 1
    jmp printf

case opens, "rdi rsi rdx ->"
    xor eax, eax
    jmp open

case variadic, "rdi rsi rdx rcx r8 r9 xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7 rax ->"
    mov [rsp - 8], r9
    test al, al
    je 1f
    movups [rsp - 40], xmm0
    movups [rsp - 24], xmm7
1:  ret

case calls_variadic, "rax ->"
    push rax
    call getpid
    xor eax, eax
    call variadic
    pop rcx
    ret

case takes_sine, "xmm0 ->"
    jmp sin

case pushes_argument, "rdi rsi ->"
    push rsi
    call unused_result
    add rsp, 8
    ret

case moves_through_stack, "rbx ->"
    push rbx
    pop rax
    mov [cell], rax
    ret

case kernel, "rdi rsi rdx -> rax"
    xor r10d, r10d
    xor r8d, r8d
    xor r9d, r9d
    mov eax, 1
    syscall
    ret

case pair, "-> rax rdx"
    mov eax, 1
    mov edx, 2
    mov ecx, 3
    ret

case wraps_pair, "-> rdx"
    jmp pair

case absolute, "rdi xmm0 -> xmm0"
    test edi, edi
    jz 1f
    movsd xmm0, [cell]
1:  ret

case unused_result, "-> rax"
    mov eax, 1
    ret

case custom_result, "-> rbx"
    mov ebx, 1
    ret

case keeps_rax, "rax -> rax"
    push rax
    call getpid
    pop rax
    ret

case keeps_across_call, "rdi rsi ->"
    call unused_result
    mov [rdi], rsi
    ret

case extended, "-> st0"
    fld1
    ret

case even, "rdi rsi -> rax"
    dec edi
    jnz odd
    mov eax, 1
    ret

case odd, "rdi rsi -> rax"
    dec edi
    jnz even
    mov eax, esi
    ret

# Its only caller defines nothing but rdi.
case forwards, "rdi ->"
    push rax
    call [pointers]
    pop rcx
    ret

    .macro frame reload
    push rbp
    mov rbp, rsp
    sub rsp, 16
    mov [rbp - 8], rdi
    mov [rbp - 16], rsi
    \reload
    call [pointers]
    mov rax, [rbp - 8]
    leave
    ret
    .endm

case unoptimized_caller, "rdi ->"
    push rbp
    mov rbp, rsp
    sub rsp, 16
    mov [rbp - 8], rdi
    mov rax, [rbp - 8]
    mov [cell], rax
    mov edx, 1
    mov esi, edx
    mov edi, 1
    call unoptimized
    mov edx, 3
    mov esi, 2
    mov edi, 1
    call register_parameter
    leave
    ret

# The caller's edx is scratch.
case unoptimized, "rdi rsi -> rax"
    frame "mov rdi, [rbp - 8]"

case register_parameter, "rdi rsi rdx -> rax"
    frame "mov rdi, [rbp - 8]"

# An optimiser may do this too.
case spills, "rdi rsi rdx rcx r8 r9 xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7 rax -> rax"
    frame nop

# A tail call to itself is a branch to the entry, where rbx is as it was.
case restarts, "rdi ->"
    push rbx
    mov ebx, edi
    dec ebx
    mov edi, ebx
    pop rbx
    jnz restarts
    ret

case uninitialised, "r10 r15 ->"
    push r15
    mov [cell], r15
    mov [cell], r10
    xor r15d, r15d
    pop r15
    ret

case scratches, "->"
    xor r10d, r10d
    jmp sched_yield

case over_uninitialised, "r15 ->"
    call scratches
    jmp uninitialised

case producer, "-> r10"
    mov r10d, offset cell
    ret

case relays, "->"
    call producer
    jmp chained

case makes_wide, "-> xmm0 ymm0h"
    call sched_yield
    vmovups ymm0, [cell]
    ret

case relays_wide, "->"
    call makes_wide
    jmp wide

case address_taken, "rdi -> rax"
    lea eax, [rdi + 1]
    ret

case address_taken_pair, "rdi rsi rdx -> rax rdx"
    mov eax, edi
    test edi, edi
    jz 1f
    xor edx, edx
1:  ret

case stated, "rdi -> rax"
    mov eax, edi
    ret

case stated_caller, "rdi ->"
    call stated
    mov [cell], eax
    ret

case stated_outer_caller, "->"
    mov edi, 1
    mov esi, 2
    jmp stated_caller

    .section .rodata
one_integer:
    .string "%d%%\n"
    .data
pointers:
    .quad address_taken, address_taken_pair
cell:
    .zero 32
    .section .note.GNU-stack, "", @progbits
