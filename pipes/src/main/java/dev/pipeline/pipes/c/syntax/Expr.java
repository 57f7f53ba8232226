package dev.pipeline.pipes.c.syntax;

import dev.pipeline.containers.types.CType;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A C expression, with the type of its value. */
public sealed interface Expr {
    CType type();

    /** A parameter or a local variable. */
    record Local(String name, CType type) implements Expr {}

    /** A name or a macro that is declared outside the function, or a literal that is no integer. */
    record Symbol(String text, CType type) implements Expr {}

    /** An integer literal, perhaps with a minus sign. */
    record Literal(long value, String text, CType type) implements Expr {}

    /** One of {@code - ~ ! * &}. */
    record Unary(String operator, Expr operand, CType type) implements Expr {}

    /** Any operator between two operands, but an assignment. */
    record Binary(String operator, Expr left, Expr right, CType type) implements Expr {}

    /** An assignment; the operator is empty, or that of a compound one. */
    record Assign(Expr target, String operator, Expr value) implements Expr {
        @Override
        public CType type() {
            return target.type();
        }
    }

    /** {@code ++} or {@code --} after a place, by the operator that is doubled. Its value is the old one. */
    record Step(Expr target, String operator) implements Expr {
        @Override
        public CType type() {
            return target.type();
        }
    }

    /** An explicit conversion. */
    record Cast(CType type, Expr operand) implements Expr {}

    /** {@code ?:}. */
    record Choice(Expr condition, Expr then, Expr otherwise, CType type) implements Expr {}

    /** A call of a function or a macro. */
    record Call(String callee, List<Expr> arguments, CType type) implements Expr {}

    /** A call of what a pointer leads to. */
    record CallThrough(Expr target, List<Expr> arguments, CType type) implements Expr {}

    /** A field of a struct, or of the one that a pointer points to. */
    record Member(Expr owner, String field, CType type) implements Expr {}

    /** An element of an array or a lane of a vector. */
    record Index(Expr owner, Expr index, CType type) implements Expr {}

    /** A vector made of its lanes, or a struct of its fields. Those left out are zero. */
    record Compound(List<Expr> elements, CType type) implements Expr {}

    default List<Expr> operands() {
        if (this instanceof Unary unary) {
            return List.of(unary.operand());
        } else if (this instanceof Binary binary) {
            return List.of(binary.left(), binary.right());
        } else if (this instanceof Assign assign) {
            return List.of(assign.target(), assign.value());
        } else if (this instanceof Step step) {
            return List.of(step.target());
        } else if (this instanceof Cast cast) {
            return List.of(cast.operand());
        } else if (this instanceof Choice choice) {
            return List.of(choice.condition(), choice.then(), choice.otherwise());
        } else if (this instanceof Call call) {
            return call.arguments();
        } else if (this instanceof CallThrough call) {
            return Stream.concat(Stream.of(call.target()), call.arguments().stream())
                    .toList();
        } else if (this instanceof Member member) {
            return List.of(member.owner());
        } else if (this instanceof Index index) {
            return List.of(index.owner(), index.index());
        }
        return this instanceof Compound compound ? compound.elements() : List.of();
    }

    /** The same operation on other operands, which are in the order of {@link #operands}. */
    default Expr with(List<Expr> parts) {
        if (this instanceof Unary it) {
            return new Unary(it.operator(), parts.get(0), type());
        } else if (this instanceof Binary it) {
            return new Binary(it.operator(), parts.get(0), parts.get(1), type());
        } else if (this instanceof Assign it) {
            return new Assign(parts.get(0), it.operator(), parts.get(1));
        } else if (this instanceof Step it) {
            return new Step(parts.get(0), it.operator());
        } else if (this instanceof Cast) {
            return new Cast(type(), parts.get(0));
        } else if (this instanceof Choice) {
            return new Choice(parts.get(0), parts.get(1), parts.get(2), type());
        } else if (this instanceof Call it) {
            return new Call(it.callee(), parts, type());
        } else if (this instanceof CallThrough) {
            return new CallThrough(parts.get(0), parts.subList(1, parts.size()), type());
        } else if (this instanceof Member it) {
            return new Member(parts.get(0), it.field(), type());
        } else if (this instanceof Index) {
            return new Index(parts.get(0), parts.get(1), type());
        }
        return this instanceof Compound ? new Compound(parts, type()) : this;
    }

    /** Visits this expression and all inside it, from left to right. */
    default void walk(Consumer<Expr> visitor) {
        visitor.accept(this);
        for (Expr operand : operands()) {
            operand.walk(visitor);
        }
    }

    default boolean hasCall() {
        return contains(part -> part instanceof Call || part instanceof CallThrough);
    }

    default boolean contains(Predicate<Expr> test) {
        return test.test(this) || operands().stream().anyMatch(operand -> operand.contains(test));
    }
}
