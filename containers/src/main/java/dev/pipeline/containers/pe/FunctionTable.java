package dev.pipeline.containers.pe;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.HandlerTables;
import dev.pipeline.containers.image.LoadedImage;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.image.Segments;
import dev.pipeline.containers.model.Range;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Reads {@code .pdata} and the unwind information that it points to. It only guides analysis, so a damaged row is passed over. */
final class FunctionTable {
    private static final int ROW_SIZE = 12;
    private static final int HAS_HANDLER = 3;
    private static final int CHAINED = 4;
    private static final int MOST_SCOPES = 256;

    /** In DWARF's terms, what a call leaves behind. */
    private static final Frame.Cfa ON_ENTRY = new Frame.RegisterOffset(7, Long.BYTES);

    private final Segments memory;
    private final long base;
    private final LoadedImage image;
    private final HandlerTables tables;
    private final NavigableMap<Long, Frame> frames = new TreeMap<>();

    FunctionTable(Segments memory, long base, LoadedImage image) {
        this.memory = memory;
        this.base = base;
        this.image = image;
        tables = new HandlerTables(memory);
    }

    void read(Cursor rows) {
        while (rows.remaining() >= ROW_SIZE) {
            Range range = new Range(base + rows.u32(), base + rows.u32());
            long description = base + rows.u32();
            try {
                if (range.size() > 0 && image.isCode(range.start())) {
                    add(range, description);
                }
            } catch (MalformedImage damaged) {
                // The search finds the function without it.
            }
        }
        image.frames.addAll(frames.values());
    }

    private void add(Range range, long description) {
        Cursor in = memory.from(description, "the unwind information");
        int flags = in.u8() >> 3;
        int prologueSize = in.u8();
        int codes = in.u8();
        in.skip(1 + 2L * ((codes + 1) & -2));
        Frame before = Optional.ofNullable(frames.lowerEntry(range.start()))
                .map(Map.Entry::getValue)
                .orElse(null);
        if ((flags & CHAINED) != 0
                && before != null
                && before.end() == range.start()
                && before.contains(base + in.at(in.position()).u32())) {
            // MSVC starts a new row wherever a function saves more registers.
            frames.put(
                    before.start(),
                    new Frame(
                            before.start(), range.end(), before.description(), before.handlers(), false, before.cfa()));
            return;
        }
        boolean isPart = (flags & CHAINED) != 0 || (prologueSize == 0 && codes > 0);
        Optional<Frame.Handlers> handlers = Optional.empty();
        if ((flags & HAS_HANDLER) != 0) {
            long routine = base + in.u32();
            long table = description + in.position();
            List<Frame.CallSite> sites = in.at(in.position()).u8() == HandlerTables.OMITTED
                    ? tables.callSites(table, range.start())
                    : scopes(in, range);
            handlers = Optional.of(new Frame.Handlers(table, routine, false, sites, new TreeMap<>()))
                    .filter(unused -> !sites.isEmpty());
        }
        frames.put(
                range.start(),
                new Frame(
                        range.start(),
                        range.end(),
                        description,
                        handlers,
                        false,
                        isPart ? new Frame.Expression() : ON_ENTRY));
    }

    /**
     * The blocks of {@code __try} that have an {@code __except}. The routine that reads them has no name in a static program, so a table
     * counts if all its rows make sense. Filters, {@code __finally} and C++'s {@code catch} are functions of their own.
     */
    private List<Frame.CallSite> scopes(Cursor in, Range function) {
        long count = in.u32();
        if (count > MOST_SCOPES || count * 16 > in.remaining()) {
            return List.of();
        }
        // Inner scopes come first, and win.
        NavigableMap<Long, Frame.CallSite> sites = new TreeMap<>();
        for (long row = 0; row < count; row++) {
            Range scope = new Range(base + in.u32(), base + in.u32());
            long target = in.skip(Integer.BYTES).u32();
            if (!function.contains(scope.start())
                    || scope.size() <= 0
                    || (target != 0 && !image.isCode(base + target))) {
                return List.of();
            }
            long from = scope.start();
            for (Frame.CallSite inner :
                    List.copyOf(sites.subMap(scope.start(), scope.end()).values())) {
                cover(sites, new Range(from, inner.range().start()), target);
                from = inner.range().end();
            }
            cover(sites, new Range(from, scope.end()), target);
        }
        return List.copyOf(sites.values());
    }

    private void cover(Map<Long, Frame.CallSite> sites, Range range, long target) {
        if (target != 0 && range.size() > 0) {
            sites.put(range.start(), new Frame.CallSite(range, base + target));
        }
    }
}
