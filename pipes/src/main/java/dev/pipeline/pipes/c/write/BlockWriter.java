package dev.pipeline.pipes.c.write;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.dialect.CDialect;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Stmt;
import dev.pipeline.pipes.structure.Blocks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes the statements of each block and of each edge, and tells the structurer about them. */
final class BlockWriter implements Blocks<Block> {
    private static final int MOST_IN_SHORT = 2;

    private record Edge(Block from, Block to) {}

    private final Inlining inlining;
    private final Variables variables;
    private final Expressions values;
    private final CDialect dialect;
    private final Set<Block> handlers;
    private final Map<Block, List<Stmt>> statements = new HashMap<>();
    private final Map<Edge, List<Expr>> copies = new HashMap<>();

    BlockWriter(
            Graph graph, CType result, Inlining inlining, Variables variables, Expressions values, CDialect dialect) {
        this.inlining = inlining;
        this.variables = variables;
        this.values = values;
        this.dialect = dialect;
        handlers = values.isReadable() ? Handlers.blocksOf(graph) : Set.of();
        for (Block block : graph.blocks()) {
            block.phis().forEach(variables::of);
            statements.put(block, write(block, result));
        }
    }

    List<Stmt> statementsOf(Block block) {
        return requireNonNull(statements.get(block));
    }

    /** What a branch or a switch chooses by. */
    Expr testOf(Block block) {
        return values.of(block.exit().input(0));
    }

    @Override
    public List<Block> successors(Block block) {
        return block.successors();
    }

    @Override
    public boolean isSwitch(Block block) {
        return block.exit().is(Op.SWITCH);
    }

    @Override
    public Size size(Block block) {
        List<Stmt> own = statementsOf(block);
        if (block.successors().isEmpty()) {
            return own.size() == 1
                            || (own.size() == MOST_IN_SHORT
                                    && block.nodes().stream().noneMatch(this::isVariable))
                    ? Size.SHORT
                    : Size.LONG;
        }
        return own.isEmpty()
                ? Size.NOTHING
                : own.size() <= MOST_IN_SHORT && own.stream().allMatch(Stmt.Evaluate.class::isInstance)
                        ? Size.SHORT
                        : Size.LONG;
    }

    @Override
    public boolean isHandler(Block block) {
        return handlers.contains(block);
    }

    @Override
    public int length(Block block) {
        return statementsOf(block).size();
    }

    @Override
    public List<Expr> copies(Block from, Block to) {
        return copies.computeIfAbsent(new Edge(from, to), unused -> {
            Map<Expr.Local, Expr> pending = new LinkedHashMap<>();
            for (Node phi : to.phis()) {
                Node input = to.incoming(phi, from);
                Expr.Local target = variables.of(phi);
                if (input.is(Op.JUNK)) {
                    variables.startAtZero(target);
                } else if (!values.of(input).equals(target)) {
                    pending.put(target, values.of(input));
                }
            }
            return inSequence(pending);
        });
    }

    /** The phis of a block all take their values at once. */
    private List<Expr> inSequence(Map<Expr.Local, Expr> pending) {
        List<Expr> sequence = new ArrayList<>();
        while (!pending.isEmpty()) {
            Set<Expr> read = new HashSet<>(pending.values());
            List<Expr.Local> free = pending.keySet().stream()
                    .filter(target -> !read.contains(target))
                    .toList();
            free.forEach(target -> sequence.add(values.assigned(target, requireNonNull(pending.remove(target)))));
            if (free.isEmpty()) {
                Expr.Local first = pending.keySet().iterator().next();
                Expr.Local saved = variables.temporary(first.type());
                sequence.add(Exprs.assign(saved, first));
                pending.replaceAll((target, value) -> value.equals(first) ? saved : value);
            }
        }
        return sequence;
    }

    private List<Stmt> write(Block block, CType result) {
        List<Stmt> written = new ArrayList<>();
        for (Node node : block.nodes()) {
            Optional<Callee.Assembly> assembly = node.findDetail(Callee.Assembly.class);
            if (assembly.isPresent()) {
                written.add(InlineAssembly.of(
                        assembly.get(),
                        inlining.usersOf(node).stream().<Expr>map(variables::of).toList(),
                        node.inputs().stream()
                                .map(input -> Exprs.cast(values.of(input), input.type()))
                                .toList(),
                        dialect));
            } else if (!inlining.isInlined(node) && !node.is(Op.RESULT) && !variables.isHome(node)) {
                Expr value = values.compute(node);
                written.add(new Stmt.Evaluate(
                        inlining.isUsed(node)
                                ? values.assigned(variables.holding(node, value.type()), value)
                                : node.is(Op.LOAD) ? new Expr.Cast(Basic.NONE, value) : value,
                        node.address(),
                        node.calls(Callee.Trait.NORETURN)));
            }
        }
        Node exit = block.exit();
        if (exit.is(Op.RETURN)) {
            written.add(new Stmt.Return(
                    exit.inputs().stream().findFirst().map(value -> values.converted(values.of(value), result)),
                    exit.address()));
        } else if (exit.is(Op.END) && !endsInNoreturn(block)) {
            written.add(
                    new Stmt.Evaluate(new Expr.Call("__builtin_trap", List.of(), Basic.NONE), exit.address(), true));
        }
        return written;
    }

    private boolean isVariable(Node node) {
        return !inlining.isInlined(node) && inlining.isUsed(node);
    }

    private static boolean endsInNoreturn(Block block) {
        return block.nodes().stream().anyMatch(node -> node.calls(Callee.Trait.NORETURN));
    }
}
