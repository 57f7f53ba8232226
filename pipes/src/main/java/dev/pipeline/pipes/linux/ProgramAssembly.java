package dev.pipeline.pipes.linux;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.pipes.arch.Linkable;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes constants.s and program.s: the facts about one program, in the directives that crossings.S defines. */
final class ProgramAssembly {

    /** Those that have nothing to do with host stacks. */
    private static final Set<String> NATURAL_CROSSINGS = Set.of("tls_address", "signal");

    private final StringBuilder text = new StringBuilder();

    private ProgramAssembly() {}

    static String of(Linkable.Glue glue) {
        ProgramAssembly assembly = new ProgramAssembly();
        assembly.crossings(glue);
        assembly.destinations(glue.destinations());
        assembly.handlers(glue.handlers());
        return assembly.text.toString();
    }

    static String constantsOf(Linkable.Glue glue, StateLayout state) {
        ProgramAssembly assembly = new ProgramAssembly();
        state.offsets.forEach((name, offset) -> assembly.line(".set", "state." + name, offset.toString()));
        assembly.constants(glue);
        return assembly.text.toString();
    }

    private void constants(Linkable.Glue glue) {
        line(".set", "PASSING", glue.passing().name());
        line(".set", "BASE", Addresses.hex(glue.base()));
        line(".set", "ENTRY", Addresses.hex(glue.entryPoint()));
        line(".set", "CODE_START", Addresses.hex(glue.code().start()));
        line(".set", "CODE_END", Addresses.hex(glue.code().end()));
        line(".set", "ORIGINAL_TLS_SIZE", Addresses.hex(glue.threadLocals().size()));
        line(".set", "ORIGINAL_TLS_ALIGNMENT", Addresses.hex(glue.threadLocals().alignment()));
        line(".set", "ORIGINAL_TLS_DISTANCE", Addresses.hex(glue.threadLocals().distance()));
        line(".set", "ORIGINAL_TLS_LEADS", flag(glue.threadLocals().leads()));
        line(".set", "IS_LIBRARY", flag(glue.form() == Linkable.Form.LIBRARY));
        line(".set", "HAS_HARNESS", flag(glue.form() == Linkable.Form.HARNESS));
        // The program must ask its C library about the signal, or we could not take the handler away in time.
        line(".set", "WATCHES_TRAPS", flag(glue.form() != Linkable.Form.STATIC_PROGRAM));
        line(
                ".set",
                "CHECKS_JUMPS",
                flag(glue.passing() != ObjectCode.Passing.NATURAL
                        && glue.slots().stream()
                                .anyMatch(slot -> crossingFor(slot).equals("checked_jump"))));
        line(".set", "HASH_FACTOR", Integer.toString(ObjectSymbols.HASH_FACTOR));
        line(".set", "HASH_BITS", Integer.toString(hashBitsFor(glue.destinations())));

        line(".set", "PLT_GOT", Addresses.hex(glue.pltGot()));
        line(".set", "VECTOR_WIDTH", Integer.toString(glue.vectorWidth()));
    }

    private void crossings(Linkable.Glue glue) {
        line(".text");
        // Each of these only jumps, so one rule unwinds them all.
        line(".cfi_startproc");
        glue.slots().forEach(slot -> importOf(slot, glue));
        glue.bindings().forEach(binding -> line("bind", binding.symbol(), Addresses.hex(binding.address())));
        glue.thunks()
                .forEach(entry -> line(
                        "thunk",
                        ObjectSymbols.thunk(entry),
                        Addresses.hex(entry),
                        requireNonNull(glue.destinations().get(entry))));
        for (long entry : glue.patched()) {
            line("forward", ObjectSymbols.thunk(entry), ObjectSymbols.patch(entry));
            line("forward", Symbols.function(entry), ObjectSymbols.patch(entry));
        }
        glue.slots().stream()
                .filter(unused -> !glue.patched().isEmpty())
                .forEach(slot -> line(
                        "forward_import",
                        ObjectSymbols.direct(slot.imported().name()),
                        flag(!slot.imported().slots().isEmpty()),
                        Addresses.hex(slot.address())));
        line(".cfi_endproc");

        glue.lazySlots()
                .forEach((row, slot) ->
                        line("bind_lazily", ObjectSymbols.binder(row), row.toString(), Addresses.hex(slot)));
        line(".macro if_returns_twice label");
        glue.slots().stream()
                .filter(slot -> crossingFor(slot).equals("twice")
                        && !slot.imported().slots().isEmpty())
                .forEach(slot -> line("jump_if_holds", Addresses.hex(slot.address()), "\\label"));
        line(".endm");
    }

    private void importOf(Linkable.Slot slot, Linkable.Glue glue) {
        Import imported = slot.imported();
        if (glue.passing() == ObjectCode.Passing.SEGREGATED
                && imported.definition().isEmpty()
                && LibraryTable.of(imported).has(LibraryFunction.Trait.LEAF)) {
            line("import_leaf", ObjectSymbols.imported(imported.name()), Addresses.hex(slot.address()));
            return;
        }
        boolean isNatural = glue.passing() == ObjectCode.Passing.NATURAL;
        List<String> operands = new ArrayList<>(List.of(
                ObjectSymbols.imported(imported.name()),
                flag(!imported.slots().isEmpty()),
                Addresses.hex(slot.address()),
                "pipeline.call_"
                        + (isNatural && !NATURAL_CROSSINGS.contains(crossingFor(slot)) ? "out" : crossingFor(slot))));
        imported.definition()
                .map(Import.Definition::entry)
                .filter(entry ->
                        glue.destinations().containsKey(entry) && glue.passing() != ObjectCode.Passing.PROGRAM_COUNTER)
                .filter(unused -> imported.signature().equals(Signature.UNKNOWN) && !isNatural)
                .ifPresent(entry -> operands.addAll(List.of(
                        Addresses.hex(entry), requireNonNull(glue.destinations().get(entry)))));
        line("import", operands.toArray(String[]::new));
    }

    private static String crossingFor(Linkable.Slot slot) {
        LibraryFunction known = LibraryTable.of(slot.imported());
        return known.has(LibraryFunction.Trait.RETURNS_TWICE)
                ? "twice"
                : known.valueOf(LibraryFunction.Trait.RUNTIME).orElse("out");
    }

    private void handlers(List<Frame> frames) {
        line("shared", "pipeline_handlers");
        for (Frame frame : frames) {
            Frame.Handlers handlers = frame.handlers().orElseThrow();
            line(
                    "handlers",
                    Addresses.hex(frame.start()),
                    Addresses.hex(frame.end()),
                    Addresses.hex(handlers.table()),
                    Addresses.hex(handlers.personality()),
                    flag(handlers.isIndirect()));
        }
        line("shared", "pipeline_handlers_end");
    }

    private static int hashBitsFor(SortedMap<Long, String> destinations) {
        return 4 + Integer.SIZE - 1 - Integer.numberOfLeadingZeros(Math.max(1, destinations.size()));
    }

    private static String flag(boolean holds) {
        return holds ? "1" : "0";
    }

    /** A hash table that is at most an eighth full, since each collision costs a call a branch that is hard to predict. It has linear probing that runs on past its end and does not wrap. */
    private void destinations(SortedMap<Long, String> destinations) {
        int bits = hashBitsFor(destinations);
        NavigableMap<Integer, Long> rows = new TreeMap<>();
        for (long address : destinations.keySet()) {
            int row = ((int) address * ObjectSymbols.HASH_FACTOR) >>> (Integer.SIZE - bits);
            while (rows.putIfAbsent(row, address) != null) {
                row++;
            }
        }
        line(".section .rodata");
        line(".p2align 4");
        line("shared", ObjectSymbols.HASH_SHIFT);
        line(".long", Integer.toString(Integer.SIZE - bits));
        line(".p2align 4");
        line("shared", ObjectSymbols.DESTINATIONS);
        int end = Math.max(1 << bits, rows.isEmpty() ? 0 : rows.lastKey() + 2);
        for (int row = 0; row < end; row++) {
            Long address = rows.get(row);
            if (address == null) {
                line("no_destination");
            } else {
                line("destination", Addresses.hex(address), requireNonNull(destinations.get(address)));
            }
        }
    }

    private void line(String directive, String... operands) {
        text.append(directive).append(' ').append(String.join(", ", operands)).append('\n');
    }
}
