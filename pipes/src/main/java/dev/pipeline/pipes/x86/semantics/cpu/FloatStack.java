package dev.pipeline.pipes.x86.semantics.cpu;

import dev.pipeline.pipes.machine.Emitter;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The x87 registers, numbered from the top. Pushes and pops that cancel out before a flush move no CSV. */
public final class FloatStack {
    public static final int SIZE = 8;

    /**
     * @param value null if it was not needed yet, or the register is empty
     * @param home the CSV that holds it, or {@link #NOWHERE}
     */
    private record Entry(@Nullable Value value, int home) {}

    private static final int NOWHERE = -1;
    private static final List<Entry> UNTOUCHED =
            IntStream.range(0, SIZE).mapToObj(i -> new Entry(null, i)).toList();

    private final Emitter out;
    private List<Entry> entries = UNTOUCHED;
    private int rise;
    private int need;
    private int depth;

    FloatStack(Emitter out) {
        this.out = out;
    }

    FloatStack fork(Emitter forked) {
        FloatStack copy = new FloatStack(forked);
        copy.entries = entries;
        return copy;
    }

    /** Says how many entries there are. */
    public void assume(int entries) {
        depth = entries;
    }

    /** The number of the physical register that is on top. */
    public int top() {
        return Math.floorMod(-depth, SIZE);
    }

    /** How many entries the instructions so far have added. */
    public int rise() {
        return rise;
    }

    /** How many entries had to be there before them. */
    public int need() {
        return need;
    }

    public Value get(int index) {
        need = Math.max(need, index + 1 - rise);
        return peek(index);
    }

    /** A register that may be empty. */
    public Value peek(int index) {
        Entry entry = entries.get(index);
        Value value = entry.value();
        if (value == null) {
            value = entry.home() == NOWHERE ? Value.zero(Shape.F80) : out.read(Registers.X87.get(entry.home()));
            put(index, new Entry(value, entry.home()));
        }
        return value;
    }

    public void set(int index, Value value) {
        out.settle(value);
        put(index, new Entry(value, NOWHERE));
    }

    public void push(Value value) {
        rotate(1);
        set(0, value);
    }

    public Value pop() {
        Value top = get(0);
        drop();
        return top;
    }

    public void drop() {
        put(0, new Entry(null, NOWHERE));
        rotate(-1);
    }

    /** Moves every register this many places away from the top, and round. */
    public void rotate(int distance) {
        entries = new ArrayList<>(entries);
        Collections.rotate(entries, distance);
        rise += distance;
        depth += distance;
        need = Math.max(need, -rise);
    }

    void flush() {
        // Every load comes before the first store, since the registers move among the same CSVs.
        for (int i = 0; i < SIZE; i++) {
            if (entries.get(i).home() != i && entries.get(i).home() != NOWHERE) {
                peek(i);
            }
        }
        for (int i = 0; i < SIZE; i++) {
            Value value = entries.get(i).value();
            if (entries.get(i).home() != i) {
                if (value != null) {
                    out.write(Registers.X87.get(i), value);
                }
                put(i, new Entry(value, i));
            }
        }
    }

    private void put(int index, Entry entry) {
        entries = new ArrayList<>(entries);
        entries.set(index, entry);
    }
}
