package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Expr;

/** Writes the operations on integers. An operand has the width of its type and either sign, or is a literal, or a pointer for a word. */
interface Arithmetic {
    Expr binary(Op op, Expr first, Expr second, CType type);

    Expr unary(String operator, Expr operand, CType type);

    Expr compare(Comparison predicate, Expr first, Expr second, CType type);

    Expr choice(Expr condition, Expr then, Expr otherwise, CType type);

    /** A truncation or an extension. */
    Expr resize(Op op, Expr value, CType from, CType to);

    /** The type that a value has where nothing says which. */
    CType plain(CType type);
}
