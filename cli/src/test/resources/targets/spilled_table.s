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
