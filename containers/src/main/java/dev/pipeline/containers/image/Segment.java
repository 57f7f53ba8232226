package dev.pipeline.containers.image;

/** A loaded range: {@code fileSize} bytes from the file, then zeros up to {@code memorySize}. */
public record Segment(long address, long fileOffset, long fileSize, long memorySize, int flags) {
    public static final int EXECUTABLE = 1;
    public static final int WRITABLE = 2;

    public boolean isExecutable() {
        return (flags & EXECUTABLE) != 0;
    }

    public boolean isWritable() {
        return (flags & WRITABLE) != 0;
    }

    public long end() {
        return address + memorySize;
    }

    public boolean contains(long place) {
        return place >= address && place < end();
    }

    public boolean isFileBacked(long place) {
        return place >= address && place < address + fileSize;
    }
}
