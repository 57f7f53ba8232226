package dev.pipeline.pipes.flow.program;

import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.machine.Instruction;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The stretches of code whose bounds unwind tables or symbols state. */
public final class Extents {
    /**
     * One stretch.
     *
     * @param isFramed whether an unwind table states it, so that its function's cold parts have extents too
     * @param isPart whether it is known to be split off from a function
     *
     */
    public record Extent(Range range, boolean isFramed, boolean isPart) {}

    private final NavigableMap<Long, Extent> byStart = new TreeMap<>();
    private final NavigableMap<Long, Frame.CallSite> callSites = new TreeMap<>();
    private final NavigableMap<Long, Frame> withHandlers = new TreeMap<>();
    private final Map<Long, Long> heights = new HashMap<>();

    Extents(Image image, Architecture architecture, Memory memory, FunctionSymbols symbols) {
        for (Frame frame : image.frames()) {
            // A signal frame starts a byte early, for the unwinder's sake.
            if (!frame.isSignalFrame()) {
                boolean isPart = symbols.isColdPart(frame.start())
                        || !architecture.platform().isEntryRule(frame.cfa());
                add(new Extent(new Range(frame.start(), frame.end()), true, isPart), memory);
                int slot = architecture.returnAddressBytes();
                if (frame.cfa() instanceof Frame.RegisterOffset rule
                        && rule.offset() > slot
                        && architecture.platform().isEntryRule(new Frame.RegisterOffset(rule.register(), slot))) {
                    heights.put(frame.start(), slot - rule.offset());
                }
                frame.handlers().ifPresent(unused -> withHandlers.put(frame.start(), frame));
                frame.handlers().stream()
                        .flatMap(handlers -> handlers.callSites().stream())
                        .filter(site -> memory.isCode(site.landingPad()))
                        .forEach(site -> callSites.put(site.range().start(), site));
            }
        }
        for (Symbol symbol : symbols.all()) {
            Range range = new Range(symbol.value(), symbol.value() + symbol.size());
            add(new Extent(range, false, symbols.isColdPart(symbol.value())), memory);
        }
    }

    private void add(Extent extent, Memory memory) {
        Range range = extent.range;
        if (range.size() > 0
                && range.size() <= Integer.MAX_VALUE
                && memory.isCode(range.start())
                && memory.holds(range.start(), (int) range.size())
                && at(range.start()) == null
                && nextStart(range.start()) >= range.end()) {
            byStart.put(range.start(), extent);
        }
    }

    public Collection<Extent> all() {
        return byStart.values();
    }

    @Nullable
    public Extent at(long address) {
        Map.Entry<Long, Extent> below = byStart.floorEntry(address);
        return below != null && below.getValue().range.contains(address) ? below.getValue() : null;
    }

    /** The unwinder looks a call up by its last byte. */
    public Optional<Edge.Handling> handlingOf(Instruction call) {
        long at = call.end() - 1;
        Optional<Long> pad =
                floor(callSites, at).filter(site -> site.range().contains(at)).map(Frame.CallSite::landingPad);
        return floor(withHandlers, at)
                .filter(frame -> frame.contains(at))
                .flatMap(Frame::handlers)
                .map(handlers ->
                        new Edge.Handling(pad, floor(handlers.pushed(), at).orElse(0L)));
    }

    private static <V> Optional<V> floor(NavigableMap<Long, V> map, long address) {
        return Optional.ofNullable(map.floorEntry(address)).map(Map.Entry::getValue);
    }

    /** For the start of a cold part, where the stack pointer then is, if the unwind table shows that it is inside a frame. */
    public Optional<Long> heightAt(long address) {
        return Optional.ofNullable(heights.get(address));
    }

    public boolean isFramed(long address) {
        Extent extent = at(address);
        return extent != null && extent.isFramed;
    }

    long previousEnd(long address) {
        Map.Entry<Long, Extent> below = byStart.floorEntry(address);
        return below == null ? 0 : below.getValue().range.end();
    }

    public long nextStart(long address) {
        Long start = byStart.higherKey(address);
        return start == null ? Long.MAX_VALUE : start;
    }
}
