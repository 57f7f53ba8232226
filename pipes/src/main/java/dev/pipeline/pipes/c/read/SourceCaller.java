package dev.pipeline.pipes.c.read;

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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a call in readable C, from the registers and stack words that the IR passes. */
public final class SourceCaller {
    public static final int UNSEEN_STACK_BYTES = 96;

    private final Program program;

    private final SourceImports imports;
    private final CallingConvention convention;
    private final SetRegisters registers;

    private final UnnamedArguments unnamed;
    private final boolean keepsStack;

    /** @param keepsStack whether the function has an explicit stack, on which it is not known where the arguments end */
    SourceCaller(Program program, boolean keepsStack) {
        this.keepsStack = keepsStack;
        this.program = program;

        imports = new SourceImports(program);
        convention = program.architecture().convention();
        registers = new SetRegisters(program);
        unnamed = new UnnamedArguments(program, convention, registers, keepsStack);
    }

    /** One call, with its arguments by their names in the IR, and the most integer registers that an unknown callee can take. */
    record Site(long address, int mostWords, Map<String, Node> given, Builder build) {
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
                && unnamed.formatIn(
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
        if (unnamed.add(site, signature, types, places)) {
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
}
