package dev.pipeline.pipes.c.syntax;

import dev.pipeline.containers.types.CType;
import java.util.List;

/**
 * A function's definition.
 *
 * @param specifiers what comes before its type, each followed by a space
 */
public record Definition(
        String specifiers,
        CType result,
        String name,
        List<Expr.Local> parameters,
        boolean isVariadic,
        List<Stmt> body,
        long address) {
    public Definition with(List<Stmt> statements) {
        return new Definition(specifiers, result, name, parameters, isVariadic, statements, address);
    }
}
