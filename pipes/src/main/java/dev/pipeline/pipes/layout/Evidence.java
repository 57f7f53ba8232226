package dev.pipeline.pipes.layout;

import dev.pipeline.containers.types.Origin;

/** Is told what a function does with its values. */
interface Evidence {
    Evidence IGNORED = new Evidence() {};

    default void accessed(Affine address, int bytes, Summary.Reading reading) {}

    default void loaded(Affine address, Root result) {}

    /** The load at this address gives a value that was put on the stack before. */
    default void reloaded(long instruction, Affine value) {}

    default void stored(Affine address, Affine value) {}

    default void joined(Affine value, Root join) {}

    /** A value is an argument of any call. */
    default void escaped(Affine value) {}

    default void passed(Affine value, long callee, Origin parameter) {}

    /** A value goes to an import in a register, or with no register comes from it. With no name, the callee is unknown. */
    default void used(Affine value, String imported, String register) {}

    /** A value is used as only a number is. */
    default void counted(Affine value) {}

    default void called(Affine target) {}

    /** A register gets this value. */
    default void computed(Affine value) {}

    default void received(long callee, Root result) {}

    default void returned(Affine value) {}
}
