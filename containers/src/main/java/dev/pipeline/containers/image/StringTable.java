package dev.pipeline.containers.image;

import java.util.HashMap;
import java.util.Map;

/**
 * Names by offset, for one thread. Rows may share a name or a part of one, and readers copy names, so the total length
 * that is handed out is capped to keep their work linear.
 */
public final class StringTable {
    private static final int ALLOWANCE_PER_BYTE = 16;
    private static final int ALLOWANCE_PER_ROW = 256;

    private final Cursor table;
    private final Map<Long, String> known = new HashMap<>();
    private long budget;

    public StringTable(Cursor table) {
        this.table = table;
        this.budget = (long) ALLOWANCE_PER_BYTE * table.remaining();
    }

    public String at(long offset) {
        String name = known.computeIfAbsent(offset, unused -> table.at(offset).string());
        budget += ALLOWANCE_PER_ROW - name.length();
        if (budget < 0) {
            throw new MalformedImage("damaged: the names in a string table run into each other");
        }
        return name;
    }
}
