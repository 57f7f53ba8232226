package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.pipes.arch.Architecture;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BinaryOperator;

/** The values of a function that are its entry stack pointer plus a constant. */
final class StackOffsets {
    private static final int USUAL_ALIGNMENT = 16;
    private static final int MAX_ALIGNMENT = 4096;

    /** What to make of a stack address whose low bits are cleared. */
    enum Rounding {
        /** The stack is where it is, so the result has no constant offset. */
        UNKNOWN,
        /** We place the frame, and can align the caller's stack pointer as well as any rounding asks. */
        ALIGNED
    }

    private final IrValue base;
    private final Rounding rounding;
    private final long returnAddressBytes;
    private final Map<IrValue, Long> offsets = new LinkedHashMap<>();
    private final Set<IrValue> varying = new HashSet<>();
    private int alignment = USUAL_ALIGNMENT;

    StackOffsets(IrValue base, Rounding rounding, Architecture architecture) {
        this.base = base;
        this.rounding = rounding;
        this.returnAddressBytes = architecture.returnAddressBytes();
        offsets.put(base, 0L);
        Deque<IrInstruction> work = new ArrayDeque<>(base.usingInstructions());
        // A phi is hopeful about inputs that the search has not reached, until it turns out that it never will.
        while (!work.isEmpty()) {
            while (!work.isEmpty()) {
                visit(work.poll(), work);
            }
            for (IrValue value : List.copyOf(offsets.keySet())) {
                value.asInstruction()
                        .filter(merge -> !offsets.keySet().containsAll(mergedBy(merge)))
                        .ifPresent(merge -> giveUp(merge, work));
            }
        }
    }

    IrValue base() {
        return base;
    }

    Optional<Long> of(IrValue value) {
        return Optional.ofNullable(offsets.get(value));
    }

    /** In an order that depends on the IR alone. */
    Map<IrValue, Long> all() {
        return Collections.unmodifiableMap(offsets);
    }

    boolean isRealigned() {
        return alignment > USUAL_ALIGNMENT;
    }

    /** What the stack pointer must be a multiple of before the call, for the offsets to hold. */
    int alignment() {
        return alignment;
    }

    private void visit(IrInstruction instruction, Deque<IrInstruction> work) {
        if (varying.contains(instruction)) {
            return;
        }
        Optional<Long> offset = evaluate(instruction);
        Long known = offsets.get(instruction);
        if (known == null && offset.isPresent()) {
            offsets.put(instruction, offset.get());
            work.addAll(instruction.usingInstructions());
        } else if (known != null && !offset.equals(Optional.of(known))) {
            giveUp(instruction, work);
        }
    }

    private void giveUp(IrInstruction instruction, Deque<IrInstruction> work) {
        offsets.remove(instruction);
        varying.add(instruction);
        work.addAll(instruction.usingInstructions());
    }

    private Optional<Long> evaluate(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case ADD -> withConstant(instruction, 0, Long::sum).or(() -> withConstant(instruction, 1, Long::sum));
            case SUB -> withConstant(instruction, 0, (offset, constant) -> offset - constant);
            case AND -> rounding == Rounding.ALIGNED ? rounded(instruction) : Optional.empty();
            case PHI, SELECT -> {
                List<IrValue> inputs = mergedBy(instruction);
                List<Long> known = inputs.stream()
                        .flatMap(input -> of(input).stream())
                        .distinct()
                        .toList();
                yield known.size() == 1 && inputs.stream().noneMatch(varying::contains)
                        ? Optional.of(known.get(0))
                        : Optional.empty();
            }
            default -> Optional.empty();
        };
    }

    private Optional<Long> withConstant(IrInstruction instruction, int side, BinaryOperator<Long> operation) {
        OptionalLong constant = instruction.operand(1 - side).asLong();
        return constant.isPresent()
                ? of(instruction.operand(side)).map(offset -> operation.apply(offset, constant.getAsLong()))
                : Optional.empty();
    }

    /** Only the frame is ours to place: the stack arguments lie where the caller put them. */
    private Optional<Long> rounded(IrInstruction and) {
        long unit = -and.operand(1).asLong().orElse(0);
        // A write of the low byte of a register keeps the rest of whatever that held, and is no rounding.
        boolean isMerge =
                unit == 1 << Byte.SIZE && and.usingInstructions().stream().allMatch(user -> user.is(Opcode.OR));
        if (Long.bitCount(unit) != 1 || unit < 0 || unit > MAX_ALIGNMENT || isMerge) {
            return Optional.empty();
        }
        return of(and.operand(0)).filter(offset -> offset <= 0).map(offset -> {
            alignment = Math.max(alignment, (int) unit);
            return ((offset - returnAddressBytes) & -unit) + returnAddressBytes;
        });
    }

    private static List<IrValue> mergedBy(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case PHI -> instruction.operands();
            case SELECT -> instruction.operands().subList(1, 3);
            default -> List.of();
        };
    }
}
