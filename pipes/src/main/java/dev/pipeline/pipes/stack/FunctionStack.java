package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.containers.model.StackLayout;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.stack.StackUses.Access;
import java.util.Optional;
import java.util.Set;

/** One function's stack, as its IR shows it once the stack pointer is promoted. */
final class FunctionStack {
    private final IrFunction function;
    private final Architecture architecture;
    private final long returnSlot;
    final Set<IrInstruction> calls;
    final StackOffsets offsets;
    final StackUses uses;

    FunctionStack(IrFunction function, Architecture architecture) {
        this.function = function;
        this.architecture = architecture;
        returnSlot = architecture.returnAddressBytes();
        calls = GuestCalls.in(function);
        offsets = new StackOffsets(GuestCalls.stackPointerOf(function), StackOffsets.Rounding.ALIGNED, architecture);
        uses = StackUses.of(offsets, function.module(), calls);
    }

    /** The bytes below the return address that the function may touch. */
    long size() {
        long lowest = 0;
        for (Access access : uses.accesses()) {
            lowest = access.pushesReturnAddress() ? lowest : Math.min(lowest, access.offset());
        }
        long bottom = -depth().orElse(0L);
        boolean leaf = calls.stream().allMatch(GuestCalls::isTail);
        // A call's return address is no part of the frame.
        boolean callsAtBottom =
                calls.stream().map(GuestCalls::stackPointerAt).map(offsets::of).anyMatch(Optional.of(bottom)::equals);
        if (!uses.escapes().isEmpty()) {
            lowest = Math.min(
                    lowest,
                    leaf ? bottom - architecture.convention().redZone() : callsAtBottom ? bottom + returnSlot : bottom);
        }
        for (IrInstruction call : calls) {
            lowest =
                    Math.min(lowest, offsets.of(GuestCalls.stackPointerAt(call)).orElse(0L) + returnSlot);
        }
        return -lowest;
    }

    /** Whether the frame will be one object that starts right above this stack pointer, as a call's stack arguments do. */
    boolean startsFrame(long top, long size) {
        return !uses.escapes().isEmpty()
                && top + returnSlot == -FrameVariables.rounded(size, offsets.alignment(), returnSlot);
    }

    /** Why the frame and the stack arguments cannot become objects of their own, if so. */
    Optional<String> obstacle(StackArguments incoming) {
        if (incoming.exposed()) {
            return Optional.of("other code looks at its frame");
        }
        if (depth().isEmpty()
                || calls.stream()
                        .map(GuestCalls::stackPointerAt)
                        .map(offsets::of)
                        .anyMatch(Optional::isEmpty)) {
            return Optional.of("its stack height is not constant");
        }
        if (size() >= StackLayout.MAX_FRAME_SIZE) {
            return Optional.of("its frame has 10 MiB or more");
        }
        for (Access access : uses.accesses()) {
            if (access.offset() < returnSlot
                    && access.end() > 0
                    && !(access.isLoad()
                            && access.offset() == 0
                            && access.size() <= returnSlot
                            && incoming.readsReturnAddress())) {
                return Optional.of("it works on its return address");
            }
            if (access.end()
                            > returnSlot
                                    + Math.max(
                                            incoming.bytes(),
                                            architecture.convention().homeArea())
                    && !incoming.unbounded()) {
                return Optional.of("it reads more stack arguments than its prototype has");
            }
        }
        return mixesFrameAndArguments(incoming)
                ? Optional.of("an address that it computes may lie in its frame or among its stack arguments")
                : Optional.empty();
    }

    /**
     * An address may stray from its object, as a loop's limit or an array's biased base does. That is harmless where the frame
     * lies right below the arguments, as the original's did, which a realigned one cannot.
     */
    private boolean mixesFrameAndArguments(StackArguments incoming) {
        boolean inPlace = StackPassing.usesPointer(incoming);
        return uses.escapes().stream()
                // Without a return address, the start of the arguments is the frame's end too.
                .anyMatch(escape -> inPlace
                        ? offsets.isRealigned() && (escape.offset() == 0 || !architecture.isAboveFrame(escape.offset()))
                        : architecture.isAboveFrame(escape.offset()));
    }

    private Optional<Long> depth() {
        return function.attributes().get(LiftedIr.STACK_DEPTH).map(Long::valueOf);
    }
}
