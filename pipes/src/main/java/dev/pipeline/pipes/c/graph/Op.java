package dev.pipeline.pipes.c.graph;

/** What a node does. Arithmetic wraps, works lane by lane on vectors, and is floating-point where its type is. */
public enum Op {
    /** The bits in {@link Node#number}, sign-extended. One of more than 64 bits is zero. */
    CONSTANT,
    /** Where the address that {@code objdump} prints lies when the program runs. */
    ADDRESS,
    /** What the machine left in a register by chance. Any value will do. */
    JUNK,
    /** A constant that is printed as the text in its detail. */
    TEXT,
    PARAMETER,
    /** The address of a {@link Slot}. */
    SLOT,
    PHI,
    ADD,
    SUB,
    MUL,
    /** Of signed integers, or of floating-point numbers. */
    DIV,
    REM,
    UDIV,
    UREM,
    SHL,
    LSHR,
    ASHR,
    AND,
    OR,
    XOR,
    NEGATE,
    /** Gives a {@code bool}, or for vectors a mask of whole lanes. */
    COMPARE,
    SELECT,
    TRUNC,
    ZEXT,
    SEXT,
    BITCAST,
    /** To a floating-point number, from another or from a signed integer. */
    CONVERT,

    VECTOR,
    LANE,
    /** The {@code Struct} in its detail, made of a value for each field. */
    STRUCT,
    /** The {@code Struct.Field} in its detail, of a struct that is a value. */
    FIELD,
    /** A call that has no effect. */
    FUNCTION,
    LOAD,
    STORE,
    /** Reads the thread's variable for a register. */
    GET,
    SET,
    CALL,
    /** One of the results of the call that comes right before. */
    RESULT,
    JUMP,
    BRANCH,
    SWITCH,
    RETURN,
    /** Ends a block that control never leaves. */
    END;

    /** Whether it belongs to no block, as it has one value all through a function. */
    public boolean floats() {
        return compareTo(SLOT) <= 0;
    }

    /** Whether it only computes, so that it may be moved or dropped. */
    public boolean isPure() {
        return compareTo(FUNCTION) <= 0;
    }

    public boolean isCast() {
        return this == TRUNC || this == ZEXT || this == SEXT || this == BITCAST;
    }

    public boolean isBitwise() {
        return this == AND || this == OR || this == XOR;
    }
}
