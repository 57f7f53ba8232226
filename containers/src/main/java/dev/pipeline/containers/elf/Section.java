package dev.pipeline.containers.elf;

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

    public boolean isAllocated() {
        return (flags & 2) != 0;
    }

    public boolean isExecutable() {
        return (flags & 4) != 0;
    }

    public boolean contains(long place) {
        return isAllocated() && place >= address && place - address < size;
    }

    Section cutTo(long most) {
        return size >= 0 && size <= most
                ? this
                : new Section(name, type, flags, address, fileOffset, most, link, info, alignment, entrySize);
    }

    public Section named(String other) {
        return new Section(other, type, flags, address, fileOffset, size, link, info, alignment, entrySize);
    }
}
