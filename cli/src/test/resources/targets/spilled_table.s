// As GCC leaves a switch in a loop that has no register to spare. One case lies before the base.
    .globl main
    .type main, %function
main:
    .cfi_startproc
    sub sp, sp, #16
    adrp x2, .Ltable
    add x2, x2, :lo12:.Ltable
    str x2, [sp]
    b 1f
.Lbefore:
    mov w0, #111
    b 2f
1:  cmp w0, #2
    b.hi 2f
    ldr x2, [sp]
    ldrh w0, [x2, w0, uxtw #1]
    adr x2, .Lbase
    add x0, x2, w0, sxth #2
    br x0
.Lbase:
    mov w0, #222
    b 2f
.Llast:
    mov w0, #333
2:  add sp, sp, #16
    ret
    .cfi_endproc
    .size main, . - main

    .section .rodata
    .p2align 1
.Ltable:
    .2byte (.Lbefore - .Lbase) / 4, 0, (.Llast - .Lbase) / 4

// The base of a table is no label that the jump through a pointer could go to.
    .text
    .globl dispatch
    .type dispatch, %function
dispatch:
    .cfi_startproc
    stp x19, x30, [sp, #-16]!
    mov x19, x1
    adrp x2, .Lbytes
    add x2, x2, :lo12:.Lbytes
    adr x3, 1f
    ldrb w0, [x2, x0]
    add x3, x3, x0, lsl #2
    br x3
1:  bl rand
    mov x16, x19
    ldp x19, x30, [sp], #16
    br x16
    .cfi_endproc
    .size dispatch, . - dispatch

// Nothing bounds the index, so the table ends at the object that this pointer names.
    .section .rodata
.Lbytes:
    .byte 0, 1
.Lnext:
    .byte 2, 3
    .data
    .quad .Lnext

// As glibc's rawmemchr does, it keeps its return address in a register that its callee leaves alone.
    .text
    .globl frameless
    .type frameless, %function
frameless:
    mov x15, x30
    bl dispatch
    add x0, x0, #1
    ret x15
    .size frameless, . - frameless
