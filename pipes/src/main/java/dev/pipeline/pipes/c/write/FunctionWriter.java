package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.Types;
import dev.pipeline.pipes.c.dialect.CDialect;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceSignature;
import dev.pipeline.pipes.c.syntax.Definition;
import dev.pipeline.pipes.c.syntax.Origins;
import dev.pipeline.pipes.c.syntax.Stmt;
import dev.pipeline.pipes.c.syntax.Style;
import dev.pipeline.pipes.c.syntax.Verifier;
import dev.pipeline.pipes.structure.Structurer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Writes a graph as a verified C definition. */
public final class FunctionWriter {
    /** A definition, how to print it, and what must come before it. */
    public record Written(
            Definition definition,
            Style style,
            Set<CFunction.Declaration> declarations,
            Map<String, CFunction.Variable> variables) {}

    private FunctionWriter() {}

    /** A helper or an adapter has no signature. */
    public static Written write(
            Graph graph, Callee.Routine own, Optional<SourceSignature> signature, String specifiers, Program program) {
        CDialect dialect = program.dialect();
        Needs needs = new Needs(program);
        Inlining inlining = new Inlining(graph, program.isReadable());
        Typing typing =
                new Typing(graph, own, signature.isPresent() ? program.types().found() : Types.NONE, inlining, program);
        Variables variables = new Variables(graph, own, signature, inlining, typing, program);
        Expressions values = new Expressions(program, inlining, variables, typing, needs);
        BlockWriter blocks = new BlockWriter(graph, own.result(), inlining, variables, values, dialect);
        List<Stmt> structured = new ControlWriter(blocks, values).write(Structurer.structure(graph.entry(), blocks));
        List<Stmt> statements =
                program.isReadable() ? tidied(structured, own, variables, values.origins()) : ForLoops.in(structured);

        if (!statements.isEmpty()
                && statements.get(statements.size() - 1) instanceof Stmt.Return last
                && last.value().isEmpty()) {
            statements.remove(statements.size() - 1);
        }
        List<Stmt> body = variables.slotDeclarations();
        Set<String> declared = new HashSet<>();
        variables.parameters().forEach(parameter -> declared.add(parameter.name()));
        body.forEach(slot -> declared.add(((Stmt.Declare) slot).variable().name()));
        body.addAll(Scopes.declare(statements, declared, variables::startsAtZero));
        Definition definition = new Definition(
                specifiers,
                own.result(),
                own.has(Callee.Trait.HIDES_ITS_FUNCTION) ? "(" + own.name() + ")" : own.name(),
                variables.parameters(),
                own.source().filter(source -> source.type().isVariadic()).isPresent(),
                body,
                graph.entry().all().get(0).address());
        Verifier.verify(definition);
        needs.add(own.declarations());
        variables.parameters().forEach(parameter -> {
            needs.type(parameter.type());
            needs.whole(parameter.type());
        });
        needs.whole(own.result());
        Stmt.walk(body, statement -> {
            statement.expressions().forEach(expression -> expression.walk(needs::part));
            if (statement instanceof Stmt.Declare declare) {
                needs.type(declare.variable().type().value());
                needs.whole(declare.variable().type().value());
            }
        });
        Style style = new Style(
                program.flavor(),
                Naming.of(definition, program, variables, inlining),
                program.imports().keySet(),
                values.origins());
        Map<String, CFunction.Variable> anchored = new TreeMap<>();
        variables
                .anchors()
                .forEach((local, anchor) ->
                        anchored.put(style.plainNameOf(local), new CFunction.Variable(anchor, local.type())));
        return new Written(
                program.isReadable() ? definition.with(Handlers.nameInCalls(body)) : definition,
                style,
                needs.all(),
                anchored);
    }

    /** What readable C does to statements once they are structured. */
    private static List<Stmt> tidied(List<Stmt> structured, Callee.Routine own, Variables variables, Origins origins) {
        List<Stmt> statements = new Choices(origins).join(structured);
        statements = Tails.copy(statements, own.result().equals(Basic.NONE), variables.inMemory());
        statements = new CommonTails(origins).join(statements);
        statements = Forwarding.apply(statements, origins, variables.inMemory());
        statements = new LoopHeads(origins).find(new Guards(origins).join(statements));
        return new Choices(origins).join(Steps.join(ForLoops.in(statements), origins, variables.inMemory()));
    }
}
