/* Part of crossings.S: where the loader enters the file. */

.if IS_LIBRARY

/* Takes the place of the original's DT_INIT. */
begin pipeline.start
    save_general
    bl pipeline_construct
    restore_general
.if ENTRY
    find_target 0, ENTRY
    br x16
.else
    ret
.endif
end pipeline.start

.else

begin pipeline.start
    .cfi_undefined x30
    mov x19, x0
.if WATCHES_TRAPS
    bl pipeline_watch_traps
.endif
    ldr x0, [sp]
    add x1, sp, #8
    add x2, x1, x0, lsl #3
    add x2, x2, #8
    bl pipeline_construct
.if HAS_HARNESS
    set_address x0, pipeline_drive
    ldr x1, [sp]
    add x2, sp, #8
    mov x3, #0
    mov x4, #0
    mov x5, x19
    mov x6, sp
    bl __libc_start_main
.else
    mov x0, x19
    mov x30, #0 /* the entry point has no return address, and 0 ends a backtrace */
    find_target 0, ENTRY
    br x16
.endif
end pipeline.start

.endif
