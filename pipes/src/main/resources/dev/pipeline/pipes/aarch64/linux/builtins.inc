/* Part of crossings.S: the functions that a compiler may call of its own accord. */

begin memmove
    sub x9, x0, x1
    cmp x9, x2
    b.hs memcpy
1:  subs x2, x2, #1
    ldrb w9, [x1, x2]
    strb w9, [x0, x2]
    b.ne 1b
    ret
end memmove

begin memcpy
    mov x10, x0
    b 2f
1:  ldr x9, [x1], #8
    str x9, [x10], #8
2:  subs x2, x2, #8
    b.hs 1b
    adds x2, x2, #8
    b.eq 4f
3:  ldrb w9, [x1], #1
    strb w9, [x10], #1
    subs x2, x2, #1
    b.ne 3b
4:  ret
end memcpy

begin memset
    cbz x2, 2f
1:  subs x2, x2, #1
    strb w1, [x0, x2]
    b.ne 1b
2:  ret
end memset

begin strcpy
    mov x10, x0
1:  ldrb w9, [x1], #1
    strb w9, [x10], #1
    cbnz w9, 1b
    ret
end strcpy
