package dev.pipeline.pipes.layout;

import dev.pipeline.containers.types.Origin;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.List;

/** What one function shows of the objects that it points to. Those are numbered from 0. */
record Summary(
        List<String> arguments,
        int objects,
        List<Name> names,
        List<Access> accesses,
        List<Content> contents,
        List<Flow> flows,
        List<Use> uses,
        List<Hint> hints) {
    static final Container<Summary> CONTAINER = Codec.of(Summary.class);

    /** The object is the target of an origin in a function: this one, or for a parameter or result a callee. */
    record Name(int object, long function, Origin origin) {}

    /** The stride is that of the access's index, or 0. */
    record Access(int object, long offset, int bytes, long stride, Reading reading) {}

    /** The word at this offset of the object points to the target. */
    record Content(int object, long offset, int target) {}

    /** A pointer to this offset of one object becomes a pointer to the other. */
    record Flow(int from, long offset, int to, Way way) {}

    /** A pointer to the object is an import's argument in a register, or with no register its result. */
    record Use(int object, String imported, String register) {}

    /** Something else that is seen of an object. */
    record Hint(int object, Sign sign) {}

    enum Sign {
        /** It is called, or is a function. */
        CODE,
        /** It lies in the program or on the stack, so what leads to it is a pointer. */
        PLACE,
        /** It is handed to something that takes a pointer. */
        WANTED,
        /** It lies among the constants, as a string does. */
        CONSTANT,
        /** What leads to it is scaled, or handed to something that takes a number. */
        NUMBER,
        /** Any of its bytes may be accessed. */
        UNBOUNDED
    }

    /** What an access shows of the bytes that it covers. */
    enum Reading {
        INTEGER,
        /** An integer that is extended by its sign, or a character. */
        SIGNED,
        /** An integer that is compared without a sign. */
        UNSIGNED,
        REAL,
        /** They may be several fields, as when a vector or a constant fills them at once. */
        LOOSE
    }

    enum Way {
        /** As an argument, through memory, or where paths meet. */
        MOVE,
        /** Into a function's result, or out of it. */
        RETURN,
        /** To a place on the stack, which other variables may share. */
        SPILL,
        /** With an unknown number of bytes added. */
        SHIFT
    }
}
