package dev.pipeline.pipes.flow;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.Outline;
import dev.pipeline.containers.model.Outlines;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.flow.program.AddressSet;
import dev.pipeline.pipes.flow.program.Extents;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds a program's functions, which of them return, and where their jumps lead. The three depend on each other, so they are
 * one fixed point: recursive descent starts from the entries that are certain, and goes on past a call only once the callee is
 * seen to return (Meng and Miller, "Binary code is not easy", 2016). Pointers and gaps then suggest more entries, until none is left.
 */
final class Discovery {
    private final Image image;
    private final UserModel user;
    private final Consumer<Diagnostic> report;
    private final Program program;
    private final Search search;

    /** Every code address that something other than a direct call or jump names. */
    private final AddressSet pointedTo;

    /** The same for words that are not aligned, which are too often chance to give a function. */
    private final AddressSet looselyPointedTo;

    /** By their places, the words of data that point into the code. */
    private final SortedMap<Long, Long> codePointers = new TreeMap<>();

    private Discovery(Image image, Architecture architecture, UserModel user, Consumer<Diagnostic> report) {
        this.image = image;
        this.user = user;
        this.report = report;
        program = new Program(image, architecture, user);
        search = new Search(program);
        pointedTo = program.memory.newCodeSet();
        looselyPointedTo = program.memory.newCodeSet();
    }

    /** The model without the user's names and prototypes. A function with no symbol has an empty name. */
    /** @param model its names are the bare symbols */
    record Found(Model model, Outlines outlines) {}

    static Found run(
            Image image,
            Architecture architecture,
            UserModel user,
            List<Long> moreEntries,
            Consumer<Diagnostic> report) {
        Discovery discovery = new Discovery(image, architecture, user, report);
        discovery.findDataPointers();
        discovery.seed();
        moreEntries.forEach(discovery.search::confirm);
        discovery.grow();
        CrossingFlags.solve(discovery.program, discovery.search.bodies(), discovery.pointedTo);
        return discovery.found();
    }

    private void findDataPointers() {
        program.linkage.relocatedPointers().forEach(this::addDataPointer);
        if (program.isPositionIndependent()) {
            return;
        }
        for (Range range : program.memory.ranges()) {
            long at = range.start();
            boolean isCode = program.memory.isCode(at);
            while (at + Long.BYTES <= range.end()) {
                Extents.Extent extent = isCode ? program.extents.at(at) : null;
                long end = extent != null
                        ? at
                        : Math.min(range.end(), isCode ? program.extents.nextStart(at) : range.end());
                scanWords(at, end);
                at = extent != null ? extent.range().end() : end;
            }
        }
    }

    private void scanWords(long start, long end) {
        List<Range> code = program.memory.layout().code();
        if (code.isEmpty()) {
            return;
        }
        long lowest = code.get(0).start();
        long highest = code.get(code.size() - 1).end();
        byte[] bytes = image.bytesAt(start, (int) (end - start));
        long word = 0;
        for (int i = 0; i < bytes.length; i++) {
            word = word >>> Byte.SIZE | (long) bytes[i] << (Long.SIZE - Byte.SIZE);
            long wordStart = start + i + 1 - Long.BYTES;
            if (word >= lowest && word < highest && wordStart >= start) {
                if (wordStart % Long.BYTES == 0) {
                    addDataPointer(wordStart, program.linkage.pointerAt(wordStart));
                } else {
                    looselyPointedTo.add(word);
                }
            }
        }
    }

    private void addDataPointer(long place, long address) {
        if (program.memory.isCode(address)) {
            codePointers.put(place, address);
        }
        program.dataPointers.add(address);
        pointedTo.add(address);
    }

    private void seed() {
        if (entryPoint() != 0) {
            addRoot(entryPoint(), "the entry point");
        }
        user.extraCodeAddresses().forEach(address -> addRoot(address, "an extra code address"));
        user.functions().forEach(function -> search.confirm(function.entry()));
        image.roots().forEach(root -> addRoot(root.address(), root.what()));
        program.linkage.resolvers().forEach(address -> addRoot(address, "a resolver"));
        for (Symbol symbol : image.dynamicSymbols()) {
            if (symbol.isDefined() && symbol.isFunction()) {
                addRoot(symbol.value(), "the symbol " + symbol.name());
            } else if (symbol.isDefined() && symbol.type() == Symbol.Type.NONE) {
                pointedTo.add(symbol.value());
            }
        }
        for (Symbol symbol : program.symbols.all()) {
            if (!program.symbols.isColdPart(symbol.value())) {
                search.confirm(symbol.value());
            }
        }
        for (Extents.Extent extent : program.extents.all()) {
            long start = extent.range().start();
            if (!extent.isPart() && !program.linkage.isStub(start)) {
                search.propose(start);
            }
        }
    }

    private long entryPoint() {
        return user.entryPoint().orElse(image.entry());
    }

    private void addRoot(long address, String what) {
        if (program.memory.isCode(address)) {
            pointedTo.add(address);
            search.confirm(address);
        } else {
            report.accept(Diagnostic.warning(
                    "not-code",
                    address,
                    what + " is not in the file-backed part of an executable segment; it is skipped"));
        }
    }

    private void grow() {
        Guesses guesses = new Guesses(program, search);
        settle();
        ColdParts.dissolve(program, search);
        do {
            settle();
        } while (guesses.findMore(pointedTo, callable(), text()));
        guesses.retract(pointedTo);
        settle();
    }

    private void settle() {
        search.settle();
        for (Body body : search.bodies().values()) {
            body.pointers.forEach(pointedTo::add);
            body.loosePointers.forEach(looselyPointedTo::add);
        }
    }

    /** Where a pointer may name a function. Some linkers put constants in the executable segment, and those may decode. */
    private List<Range> callable() {
        if (!image.codeSections().isEmpty()) {
            return image.codeSections();
        }
        return image.mixesCodeAndData() ? text() : program.memory.layout().code();
    }

    /** Where code is. Without sections, a segment may hold data too, so only what lies between functions counts. */
    private List<Range> text() {
        List<Range> text = new ArrayList<>(image.codeSections());
        text.removeAll(image.stubSections());
        if (text.isEmpty() && !search.bodies().isEmpty()) {
            for (Range code : program.memory.layout().code()) {
                text.add(new Range(program.entries.next(code.start()), program.entries.previous(code.end() - 1)));
            }
        }
        return text;
    }

    private Found found() {
        OwnImports own = new OwnImports(program, search.bodies(), pointedTo);
        Map<Long, String> roles = StartUpNames.in(program, image, search.bodies());
        codePointers.values().retainAll(search.bodies().keySet());
        Map<Long, Long> columns = Columns.in(codePointers);
        Set<Long> called = new HashSet<>();
        Set<String> calledImports = new HashSet<>();
        for (Body body : search.bodies().values()) {
            Stream.concat(body.called.stream(), body.tailCalled.stream())
                    .filter(callee -> callee != body.entry)
                    .forEach(called::add);
            calledImports.addAll(body.imports);
        }
        NavigableMap<Long, ModelFunction> functions = new TreeMap<>();
        NavigableMap<Long, Outline> outlines = new TreeMap<>();
        for (Body body : search.bodies().values()) {
            long entry = body.entry;
            boolean pointed =
                    pointedTo.contains(entry) || looselyPointedTo.contains(entry) || own.calledNatively.contains(entry);
            String name = program.symbols.nameAt(entry).orElse(roles.getOrDefault(entry, ""));
            functions.put(
                    entry,
                    new ModelFunction(
                            entry,
                            name,
                            body.size(),
                            program.noreturn.contains(entry),
                            pointed || !called.contains(entry),
                            pointed,
                            columns.getOrDefault(entry, 0L),
                            Signature.UNKNOWN));
            outlines.put(entry, body.outline);
        }
        NavigableMap<String, Import> imports = new TreeMap<>(own.imports);
        program.linkage
                .imports(calledImports)
                .forEach((name, slots) -> imports.put(
                        name,
                        new Import(
                                name,
                                slots,
                                program.linkage.isStandard(name),
                                program.isNoreturn(new Callee.Imported(name)),
                                Signature.UNKNOWN,
                                Optional.empty())));
        Model model = new Model(
                program.memory.layout().with(floatEnvironment(imports.values())),
                entryPoint(),
                functions,
                imports,
                Declarations.NONE,
                Map.of(),
                Collections.emptyNavigableMap());
        return new Found(model, new Outlines(outlines));
    }

    private Layout.FloatEnvironment floatEnvironment(Collection<Import> imports) {
        if (search.bodies().values().stream().anyMatch(body -> body.usesFloatEnvironment)
                || imports.stream()
                        .anyMatch(each -> LibraryTable.of(each).has(LibraryFunction.Trait.USES_FLOAT_ENVIRONMENT))) {
            return Layout.FloatEnvironment.USED;
        }
        return image.isLibrary()
                        || imports.stream()
                                .anyMatch(each ->
                                        (!each.standard() && each.definition().isEmpty())
                                                || LibraryTable.of(each).has(LibraryFunction.Trait.FINDS_CODE))
                ? Layout.FloatEnvironment.SHARED
                : Layout.FloatEnvironment.UNTOUCHED;
    }
}
