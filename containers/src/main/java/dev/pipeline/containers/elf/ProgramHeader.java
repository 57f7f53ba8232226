package dev.pipeline.containers.elf;

/** One row of the program header table, of any type. */
public record ProgramHeader(
        int type, int flags, long fileOffset, long address, long fileSize, long memorySize, long alignment) {
    public static final int LOAD = 1;
    public static final int DYNAMIC = 2;
    public static final int INTERP = 3;
    public static final int NOTE = 4;
    public static final int PHDR = 6;
    public static final int TLS = 7;
    public static final int GNU_EH_FRAME = 0x6474e550;
    public static final int GNU_RELRO = 0x6474e552;
}
