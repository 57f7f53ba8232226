package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.llvm.McDisassembler;
import dev.pipeline.pipes.machine.Semantics;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds an example of each form of instruction that LLVM's tables know, by trying every value of the bits that choose one. */
final class Forms {
    /** Their results depend on the place of the code, on chance or on the system, or the harness needs their registers. */
    private static final Pattern UNTESTABLE = Pattern.compile(
            "\\b[wx](28|29|30)\\b|^(adrp?|irg|mrs|msr|sysl?|at|dc|ic|tlbi|(pac|aut|xpac)\\w*|wf\\w+|c[fp]p|dvp|cosp|trcit|brb|gcs\\w*)\\b");

    private static final int MOST_OFFSET = 1024;

    private Forms() {}

    static List<Decoded> examples() {
        McDisassembler tables = new McDisassembler("aarch64", Decoded.FEATURES);
        Random random = new Random(1);
        Map<String, Decoded> found = new TreeMap<>();
        Set<String> refused = new HashSet<>();
        for (int top = 0; top < 1 << 22; top++) {
            int group = top >> 15 & 15;
            // Outside the data processing in registers, most of these bits are those of an immediate.
            boolean isDense = (group & 5) == 5 || (top >> 14 & 0x3f) == 8;
            int sparseness = (group & 14) == 10 ? 64 : 8;
            if (group < 4 || (!isDense && random.nextInt(sparseness) != 0)) {
                continue;
            }
            int word = top << 10 | register(random) << 5 | register(random);
            String text = tables.read(ByteBuffer.allocate(4)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(word)
                    .array());
            String form = formOf(text);
            if (!text.isEmpty() && !found.containsKey(form) && !refused.contains(form)) {
                Decoded decoded = Decoded.of(word);
                if (decoded.rule.support() == Rules.Support.NONE
                        || (decoded.flow != Semantics.Flow.NEXT && decoded.flow != Semantics.Flow.CONDITIONAL_JUMP)) {
                    refused.add(form);
                } else if (isTestable(decoded) && (random.nextInt(3) == 0 || !text.contains("#") || isDense)) {
                    found.put(form, decoded);
                }
            }
        }
        return List.copyOf(found.values());
    }

    /** Number 31 makes aliases. */
    private static int register(Random random) {
        return random.nextInt(4) == 0 ? 31 : random.nextInt(26);
    }

    /** The text without the numbers of its registers, lanes and immediates. */
    private static String formOf(String text) {
        StringBuilder form = new StringBuilder();
        boolean isNumber = false;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            boolean isOperand = form.indexOf("\t") >= 0;
            isNumber = next == '#' || (isNumber && next != ',' && next != ']');
            boolean countsLanes = i > 1 && (text.charAt(i - 1) == '.' || (text.charAt(i - 2) == '.' && next == '6'));
            if (!isOperand || next == '#' || (!isNumber && (!Character.isDigit(next) || countsLanes))) {
                form.append(next);
            }
        }
        return form.toString();
    }

    private static boolean isTestable(Decoded decoded) {
        Optional<Operand.Memory> memory = memoryOf(decoded);
        if (memory.isEmpty()) {
            return !UNTESTABLE.matcher(decoded.text).find()
                    && (Distance.maskIn(decoded.word) == 0 || decoded.flow != Semantics.Flow.NEXT);
        }
        // What happens if a register has two roles is up to the CPU.
        List<String> named = Pattern.compile("\\b[wxbhsdq](\\d+)\\b")
                .matcher(decoded.text)
                .results()
                .map(each -> each.group(1))
                .toList();
        return !UNTESTABLE.matcher(decoded.text).find()
                && Set.copyOf(named).size() == named.size()
                && !decoded.text.matches(".*zr.*zr.*")
                && memory.get().parts().stream()
                        .noneMatch(part ->
                                part instanceof Operand.Immediate offset && Math.abs(offset.number()) > MOST_OFFSET);
    }

    static Optional<Operand.Memory> memoryOf(Decoded decoded) {
        return decoded.operands.stream()
                .filter(Operand.Memory.class::isInstance)
                .map(Operand.Memory.class::cast)
                .findFirst();
    }
}
