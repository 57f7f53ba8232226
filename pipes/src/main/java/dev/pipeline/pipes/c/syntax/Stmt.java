package dev.pipeline.pipes.c.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A C statement. An address is that of the machine instruction that its first line comes from, or 0. */
public sealed interface Stmt {
    /** An expression of any type, evaluated for its effects.
     *
     * @param isLast whether it never returns */
    record Evaluate(Expr expression, long address, boolean isLast) implements Stmt {
        public Evaluate(Expr expression, long address) {
            this(expression, address, false);
        }
    }

    /** A local variable; an alignment of 0 is its type's own.
     *
     * @param isOfLoop whether the start of the loop that follows assigns it, and nothing outside that loop uses it */
    record Declare(Expr.Local variable, int alignment, Optional<Expr> value, long address, boolean isOfLoop)
            implements Stmt {
        public Declare(Expr.Local variable, int alignment, Optional<Expr> value, long address) {
            this(variable, alignment, value, address, false);
        }
        /** The variable that the header's macro declares. */
        public static final String FRAME = "frame";
    }

    /** Only {@code otherwise} may be empty. */
    record If(Expr condition, List<Stmt> then, List<Stmt> otherwise, long address) implements Stmt {}

    /** A {@code for} loop, which is printed as {@code while} where it has only a condition. */
    record Loop(Optional<Expr> start, Optional<Expr> condition, Optional<Expr> step, List<Stmt> body, long address)
            implements Stmt {}

    /** A loop that tests at its end. */
    record DoWhile(List<Stmt> body, Expr condition, long address) implements Stmt {}

    /** Each arm falls through into the next. */
    record Switch(Expr value, List<Arm> arms, long address) implements Stmt {}

    /** Cases with one body. */
    record Arm(List<Expr> cases, boolean isDefault, List<Stmt> body, long address) {}

    /** A return, with a value unless the function has none. */
    record Return(Optional<Expr> value, long address) implements Stmt {}

    /** Leaves the innermost loop or switch. */
    record Break() implements Stmt {}

    /** Goes on with the innermost loop. */
    record Continue() implements Stmt {}

    /** A jump to a label. */
    record Goto(String label) implements Stmt {}

    /** A place to jump to. */
    record Label(String name) implements Stmt {}

    /** Inline assembly that is never dropped or moved. */
    record Asm(String text, List<Operand> outputs, List<Operand> inputs, List<String> clobbers) implements Stmt {}

    /** An operand of inline assembly, and the register that it must be in if the constraint does not say. */
    record Operand(String constraint, Optional<String> register, Expr value) {}

    /** The expressions of the statement itself, without those of the statements in it. */
    default List<Expr> expressions() {
        if (this instanceof Evaluate evaluate) {
            return List.of(evaluate.expression());
        } else if (this instanceof Declare declare) {
            return declare.value().stream().toList();
        } else if (this instanceof If choice) {
            return List.of(choice.condition());
        } else if (this instanceof Loop loop) {
            return Stream.of(loop.start(), loop.condition(), loop.step())
                    .flatMap(Optional::stream)
                    .toList();
        } else if (this instanceof DoWhile loop) {
            return List.of(loop.condition());
        } else if (this instanceof Switch choice) {
            return List.of(choice.value());
        } else if (this instanceof Asm asm) {
            return Stream.concat(asm.outputs().stream(), asm.inputs().stream())
                    .map(Operand::value)
                    .toList();
        }
        return this instanceof Return back ? back.value().stream().toList() : List.of();
    }

    /** Whether it is a plain statement after which the next one does not run. */
    default boolean leaves() {
        return this instanceof Return
                || this instanceof Break
                || this instanceof Continue
                || this instanceof Goto
                || (this instanceof Evaluate call && call.isLast());
    }

    /** The lists of statements that are directly in this one. */
    default List<List<Stmt>> bodies() {
        if (this instanceof If choice) {
            return List.of(choice.then(), choice.otherwise());
        } else if (this instanceof Loop loop) {
            return List.of(loop.body());
        } else if (this instanceof DoWhile loop) {
            return List.of(loop.body());
        }
        return this instanceof Switch choice
                ? choice.arms().stream().map(Arm::body).toList()
                : List.of();
    }

    /** This statement with each of its bodies replaced, in order. */
    default Stmt withBodies(UnaryOperator<List<Stmt>> change) {
        if (this instanceof If it) {
            return new If(it.condition(), change.apply(it.then()), change.apply(it.otherwise()), it.address());
        } else if (this instanceof Loop it) {
            return new Loop(it.start(), it.condition(), it.step(), change.apply(it.body()), it.address());
        } else if (this instanceof DoWhile it) {
            return new DoWhile(change.apply(it.body()), it.condition(), it.address());
        } else if (this instanceof Switch it) {
            List<Arm> arms = new ArrayList<>();
            it.arms()
                    .forEach(arm ->
                            arms.add(new Arm(arm.cases(), arm.isDefault(), change.apply(arm.body()), arm.address())));
            return new Switch(it.value(), arms, it.address());
        }
        return this;
    }

    /** Visits the statements and all inside them, in the order of the text. */
    static void walk(List<Stmt> statements, Consumer<Stmt> visitor) {
        for (Stmt statement : statements) {
            visitor.accept(statement);
            for (List<Stmt> body : statement.bodies()) {
                walk(body, visitor);
            }
        }
    }
}
