package dev.pipeline.pipes.linux;

import dev.pipeline.engine.TargetFailure;
import dev.pipeline.pipes.machine.CpuState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where each variable lies in the state above a host stack, from the address that the mask gives. layout.h and pipeline.h must agree. */
public final class StateLayout {
    static final long MASK = 0x7fff_ffff;

    private static final int START = -1023;

    /** Room for the part that only the runtime uses. */
    private static final int RESERVED = 64;

    /** A helper's operand or result in C, such as {@code out1_u64}. These take turns with the room for the widest value. */
    private static final Pattern OPERAND = Pattern.compile("(in|out)(\\d+)_.*");

    private static final int OPERANDS_START = 4096;
    private static final int OPERAND_SIZE = 64;

    final Map<String, Integer> offsets = new LinkedHashMap<>();

    public int offsetOf(String name) {
        Matcher operand = OPERAND.matcher(name);
        if (operand.matches()) {
            int index =
                    2 * Integer.parseInt(operand.group(2)) + (operand.group(1).equals("in") ? 0 : 1);
            return START + OPERANDS_START + index * OPERAND_SIZE;
        }
        return Optional.ofNullable(offsets.get(name))
                .orElseThrow(() -> new TargetFailure("there is no register " + name));
    }

    public StateLayout(CpuState cpu) {
        Map<String, Integer> sizes = new LinkedHashMap<>();
        List.of("bias", "unwinding", "exception", "selector", cpu.stackPointer().name(), "pc", "source")
                .forEach(name -> sizes.put(name, Long.BYTES));
        cpu.all()
                .forEach(csv -> sizes.putIfAbsent(
                        csv.name(), Integer.highestOneBit(2 * csv.shape().bytes() - 1)));
        int end = RESERVED;
        for (Map.Entry<String, Integer> each : sizes.entrySet()) {
            int start = (end + each.getValue() - 1) & -each.getValue();
            offsets.put(each.getKey(), START + start);
            end = start + each.getValue();
        }
    }
}
