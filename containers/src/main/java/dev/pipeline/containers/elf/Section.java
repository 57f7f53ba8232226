package dev.pipeline.containers.elf;

import java.util.Set;

/** A section header. The loader never reads these, so they are hints that may be missing or wrong. */
public record Section(
        String name,
        int type,
        long flags,
        long address,
        long fileOffset,
        long size,
        int link,
        int info,
        long alignment,
        long entrySize) {
    static final int SYMTAB = 2;

    /** PROGBITS, and the three arrays of constructors and destructors. */
    private static final Set<Integer> OF_DATA = Set.of(1, 14, 15, 16);

    public boolean isAllocated() {
        return (flags & 2) != 0;
    }

    public boolean isExecutable() {
        return (flags & 4) != 0;
    }

    boolean holdsOwnData() {
        return isAllocated()
                && !isExecutable()
                && OF_DATA.contains(type)
                && !name.matches("\\.(eh_frame.*|gcc_except_table|interp|got.*|sframe)");
    }

    public boolean contains(long place) {
        return isAllocated() && place >= address && place - address < size;
    }

    Section cutTo(long most) {
        return size >= 0 && size <= most
                ? this
                : new Section(name, type, flags, address, fileOffset, most, link, info, alignment, entrySize);
    }

    Section at(long other) {
        return new Section(name, type, flags, other, fileOffset, size, link, info, alignment, entrySize);
    }

    public Section named(String other) {
        return new Section(other, type, flags, address, fileOffset, size, link, info, alignment, entrySize);
    }
}
