package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Callee.Trait;
import dev.pipeline.pipes.c.program.SourceSignature.Tail;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Declares the functions of libraries in readable C, as their headers do. */
public final class SourceImports {
    private static final Pattern CHECKED = Pattern.compile("__(\\w+)_chk");

    private final Program program;
    private final CallingConvention convention;

    public SourceImports(Program program) {
        this.program = program;
        convention = program.architecture().convention();
    }

    /** A function of the C library that the source may have called, whether or not the program has a slot for it. */
    public Callee.Routine standard(String name) {
        return (program.importOf(name)
                                .filter(each -> each.standard() && !each.slots().isEmpty())
                                .isPresent()
                        ? of(name)
                        : unimported(name).orElseThrow())
                .routine();
    }

    /** A call through a pointer. */
    public SourceSignature indirect() {
        return unknown("", Set.of(Trait.INDIRECT), List.of());
    }

    public SourceSignature of(String name) {
        return of(name, false);
    }

    /** With {@code keepsChecks}, a checked form such as {@code __printf_chk} stays what it is. */
    public SourceSignature of(String name, boolean keepsChecks) {
        Matcher checked = CHECKED.matcher(name);
        Optional<Declared> declared = program.ask(Model.DECLARED_IMPORT, name);
        if (!keepsChecks
                && declared.isPresent()
                && checked.matches()
                && program.libraryTypes().declarationOf(checked.group(1)).isPresent()) {
            SourceSignature plain = unchecked(checked.group(1), declared.get());
            program.mentionImport(plain.routine().name(), name);
            return plain;
        }
        Import imported = program.importOf(name).orElseThrow();
        LibraryFunction known = LibraryTable.of(imported);
        Set<Trait> traits = traitsOf(known, imported.noreturn());
        String shown = declared.map(Declared::name)
                .map(each -> each.replaceFirst("^__isoc\\d+_", ""))
                .filter(each -> imported.standard()
                        && !each.contains("@")
                        && program.importOf(each).isEmpty())
                .orElse(name);
        shown = program.shown(shown);
        String identifier = Identifiers.isFree(shown, Flavor.READABLE) ? shown : Identifiers.ofImport(name);
        program.mentionImport(identifier, name);
        String link = " SYMBOL(\"" + ObjectSymbols.imported(name) + "\")"
                + (traits.contains(Trait.RETURNS_TWICE) ? " RETURNS_TWICE" : "");
        return declared.or(() -> described(imported))
                .map(each -> declared(
                        identifier, each, imported.standard() && !each.isStated() ? name : "", link, traits, known))
                .orElseGet(() -> unknown(
                        identifier,
                        traits,
                        List.of(new CFunction.Declaration(
                                CFunction.Section.IMPORTS,
                                (imported.noreturn() ? "NORETURN " : "") + "long " + identifier + "()" + link + ";"))));
    }

    private static Set<Trait> traitsOf(LibraryFunction known, boolean noreturn) {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (noreturn) {
            traits.add(Trait.NORETURN);
        }
        if (known.has(LibraryFunction.Trait.RETURNS_TWICE)) {
            traits.add(Trait.RETURNS_TWICE);
        }
        if (known.has(LibraryFunction.Trait.WRITES_NOTHING)) {
            traits.add(Trait.WRITES_NOTHING);
        }
        return traits;
    }

    /** From the registers that the model file or the table of library functions gives it. */
    private Optional<Declared> described(Import imported) {
        Prototype prototype = convention.prototypeOf(imported);
        if ((imported.signature().arguments().isEmpty()
                        && LibraryTable.of(imported).type().isEmpty())
                || prototype.returns().size() > 2) {
            return Optional.empty();
        }
        boolean isVariadic = prototype.arguments().contains(convention.vectorCount())
                || (imported.signature().arguments().isEmpty()
                        && LibraryTable.of(imported).type().orElseThrow().isVariadic());
        List<String> named = LibraryTable.of(imported)
                .type()
                .filter(unused -> isVariadic)
                .map(convention::namedArguments)
                .orElse(prototype.arguments());
        List<CType> parameters = new ArrayList<>(convention.withoutGaps(named).stream()
                .filter(each -> !each.equals(convention.vectorCount()))
                .map(this::typeIn)
                .toList());
        parameters.addAll(Collections.nCopies(
                (int) Math.max(0, prototype.stackArguments().bytes() - convention.homeArea()) / Long.BYTES, Basic.I64));
        List<CType> results = prototype.returns().stream().map(this::typeIn).toList();
        return Optional.of(new Declared(
                imported.name(),
                new CType.Function(
                        results.isEmpty()
                                ? Basic.NONE
                                : results.size() == 1
                                        ? results.get(0)
                                        : program.types().tupleOf(results),
                        parameters,
                        isVariadic)));
    }

    private CType typeIn(String register) {
        return convention.stackedResults().contains(register)
                ? new CType.Real(80)
                : convention.vectors().contains(register) ? Basic.F64 : Basic.I64;
    }

    /** The function that the source called, with the arguments where the checked form has them. */
    private SourceSignature unchecked(String name, Declared checked) {
        program.guess("no buffer overflows, which the original checks");
        SourceSignature plain =
                program.importOf(name).isPresent() ? of(name) : unimported(name).orElseThrow();
        Placement given = Placement.of(checked.function().orElseThrow(), program.types(), convention);
        int count = plain.type().parameters().size();
        int added = name.contains("printf") || name.contains("syslog")
                ? count - (plain.type().isVariadic() ? 1 : 2)
                : name.matches("fget.*|fread.*") ? 1 : name.startsWith("recv") ? 3 : count;
        List<List<Placement.Piece>> places = new ArrayList<>(given.parameters());
        places.subList(added, added + places.size() - count).clear();
        return new SourceSignature(
                plain.routine(),
                new Placement(places, given.result(), given.resultAddress(), given.stackBytes()),
                plain.tail());
    }

    /** The linker finds it by its own name. */
    private Optional<SourceSignature> unimported(String name) {
        LibraryFunction known = LibraryTable.named(name);
        String identifier =
                program.ask(Model.IS_NAME, name) || program.importOf(name).isPresent() ? "libc_" + name : name;
        return program.libraryTypes()
                .declarationOf(name)
                .map(each -> declared(
                        identifier,
                        each,
                        name,
                        " __asm__(\"" + name + "\")",
                        traitsOf(known, known.has(LibraryFunction.Trait.NORETURN)),
                        known));
    }

    private SourceSignature declared(
            String identifier,
            Declared declared,
            String libraryName,
            String link,
            Set<Trait> traits,
            LibraryFunction known) {
        CType.Function written = declared.function().orElseThrow();
        CType.Function type = (CType.Function) written.withParts(part -> part instanceof CType.Array complex
                ? program.types().tupleOf(List.of(complex.element(), complex.element()))
                : part);
        Set<CFunction.Declaration> declarations = new TreeSet<>();
        program.types().declare(type, false, declarations);
        declarations.add(new CFunction.Declaration(
                CFunction.Section.IMPORTS,
                (traits.contains(Trait.NORETURN) ? "NORETURN " : "") + CText.head(type, identifier, List.of()) + link
                        + ";"));
        Tail tail = !type.isVariadic()
                ? Tail.NOTHING
                : switch (known.type().map(LibraryFunction.Type::tail).orElse(LibraryFunction.Tail.ANY)) {
                    case PRINTF -> Tail.PRINTF;
                    case SCANF -> Tail.SCANF;
                    case WORD -> Tail.ONE_WORD;
                    default -> Tail.UNKNOWN;
                };
        return new SourceSignature(
                new Callee.Routine(
                        identifier,
                        type.parameters(),
                        type.result(),
                        traits,
                        List.copyOf(declarations),
                        Optional.of(new Callee.Source(type, declared.parameters(), libraryName, Map.of()))),
                Placement.of(type, program.types(), convention),
                tail);
    }

    private SourceSignature unknown(String identifier, Set<Trait> given, List<CFunction.Declaration> declarations) {
        Set<Trait> traits = EnumSet.of(Trait.UNKNOWN_RESULTS);
        traits.addAll(given);
        return new SourceSignature(
                new Callee.Routine(
                        identifier,
                        List.of(),
                        Basic.NONE,
                        traits,
                        declarations,
                        Optional.of(new Callee.Source(Basic.CODE, List.of(), "", Map.of()))),
                new Placement(List.of(), List.of(), Optional.empty(), 0),
                Tail.UNKNOWN);
    }
}
