package dev.pipeline.containers.image;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The file's bytes by the addresses at which they are loaded. */
public final class Segments {
    /** Segments may share bytes of the file, but each is analysed and copied on its own. */
    private static final int MAX_TIMES_LOADED = 4;

    private final byte[] file;
    private final List<Segment> segments;

    public Segments(byte[] file, List<Segment> stated) {
        this.file = file;
        this.segments = stated.stream()
                .filter(segment -> segment.memorySize() != 0)
                .map(this::checked)
                .sorted(Comparator.comparingLong(Segment::address))
                .toList();
        if (segments.isEmpty()) {
            throw new MalformedImage("damaged: no segment to load");
        }
        for (int i = 1; i < segments.size(); i++) {
            if (segments.get(i).address() < segments.get(i - 1).end()) {
                throw new MalformedImage("damaged: segments overlap at 0x%x"
                        .formatted(segments.get(i).address()));
            }
        }
        if (segments.stream().mapToLong(Segment::fileSize).sum() > (long) MAX_TIMES_LOADED * file.length) {
            throw new MalformedImage(
                    "damaged: its segments load the file more than " + MAX_TIMES_LOADED + " times over");
        }
    }

    public List<Segment> segments() {
        return segments;
    }

    public int fileSize() {
        return file.length;
    }

    public Optional<Segment> segmentAt(long address) {
        for (Segment segment : segments) {
            if (segment.contains(address)) {
                return Optional.of(segment);
            }
        }
        return Optional.empty();
    }

    /** The bytes from the address to the end of its segment's file-backed part; none if it is outside. */
    public Cursor from(long address, String what) {
        for (Segment segment : segments) {
            if (segment.isFileBacked(address)) {
                long skipped = address - segment.address();
                return new Cursor(file, segment.fileOffset() + skipped, segment.fileSize() - skipped, what);
            }
        }
        return new Cursor(file, 0, 0, what);
    }

    /** Cut short at the end of the segment's file-backed part. */
    public byte[] bytesAt(long address, int length) {
        Cursor in = from(address, "a segment");
        return in.bytes(Math.max(0, Math.min(length, in.remaining())));
    }

    private Segment checked(Segment segment) {
        if (!Cursor.fits(segment.address(), segment.memorySize(), Long.MAX_VALUE)
                || !Cursor.fits(0, segment.fileSize(), segment.memorySize())) {
            throw new MalformedImage(
                    "damaged: the segment at 0x%x has an impossible size".formatted(segment.address()));
        }
        if (segment.fileSize() > 0 && !Cursor.fits(segment.fileOffset(), segment.fileSize(), file.length)) {
            throw new MalformedImage(
                    "truncated: the file ends before the end of the segment at 0x%x".formatted(segment.address()));
        }
        return segment;
    }
}
