package dev.pipeline.pipes.c.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.arch.Placement.Piece;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Callee.Trait;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.graph.Slot;
import dev.pipeline.pipes.c.program.CTypes;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceImports;
import dev.pipeline.pipes.c.program.SourceSignature;
import dev.pipeline.pipes.c.program.SourceSignature.Tail;
import dev.pipeline.pipes.library.FormatString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a call in readable C, from the registers and stack words that the IR passes. */
public final class SourceCaller {
    private static final int MOST_STACK_WORDS = 1024;
    public static final int UNSEEN_STACK_BYTES = 96;

    private final Program program;

    private final SourceImports imports;
    private final CallingConvention convention;
    private final SetRegisters registers;

    private final boolean keepsStack;

    /** @param keepsStack whether the function has an explicit stack, on which it is not known where the arguments end */
    SourceCaller(Program program, boolean keepsStack) {
        this.keepsStack = keepsStack;
        this.program = program;

        imports = new SourceImports(program);
        convention = program.architecture().convention();
        registers = new SetRegisters(program);
    }

    /** One call, with its arguments by their names in the IR, and the most integer registers that an unknown callee can take. */
    private record Site(long address, int mostWords, Map<String, Node> given, Builder build) {
        /** Whether the caller has moved its stack pointer to make room for stack arguments. */
        boolean pushes() {
            Node area = given.get("stack_arguments");
            return area != null
                    && area.findDetail(Slot.class)
                            .filter(slot -> slot.role() == Slot.Role.ARGUMENTS
                                    && slot.name().isEmpty())
                            .isPresent();
        }

        Node valueOf(Piece piece) {
            Node direct = given.get(piece.isOnStack() ? "stack" + piece.stackOffset() : piece.register());
            Node area = given.get("stack_arguments");
            return direct != null
                    ? direct
                    : piece.isOnStack() && area != null && !area.is(Op.CONSTANT)
                            ? build.load(Basic.U64, build.plus(area, piece.stackOffset()))
                            : build.junk(Basic.U64);
        }

        long stackBytes() {
            Node size = given.get("stack_arguments_size");
            return size != null && size.is(Op.CONSTANT) ? size.number() : 0;
        }
    }

    List<Node> call(
            IrInstruction call,
            IrFunction callee,
            List<Node> values,
            Builder build,
            UnaryOperator<Callee.Routine> mark) {
        RegisterSignature registers = RegisterSignature.of(callee);
        List<String> names = Stream.concat(
                        registers.arguments().stream().map(RegisterSignature.Register::name),
                        RegisterSignature.stackParametersOf(callee).stream())
                .toList();
        Map<String, Node> given = new HashMap<>();
        IntStream.range(0, names.size()).forEach(i -> given.put(names.get(i), values.get(i)));
        int mostWords = Symbols.importOf(callee.name())
                .map(program.prototypeOf(program.entry()).roles().source().importWords()::get)
                .orElse(convention.integers().size());
        Site site = new Site(call.address(), mostWords, given, build);
        SourceSignature plain = signatureOf(callee.name());
        // Without the format, nothing tells which stack words would move into the registers that a checked form's own
        // parameters leave free.
        boolean keepsChecks = plain.tail() == Tail.PRINTF
                && (keepsStack || site.stackBytes() > 0)
                && formatIn(
                                site.valueOf(plain.placement()
                                        .parameters()
                                        .get(plain.placement().parameters().size() - 1)
                                        .get(0)),
                                false)
                        .isEmpty();
        SourceSignature signature =
                keepsChecks ? imports.of(Symbols.importOf(callee.name()).orElseThrow(), true) : plain;
        passResultAddress(site, callee.name(), signature);
        Map<String, Node> results = signature.source().libraryName().equals("__errno_location")
                ? Map.of(convention.maximal().returns().get(0), errno(signature.routine(), build))
                : call(
                        site,
                        signature,
                        mark,
                        signature.routine().has(Trait.INDIRECT)
                                ? Optional.of(
                                        program.layout().positionIndependent()
                                                ? build.make(Op.ADD, Basic.U64, values.get(1), build.address(0))
                                                : values.get(1))
                                : Optional.empty());
        return registers.returns().stream()
                .map(each -> Optional.ofNullable(results.get(each.name()))
                        .or(() ->
                                Optional.ofNullable(given.get(each.name())).filter(unused -> isPreserved(each.name())))
                        .map(value -> build.fitted(value, CTypes.of(each.type())))
                        .orElseGet(() -> build.junk(CTypes.of(each.type()))))
                .toList();
    }

    /** The IR hands such a register through every indirect call if one function behind a pointer may change it. */
    private boolean isPreserved(String register) {
        return convention
                .preserved()
                .intersects(program.architecture().cpuState().setOf(register));
    }

    /** No prototype that was guessed can say that a large result is wanted at an address, so the register is set by itself. */
    private void passResultAddress(Site site, String symbol, SourceSignature signature) {
        String register = convention.resultAddress();
        boolean isTaken = entryOf(symbol)
                .map(entry -> program.prototypeOf(entry)
                        .roles()
                        .source()
                        .arguments()
                        .intersects(program.architecture().cpuState().setOf(register)))
                .orElseGet(() -> registers.isFresh(site.address, register));
        if (isTaken
                && site.given.containsKey(register)
                && signature.placement().resultAddress().isEmpty()) {
            site.build.set(new Register(register, Basic.U64), site.valueOf(new Piece(register, 0, 0)));
        }
    }

    private Optional<Long> entryOf(String symbol) {
        return Symbols.entryOf(symbol).or(() -> Symbols.importOf(symbol).flatMap(program::definitionOf));
    }

    private SourceSignature signatureOf(String symbol) {
        return entryOf(symbol)
                .map(program::signatureOf)
                .or(() -> Symbols.importOf(symbol).map(imports::of))
                .orElseGet(imports::indirect);
    }

    private static Node errno(Callee.Routine location, Builder build) {
        List<CFunction.Declaration> declarations = new ArrayList<>(location.declarations());
        declarations.add(
                new CFunction.Declaration(CFunction.Section.HELPERS, "#define errno (*" + location.name() + "())"));
        return build.draft(Op.TEXT, Basic.U64, List.of())
                .withDetail(new Callee.Routine("errno", List.of(), Basic.I32, Set.of(), declarations));
    }

    private Map<String, Node> call(
            Site site, SourceSignature signature, UnaryOperator<Callee.Routine> mark, Optional<Node> target) {
        Builder build = site.build;
        List<CType> types = new ArrayList<>(signature.type().parameters());
        List<List<Piece>> places = new ArrayList<>(signature.placement().parameters());
        Set<Trait> traits = new HashSet<>(signature.routine().traits());
        if (addUnnamed(site, signature, types, places)) {
            traits.add(Trait.GUESSES_WORDS);
        }
        List<Node> arguments = new ArrayList<>(target.stream().toList());
        for (int i = 0; i < types.size(); i++) {
            arguments.add(
                    places.get(i).isEmpty()
                            ? build.constant(Basic.U64, 0)
                            : new Pieces(build, program.types(), types.get(i), places.get(i)).join(site::valueOf));
        }
        if (arguments.stream().anyMatch(each -> each.is(Op.JUNK))) {
            program.guess("an argument that nothing seems to set may have any value");
        }
        types.addAll(
                0,
                target.<CType>map(unused -> new CType.Pointer(Basic.CODE)).stream()
                        .toList());
        Callee.Routine plain = signature.routine();
        Node node = build.call(
                mark.apply(new Callee.Routine(
                        plain.name(), types, plain.result(), traits, plain.declarations(), plain.source())),
                arguments);
        Map<String, Node> results = new HashMap<>();
        Placement placement = signature.placement();
        if (plain.has(Trait.UNKNOWN_RESULTS)) {
            List<String> usual = convention.maximal().returns();
            List<Node> parts = build.results(
                    node,
                    usual.stream()
                            .<CType>map(name ->
                                    convention.vectors().contains(name) ? new CType.Vector(Basic.U64, 2) : Basic.U64)
                            .toList());
            IntStream.range(0, usual.size()).forEach(i -> results.put(usual.get(i), parts.get(i)));
        } else if (placement.resultAddress().isPresent()) {
            Node address = site.valueOf(new Piece(placement.resultAddress().get(), 0, 0));
            if (address.is(Op.JUNK)) {
                program.guess("a large result comes back in memory");
            }
            build.store(address, node);
            placement.result().forEach(piece -> results.put(piece.register(), address));
        } else if (!placement.result().isEmpty()) {
            new Pieces(build, program.types(), plain.result(), placement.result())
                    .split(node)
                    .forEach((piece, value) -> results.put(piece.register(), value));
        }
        return results;
    }

    /** Tells whether it has added words of which no type is known. */
    private boolean addUnnamed(Site site, SourceSignature signature, List<CType> types, List<List<Piece>> places) {
        if (signature.tail() == Tail.NOTHING) {
            return false;
        }
        // The checked form of a function has parameters that are not shown, and they take registers too.
        List<String> taken = convention.withoutGaps(Stream.concat(
                        signature.placement().resultAddress().stream(),
                        places.stream().flatMap(List::stream).map(Piece::register))
                .toList());
        List<String> integers = convention.left(convention.integers(), taken);
        List<String> vectors = convention.left(convention.vectors(), taken);
        int set = (int) integers.stream()
                .limit(signature.type().equals(Basic.CODE) ? site.mostWords : integers.size())
                .takeWhile(name -> registers.isSet(site.address, name) || isSecondResult(site, name))
                .count();
        Optional<List<CType>> format = signature.tail() == Tail.STACK
                        || signature.tail() == Tail.ONE_WORD
                        || places.isEmpty()
                        || places.get(places.size() - 1).size() != 1
                ? Optional.empty()
                : formatIn(site.valueOf(places.get(places.size() - 1).get(0)), signature.tail() == Tail.SCANF);
        if (format.filter(asked -> signature.tail() != Tail.UNKNOWN
                        || ((!asked.isEmpty()
                                        || isMessage(site.valueOf(
                                                places.get(places.size() - 1).get(0))))
                                && explains(site, asked, integers, set, vectors)))
                .isPresent()) {
            List<CType> all = new ArrayList<>(taken.stream()
                    .filter(name -> !name.isEmpty() && !name.equals(convention.resultAddress()))
                    .<CType>map(name -> convention.vectors().contains(name) ? Basic.F64 : Basic.I64)
                    .toList());
            all.addAll(format.orElseThrow());
            List<List<Piece>> placed = Placement.of(
                            new CType.Function(Basic.NONE, all, false), program.types(), convention)
                    .parameters();
            if (signature.tail() == Tail.UNKNOWN) {
                program.guess("a function that is given what looks like a format takes what that asks for");
            }
            // A function of the program may have its own meaning for a letter, so it gets whole words.
            format.orElseThrow()
                    .forEach(type -> types.add(
                            signature.tail() == Tail.UNKNOWN && type instanceof CType.Int ? Basic.I64 : type));
            places.addAll(placed.subList(all.size() - format.orElseThrow().size(), all.size()));
            return signature.tail() == Tail.UNKNOWN;
        }
        long named = Math.max(convention.homeArea(), signature.placement().stackBytes());
        // Elsewhere a large struct goes by its address, and a small one to the stack only if too few registers are
        // left.
        boolean mayOverflow = convention.aggregates() == Placement.Aggregates.BY_WORD
                || set >= integers.size() - 1
                || realsAt(site, vectors)
                        > vectors.size() - convention.vectorResults().size();
        long words = signature.tail() == Tail.STACK
                        || (signature.tail() != Tail.ONE_WORD
                                && (set == integers.size()
                                        || (keepsStack && signature.tail() == Tail.PRINTF)
                                        || site.pushes()
                                        || (site.stackBytes() > convention.homeArea() + Long.BYTES && mayOverflow)
                                        || realsAt(site, vectors) == vectors.size()))
                ? Math.min(
                        MOST_STACK_WORDS, ((keepsStack ? UNSEEN_STACK_BYTES : site.stackBytes()) - named) / Long.BYTES)
                : 0;
        int count = words > 0
                ? integers.size()
                : signature.tail() == Tail.STACK ? 0 : signature.tail() == Tail.ONE_WORD ? Math.min(1, set) : set;
        integers.stream().limit(count).forEach(name -> {
            types.add(Basic.I64);
            places.add(
                    registers.isSet(site.address, name) || isSecondResult(site, name)
                            ? List.of(new Piece(name, 0, 0))
                            : List.of());
        });
        List<String> reals = vectors.subList(
                0,
                signature.tail() == Tail.STACK || signature.tail() == Tail.ONE_WORD ? 0 : (int) realsAt(site, vectors));
        boolean areWhole = reals.stream()
                .anyMatch(name -> !isNumber(site.valueOf(new Piece(name, 0, 0)))
                        && !site.valueOf(new Piece(name, 0, 0)).is(Op.CONSTANT));
        reals.forEach(name -> {
            types.add(areWhole ? new CType.Vector(Basic.U64, 2) : Basic.F64);
            places.add(List.of(new Piece(name, 0, 0)));
        });
        for (long word = 0; word < words; word++) {
            types.add(Basic.I64);
            places.add(List.of(new Piece("", named + word * Long.BYTES, 0)));
        }
        if (signature.tail() != Tail.ONE_WORD) {
            program.guess("a function whose prototype is unknown takes only the arguments that its call seems to set");
        }
        return true;
    }

    /** An unknown function may have left a second result there, which is then an argument if the next one is. */
    private boolean isSecondResult(Site site, String register) {
        int next = convention.integers().indexOf(register) + 1;
        return convention.maximal().returns().contains(register)
                && next < convention.integers().size()
                && registers.isFresh(site.address, convention.integers().get(next));
    }

    /** Whether a string is the format of a function of which that is not known: it asks for what is set, and nothing else is fresh. */
    private boolean explains(Site site, List<CType> asked, List<String> integers, int set, List<String> vectors) {
        long reals = asked.stream().filter(CType::isReal).count();
        long words = asked.size() - reals;
        return Math.min(words, integers.size()) <= set
                && reals == realsAt(site, vectors)
                && integers.stream().limit(set).skip(words).noneMatch(name -> registers.isFresh(site.address, name));
    }

    /** A variadic call tells how many it passes. Elsewhere a vector register may only have served to copy memory. */
    private long realsAt(Site site, List<String> vectors) {
        Node count = site.build.low(site.valueOf(new Piece(convention.vectorCount(), 0, 0)), Basic.U8);
        if (count.is(Op.CONSTANT)
                && registers.isFresh(site.address, convention.vectorCount())
                && count.number() >= 0
                && count.number() <= convention.vectors().size()) {
            return Math.max(0, count.number() - convention.vectors().size() + vectors.size());
        }
        List<String> set = vectors.stream()
                .takeWhile(name -> registers.isSet(site.address, name))
                .toList();
        return IntStream.range(0, set.size())
                        .filter(i -> registers.isFresh(site.address, set.get(i))
                                || isNumber(site.valueOf(new Piece(set.get(i), 0, 0))))
                        .max()
                        .orElse(-1)
                + 1L;
    }

    private static boolean isNumber(Node vector) {
        Node source = vector.is(Op.BITCAST) ? vector.input(0) : vector;
        return source.is(Op.VECTOR)
                ? source.input(0).type().equals(Basic.F64)
                        || source.input(1).isConstant(0)
                        || source.input(1).is(Op.LANE)
                        || source.input(1).is(Op.JUNK)
                : source.is(Op.RESULT) || source.is(Op.PHI) || source.op().isBitwise();
    }

    private Optional<List<CType>> formatIn(Node value, boolean scans) {
        return textIn(value).flatMap(text -> FormatString.argumentsOf(text, scans));
    }

    /** A single word is more likely the first of a list. */
    private boolean isMessage(Node value) {
        return textIn(value)
                .filter(text -> text.contains(" ") || text.endsWith("\n"))
                .isPresent();
    }

    /** A translation has the conversions of its original. */
    private Optional<String> textIn(Node value) {
        boolean translates = value.findDetail(Callee.Routine.class)
                .filter(routine -> routine.libraryName().matches("(dc?)?n?gettext"))
                .isPresent();
        OptionalLong address = program.addressIn(
                translates
                        ? value.input(
                                value.detail(Callee.Routine.class).libraryName().startsWith("d") ? 1 : 0)
                        : value);
        return address.isEmpty()
                ? Optional.empty()
                : program.stringAt(address.getAsLong()).map(text -> new String(text, ISO_8859_1));
    }
}
