package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.StackLayout;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.stack.StackUses.Access;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Rewrites calls that pass the stack pointer into calls that pass the stack arguments. */
final class CallSites {
    /** Beyond this, a call's stack arguments are copied in one piece. */
    private static final long MAX_BYTES_BY_WORD = 256;

    private final FunctionStack frame;
    private final StackLayout layout;
    private final Callable own;
    private final Variables variables;
    private final IrBuilder builder;
    private final long word;
    private final long returnSlot;
    private final Map<IrInstruction, Access> accesses = new HashMap<>();
    private final Set<Long> loadedWords = new HashSet<>();
    /** The words that some store starts inside of. */
    private final Set<Long> splitWords = new HashSet<>();

    private final Set<IrInstruction> spent = new LinkedHashSet<>();

    CallSites(
            FunctionStack frame,
            StackLayout layout,
            Callable own,
            Variables variables,
            IrBuilder builder,
            Architecture architecture) {
        this.frame = frame;
        this.layout = layout;
        this.own = own;
        this.variables = variables;
        this.builder = builder;
        this.word = architecture.wordBytes();
        this.returnSlot = architecture.returnAddressBytes();
        Set<Long> saves = frame.uses.accesses().stream()
                .filter(Access::savesRegister)
                .map(Access::offset)
                .collect(Collectors.toSet());
        for (Access access : frame.uses.accesses()) {
            accesses.put(access.instruction(), access);
            if (access.isLoad()
                    && saves.contains(access.offset())
                    && !access.instruction().isUsed()) {
                spent.add(access.instruction());
            } else if (access.isLoad()) {
                access.words(word).forEach(loadedWords::add);
            } else if (access.pushesReturnAddress() || access.savesRegister()) {
                spent.add(access.instruction());
            } else if (access.offset() % word != 0) {
                splitWords.add(access.offset() & -word);
            }
        }
    }

    /** For a caller whose stack becomes variables. */
    void rewrite(IrInstruction call, Callable callee) {
        IrValue top = GuestCalls.stackPointerAt(call);
        long offset = frame.offsets.of(top).orElseThrow();
        Map<Long, List<Access>> stores = storesBefore(call);
        StackPassing passing = callee.passing();
        List<IrValue> added = new ArrayList<>();
        IrInstruction.Tail tail = call.tail();
        builder.before(call);
        if (passing.returnAddress()) {
            added.add(wordAt(offset, stores));
        }
        for (int i = 0; i < passing.words(); i++) {
            added.add(argumentAt(offset + returnSlot + i * word, stores));
        }
        long bytes = layout.outgoing().getOrDefault(call.address(), 0L);
        if (passing.pointer() && offset == 0 && own.passing().pointer()) {
            added.addAll(List.of(own.argumentsAddress(), own.argumentsSize()));
        } else if (passing.pointer()
                && bytes == 0
                && Symbols.entryOf(callee.function().name()).isEmpty()) {
            added.addAll(List.of(constant(0), constant(0)));
        } else if (passing.pointer() && frame.startsFrame(offset, layout.frameSize())) {
            // The arguments stay where the original had them, so the callee finds all even if the size is too small.
            added.addAll(List.of(builder.add(frame.offsets.base(), constant(offset + returnSlot)), constant(bytes)));
        } else if (passing.pointer()) {
            // A lifted callee needs an address even so: it may read variable arguments that it never got.
            added.addAll(List.of(gather(call, offset + returnSlot, bytes, stores), constant(bytes)));
            tail = IrInstruction.Tail.NONE;
        }
        replace(call, callee, added).setTail(tail);
    }

    /** For a caller that keeps its explicit stack. It has to put the top back, so none of its calls is a tail call. */
    void rewriteOnGuestStack(IrInstruction call, Callable callee, IrGlobal top) {
        IrValue arguments = builder.before(call).add(GuestCalls.stackPointerAt(call), constant(returnSlot));
        List<IrValue> added = fetched(callee.passing(), arguments, constant(0));
        // A callee that gets no address may take the stack to be aligned, as the convention has it and the entry point
        // does not.
        boolean staysPut = callee.passing().pointer()
                || Symbols.entryOf(callee.function().name()).isEmpty();
        builder.store(
                builder.sub(staysPut ? arguments : builder.and(arguments, constant(-2 * word)), constant(returnSlot)),
                top);
        replace(call, callee, added);
    }

    void rewriteInAdapter(IrInstruction call, Callable callee, Callable adapter) {
        builder.before(call);
        IrInstruction.Tail tail = call.tail();
        replace(call, callee, fetched(callee.passing(), adapter.argumentsAddress(), adapter.argumentsSize()))
                .setTail(tail);
    }

    /** Deletes the saves and restores of registers, and the stores of return addresses and of what became arguments. */
    void deleteSpentStores() {
        spent.forEach(IrInstruction::delete);
    }

    private List<IrValue> fetched(StackPassing passing, IrValue arguments, IrValue size) {
        List<IrValue> added = new ArrayList<>();
        for (int i = passing.returnAddress() ? -1 : 0; i < passing.words(); i++) {
            added.add(load(arguments, i * word));
        }
        if (passing.pointer()) {
            added.addAll(List.of(arguments, size));
        }
        return added;
    }

    private IrValue gather(IrInstruction call, long start, long bytes, Map<Long, List<Access>> stores) {
        IrType type = builder.context().integer(Byte.SIZE).arrayOf(bytes);
        builder.before(own.function().entryBlock().first());
        IrValue area = variables.declare(builder, Variables.Role.CALL_ARGUMENTS, type, bytes > 16 ? 64 : 16);
        builder.before(call);
        if (bytes > MAX_BYTES_BY_WORD) {
            IrValue from = builder.toPointer(builder.add(frame.offsets.base(), constant(start)));
            GuestStack.copy(
                    builder, own.function().module(), variables.pointerInto(builder, area, 0), from, constant(bytes));
        } else {
            for (long at = 0; at < bytes; at += word) {
                builder.store(wordAt(start + at, stores), variables.pointerInto(builder, area, at));
            }
        }
        return variables.addressOf(builder, area);
    }

    /** A word that the callee is known to take, so the store that made it has no other reader. */
    private IrValue argumentAt(long offset, Map<Long, List<Access>> stores) {
        if (!loadedWords.contains(offset)) {
            soleStore(offset, stores).ifPresent(store -> spent.add(store.instruction()));
        }
        return wordAt(offset, stores);
    }

    private IrValue wordAt(long offset, Map<Long, List<Access>> stores) {
        Optional<Access> store = soleStore(offset, stores);
        if (store.isPresent()) {
            IrValue value = store.get().instruction().operand(0);
            IrValue bits = builder.bitCast(
                    value, builder.context().integer(value.type().bits()));
            return builder.resize(bits, frame.offsets.base().type());
        }
        boolean beyond =
                !own.passing().pointer() && offset >= returnSlot + own.passing().words() * word;
        boolean unknownReturnAddress =
                offset == 0 && returnSlot > 0 && !own.passing().returnAddress();
        return beyond || unknownReturnAddress ? constant(0) : load(frame.offsets.base(), offset);
    }

    /** The one store that gives a word its value. A narrow one is an argument of its own, unless the word has more. */
    private Optional<Access> soleStore(long offset, Map<Long, List<Access>> stores) {
        List<Access> there = stores.getOrDefault(offset, List.of());
        return there.stream()
                .findFirst()
                .filter(store -> store.offset() == offset && !store.type().isPointer())
                .filter(store -> store.size() == word
                        || (store.size() < word && there.size() == 1 && !splitWords.contains(offset)));
    }

    /** By word, the stores between the previous call and this one, the last first. */
    private Map<Long, List<Access>> storesBefore(IrInstruction call) {
        Map<Long, List<Access>> stores = new HashMap<>();
        Optional<IrInstruction> at = call.previous();
        while (at.isPresent() && !at.get().is(Opcode.CALL)) {
            Access access = accesses.get(at.get());
            if (access != null && !access.isLoad()) {
                access.words(word)
                        .forEach(each -> stores.computeIfAbsent(each, unused -> new ArrayList<>())
                                .add(access));
            }
            at = at.get().previous();
        }
        return stores;
    }

    private IrValue load(IrValue address, long offset) {
        return builder.load(address.type(), builder.toPointer(builder.add(address, constant(offset))));
    }

    private IrInstruction replace(IrInstruction call, Callable callee, List<IrValue> added) {
        List<IrValue> arguments = new ArrayList<>(call.arguments().subList(0, callee.registers()));
        arguments.addAll(added);
        IrInstruction replacement = builder.call(callee.function(), arguments);
        call.replaceWith(replacement);
        return replacement;
    }

    private IrValue constant(long value) {
        return frame.offsets.base().type().constant(value);
    }
}
