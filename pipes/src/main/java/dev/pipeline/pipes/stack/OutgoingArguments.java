package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import dev.pipeline.pipes.stack.StackUses.Access;
import dev.pipeline.pipes.stack.StackUses.Escape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Bounds the stack arguments of a call whose callee does not. They are the written words from the stack pointer up, as far as
 * the first that the function keeps for itself. Too many cost a copy; too few would lose an argument.
 */
final class OutgoingArguments {
    /** Padding and undefined members leave words unwritten between arguments. */
    private static final long MAX_GAP = 64;
    /** Compilers copy more than this with a call or a string instruction, never with a loop. */
    private static final long SMALL_COPY = 256;

    private record Fill(IrBlock block, long offset, long size) {}

    private final long word;

    /** In some convention the callee owns this much below its stack arguments, which the caller never touches. */
    private final long homeArea;

    private final Set<Long> written = new HashSet<>();
    private final Set<Long> kept = new HashSet<>();
    private final Set<Long> touched = new HashSet<>();
    private final long lowestEscape;
    private final Map<IrBlock, Set<Long>> pushed = new HashMap<>();
    private final List<Fill> largeFills = new ArrayList<>();

    OutgoingArguments(IrFunction function, StackUses uses, Set<IrInstruction> guestCalls, Architecture architecture) {
        word = architecture.wordBytes();
        homeArea = architecture.conventions().stream()
                .mapToLong(CallingConvention::homeArea)
                .max()
                .orElse(0);
        lowestEscape = uses.escapes().stream().mapToLong(Escape::offset).min().orElse(0);
        uses.accesses().stream()
                .filter(access -> !access.pushesReturnAddress())
                .forEach(access -> access.words(word).forEach(touched::add));
        Map<IrInstruction, Access> accesses = new HashMap<>();
        uses.accesses().forEach(access -> accesses.put(access.instruction(), access));
        for (IrBlock block : function.blocks()) {
            Set<Long> fresh = new HashSet<>();
            for (IrInstruction instruction : block.instructions()) {
                Access access = accesses.get(instruction);
                if (guestCalls.contains(instruction)) {
                    fresh.clear();
                } else if (access != null && !access.pushesReturnAddress() && !access.savesRegister()) {
                    note(access, block, fresh);
                }
            }
        }
        for (Escape escape : uses.escapes()) {
            noteFill(escape, guestCalls);
        }
    }

    /** Takes the offset of the first stack argument. */
    long bytesAt(IrInstruction call, long start) {
        Set<Long> pushedHere = pushed.getOrDefault(call.block(), Set.of());
        long end = hasHomeArea(start) ? start + homeArea : start;
        for (long at = end; at < 0 && at - end <= (end == start && at >= lowestEscape ? word : MAX_GAP); at += word) {
            if (pushedHere.contains(at) || (written.contains(at) && !kept.contains(at))) {
                end = at + word;
            } else if (kept.contains(at)) {
                break;
            }
            for (Fill fill : largeFills) {
                if (fill.offset() == at && fill.block().equals(call.block())) {
                    end = Math.max(end, Math.min(0, wordOf(at + fill.size() + word - 1)));
                    at = end - word;
                }
            }
        }
        return end - start;
    }

    private boolean hasHomeArea(long start) {
        return start + homeArea <= Math.min(0, lowestEscape)
                && LongStream.range(0, homeArea / word).noneMatch(index -> touched.contains(start + index * word));
    }

    private void note(Access access, IrBlock block, Set<Long> fresh) {
        for (long at : access.words(word).toArray()) {
            if (!access.isLoad()) {
                written.add(at);
                fresh.add(at);
                if (!access.instruction().isVolatile()) {
                    pushed.computeIfAbsent(block, unused -> new HashSet<>()).add(at);
                }
            } else if (!fresh.contains(at) && access.instruction().isVolatile()) {
                // A pop is no sign of this: compilers drop arguments with it.
                kept.add(at);
            }
        }
    }

    /** A struct that is passed by value is copied to its place by a loop, a library call or a helper. */
    private void noteFill(Escape escape, Set<IrInstruction> guestCalls) {
        IrInstruction user = escape.user();
        long size = 0;
        if (escape.isIndexed() && isStoredThrough(user)) {
            size = SMALL_COPY;
        } else if (GuestCalls.importCalledBy(user)
                .filter(name -> LibraryTable.named(name).has(LibraryFunction.Trait.FILLS))
                .isPresent()) {
            size = user.operand(0).equals(escape.value())
                    ? user.operand(2).asLong().orElse(0)
                    : 0;
        } else if (user.is(Opcode.CALL) && !guestCalls.contains(user)) {
            size = word
                    * user.arguments().stream()
                            .mapToLong(each -> each.asLong().orElse(0))
                            .reduce(0, Math::max);
        }
        if (size > SMALL_COPY) {
            largeFills.add(new Fill(user.block(), wordOf(escape.offset()), size));
        } else {
            for (long at = wordOf(escape.offset()); at < escape.offset() + size; at += word) {
                written.add(at);
            }
        }
    }

    /** Whether a loaded value is stored at an address, as in a loop that copies. */
    private static boolean isStoredThrough(IrInstruction address) {
        return address.usingInstructions().stream()
                .filter(pointer -> pointer.is(Opcode.INT_TO_PTR))
                .flatMap(pointer -> pointer.usingInstructions().stream())
                .filter(user -> user.is(Opcode.STORE))
                .flatMap(store -> store.operand(0).asInstruction().stream())
                .anyMatch(stored -> stored.is(Opcode.LOAD) && stored.type().bits() >= Long.SIZE);
    }

    private long wordOf(long offset) {
        return offset & -word;
    }
}
