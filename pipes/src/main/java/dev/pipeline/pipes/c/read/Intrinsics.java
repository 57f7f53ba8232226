package dev.pipeline.pipes.c.read;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.dialect.CDialect;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.CTypes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes nodes for the calls of LLVM's intrinsics. */
record Intrinsics(Builder build, CDialect dialect, boolean isReadable) {
    private static final Map<String, Comparison> CHOICES =
            Map.of("umin", Comparison.ULT, "umax", Comparison.UGT, "smin", Comparison.SLT, "smax", Comparison.SGT);

    List<Node> read(String name, IrInstruction call, List<Node> arguments) {
        String family = name.split("\\.", -1)[1];
        if (family.equals("lifetime")
                || (family.equals("memcpy") && arguments.get(2).isConstant(0))) {
            return List.of();
        }
        if (family.equals("memcpy") || family.equals("memset")) {
            build.call(
                    Callee.Routine.builtin(
                            family.equals("memcpy") ? "COPY_BYTES" : "FILL_BYTES",
                            List.of(Basic.U64, arguments.get(1).type(), Basic.U64),
                            Basic.NONE),
                    arguments.subList(0, 3));
            return List.of();
        }

        CType type = CTypes.of(call.type());
        Optional<Op> operator = dialect.operatorFor(name).filter(unused -> isReadable);
        if (operator.isPresent()) {
            return List.of(build.make(operator.get(), type, arguments.get(0), arguments.get(1)));
        }
        List<Node> given = Set.of("abs", "ctlz", "cttz").contains(family) ? arguments.subList(0, 1) : arguments;
        return List.of(dialect.intrinsic(name, given.stream().map(Node::type).toList(), type)
                .map(found -> instruction(found, given, type))
                .orElseGet(() -> portable(family, type, given, call)));
    }

    private Node instruction(CDialect.Intrinsic found, List<Node> given, CType type) {
        List<Node> arguments = found.takesLowLane() ? List.of(build.lane(given.get(0), 0)) : given;
        List<CFunction.Declaration> definition = found.definition().stream()
                .map(text -> new CFunction.Declaration(CFunction.Section.HELPERS, text))
                .toList();
        return build.add(build.draft(Op.FUNCTION, type, arguments)
                .withDetail(new Callee.Routine(
                        found.name(), arguments.stream().map(Node::type).toList(), type, Set.of(), definition)));
    }

    private Node portable(String family, CType type, List<Node> arguments, IrInstruction call) {
        Node first = arguments.get(0);
        if (family.equals("arithmetic")) {
            return first;
        }
        if (type instanceof CType.Vector vector) {
            return build.vector(
                    vector,
                    lane -> portable(
                            family,
                            vector.lane(),
                            arguments.stream()
                                    .map(each -> build.lane(each, lane))
                                    .toList(),
                            call));
        }
        return switch (family) {
            case "ctlz", "cttz", "ctpop", "bswap" -> build.function(family + "_" + type.spelling(), type, first);
            case "fabs", "fma" ->
                build.function(
                        "__builtin_" + family + (type.bits() == Float.SIZE ? "f" : ""),
                        type,
                        arguments.toArray(Node[]::new));
            case "fshl", "fshr" -> {
                String side = family.substring(3);
                yield first.isSameAs(arguments.get(1))
                        ? build.function("rot" + side + "_" + type.spelling(), type, first, arguments.get(2))
                        : build.function(
                                "sh" + side + "d_" + type.spelling(), type, first, arguments.get(1), arguments.get(2));
            }
            case "abs" ->
                build.make(
                        Op.SELECT,
                        type,
                        build.compare(Comparison.SLT, Basic.BOOL, first, build.constant(type, 0)),
                        build.make(Op.NEGATE, type, first),
                        first);
            case "umin", "umax", "smin", "smax" ->
                build.make(
                        Op.SELECT,
                        type,
                        build.compare(requireNonNull(CHOICES.get(family)), Basic.BOOL, first, arguments.get(1)),
                        first,
                        arguments.get(1));
            default -> throw Operations.unknown(call);
        };
    }
}
