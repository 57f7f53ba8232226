package dev.pipeline.engine.trace;

import dev.pipeline.engine.Key;
import dev.pipeline.engine.bytes.ByteReader;
import dev.pipeline.engine.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The reads that one run of a target made, in their order, and what it gave. */
public record Trace(List<Read> reads, Result result) {
    public byte[] encode() {
        return new Encoder().trace(this);
    }

    public static Trace decode(byte[] bytes) {
        return new Decoder(bytes).trace();
    }

    /** Writes a name or a target in full once, and from then on by its number. */
    private static final class Encoder {
        private final ByteWriter out = new ByteWriter();
        private final Map<String, Integer> names = new HashMap<>();
        private final Map<Read.Seen, Integer> targets = new HashMap<>();

        byte[] trace(Trace trace) {
            out.number(trace.reads.size());
            for (Read read : trace.reads) {
                out.flag(read instanceof Read.Part);
                if (read instanceof Read.Part part) {
                    target(part.target());
                    name(part.selector());
                    out.text(part.argument());
                    part.mark().write(out);
                } else if (read instanceof Read.Whole whole) {
                    out.number(whole.targets().size());
                    whole.targets().forEach(this::target);
                }
            }
            trace.result.write(out);
            return out.toBytes();
        }

        private void target(Read.Seen target) {
            if (isNew(targets, target)) {
                name(target.source());
                out.text(target.key().text());
                target.mark().write(out);
            }
        }

        private void name(String name) {
            if (isNew(names, name)) {
                out.text(name);
            }
        }

        /** Writes the item's number, or -1 in front of an item that has none yet. */
        private <T> boolean isNew(Map<T, Integer> numbers, T item) {
            Integer number = numbers.putIfAbsent(item, numbers.size());
            out.number(number == null ? -1 : number);
            return number == null;
        }
    }

    private static final class Decoder {
        private final ByteReader in;
        private final List<String> names = new ArrayList<>();
        private final List<Read.Seen> targets = new ArrayList<>();

        Decoder(byte[] bytes) {
            in = new ByteReader(bytes);
        }

        Trace trace() {
            List<Read> reads = new ArrayList<>();
            for (int left = in.integer(); left > 0; left--) {
                reads.add(in.flag() ? new Read.Part(target(), name(), in.text(), Mark.read(in)) : whole());
            }
            return new Trace(reads, Result.read(in));
        }

        private Read whole() {
            int count = in.integer();
            List<Read.Seen> seen = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                seen.add(target());
            }
            return new Read.Whole(seen);
        }

        private Read.Seen target() {
            int number = in.integer();
            if (number >= 0) {
                return targets.get(number);
            }
            Read.Seen target = new Read.Seen(name(), new Key(in.text()), Mark.read(in));
            targets.add(target);
            return target;
        }

        private String name() {
            int number = in.integer();
            if (number >= 0) {
                return names.get(number);
            }
            String name = in.text();
            names.add(name);
            return name;
        }
    }

    /** One read by a pass, with what came back. */
    public sealed interface Read {
        /**
         * A target as it was.
         *
         * @param source the label of a kind, of a kind's listing or of a step; never an entry's id
         */
        record Seen(String source, Key key, Mark mark) {}

        /** Whole values that were asked for at once, and so can be checked on every core. */
        record Whole(List<Seen> targets) implements Read {}

        /** A selected part. While the whole target is as it was, the part is too, and need not be selected again. */
        record Part(Seen target, String selector, String argument, Mark mark) implements Read {}
    }
}
