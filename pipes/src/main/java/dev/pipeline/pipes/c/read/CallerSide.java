package dev.pipeline.pipes.c.read;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrParts;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.kinds.ir.Reason;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Callee.Trait;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.CTypes;
import dev.pipeline.pipes.c.program.Convention;
import dev.pipeline.pipes.c.program.Convention.Passage;
import dev.pipeline.pipes.c.program.Convention.Way;
import dev.pipeline.pipes.c.program.Conventions;
import dev.pipeline.pipes.c.program.Identifiers;
import dev.pipeline.pipes.c.program.Program;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/** The caller's side of a convention.
 *
 * @param source what calls the functions of the program and its libraries in readable C
 * @param handled the calls that a table of handlers covers
 */
record CallerSide(
        Program program,
        Conventions conventions,
        RegisterLocations locations,
        SortedMap<Long, Edge.Handling> handled,
        Optional<SourceCaller> source) {
    /** A compiler would drop the mark after a call that it knows not to return. */
    private static final CFunction.Declaration ALL_MAY_RETURN = new CFunction.Declaration(CFunction.Section.TYPES, """
#undef LIFTED
            #undef NORETURN
#undef NO_WAY_BACK
#define LIFTED(address) SYMBOL("pipeline.fn." #address) UNSEEN
            #define NORETURN
#define NO_WAY_BACK(call) call""");

    private static final CFunction.Declaration MAY_RETURN =
            new CFunction.Declaration(CFunction.Section.TYPES, "#undef NORETURN\n#define NORETURN");

    private static final Callee.Routine STOP = new Callee.Routine(
            Callee.STOP, List.of(Basic.U32, Basic.U64, Basic.U64), Basic.NONE, Set.of(Trait.NORETURN), List.of());
    private static final Callee.Routine PUSH = new Callee.Routine(
            "PUSH_ARGUMENTS", List.of(Basic.U64, Basic.U64), Basic.U64, Set.of(Trait.TAKES_WORDS), List.of());
    private static final Callee.Routine POP = Callee.Routine.builtin("POP_ARGUMENTS", List.of(Basic.U64), Basic.NONE);

    private static final Callee.Routine CAUGHT =
            Callee.Routine.builtin("caught_exception", List.of(), Basic.ADDRESS).with(Set.of(Trait.CATCHES), List.of());

    private static final Callee.Routine SELECTOR = Callee.Routine.builtin(
                    Identifiers.plain(Symbols.SELECTOR), List.of(), Basic.U64)
            .with(Set.of(Trait.WRITES_NOTHING), List.of());

    List<Node> read(IrInstruction call, List<Node> arguments, Builder build) {
        Optional<IrParts.Assembly> assembly = IrParts.assembly(call.operand(call.operandCount() - 1));
        if (assembly.isPresent()) {
            Node node = build.call(
                    new Callee.Assembly(assembly.get().text(), assembly.get().constraints()), arguments);
            return build.results(node, CTypes.partsOf(call.type()));
        }
        IrFunction callee = call.calledFunction().orElseThrow(() -> Operations.unknown(call));
        String name = callee.name();
        if (name.startsWith(Symbols.INITIAL_PREFIX)) {
            return List.of(build.junk(CTypes.of(call.type())));

        } else if (source.isPresent() && Identifiers.plain(name).startsWith("helper_pin_")) {
            return arguments;
        } else if (name.startsWith("llvm.")) {
            return new Intrinsics(build, program.dialect(), program.isReadable()).read(name, call, arguments);
        } else if (source.isPresent() && name.equals(Symbols.EXCEPTION)) {
            return List.of(build.call(CAUGHT, List.of()));
        } else if (source.isPresent() && name.equals(Symbols.SELECTOR)) {
            return List.of(build.call(SELECTOR, List.of()));
        } else if (callee.isDeclaration() && name.startsWith(Symbols.HELPER_PREFIX)) {
            return List.of(build.call(
                    Callee.Routine.builtin(
                            Identifiers.plain(name),
                            List.of(),
                            call.type().isVoid() ? Basic.NONE : CTypes.of(call.type())),
                    List.of()));
        } else if (name.equals(Symbols.RAISE)) {
            if (source.isPresent()
                    ? !Set.of(Reason.NORETURN_RETURNED, Reason.UNREACHABLE, Reason.KILLER, Reason.UNEXPECTED_PC)
                            .contains(Reason.withCode(arguments.get(0).number()))
                    : !followsNoreturn(call)) {
                stop(build, Reason.withCode(arguments.get(0).number()), arguments.get(1), arguments.get(2));
            }
            return List.of();
        }
        if (source.isPresent() && RegisterSignature.isOn(callee)) {
            return source.get()
                    .call(
                            call,
                            callee,
                            arguments,
                            build,
                            routine -> handled.isEmpty() ? routine : marked(routine, call));
        }
        return call(call, callee, adjusted(call, callee, arguments, build), build);
    }

    static void stop(Builder build, Reason reason, Node source, Node destination) {
        build.call(STOP, List.of(build.text("STOP_" + reason.name(), Basic.U32), source, destination));
    }

    static Register stackPointerOf(Program program) {
        return new Register(program.architecture().cpuState().stackPointer().name(), Basic.U64);
    }

    /** In C it is the callee that makes sure. */
    private boolean followsNoreturn(IrInstruction call) {
        return call.previous()
                .filter(before -> before.is(Opcode.CALL))
                .flatMap(IrInstruction::calledFunction)
                .filter(callee -> RegisterSignature.isOn(callee)
                        && conventions.of(callee).routine().has(Trait.NORETURN))
                .isPresent();
    }

    private List<Node> adjusted(IrInstruction call, IrFunction callee, List<Node> given, Builder build) {
        List<Node> arguments = new ArrayList<>(given);
        List<Passage> passages = conventions.of(callee).arguments();
        if (callee.name().equals(Symbols.DISPATCHER) && program.layout().positionIndependent()) {
            arguments.set(1, build.make(Op.ADD, Basic.U64, given.get(1), build.address(0)));
        }
        for (int i = 0; i < passages.size(); i++) {
            if (placeOf(passages.get(i), call) == RegisterLocations.Place.NOWHERE) {
                arguments.set(i, build.junk(given.get(i).type()));
            }
        }
        Symbols.importOf(callee.name())
                .map(program::libraryFunction)
                .ifPresent(known -> new LibraryArguments(program, build, passages, arguments).refine(known));
        return arguments;
    }

    private List<Node> call(IrInstruction call, IrFunction callee, List<Node> arguments, Builder build) {
        Convention convention = conventions.of(callee);
        Callee.Routine routine = RegisterSignature.isOn(callee) && !handled.isEmpty()
                ? marked(routineFor(callee), call)
                : routineFor(callee);
        List<Node> direct = new ArrayList<>();
        Optional<Node> top = Optional.empty();
        int shown = Math.min(1, routine.parameters().size());
        for (int i = 0; i < arguments.size(); i++) {
            Passage passage = convention.arguments().get(i);
            Node value = arguments.get(i);
            // A library leaves the variable alone, so a register that it preserves comes back as it went.
            if (passage.is(Way.DIRECT)
                    && callee.name().equals(Symbols.DISPATCHER)
                    && isExtraResult(passage, convention)) {
                build.set(passage.register(), value);
            }
            if (passage.is(Way.DIRECT)) {
                direct.add(build.low(value, passage.carrier()));
                shown = placeOf(passage, call) == RegisterLocations.Place.IN_VALUE && !value.is(Op.JUNK)
                        ? Math.max(shown, direct.size())
                        : shown;
            } else if (passage.is(Way.VARIABLE) && placeOf(passage, call) == RegisterLocations.Place.IN_VALUE) {
                build.set(passage.register(), value);
            } else if (passage.is(Way.STACK_SIZE) && !value.isConstant(0) && !value.is(Op.JUNK)) {
                top = Optional.of(build.call(PUSH, List.of(arguments.get(i - 1), value)));
            }
        }
        if (routine.has(Trait.COMPLETES_ARGUMENTS)) {
            direct.subList(shown, direct.size()).clear();
        } else if (routine.has(Trait.VARIADIC)) {
            dropUnused(direct, routine.parameters().size());
            LibraryArguments.sortByFormat(direct, routine.parameters().size());
        }
        Node node = build.call(routine, direct);
        List<Node> results = new ArrayList<>();
        for (Passage passage : convention.results()) {
            CType type = passage.register().type();
            results.add(
                    convention.routine().has(Trait.NORETURN)
                            ? build.junk(type)
                            : switch (passage.way()) {
                                case DIRECT -> build.widened(node, type);
                                case STACKED ->
                                    build.call(Callee.Routine.builtin("TAKE_RESULT", List.of(), type), List.of());
                                default -> build.get(passage.register());
                            });
        }
        top.filter(unused -> !routine.has(Trait.NORETURN)).ifPresent(before -> build.call(POP, List.of(before)));
        return results;
    }

    private boolean isExtraResult(Passage argument, Convention convention) {
        return convention.results().stream()
                        .anyMatch(result -> result.register().equals(argument.register()))
                && !program.architecture()
                        .convention()
                        .maximal()
                        .returns()
                        .contains(argument.register().name());
    }

    private RegisterLocations.Place placeOf(Passage passage, IrInstruction call) {
        return locations.atCall(call.address(), passage.register());
    }

    private Callee.Routine routineFor(IrFunction callee) {
        Callee.Routine routine = conventions.of(callee).routine();
        boolean isTwice =
                callee.name().equals(Symbols.DISPATCHER) && callee.attributes().has("returns_twice");
        return new Callee.Routine(
                isTwice ? "CALL_TWICE" : routine.name(),
                routine.parameters(),
                routine.result(),
                routine.traits(),
                Stream.concat(routine.declarations().stream(), conventions.definitionOf(callee).stream())
                        .toList());
    }

    private Callee.Routine marked(Callee.Routine routine, IrInstruction call) {
        Edge.Handling handling = handled.get(call.address());
        // Where no call has a landing pad, the table is there to end the program as `noexcept` does.
        if (source.isPresent()
                && (handling == null || handling.landingPad().isEmpty())
                && handled.values().stream().anyMatch(each -> each.landingPad().isPresent())) {
            program.guess("no exception leaves a part of it that is `noexcept`");
            return routine;
        }
        Set<Trait> traits = EnumSet.of(Trait.USES_REGISTERS);
        traits.addAll(routine.traits());
        traits.add(
                handling == null
                        ? Trait.LEAVES_HANDLERS
                        : handling.landingPad().isPresent() ? Trait.GUARDED : Trait.COVERED);
        if (traits.contains(Trait.GUARDED)) {
            traits.remove(Trait.NORETURN);
        }
        return routine.with(
                traits,
                Stream.concat(
                                routine.declarations().stream(),
                                Stream.of(source.isPresent() ? MAY_RETURN : ALL_MAY_RETURN))
                        .toList());
    }

    /** Integers and floating-point numbers fill their registers apart, so each sort can lose its last ones. */
    private static void dropUnused(List<Node> arguments, int named) {
        Set<CType> used = new HashSet<>();
        for (int i = arguments.size() - 1; i >= named; i--) {
            Node last = arguments.get(i);
            if (!last.is(Op.JUNK)) {
                used.add(last.type());
            } else if (!used.contains(last.type())) {
                arguments.remove(i);
            }
        }
    }
}
