package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.List;

/** Whether a function's numbers have a sign, by a vote of the operations on them. */
record Signs(Inlining uses) {
    /** Above zero if more of a variable's operations are signed than unsigned. */
    int of(List<Node> web) {
        int votes = 0;
        for (Node value : web) {
            votes += value.op().isCast() ? 0 : voteOf(value);
            for (Node user : uses.usersOf(value)) {
                boolean passesOn =
                        (user.is(Op.ADD) || user.is(Op.SUB) || user.op().isBitwise() || user.is(Op.SELECT))
                                && uses.isInlined(user);
                votes += passesOn
                        ? uses.usersOf(user).stream()
                                .filter(next ->
                                        !next.is(Op.COMPARE) || !next.input(1).is(Op.CONSTANT))
                                .mapToInt(this::voteOf)
                                .sum()
                        : (user.is(Op.LSHR) || user.is(Op.ASHR))
                                        && !user.input(0).equals(value)
                                ? 0
                                : 2 * voteOf(user);
            }
        }
        return votes;
    }

    int voteOf(Node node) {
        return switch (node.op()) {
            case ASHR, DIV, REM, SEXT, CONVERT -> 1;
            case LSHR, UDIV, UREM -> -1;
            case FUNCTION -> node.detail(Callee.Routine.class).name().startsWith("u64_to_") ? -1 : 0;
            case ZEXT ->
                uses.usersOf(node).stream().allMatch(user -> user.is(Op.CALL))
                                && node.input(0).bits() == Integer.SIZE
                        ? 0
                        : -1;
            case COMPARE ->
                switch (node.detail(Comparison.class)) {
                    case SGT, SGE, SLT, SLE -> 1;
                    case UGT, UGE, ULT, ULE -> -1;
                    default -> 0;
                };
            default -> 0;
        };
    }
}
