package dev.pipeline.pipes.c.read;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.arch.Placement.Piece;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.graph.Slot;
import dev.pipeline.pipes.c.program.CTypes;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceImports;
import dev.pipeline.pipes.c.program.SourceSignature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ends of a function in readable C: its parameters become the registers that the IR expects, and its results the value that it returns. */
final class SourceCallee implements Ends {

    private final IrFunction function;
    private final SourceSignature signature;
    private final Program program;
    private final CallingConvention convention;
    private final boolean keepsStack;
    /** The second stack as it was on entry, if the stack arguments have been put there. */
    private Optional<Node> top = Optional.empty();

    private Optional<Node> largeResult = Optional.empty();

    SourceCallee(IrFunction function, SourceSignature signature, Program program, boolean keepsStack) {
        this.keepsStack = keepsStack;
        this.function = function;
        this.signature = signature;
        this.program = program;
        convention = program.architecture().convention();
    }

    @Override
    public List<Node> enter(Graph graph) {
        Builder build = new Builder(graph, graph.entry());
        Placement placement = signature.placement();
        Map<String, Node> values = new HashMap<>();
        Map<Long, Node> words = new TreeMap<>();
        for (CType type : signature.type().parameters()) {
            List<Piece> pieces = placement.parameters().get(graph.parameters().size());
            new Pieces(build, program.types(), type, pieces)
                    .split(graph.addParameter(Builder.carrierOf(type)))
                    .forEach((piece, value) -> {
                        // Some compilers count on the caller to have promoted it.
                        values.put(
                                piece.isOnStack() ? "stack" + piece.stackOffset() : piece.register(),
                                type.signed() && type.bits() < Integer.SIZE
                                        ? build.make(Op.SEXT, Basic.U32, value)
                                        : value);
                        if (piece.isOnStack()) {
                            words.put(piece.stackOffset(), value);
                        }
                    });
        }
        largeResult = placement
                .resultAddress()
                .map(register -> values.computeIfAbsent(
                        register,
                        unused -> new Pieces(
                                        build, program.types(), signature.type().result(), List.of())
                                .variable()));
        if (program.prototypeOf(program.entry())
                .roles()
                .source()
                .arguments()
                .intersects(program.architecture().cpuState().setOf(convention.resultAddress()))) {
            values.computeIfAbsent(
                    convention.resultAddress(), register -> build.get(new Register(register, Basic.U64)));
        }
        values.put("stack_arguments_size", build.constant(Basic.U64, placement.stackBytes()));
        if (signature.type().isVariadic()) {
            addUnnamed(build, values);
        } else if (RegisterSignature.stackParametersOf(function).contains("stack_arguments")) {
            Node area = build.slot(new Slot(
                    Slot.Role.ARGUMENTS,
                    Math.max(convention.homeArea(), placement.stackBytes()),
                    2 * Long.BYTES,
                    Basic.NONE,
                    Slot.OWN_ARGUMENTS,
                    0));
            words.forEach((offset, value) -> build.store(build.plus(area, offset), build.fitted(value, Basic.U64)));
            values.put("stack_arguments", area);
        }
        if (keepsStack && values.containsKey("stack_arguments")) {
            push(
                    build,
                    requireNonNull(values.get("stack_arguments")),
                    signature.type().isVariadic() ? SourceCaller.UNSEEN_STACK_BYTES : placement.stackBytes());
        }
        if (RegisterSignature.stackParametersOf(function).contains("return_address")) {
            values.put(
                    "return_address",
                    build.function("__builtin_return_address", Basic.U64, build.constant(Basic.U32, 0)));
            program.guess("its return address may be any");
        }
        List<String> names = Stream.concat(
                        RegisterSignature.of(function).arguments().stream().map(RegisterSignature.Register::name),
                        RegisterSignature.stackParametersOf(function).stream())
                .toList();
        return IntStream.range(0, names.size())
                .mapToObj(i -> fitted(
                        build,
                        values.get(names.get(i)),
                        function.parameters().get(i).type()))
                .toList();
    }

    /** A function that keeps an explicit stack looks for its stack arguments on that. */
    private void push(Builder build, Node area, long bytes) {
        if (bytes > 0) {
            Register pointer = CallerSide.stackPointerOf(program);
            top = Optional.of(build.get(pointer));
            Node start = build.plus(top.get(), -(bytes + 2 * Long.BYTES & -2 * Long.BYTES) - 2 * Long.BYTES);
            build.call(
                    new SourceImports(program).standard("memcpy"),
                    List.of(
                            build.plus(start, program.architecture().returnAddressBytes()),
                            area,
                            build.constant(Basic.U64, bytes)));
            build.set(pointer, start);
        }
    }

    /** They are read out of a {@code va_list} of our own, until a pass finds the function's. */
    private void addUnnamed(Builder build, Map<String, Node> values) {
        long size = program.types().sizeOf(Basic.VARIABLE_ARGUMENTS);
        Node list = build.slot(Slot.variable(Basic.VARIABLE_ARGUMENTS, size, "arguments"));
        build.call(Callee.Routine.onArguments("va_start", Basic.NONE, size), List.of(list));
        Node area = build.plus(
                build.load(Basic.U64, build.plus(list, convention.listStack())),
                -Math.max(
                        signature.placement().stackBytes(),
                        convention.homeArea() > 0
                                ? (long) Long.BYTES
                                        * signature.type().parameters().size()
                                : 0));
        values.put("stack_arguments", area);
        RegisterSignature.stackParametersOf(function).stream()
                .filter(name -> name.matches("stack\\d+"))
                .forEach(name -> values.computeIfAbsent(
                        name,
                        unused -> build.load(
                                Basic.U64, build.plus(area, Long.parseLong(name.substring("stack".length()))))));
        // Also where only the stack has unnamed words: the function may save named vectors under a test of the count.
        values.put(
                convention.vectorCount(),
                build.constant(Basic.U64, convention.vectors().size()));
        if (signature.tail() == SourceSignature.Tail.STACK) {
            return;
        }
        for (List<String> sort : List.of(convention.integers(), convention.vectors())) {
            boolean isOfIntegers = sort.equals(convention.integers());
            CType carrier = isOfIntegers ? Basic.U64 : new CType.Vector(Basic.U64, 2);
            Optional<Node> first = (isOfIntegers ? convention.listIntegers() : convention.listVectors())
                    .map(saved -> build.plus(build.load(Basic.U64, build.plus(list, saved.field())), saved.distance()))
                    .or(() -> Optional.of(area).filter(unused -> isOfIntegers));
            first.ifPresent(start -> sort.forEach(register -> values.computeIfAbsent(
                    register,
                    unused -> build.load(
                            carrier, build.plus(start, (long) sort.indexOf(register) * carrier.bits() / Byte.SIZE)))));
        }
    }

    @Override
    public void leave(Builder build, List<Node> values) {
        List<String> names = RegisterSignature.of(function).returns().stream()
                .map(RegisterSignature.Register::name)
                .toList();
        CType type = signature.type().result();
        top.ifPresent(before -> build.set(CallerSide.stackPointerOf(program), before));
        if (signature.routine().has(Callee.Trait.NORETURN)) {
            build.exit(Op.END, List.of());
        } else if (largeResult.isPresent()) {
            build.exit(Op.RETURN, List.of(build.load(type, largeResult.get())));
        } else {
            build.exit(
                    Op.RETURN,
                    type.equals(Basic.NONE)
                            ? List.of()
                            : List.of(new Pieces(
                                            build,
                                            program.types(),
                                            type,
                                            signature.placement().result())
                                    .join(piece -> names.contains(piece.register())
                                            ? values.get(names.indexOf(piece.register()))
                                            : build.junk(type.bits() > 0 ? Builder.carrierOf(type) : Basic.U64))));
        }
    }

    private static Node fitted(Builder build, @Nullable Node value, IrType type) {
        return value == null ? build.junk(CTypes.of(type)) : build.fitted(value, CTypes.of(type));
    }
}
