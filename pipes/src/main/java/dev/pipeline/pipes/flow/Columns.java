package dev.pipeline.pipes.flow;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** Finds the tables of structs that hold functions. Those in one column have one type, as the members of a struct of operations do not. */
final class Columns {
    private static final int FEWEST_ROWS = 4;
    private static final int WIDEST_ROW = 256;

    private Columns() {}

    /**
     * Gives the functions that are in a column, each with the place at which that starts.
     *
     * @param pointers by their places, the words of data that point to a function
     */
    static Map<Long, Long> in(SortedMap<Long, Long> pointers) {
        List<Long> places = List.copyOf(pointers.keySet());
        Map<Long, Long> columns = new HashMap<>();
        int first = 0;
        while (first + 1 < places.size()) {
            long stride = places.get(first + 1) - places.get(first);
            int last = first + 1;
            while (last + 1 < places.size() && places.get(last + 1) - places.get(last) == stride) {
                last++;
            }
            if (stride > Long.BYTES && stride <= WIDEST_ROW && last - first + 1 >= FEWEST_ROWS) {
                long start = places.get(first);
                pointers.subMap(start, places.get(last) + 1)
                        .values()
                        .forEach(function -> columns.putIfAbsent(function, start));
            }
            first = last;
        }
        return columns;
    }
}
