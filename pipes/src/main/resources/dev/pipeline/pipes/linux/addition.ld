/* Lays out what is added to the original, from pipeline_base on. The dynamic tables are only read, and then merged. */
ENTRY(pipeline.start)

PHDRS {
    tables PT_LOAD FLAGS(4);
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
    dynamic PT_DYNAMIC;
    tls PT_TLS;
    frames PT_GNU_EH_FRAME;
}

VERSION { { local: *; }; }

SECTIONS {
    INCLUDE program.ld
    .rodata : {
        KEEP(*(.pipeline.base))
        *(.rodata .rodata.* .gcc_except_table*)
        . = ALIGN(4);
        HIDDEN(pipeline_call_sites = .);
        KEEP(*(.pipeline.call_sites))
        HIDDEN(pipeline_call_sites_end = .);
    } :tables
    .eh_frame_hdr : { *(.eh_frame_hdr) } :tables :frames
    .eh_frame : { KEEP(*(.eh_frame)) LONG(0) } :tables
    .gnu.hash : { *(.gnu.hash) }
    .dynsym : { *(.dynsym) }
    .dynstr : { *(.dynstr) }
    .gnu.version : { *(.gnu.version) }
    .gnu.version_r : { *(.gnu.version_r) }
    .rela.dyn : { *(.rela.dyn) *(.rela.got) *(.rela.data*) *(.rela.init_array*) *(.rela.tdata*) *(.rela.bss) }
    .rela.plt : { *(.rela.plt) *(.rela.iplt) }

    . = ALIGN(pipeline_page);
    /* The linker takes each of these for a whole section when it writes their unwind entries. */
    .plt : { *(.plt) *(.iplt) } :code
    .plt.got : { *(.plt.got) }
    .plt.sec : { *(.plt.sec) }
    .text : {
        HIDDEN(pipeline_text = .);
        *(.text .text.*)
        HIDDEN(pipeline_text_end = .);
    } :code

    . = ALIGN(pipeline_page);
    .tdata : {
        *(.pipeline.leading_tls)
        *(.tdata .tdata.*) *(.tbss .tbss.*) *(.tcommon)
        *(.pipeline.trailing_tls)
    } :data :tls
    .dynamic : { *(.dynamic) } :data :dynamic
    .data : {
        . = ALIGN(8);
        HIDDEN(pipeline_constructors = .);
        KEEP(EXCLUDE_FILE(*afl-compiler-rt.o) *(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(EXCLUDE_FILE(*afl-compiler-rt.o) *(.init_array))
        HIDDEN(pipeline_afl_constructors = .);
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
        HIDDEN(pipeline_constructors_end = .);
        *(.data .data.*)
    } :data
    .got : { *(.got) }
    .got.plt : { *(.got.plt) }
    .fini_array : { *(.fini_array .fini_array.* .preinit_array) }
    .bss : { *(.dynbss) *(.bss .bss.*) *(COMMON) }

    /DISCARD/ : { *(.interp) *(.debug_*) *(.note.*) *(.comment) *(.llvm_addrsig) }
}

ASSERT(SIZEOF(.fini_array) == 0, "the destructors of an added object would not run")
