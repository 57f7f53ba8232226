package dev.pipeline.containers.image;

import dev.pipeline.containers.model.Range;
import java.util.ArrayList;
import java.util.List;

/** Reads the language-specific data areas of GCC, Clang and rustc, and the encoded numbers that they share with {@code .eh_frame}. */
public final class HandlerTables {
    public static final int OMITTED = 0xff;

    private static final int FORMAT_MASK = 0x0f;
    private static final int BASE_MASK = 0x70;
    private static final int PC_RELATIVE = 0x10;

    private final Segments image;

    /** Any number of frames may name one table, so the rows are counted against the size of the file. */
    private int callSitesLeft;

    public HandlerTables(Segments image) {
        this.image = image;
        callSitesLeft = image.fileSize();
    }

    /** A table has a header, then a row for each run of calls. If it is damaged, the rows before the damage stand. */
    public List<Frame.CallSite> callSites(long address, long start) {
        List<Frame.CallSite> found = new ArrayList<>();
        try {
            Cursor in = image.from(address, "a table of handlers");
            int baseEncoding = in.u8();
            long base = baseEncoding == OMITTED ? start : pointer(in, baseEncoding, address);
            if (in.u8() != OMITTED) {
                in.uleb(); // the distance to the table of types
            }
            int encoding = in.u8();
            Cursor rows = in.take(in.uleb());
            while (rows.remaining() > 0 && callSitesLeft-- > 0) {
                long from = start + number(rows, encoding);
                long size = number(rows, encoding);
                long pad = number(rows, encoding);
                rows.uleb(); // the action
                if (pad != 0) {
                    found.add(new Frame.CallSite(new Range(from, from + size), base + pad));
                }
            }
            return found;
        } catch (MalformedImage damaged) {
            return found;
        }
    }

    public static long pointer(Cursor in, int encoding, long windowAddress) {
        long here = windowAddress + in.position();
        return switch (encoding & BASE_MASK) {
            case 0 -> number(in, encoding);
            case PC_RELATIVE -> here + number(in, encoding);
            default -> throw unknown(encoding);
        };
    }

    public static long number(Cursor in, int encoding) {
        return switch (encoding & FORMAT_MASK) {
            case 0x0, 0x4, 0xc -> in.i64();
            case 0x1 -> in.uleb();
            case 0x2 -> in.u16();
            case 0x3 -> in.u32();
            case 0x9 -> in.sleb();
            case 0xa -> (short) in.u16();
            case 0xb -> in.i32();
            default -> throw unknown(encoding);
        };
    }

    private static MalformedImage unknown(int encoding) {
        return new MalformedImage("damaged: unknown pointer encoding " + encoding);
    }
}
