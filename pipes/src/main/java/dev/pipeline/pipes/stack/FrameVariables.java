package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.Inputs;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.ir.ReturningTwice;
import dev.pipeline.pipes.stack.StackUses.Access;
import dev.pipeline.pipes.stack.StackUses.Escape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Puts variables in the place of a stack that no call shares any more. An address that escapes may be moved either way, so
 * one is enough to keep the whole frame one object. Without any, each slot is a local.
 */
final class FrameVariables {
    private static final int MAX_NATURAL_ALIGNMENT = 64;

    private final Callable own;
    private final IrInstruction base;
    private final Architecture architecture;
    private final Variables variables;
    private final IrBuilder builder;
    private final long word;
    private final long returnSlot;

    /** The least offset of an escaping address that is not the frame's. */
    private long firstArgument = 1;

    /** Takes the instruction that stands for the stack pointer on entry. It is dead afterwards. */
    FrameVariables(Callable own, IrInstruction base, Architecture architecture, Variables variables) {
        this.own = own;
        this.base = base;
        this.architecture = architecture;
        this.variables = variables;
        this.builder = base.context().newBuilder();
        this.word = architecture.wordBytes();
        this.returnSlot = architecture.returnAddressBytes();
    }

    void declare(long frameSize, Inputs inputs) {
        StackOffsets offsets = new StackOffsets(base, StackOffsets.Rounding.ALIGNED, architecture);
        StackUses uses = StackUses.of(offsets, own.function().module(), Set.of());
        List<Access> accesses = new ArrayList<>(uses.accesses());
        // Where the frame's end is also the first argument's address, the two lie together and either will do. Readable
        // C parts them.
        if (architecture.isAboveFrame(0)
                && uses.escapes().stream()
                        .anyMatch(
                                escape -> escape.offset() == 0 && !escape.user().is(Opcode.ICMP))
                && inputs.read(
                                Kinds.PROTOTYPE,
                                Addresses.key(
                                        Symbols.entryOf(own.function().name()).orElseThrow()))
                        .roles()
                        .source()
                        .usesArgumentArea()) {
            firstArgument = 0;
        }
        // After a second return, a local would have the value that it had at the first.
        if (!uses.escapes().isEmpty()
                || ReturningTwice.mayBeCalledIn(own.function().module(), inputs)) {
            moveToFrame(uses, frameSize, offsets);
            accesses.removeIf(access -> access.offset() < 0);
        } else if (own.function().module().function(Symbols.EXCEPTION).isPresent()) {
            reserveFrame();
        }
        if (own.passing().pointer()) {
            moveToArguments(uses);
            accesses.removeIf(access -> access.offset() >= returnSlot);
        }
        slots(accesses).forEach(this::moveToLocal);
    }

    /** Every address keeps the low bits that it had, since the code may round it or use it for a vector. */
    static long rounded(long frameSize, int alignment, long returnSlot) {
        return ((frameSize + returnSlot + alignment - 1) & -alignment) - returnSlot;
    }

    /** The alignment of a word asks {@link GuestFrame} for the place right below the stack arguments. */
    private void moveToFrame(StackUses uses, long frameSize, StackOffsets offsets) {
        int alignment = offsets.alignment();
        long size = rounded(frameSize, alignment, returnSlot);
        IrValue frame = variables.declare(
                builder.before(base),
                Variables.Role.FRAME,
                bytes(size),
                own.passing().pointer() && !offsets.isRealigned() ? (int) word : alignment);
        frame.setName("frame");
        IrValue address = variables.addressOf(builder, frame);
        for (Access access : uses.accesses()) {
            if (access.offset() < 0) {
                builder.before(access.instruction());
                access.redirect(variables.pointerInto(builder, frame, size + access.offset()));
            }
        }
        uses.escapes().stream()
                .filter(escape -> escape.offset() < firstArgument)
                .forEach(escape -> redirect(escape, address, size));
    }

    /** The C library runs a thread's clean-ups only in frames that lie below the one where the thread began. The frame holds its own address, so that no pass removes it. */
    private void reserveFrame() {
        IrValue frame = variables.declare(
                builder.before(base),
                Variables.Role.FRAME,
                bytes(2 * word - returnSlot),
                own.passing().pointer() ? (int) word : 2 * (int) word);
        frame.setName("frame");
        builder.store(variables.addressOf(builder, frame), variables.pointerInto(builder, frame, 0))
                .setVolatile(true);
    }

    private void moveToArguments(StackUses uses) {
        for (Access access : uses.accesses()) {
            if (access.offset() >= returnSlot) {
                builder.before(access.instruction());
                access.redirect(builder.toPointer(plus(own.argumentsAddress(), access.offset() - returnSlot)));
            }
        }
        uses.escapes().stream()
                .filter(escape -> escape.offset() >= firstArgument)
                .forEach(escape -> redirect(escape, own.argumentsAddress(), -returnSlot));
    }

    private void redirect(Escape escape, IrValue address, long bias) {
        // A phi takes its inputs before it runs, and the entry block comes before them all.
        builder.before(escape.user().is(Opcode.PHI) ? base : escape.user());
        IrValue moved = plus(address, escape.offset() + bias);
        escape.user()
                .replaceOperand(escape.value(), escape.value().type().isPointer() ? builder.toPointer(moved) : moved);
    }

    /** Groups the accesses that overlap. */
    private static List<List<Access>> slots(List<Access> accesses) {
        accesses.sort(Comparator.comparingLong(Access::offset));
        List<List<Access>> slots = new ArrayList<>();
        long end = Long.MIN_VALUE;
        for (Access access : accesses) {
            if (access.offset() >= end) {
                slots.add(new ArrayList<>());
            }
            slots.get(slots.size() - 1).add(access);
            end = Math.max(end, access.end());
        }
        return slots;
    }

    private void moveToLocal(List<Access> slot) {
        if (slot.stream().noneMatch(Access::isLoad)) {
            slot.forEach(store -> store.instruction().delete());
            return;
        }
        long start = slot.get(0).offset();
        long size = slot.stream().mapToLong(Access::end).max().orElseThrow() - start;
        IrType type = slot.stream()
                .filter(access -> access.size() == size)
                .map(Access::type)
                .findFirst()
                .orElse(bytes(size));
        int alignment = (int) Math.min(MAX_NATURAL_ALIGNMENT, Long.highestOneBit(2 * size - 1));
        IrValue local = variables.declare(builder.before(base), Variables.Role.LOCAL, type, alignment);
        local.setName(
                start < 0
                        ? "local" + -start
                        : start < returnSlot ? "return_address.copy" : "stack" + (start - returnSlot) + ".copy");
        for (Access access : slot) {
            IrInstruction instruction = access.instruction();
            builder.before(instruction);
            if (access.offset() != start) {
                access.redirect(variables.pointerInto(builder, local, access.offset() - start));
                instruction.setVolatile(false).setAlignment(1);
            } else if (access.isLoad()) {
                instruction.replaceWith(variables.read(builder, local, access.type()));
            } else {
                variables.write(builder, local, instruction.operand(0));
                instruction.delete();
            }
        }
    }

    private IrValue plus(IrValue address, long offset) {
        return offset == 0 ? address : builder.add(address, address.type().constant(offset));
    }

    private IrType bytes(long count) {
        return builder.context().integer(Byte.SIZE).arrayOf(count);
    }
}
